"""How long does the first rewrite take from a cold start, and how much memory do the library and `batch` need?

The large file cycles through the four workloads of the speed benchmark. To keep the run short, most of its lines
are first turns, which skip the model; `--follow-up-every 1` sends every line through it.
"""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import chain, cycle
from pathlib import Path
from statistics import median
from typing import Any

import psutil

from benchmarks.processes import REWRITER
from benchmarks.tables import print_header, print_row
from benchmarks.workloads import as_row, describe_machine, load_workloads, parser_with_corpora
from rewriter.console import positive_int

START_UP = """
import time
marks = [time.perf_counter()]
from rewriter import Rewriter
marks.append(time.perf_counter())
rewriter = Rewriter.load()
marks.append(time.perf_counter())
rewriter.rewrite("How tall is he?", ["Who is Messi?", "A footballer."])
marks.append(time.perf_counter())

import json, psutil, sys
for row in json.load(sys.stdin):
    rewriter.rewrite(**row)
print(*(end - start for start, end in zip(marks, marks[1:])), marks[-1] - marks[0], psutil.Process().memory_info().rss)
"""
_PARTS = 5


def measure_start_up(rows: list[dict[str, Any]], runs: int) -> None:
    def run(turns: list[dict[str, Any]]) -> list[float]:
        printed = subprocess.check_output([sys.executable, "-c", START_UP], input=json.dumps(turns), text=True)
        return list(map(float, printed.split()))

    *_, busy = run(rows)  # also fills the disk cache
    *seconds, memory = map(median, zip(*(run([]) for _ in range(runs)), strict=True))
    columns = ["Import, s", "Load, s", "First rewrite, s", "In all, s", "Memory, MB", f"After {len(rows)} turns, MB"]
    print_header(f"A new process, median of {runs}", columns)
    print_row(*(f"{each:.3f}" for each in seconds), f"{memory / 1e6:.0f}", f"{busy / 1e6:.0f}")


def write_large_file(path: Path, rows: list[dict[str, Any]], lines: int, every: int) -> None:
    follow_ups, first_turns = cycle(rows), cycle([{**row, "history": ()} for row in rows])
    with path.open("w", encoding="utf-8") as file:
        for number in range(lines):
            row = next(first_turns if number % every else follow_ups)
            file.write(json.dumps({"id": number, **row}, ensure_ascii=False) + "\n")


def measure_batch(source: Path, lines: int) -> None:
    target, samples = source.with_name("out.jsonl"), []
    started = time.perf_counter()
    with psutil.Popen([*REWRITER, "batch", source, "-o", target]) as batch:
        while batch.poll() is None:
            with suppress(psutil.NoSuchProcess):
                samples.append(sum(each.memory_info().rss for each in [batch, *batch.children(recursive=True)]))
            time.sleep(0.1)
    seconds = time.perf_counter() - started
    with target.open("rb") as file:
        if [json.loads(line)["id"] for line in file] != list(range(lines)):
            raise SystemExit("The output lost, repeated or moved a line.")
    parts = [samples[len(samples) * part // _PARTS :][: len(samples) // _PARTS + 1] for part in range(_PARTS)]
    title = f"`rewriter batch` on {lines:,} lines ({seconds:.0f} s): peak memory in each fifth of the run, MB"
    print_header(title, [str(part + 1) for part in range(_PARTS)])
    print_row(*(f"{max(part) / 1e6:.0f}" for part in parts))


def main() -> None:
    parser = parser_with_corpora(__doc__)
    parser.add_argument("--turns", type=positive_int, default=200, help="of each workload")
    parser.add_argument("--runs", type=positive_int, default=7, help="cold starts")
    parser.add_argument("--lines", type=positive_int, default=1_000_000)
    parser.add_argument("--follow-up-every", type=positive_int, default=100, metavar="N")
    arguments = parser.parse_args()
    rows = list(map(as_row, chain(*zip(*load_workloads(arguments.corpora, arguments.turns).values(), strict=False))))
    print(describe_machine())
    measure_start_up(rows, arguments.runs)
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "in.jsonl"
        write_large_file(source, rows, arguments.lines, arguments.follow_up_every)
        measure_batch(source, arguments.lines)
    print(f"\nOne line in {arguments.follow_up_every} is a follow-up; the rest are first turns.")


if __name__ == "__main__":
    main()
