import json
import subprocess
import sys

import pytest

from rewriter.cli import main

ROW = {
    "history": ["Who was Ada Lovelace?", "An English mathematician."],
    "utterance": "When was she born?",
    "rewrite": "When was Ada Lovelace born?",
}


def test_rewrite_marks_its_edits(capsys):
    assert main(["rewrite", *ROW["history"], ROW["utterance"]]) == 0
    printed = capsys.readouterr().out
    assert printed.startswith(ROW["rewrite"] + "\n")
    assert "[-she-]{+Ada Lovelace+}" in printed


def test_evaluate_reports_the_baseline_and_the_worst_errors(tmp_path, capsys):
    pairs, report = tmp_path / "pairs.jsonl", tmp_path / "report.json"
    pairs.write_text(f"{json.dumps(ROW)}\n{json.dumps(ROW | {'rewrite': 'When was Babbage born?'})}\n")
    assert main(["evaluate", str(pairs), "--json", str(report), "--errors", "5"]) == 0
    figures = json.loads(report.read_bytes())
    assert (figures["model"]["exact_match"]["value"], figures["unchanged"]["exact_match"]["value"]) == (50, 0)
    assert [error["rewrite"] for error in figures["errors"]] == ["When was Babbage born?"]
    assert "BLEU signature: nrefs:1" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["evaluate", "missing.jsonl"], "missing.jsonl: No such file"),
        (["evaluate", "canard-test"], "--corpora"),
        (["rewrite", "a", "b", "--model", "./nothing"], "no model folder"),
        (["rewrite", "a", "b", "--fallback-model", "m"], "--fallback-url"),
        (["train", "missing.jsonl", "-o", "."], "not part of a model"),
    ],
)
def test_bad_input_gets_a_message(arguments, message, capsys):
    assert main(arguments) == 1
    assert message in capsys.readouterr().err


def test_help_imports_nothing_heavy():
    code = "import sys, rewriter.cli; print(*{'torch', 'onnxruntime', 'numpy', 'fastapi'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
