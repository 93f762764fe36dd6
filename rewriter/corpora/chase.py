"""CHASE (Guo et al. 2021): Chinese questions on databases, labelled by whether they need their context."""

from pathlib import Path

from rewriter.corpora.common import make_pair, read_json
from rewriter.pairs import Pair


def read(folder: Path, independent: bool = True) -> list[Pair]:
    """CHASE has no rewrites, so `rewrite` repeats the utterance; that is right only for independent turns."""
    pairs = []
    for dialogue in read_json(folder / "chase/chase_train.json.gz"):
        history: list[tuple[str, str]] = []
        for turn in dialogue["interaction"]:
            if (turn["contextual_phenomena"] == ["Context Independent"]) == independent:
                pairs.append(make_pair(history, turn["utterance"], turn["utterance"]))
            history.append(("user", turn["utterance"]))
    return pairs
