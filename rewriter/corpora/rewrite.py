"""REWRITE (Su et al. 2019): three-turn Chinese chat."""

from pathlib import Path

from rewriter.corpora.common import make_pair, read_lines
from rewriter.pairs import Pair

# The literature tests on the last 2,000 lines. Our dev split is the end of its training split.
_SPLITS = {"train": slice(0, 17_400), "dev": slice(17_400, 18_000), "test": slice(18_000, None)}


def read(folder: Path, split: str) -> list[Pair]:
    rows = (line.split("\t\t") for line in read_lines(folder / "rewrite/corpus.txt.gz")[_SPLITS[split]])
    return [make_pair(history, utterance, rewrite) for *history, utterance, rewrite in rows]
