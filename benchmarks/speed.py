"""How fast is a turn through each interface, and in bulk, against T5-small and T5-base on the same turns?

A peer runs on one thread or on as many as the rewriter has, whichever is faster for it on that workload.
A speed-up divides the medians of the same turns. Every interface's text is checked against the library's.
"""

import json
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.processes import REWRITER
from benchmarks.speed_interfaces import Row, interfaces
from benchmarks.tables import print_header, print_row
from benchmarks.workloads import (
    ENGLISH_CHAT,
    as_row,
    describe_machine,
    load_workloads,
    parser_with_corpora,
)
from rewriter import Rewriter
from rewriter.api import available_cores
from rewriter.console import positive_int
from rewriter.messages import MAX_TURNS, as_messages
from rewriter.pairs import Pair

OURS, SMALL, BASE = "`rewrite`", "T5-small int8, CTranslate2", "T5-base, `generate`"
Workloads = dict[str, list[Pair]]
Times = dict[str, list[float]]  # of each turn of each workload, in milliseconds


def timed(call: Callable[[Any], Any], item: Any) -> float:
    started = time.perf_counter()
    call(item)
    return (time.perf_counter() - started) * 1000


def time_each(call: Callable[[Any], Any], items: Sequence[Any]) -> list[float]:
    call(items[-1])  # warms up
    return [timed(call, item) for item in items]


def time_interface(call: Callable[[Row], str], rows: list[Row], expected: list[str]) -> list[float]:
    texts: list[str] = []
    times = time_each(lambda row: texts.append(call(row)), rows)
    if texts[1:] != expected:
        raise SystemExit("An interface gave another text than the library.")
    return times


def time_peer(make: Callable[[int], Any], pairs: list[Pair], trial_turns: int) -> tuple[list[float], int]:
    """Its times, and the number of threads that it ran on."""
    counts = sorted({1, min(2, available_cores())})
    threads = min(counts, key=lambda count: sum(time_each(make(count).rewrite, pairs[:trial_turns])))
    return time_each(make(threads).rewrite, pairs), threads


def summarise(name: str, times: Times) -> dict[str, dict[str, float]]:
    summary = {
        workload: {"median_ms": float(np.median(each)), "p99_ms": float(np.percentile(each, 99)), "turns": len(each)}
        for workload, each in times.items()
    }
    turns = min(map(len, times.values()))
    print_row(name, turns, *(f"{cell['median_ms']:.1f} / {cell['p99_ms']:.1f}" for cell in summary.values()))
    return summary


def measure_turns(workloads: Workloads, rewriter: Rewriter, t5_small: Path, sizes: dict[str, int]) -> dict[str, Any]:
    from benchmarks.speed_peers import T5Base, T5Small

    print_header("One turn: median / 99th percentile, in ms", ["", "Turns", *workloads])
    rows = {name: list(map(as_row, pairs)) for name, pairs in workloads.items()}
    ours = {name: time_each(lambda row: rewriter.rewrite(**row), each) for name, each in rows.items()}
    expected = {name: [rewriter.rewrite(**row).text for row in each] for name, each in rows.items()}
    latency = {OURS: summarise(OURS, ours)}
    for label, call in interfaces(rewriter):
        latency[label] = summarise(label, {name: time_interface(call, rows[name], expected[name]) for name in rows})

    peers: list[tuple[str, Callable[[int], Any], int]] = [
        (SMALL, partial(T5Small, t5_small), 4),
        (BASE, T5Base().on_threads, 1),
    ]
    speedup: dict[str, dict[str, float]] = {SMALL: {}, BASE: {}}
    threads: dict[str, dict[str, int]] = {SMALL: {}, BASE: {}}
    for label, make, trial_turns in peers:
        times: Times = {}
        for name, pairs in workloads.items():
            times[name], threads[label][name] = time_peer(make, pairs[: sizes[label]], trial_turns)
            speedup[label][name] = float(np.median(times[name]) / np.median(ours[name][: sizes[label]]))
        latency[label] = summarise(label, times)
    print_header("Speed-up of `rewrite`, with the peer's threads", ["Against", *workloads])
    for label, ratios in speedup.items():
        print_row(label, *(f"{ratio:.1f}x ({threads[label][name]})" for name, ratio in ratios.items()))
    return {"latency": latency, "speedup": speedup, "peer_threads": threads}


