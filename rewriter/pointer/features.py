"""Turn a window into the encoder's input."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from rewriter.messages import Turn
from rewriter.pointer.vocabulary import SEPARATOR, START, Entry, Vocabulary
from rewriter.pointer.window import Passage
from rewriter.units import Unit

MAX_HISTORY_SPAN = 28
_MAX_DISTANCE = 11
# Each kind of mark has its own rows of one embedding table.
_ROLE, _DISTANCE, _OVERLAP, _RECURRENCE, _SHAPE, MARK_ROWS = 0, 3, 15, 18, 22, 26


@dataclass(frozen=True, slots=True)
class Features:
    """`tokens` has one row a token. The other fields have one item a unit; the utterance's come last."""

    tokens: np.ndarray  # columns: piece, the word around a Han character, then five marks
    units: list[Unit]
    entries: list[Entry]
    turns: list[Turn | None]
    first_token: np.ndarray
    last_token: np.ndarray
    reach: np.ndarray  # a span that starts at this unit ends before unit `reach`
    utterance_start: int

    def keys(self, start: int = 0, end: int | None = None) -> tuple[str, ...]:
        return tuple(entry.key for entry in self.entries[start:end])


def make_features(window: list[Passage], vocabulary: Vocabulary) -> Features:
    grams = [_grams(passage) for passage in window]
    in_history = set().union(*grams[:-1])
    by_turn: dict[int, set[object]] = {}
    for passage, found in zip(window[:-1], grams, strict=False):
        by_turn.setdefault(passage.distance, set()).update(found)
    turns_with = Counter(gram for found in by_turn.values() for gram in found)

    rows = [(START, START, _ROLE, _DISTANCE, _OVERLAP, _RECURRENCE, _SHAPE)]
    first_token: list[int] = []
    last_token: list[int] = []
    reach: list[int] = []
    for passage in window:
        role = _ROLE + (0 if passage.turn is None else 1 if passage.turn.is_user else 2)
        distance = _DISTANCE + min(passage.distance, _MAX_DISTANCE)
        other_side = in_history if passage.turn is None else grams[-1]
        keys = ["", *(entry.key for entry in passage.entries), ""]
        start, end = len(reach), len(reach) + len(passage.units)
        words = _words(passage, vocabulary)
        for entry, (word, shape), before, after in zip(passage.entries, words, keys, keys[2:], strict=False):
            left, right = (before, entry.key), (entry.key, after)
            overlap = 2 if left in other_side or right in other_side else entry.key in other_side
            if entry.is_han:  # one shared character means little
                count = max(turns_with.get(left, 0), turns_with.get(right, 0))
            else:
                count = turns_with.get(entry.key, 0)
            marks = (role, distance, _OVERLAP + overlap, _RECURRENCE + min(count, 3), _SHAPE + shape)
            first_token.append(len(rows))
            for piece in entry.pieces:
                rows.append((piece, word or piece, *marks))
            last_token.append(len(rows) - 1)
        longest = MAX_HISTORY_SPAN if passage.turn else len(passage.units)
        reach.extend(min(end, index + longest) for index in range(start, end))
        rows.append((SEPARATOR, SEPARATOR, role, distance, _OVERLAP, _RECURRENCE, _SHAPE))
    return Features(
        tokens=np.array(rows, dtype=np.int64),
        units=[unit for passage in window for unit in passage.units],
        entries=[entry for passage in window for entry in passage.entries],
        turns=[passage.turn for passage in window for _ in passage.units],
        first_token=np.array(first_token, dtype=np.int64),
        last_token=np.array(last_token, dtype=np.int64),
        reach=np.array(reach, dtype=np.int64),
        utterance_start=len(reach) - len(window[-1].units),
    )


def _grams(passage: Passage) -> set[object]:
    keys = [entry.key for entry in passage.entries]
    return {*keys, *pairwise(keys)}


def _words(passage: Passage, vocabulary: Vocabulary) -> Iterator[tuple[int, int]]:
    """For each unit: the Han word that holds it, if any, and its place in that word (alone, first, inside, last).

    The encoder was pretrained on Chinese words, but edits need single characters. This gives it both.
    """
    for is_han, run in groupby(passage.entries, key=lambda entry: entry.is_han):
        if not is_han:
            yield from ((0, 0) for _ in run)
            continue
        for word, length in vocabulary.han_words("".join(entry.key for entry in run)):
            shapes = [0] if length == 1 else [1, *[2] * (length - 2), 3]
            yield from ((word, shape) for shape in shapes)
