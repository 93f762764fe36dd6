"""The model-written dialogues that ship with the package. docs/recipe.md describes their markup."""

from collections.abc import Iterator
from pathlib import Path

import regex

from rewriter.errors import InputError
from rewriter.messages import Turn
from rewriter.pairs import Pair

FOLDER = Path(__file__).parent.parent / "training/dialogues"
DEV_DOMAINS = frozenset(
    """astronomy gardening hotels telecom smart-home contracts ecology volcanoes-and-earthquakes dentistry
    railways coffee-and-tea mythology podcasts-and-radio shipping-and-customs
    car-rental sales-tables""".split()  # noqa: SIM905
)
_MARK = regex.compile(r"\[([^\[\]|]*)\|([^\[\]|]*)\]")


def read(language: str, split: str) -> list[Pair]:
    files = sorted((FOLDER / language).glob("*.txt"))
    return [pair for path in files if (path.stem in DEV_DOMAINS) == (split == "dev") for pair in read_file(path)]


def read_follow_ups(language: str, split: str) -> list[Pair]:
    return [pair for pair in read(language, split) if pair.history]


def read_file(path: Path) -> Iterator[Pair]:
    history: list[Turn] = []
    for number, line in enumerate(path.read_text(encoding="utf-8").split("\n"), 1):
        speaker, text = line[:3], line[3:].replace("\\n", "\n")
        if not line.strip():
            history = []
        elif speaker == "A: ":
            history.append(Turn(text, False, len(history)))
        elif speaker == "U: ":
            typed = _MARK.sub(r"\1", text).strip()
            yield Pair(tuple(history), typed, _MARK.sub(r"\2", text).strip())
            history.append(Turn(typed, True, len(history)))
        else:
            raise InputError(f"{path}, line {number}: start each turn with 'U: ' or 'A: '.")
