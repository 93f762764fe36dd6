"""The steps of docs/whole-loop.md, at a small size. The logs are made up and the workers are simulated."""

import json
import subprocess
import sys
from pathlib import Path

from data_collection.cli import main as collect
from data_collection.simulation.server import ServerProcess
from rewriter.cli import main as rewriter


def simulate(*arguments):
    subprocess.run([sys.executable, "-m", "data_collection.simulation", *arguments], check=True)


def test_from_logs_to_an_evaluated_model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    simulate("logs", ".", "--conversations", "26")
    assert collect(["add", "study.db", "logs.jsonl", "--checks", "checks.jsonl", "--mask", "--least-confident"]) == 0
    with ServerProcess("study.db") as server:
        simulate("workers", server.worker_link, "key.jsonl", "--workers", "4")
    assert collect(["export", "study.db", "--split", "--output", "pairs"]) == 0

    def rows(name):
        return [json.loads(line) for line in Path(name).read_text(encoding="utf-8").splitlines()]

    def texts(row):
        return row["history"][0]["content"], row["utterance"], row["rewrite"]

    exported = [row for split in ("train", "dev", "test") for row in rows(f"pairs/{split}.jsonl")]
    assert all(row["simulated"] for row in exported)
    right = set(map(texts, exported)) & set(map(texts, rows("key.jsonl")))
    assert len(right) >= 0.95 * len(exported) > 60  # a mistake gets through only if both workers make it

    assert rewriter(["train", "pairs/train.jsonl", "--dev", "pairs/dev.jsonl", "-o", "model", "--epochs", "1"]) == 0
    assert rewriter(["evaluate", "pairs/test.jsonl", "--model", "model", "--json", "report.json"]) == 0
    report = json.loads(Path("report.json").read_text(encoding="utf-8"))
    assert report["pairs"] == len(rows("pairs/test.jsonl"))
    assert report["model"]["added_f1"]["value"] > report["unchanged"]["added_f1"]["value"]
