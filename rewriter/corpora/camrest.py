"""CamRest676 with ellipsis and coreference (Quan et al. 2019): restaurant search."""

from pathlib import Path

from rewriter.corpora.common import dialogue_pairs, read_json
from rewriter.pairs import Pair


def read(folder: Path) -> list[Pair]:
    dialogues = read_json(folder / "camrest/CamRest676_annotated.json.gz")
    pairs = (
        pair
        for form in ("transcript_with_ellipsis", "transcript_with_coreference")
        for dialogue in dialogues
        for pair in dialogue_pairs(
            (user[form] or user["transcript_complete"], user["transcript_complete"], answer["sent"])
            for user, answer in ((turn["usr"], turn["sys"]) for turn in dialogue["dial"])
        )
    )
    return list(dict.fromkeys(pairs))
