"""Does the confidence mean something?"""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from benchmarks.tables import print_table
from benchmarks.workloads import parser_with_corpora
from rewriter import Rewriter
from rewriter.corpora import canard, cast, rewrite, written
from rewriter.evaluation.metrics import adds_right_words

_BANDS = (0, 0.2, 0.4, 0.6, 0.8, 1.01)


def main(corpora: Path, plot: Path) -> None:
    sets = {
        "REWRITE test": rewrite.read(corpora, "test"),
        "Written Chinese dev": written.read_follow_ups("zh", "dev"),
        "Written English dev": written.read_follow_ups("en", "dev"),
        "CANARD test": canard.read(corpora, "test")[::3],
        "CAsT 2021 and 2022": cast.read(corpora, 2021) + cast.read(corpora, 2022),
    }
    rewriter, figure, rows = Rewriter.load(), Figure(figsize=(6.4, 4), layout="constrained"), []
    axes = figure.subplots()
    for name, pairs in sets.items():
        results = rewriter.rewrite_many(pair.turn for pair in pairs)
        confidence = np.array([result.confidence for result in results])
        right = np.array([adds_right_words(pair, result.text) for pair, result in zip(pairs, results, strict=True)])
        taken = np.arange(1, len(pairs) + 1)
        precision = right[np.argsort(-confidence)].cumsum() / taken
        axes.plot(100 * taken[20:] / len(pairs), 100 * precision[20:], label=name)
        bands = [right[np.digitize(confidence, _BANDS) == band] for band in range(1, len(_BANDS))]
        rows.append([name, *(f"{band.mean():.0%} of {len(band):,}" if len(band) else "-" for band in bands)])
    axes.set(xlabel="Coverage: the most confident turns, %", ylabel="Precision: right added words, %", ylim=(0, 101))
    axes.grid(alpha=0.3)
    axes.legend(loc="lower left")
    figure.savefig(plot, dpi=110)
    print_table(["Right, at a confidence of", "under 0.2", "0.2–0.4", "0.4–0.6", "0.6–0.8", "over 0.8"], rows)


if __name__ == "__main__":
    parser = parser_with_corpora(__doc__)
    parser.add_argument("plot", type=Path)
    main(**vars(parser.parse_args()))
