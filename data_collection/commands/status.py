"""`rewriter-collect status`."""

import json
from argparse import Namespace
from typing import Any

from data_collection.commands.terminal import one_line
from data_collection.results.status import read_status
from data_collection.store.study import Study

# The name comes last, so that wide characters cannot push the figures out of line.
_WORKER_ROW = "{:>6}  {:>7}  {:>11}  {:>8}  {:>7}  {:>9}  {}"


def run(arguments: Namespace) -> None:
    with Study.open(arguments.study) as study:
        status = read_status(study)
    print(json.dumps(status, indent=2) if arguments.json else _described(status))


def _described(status: dict[str, Any]) -> str:
    states = ", ".join(f"{count:,} {state}" for state, count in status["states"].items() if count)
    agreement = status["agreement"]
    lines = [
        f"Tasks        {status['tasks']:,}" + (f" ({states})" if states else ""),
        f"Check tasks  {status['check_tasks']:,}",
        f"Answers      {status['answers']:,}",
        f"Pairs ready  {status['pairs']:,}",
        f'Agreement    Krippendorff\'s alpha on "needs a rewrite" {_figure(agreement["needs_rewrite_alpha"])}, '
        f"F1 between added words {_figure(agreement['added_words_f1'])}",
    ]
    if status["workers"]:
        header = _WORKER_ROW.format("Worker", "Answers", "Cannot tell", "Pace", "Checks", "Agreement", "Name")
        lines += ["", header, *map(_worker_row, status["workers"])]
    return "\n".join(lines)


def _worker_row(worker: dict[str, Any]) -> str:
    notes = [worker["platform"]] if worker["platform"] != "name" else []
    notes += [note for note in ("finished", "blocked") if worker[note]]
    return _WORKER_ROW.format(
        worker["id"],
        worker["answers"],
        worker["cannot_tell"],
        _figure(worker["median_seconds"], "{:.1f} s"),
        f"{worker['checks_passed']}/{worker['checks']}" if worker["checks"] else "-",
        _figure(worker["agreement"], "{:.0%}"),
        one_line(worker["name"], 100) + (f" ({', '.join(notes)})" if notes else ""),
    )


def _figure(value: float | None, form: str = "{:.2f}") -> str:
    return "-" if value is None else form.format(value)
