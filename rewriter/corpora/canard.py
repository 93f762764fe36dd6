"""CANARD (Elgohary et al. 2019): English questions on Wikipedia sections."""

from pathlib import Path

from rewriter.corpora.common import make_pair, read_json
from rewriter.pairs import Pair


def read(folder: Path, split: str) -> list[Pair]:
    """As published: each history opens with the article's and the section's title."""
    rows = read_json(folder / f"canard/{split}.json.gz")
    return [make_pair(row["History"], row["Question"], row["Rewrite"]) for row in rows]


def read_as_chat(folder: Path, split: str) -> list[Pair]:
    """Without the titles, which no real chat has. The first question's rewrite names the topic instead."""
    rows = read_json(folder / f"canard/{split}.json.gz")
    openings = {row["QuAC_dialog_id"]: row["Rewrite"] for row in rows if len(row["History"]) == 2}
    return [
        make_pair([openings[row["QuAC_dialog_id"]], *row["History"][3:]], row["Question"], row["Rewrite"])
        for row in rows
        if len(row["History"]) > 2 and row["QuAC_dialog_id"] in openings
    ]
