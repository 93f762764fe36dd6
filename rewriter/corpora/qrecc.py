"""The Natural Questions part of QReCC (Anantha et al. 2021), without answers."""

from pathlib import Path

from rewriter.corpora.common import make_pair, read_json
from rewriter.pairs import Pair


def read(folder: Path) -> list[Pair]:
    return [
        make_pair([("user", turn) for turn in row["Context"]], row["Question"], row["Rewrite"])
        for part in ("train", "test")
        for row in read_json(folder / f"qrecc/nq_from_{part}.json.gz")
    ]
