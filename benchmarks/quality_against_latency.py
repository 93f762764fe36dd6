"""Plot quality on CAsT 2021 against the time of one of its turns, from the figures of `benchmarks.speed --json`."""

import json
from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.speed import BASE, OURS, SMALL
from benchmarks.workloads import ENGLISH_RAG, parser_with_corpora
from rewriter import Rewriter
from rewriter.corpora import cast
from rewriter.evaluation.metrics import score


def main(corpora: Path, speed: Path, plot: Path) -> None:
    latency = {name: row[ENGLISH_RAG]["median_ms"] for name, row in json.loads(speed.read_bytes())["latency"].items()}
    pairs = cast.read(corpora, 2021)
    ours = [result.text for result in Rewriter.load().rewrite_many(pair.turn for pair in pairs)]
    systems = [
        ("This rewriter", latency[OURS], ours, (8, 0), "left"),
        ("T5-base, QReCC", latency[BASE], cast.read_published_outputs(corpora, "t5_qrecc"), (-8, 5), "right"),
        ("T5-base, CANARD", latency[BASE], cast.read_published_outputs(corpora, "t5_base_canard"), (-8, -10), "right"),
    ]
    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    for name, milliseconds, texts, offset, side in systems:
        estimate = score(pairs, texts)[0]["added_f1"]
        assert estimate is not None
        axes.plot([milliseconds] * 2, [estimate.low, estimate.high], color="0.75", zorder=1)
        axes.scatter(milliseconds, estimate.value)
        axes.annotate(name, (milliseconds, estimate.value), offset, textcoords="offset points", ha=side)
    axes.axvline(latency[SMALL], linestyle=":", color="0.4")
    axes.text(latency[SMALL] * 0.93, 2, "T5-small int8\n(time only)", ha="right", color="0.3")
    axes.set(xscale="log", xlabel="Median milliseconds a turn", ylabel="F1 of the added words, with its 95% interval")
    axes.set_ylim(bottom=0)
    axes.grid(alpha=0.3)
    figure.savefig(plot, dpi=110)


if __name__ == "__main__":
    parser = parser_with_corpora(__doc__)
    parser.add_argument("speed", type=Path)
    parser.add_argument("plot", type=Path)
    main(**vars(parser.parse_args()))
