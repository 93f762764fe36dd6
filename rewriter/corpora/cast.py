"""TREC CAsT 2021 and 2022 topics: conversational search. Never trained on."""

from pathlib import Path

from rewriter.corpora.common import dialogue_pairs, read_json, read_lines
from rewriter.pairs import Pair

_FILES = {
    2021: ("2021_manual_evaluation_topics_v1.0", "raw_utterance", "passage"),
    2022: ("2022_evaluation_topics_flattened_duplicated_v1.0", "utterance", "response"),
}


def read(folder: Path, year: int) -> list[Pair]:
    """The follow-up turns. Branches of a 2022 topic repeat their shared turns, which count once."""
    name, utterance, answer = _FILES[year]
    pairs = (
        pair
        for topic in read_json(folder / f"cast/{name}.json.gz")
        for pair in dialogue_pairs(
            (turn[utterance], turn["manual_rewritten_utterance"], turn.get(answer, "")) for turn in topic["turn"]
        )
    )
    return list(dict.fromkeys(pair for pair in pairs if pair.history))


def read_published_outputs(folder: Path, system: str) -> list[str]:
    """What `t5_base_canard` or `t5_qrecc` wrote for the 2021 follow-ups, in the order of `read`."""
    rows = (line.split("\t") for line in read_lines(folder / f"cast/2021_{system}.tsv.gz")[1:])
    return [row[3] for row in rows if row[1] != "1"]
