"""Real Ray clusters on this machine, each started by a process of its own."""

import os
import subprocess
import sys
from contextlib import suppress

import psutil
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from rewriter.cli import main
from tests.commands import REWRITER, numbered_turns, rows_saved, wait_for, write_rows

# Loaded by every Python process of a cluster: it stops and records any attempt to leave the machine.
STAY_LOCAL = """
import os, sys

def check(event, arguments):
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event == "socket.connect" and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in ("127.0.0.1", "::1", "localhost", None):
        with open(os.environ["OUTSIDE_LOG"], "a") as log:
            print(host, sys.argv[0], file=log)
        raise OSError("blocked")

sys.addaudithook(check)
"""
PIPELINE = """
import subprocess, sys
from rewriter.bulk.cluster import connected

source, folder, *command = sys.argv[1:]
with connected("local") as ray:
    from rewriter.integrations.ray_data import rewrite_dataset

    address = ray.get_runtime_context().gcs_address
    joined = subprocess.run([*command, source, "-o", f"{folder}/joined.parquet", "--ray", address, "--workers", "1"])
    assert joined.returncode == 3
    rewrite_dataset(ray.data.read_parquet(source), actors=1).write_parquet(f"{folder}/pipeline")
"""


@pytest.fixture
def environment(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(STAY_LOCAL)
    log = tmp_path / "outside.log"
    log.touch()
    paths = os.pathsep.join(filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")]))
    yield os.environ | {"PYTHONPATH": paths, "OUTSIDE_LOG": str(log)}
    assert log.read_text() == ""


def actors_of(process):
    found = []
    for child in psutil.Process(process.pid).children(recursive=True):
        with suppress(psutil.Error):
            if "_Actor" in " ".join(child.cmdline()):
                found.append(child)
    return found


def test_a_run_outlives_its_worker_and_equals_a_local_run(tmp_path, environment):
    rows = numbered_turns(1200)
    source, output = write_rows(tmp_path / "in.jsonl", [*rows[:700], "{cut", *rows[700:]]), tmp_path / "ray.jsonl"
    command = [*REWRITER, "batch", source, "-o", output, "--ray", "local", "--workers", "1"]
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
        try:
            wait_for(lambda: rows_saved(output) or process.poll() is not None)
            assert process.poll() is None, process.stderr.read()
            (actor,) = actors_of(process)
            actor.kill()
            wait_for(lambda: set(actors_of(process)) - {actor})
            report = process.communicate(timeout=300)[1]
        finally:
            process.kill()
    assert process.returncode == 3, report
    assert "line 701: not valid JSON" in report
    assert main(["batch", str(source), "-o", str(tmp_path / "local.jsonl")]) == 3
    assert output.read_bytes() == (tmp_path / "local.jsonl").read_bytes()


def test_parquet_on_a_running_cluster_by_command_and_by_pipeline(tmp_path, environment, rewriter):
    rows = numbered_turns(20)
    expected = [rewriter.rewrite(row["utterance"], row["history"]).text for row in rows]
    pq.write_table(pa.Table.from_pylist([*rows, {"id": 20}]), tmp_path / "in.parquet")
    command = [sys.executable, "-c", PIPELINE, tmp_path / "in.parquet", tmp_path, *REWRITER, "batch"]
    subprocess.run(command, env=environment, check=True, timeout=600)
    assert pq.read_table(tmp_path / "joined.parquet")["rewritten"].to_pylist() == expected
    piped = pq.read_table(tmp_path / "pipeline").sort_by("id").to_pydict()
    assert piped["rewritten"] == [*expected, None]
    assert piped["rewritten_error"][:-1] == [None] * 20 and "'utterance'" in piped["rewritten_error"][-1]
