"""Run the `rewriter` command as a process of its own."""

import json
import sys
import time

REWRITER = [sys.executable, "-m", "rewriter"]


def wait_for(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return found


def write_rows(path, rows):
    path.write_text("".join((row if isinstance(row, str) else json.dumps(row)) + "\n" for row in rows))
    return path


def read_rows(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def numbered_turns(count):
    """Turns whose rewrites differ, so that a result in the wrong place shows."""
    return [
        {"id": number, "history": [f"Who is Agent {number}?", "A spy."], "utterance": f"Is he over {number}?"}
        for number in range(count)
    ]


def rows_saved(output):
    """How many input rows the checkpoint of an unfinished `batch` run covers."""
    progress = output.with_name(f"{output.name}.partial") / "progress.json"
    return json.loads(progress.read_text())["position"][0] if progress.exists() else 0
