"""PACIFIC (Deng et al. 2022): questions on financial reports."""

from pathlib import Path

from rewriter.corpora.common import dialogue_pairs, read_json
from rewriter.pairs import Pair


def read(folder: Path) -> list[Pair]:
    return [
        pair
        for part in ("validation", "test")
        for report in read_json(folder / f"pacific/{part}.json.gz")
        for pair in dialogue_pairs((row["question"], row["original_question"], "") for row in report["questions"])
    ]
