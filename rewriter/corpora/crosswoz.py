"""Pairs derived from CrossWOZ (Zhu et al. 2020). Dialogue acts tell which venue a request is about."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from rewriter.corpora.common import locate, make_pair
from rewriter.corpora.entities import name_entity
from rewriter.pairs import Pair


def read(folder: Path) -> list[Pair]:
    pairs: list[Pair] = []
    for part in ("val", "test"):
        with ZipFile(locate(folder / f"crosswoz/{part}.json.zip")) as archive:
            for dialogue in json.loads(archive.read(f"{part}.json")).values():
                pairs += _dialogue_pairs(dialogue["messages"])
    return pairs


def _dialogue_pairs(messages: list[dict[str, Any]]) -> Iterator[Pair]:
    venues: dict[str, list[str]] = {}  # by domain: the names that were last on the table
    for index, message in enumerate(messages):
        text, acts = message["content"], message["dialog_act"]
        named = [(domain, value) for _, domain, slot, value in acts if slot == "名称" and value]
        asked = {domain for intent, domain, slot, _ in acts if intent == "Request" and slot != "名称"}
        history = [earlier["content"] for earlier in messages[max(0, index - 4) : index]]
        if message["role"] == "usr":
            if all(intent == "General" for intent, *_ in acts) or (named and not name_entity(text, "")):
                yield make_pair(history, text, text)
            elif len(asked) == 1 and all(intent in ("Request", "General") for intent, *_ in acts):
                names = venues.get(asked.pop(), [])
                if len(names) == 1 and names[0] not in text and (derived := name_entity(text, names[0])):
                    yield make_pair(history, *derived)
        for domain, _ in named:
            venues[domain] = [value for other, value in named if other == domain]
