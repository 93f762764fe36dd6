"""Pairs in the form that a network trains on."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from random import Random
from typing import Any

from rewriter.pairs import Pair

Example = dict[str, Any]  # always has "tokens"


class UnusablePair(Exception):
    """The message says why, in words that fit many pairs."""


def encode_pairs(
    encode: Callable[[Pair], Example], pairs: Iterable[Pair], unusable: Counter[str] | None = None
) -> Iterator[Example]:
    """Leaves out the pairs that cannot be used, and counts them by reason in `unusable`."""
    for pair in pairs:
        try:
            if not pair.history:
                raise UnusablePair("there is no history, and a first turn is never rewritten")
            if not pair.utterance:
                raise UnusablePair("the utterance is empty")
            yield encode(pair)
        except UnusablePair as reason:
            if unusable is not None:
                unusable[str(reason)] += 1


def padded_length(length: int) -> int:
    """A CPU compiles kernels for each shape that it meets, so batches should have few."""
    step = 2 if length < 16 else 4
    return length + -length % step


def make_batches(examples: Iterable[Example], tokens: int, random: Random) -> list[list[Example]]:
    """Batches of like lengths, in random order, each with at most `tokens` tokens."""
    batches: list[list[Example]] = []
    for example in sorted(examples, key=lambda example: (padded_length(len(example["tokens"])), random.random())):
        if not batches or (len(batches[-1]) + 1) * padded_length(len(example["tokens"])) > tokens:
            batches.append([])
        batches[-1].append(example)
    random.shuffle(batches)
    return batches
