"""The evaluation sets that have names."""

from collections.abc import Callable
from pathlib import Path

from rewriter.corpora import canard, cast, rewrite, written
from rewriter.errors import InputError
from rewriter.pairs import Pair

CORPORA: dict[str, Callable[[Path], list[Pair]]] = {
    "rewrite-dev": lambda folder: rewrite.read(folder, "dev"),
    "rewrite-test": lambda folder: rewrite.read(folder, "test"),
    "canard-dev": lambda folder: canard.read(folder, "dev"),
    "canard-test": lambda folder: canard.read(folder, "test"),
    "cast-2021": lambda folder: cast.read(folder, 2021),
    "cast-2022": lambda folder: cast.read(folder, 2022),
    "written-en-dev": lambda _: written.read_follow_ups("en", "dev"),
    "written-zh-dev": lambda _: written.read_follow_ups("zh", "dev"),
}


def read_named(name: str, folder: Path | None) -> list[Pair]:
    if folder is None and not name.startswith("written"):
        raise InputError(f"{name} is read from the corpora's folder. Add --corpora FOLDER; see docs/recipe.md.")
    return CORPORA[name](folder or written.FOLDER)
