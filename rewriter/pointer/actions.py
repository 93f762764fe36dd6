"""The decoder's alphabet: copy a span, write a listed word, keep the utterance, or stop."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rewriter.pointer.features import Features

# Symbols. The model's listed words follow them, from FIRST_WORD.
STOP, KEEP, BEGIN, COPY, FIRST_WORD = range(5)
MAX_ACTIONS = 10


class Action(NamedTuple):
    symbol: int
    start: int = 0  # for COPY, units `start:end` of the window
    end: int = 0


def decoder_input(actions: Sequence[Action], features: Features) -> np.ndarray:
    """One row for BEGIN and one an action: its symbol, and the first and last token that it copied."""
    rows = [(BEGIN, 0, 0)]
    for symbol, start, end in actions:
        if symbol == COPY:
            rows.append((symbol, features.first_token[start], features.last_token[end - 1]))
        else:
            rows.append((symbol, 0, 0))
    return np.array(rows, dtype=np.int64)


def allowed_spans(reach: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first and the last unit of every span that may be copied."""
    lengths = reach - np.arange(len(reach))
    firsts = np.repeat(np.arange(len(reach)), lengths)
    return firsts, np.arange(len(firsts)) - np.repeat(lengths.cumsum() - reach, lengths)
