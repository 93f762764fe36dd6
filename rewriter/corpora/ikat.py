"""TREC iKAT 2023-25 topics: advice, with long answers."""

from pathlib import Path

from rewriter.corpora.common import dialogue_pairs, read_json
from rewriter.pairs import Pair


def read(folder: Path) -> list[Pair]:
    return [
        pair
        for part in ("2023_train", "2023_test", "2024_test", "2025_test")
        for topic in read_json(folder / f"ikat/{part}_topics.json.gz")
        for pair in dialogue_pairs(
            (turn.get("utterance") or turn["user_utterance"], turn["resolved_utterance"], turn["response"])
            for turn in topic.get("turns") or topic["responses"]
        )
        if pair.rewrite
    ]