def measure_bulk(workloads: Workloads, rewriter: Rewriter, t5_small: Path, file_rows: int) -> dict[str, Any]:
    import datasets

    from benchmarks.speed_peers import BATCH, T5Small
    from rewriter.integrations.datasets import RewriteRows

    def many(pairs: list[Pair]) -> None:
        rewriter.rewrite_many((row["utterance"], row["history"]) for row in map(as_row, pairs))

    def mapped(pairs: list[Pair]) -> None:
        datasets.Dataset.from_list(list(map(as_row, pairs))).map(function, batched=True, new_fingerprint="speed")

    def command(pairs: list[Pair]) -> None:
        source = t5_small.with_name("in.jsonl")
        source.write_text("".join(json.dumps(as_row(pair)) + "\n" for pair in pairs))
        subprocess.run(
            [*REWRITER, "batch", source, "-o", source.with_name("out.jsonl")], check=True, capture_output=True
        )

    def report(label: str, call: Callable[[list[Pair]], None], files: Workloads) -> dict[str, float]:
        call(files[ENGLISH_CHAT][:2])
        rates[label] = {name: 1000 * len(pairs) / timed(call, pairs) for name, pairs in files.items()}
        print_row(label, *(f"{rate:.0f}" for rate in rates[label].values()))
        return rates[label]

    datasets.disable_progress_bars()
    function, cores = RewriteRows(), available_cores()
    rates: dict[str, dict[str, float]] = {}
    # Whole batches, and as many for each core, so that no core of the peer's is idle.
    size = BATCH * cores
    same = {name: pairs[: len(pairs) // size * size or None][: 2 * size] for name, pairs in workloads.items()}
    print_header("Bulk: turns a second on every core", ["", *workloads])
    ours = report("`rewrite_many`", many, same)
    report("`datasets.map`", mapped, same)
    repeated = {name: list(islice(cycle(pairs), file_rows)) for name, pairs in same.items()}
    report(f"`rewriter batch`, {file_rows:,} rows, with start-up", command, repeated)
    theirs = report(f"{SMALL}, batches of {BATCH}", T5Small(t5_small, 1, workers=cores).rewrite_many, same)
    speedup = {name: ours[name] / theirs[name] for name in workloads}
    print_row("Speed-up of `rewrite_many`", *(f"{ratio:.1f}x" for ratio in speedup.values()))
    return {"turns_a_second": rates, "bulk_speedup": speedup}


def measure_long_history(workloads: Workloads, rewriter: Rewriter) -> dict[str, Any]:
    """The shorter history is the last turns of the longer: as few as give the same result, and so fill the window."""
    print_header("A history of 2,000 turns: median, in ms", ["", "Just fills the window", "2,000 turns", "Ratio"])
    ratios = {}
    for name, pairs in workloads.items():
        earlier = list(islice(cycle(as_messages(turn for pair in pairs for turn in pair.history)), 2000))
        short, long = [], []
        for row in map(as_row, pairs[:15]):
            history, rewrite = [*earlier, *row["history"]][-2000:], partial(rewriter.rewrite, row["utterance"])
            result = rewrite(history)
            cuts = (history[-count:] for count in range(2, MAX_TURNS + 1, 2))
            filled = next((cut for cut in cuts if rewrite(cut).confidence == result.confidence), history[-MAX_TURNS:])
            short.append(timed(rewrite, filled))
            long.append(timed(rewrite, history))
        ratios[name] = float(np.median(long) / np.median(short))
        print_row(name, f"{np.median(short):.1f}", f"{np.median(long):.1f}", f"{ratios[name]:.2f}")
    return {"long_history_ratio": ratios}


def main() -> None:
    parser = parser_with_corpora(__doc__)
    parser.add_argument("--turns", type=positive_int, default=150, help="of each workload, for the rewriter")
    parser.add_argument("--small-turns", type=positive_int, default=50, help="for T5-small, one at a time")
    parser.add_argument("--base-turns", type=positive_int, default=7, help="for T5-base")
    parser.add_argument("--file-rows", type=positive_int, default=600, help="for `rewriter batch`")
    parser.add_argument("--json", type=Path, help="also write the figures to this file")
    arguments = parser.parse_args()
    from benchmarks.speed_peers import convert_t5_small

    workloads, rewriter = load_workloads(arguments.corpora, arguments.turns), Rewriter.load()
    figures: dict[str, Any] = {"machine": describe_machine()}
    print(figures["machine"])
    with tempfile.TemporaryDirectory() as folder:
        t5_small = convert_t5_small(Path(folder) / "t5-small")
        sizes = {SMALL: arguments.small_turns, BASE: arguments.base_turns}
        for measure in (
            partial(measure_turns, workloads, rewriter, t5_small, sizes),
            partial(measure_bulk, workloads, rewriter, t5_small, arguments.file_rows),
            partial(measure_long_history, workloads, rewriter),
        ):
            figures |= measure()
            if arguments.json:
                arguments.json.write_text(json.dumps(figures, indent=1) + "\n")


if __name__ == "__main__":
    main()
