"""FollowUp (Liu et al. 2019): a query on a table and its follow-up."""

from pathlib import Path

from rewriter.corpora.common import make_pair, read_lines
from rewriter.pairs import Pair


def read(folder: Path, split: str) -> list[Pair]:
    name = {"train": "train", "dev": "test"}[split]
    rows = (line.split("\t") for line in read_lines(folder / f"followup/{name}.tsv.gz"))
    return [make_pair([("user", query)], utterance, rewrite) for query, utterance, rewrite, _ in rows]
