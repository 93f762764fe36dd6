"""What the corpus readers share."""

import gzip
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from rewriter.errors import InputError
from rewriter.messages import Turn, read_history
from rewriter.pairs import Pair


def locate(path: Path) -> Path:
    if not path.is_file():
        raise InputError(f"{path} is missing. docs/recipe.md says where to get each corpus and where to put it.")
    return path


def read_lines(path: Path) -> list[str]:
    with gzip.open(locate(path), "rt", encoding="utf-8") as file:
        return [line.rstrip("\n") for line in file]


def read_json(path: Path) -> Any:
    return json.loads(gzip.decompress(locate(path).read_bytes()))


def make_pair(history: Iterable[Any], utterance: str, rewrite: str) -> Pair:
    return Pair(tuple(read_history(history)), utterance.strip(), rewrite.strip())


def dialogue_pairs(exchanges: Iterable[tuple[str, str, str]]) -> Iterator[Pair]:
    """A pair for each (utterance, rewrite, answer) of a dialogue. The first has no history."""
    history: list[Turn] = []
    for utterance, rewrite, answer in exchanges:
        yield Pair(tuple(history), utterance.strip(), rewrite.strip())
        history.append(Turn(utterance, True, len(history)))
        if answer.strip():
            history.append(Turn(answer, False, len(history)))
