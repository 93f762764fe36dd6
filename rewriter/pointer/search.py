"""Find the likeliest actions for one turn."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from rewriter.pointer.actions import BEGIN, COPY, FIRST_WORD, KEEP, MAX_ACTIONS, STOP, Action, allowed_spans
from rewriter.pointer.features import Features
from rewriter.pointer.guards import can_finish, can_follow

# After the given actions: scores of the symbols, and of each token as a span's first and as its last.
Scorer = Callable[[Sequence[Action]], Sequence[np.ndarray]]
_CANDIDATES = 10
_MAX_STEPS = 16
_LEAST_PROBABILITY = 0.002


class Found(NamedTuple):
    actions: tuple[Action, ...]  # none: the utterance is best left alone
    probability: float  # of these actions; or, without any, of leaving the utterance alone


def search(
    features: Features, pair_scores: np.ndarray, scorer: Scorer, words: Sequence[str], threshold: float
) -> Found:
    """Depth first by probability, going back only where a guard blocks the way."""
    choices = _Choices(features, pair_scores, words)
    opening, keep = choices.rank(scorer(()))
    if 1 - keep <= threshold:
        return Found((), keep)
    stack = [Found((action,), probability) for action, probability in reversed(opening)]
    steps = 0
    while stack and steps < _MAX_STEPS:
        actions, probability = stack.pop()
        if probability < _LEAST_PROBABILITY:
            continue
        if actions[-1].symbol == STOP:
            if can_finish(actions[:-1], features):
                return Found(actions[:-1], probability)
        elif len(actions) < MAX_ACTIONS and can_follow(actions, features, words):
            steps += 1
            following, _ = choices.rank(scorer(actions))
            stack += [Found((*actions, action), probability * chance) for action, chance in reversed(following)]
    return Found((), keep)


class _Choices:
    def __init__(self, features: Features, pair_scores: np.ndarray, words: Sequence[str]) -> None:
        self._keys, self._utterance_start = features.keys(), features.utterance_start
        self._symbols = FIRST_WORD + len(words)
        self._first_units, self._last_units = allowed_spans(features.reach)
        self._firsts, self._lasts = (
            features.first_token[self._first_units],
            features.last_token[self._last_units],
        )
        self._pair_scores = pair_scores[self._firsts, self._lasts]

    def rank(self, scores: Sequence[np.ndarray]) -> tuple[list[tuple[Action, float]], float]:
        """The likeliest next actions, best first, and the probability of KEEP. Mentions of one text add up."""
        symbols, firsts, lasts = scores
        joined = np.concatenate([symbols, firsts[self._firsts] + lasts[self._lasts] + self._pair_scores])
        joined[BEGIN] = joined[COPY] = -math.inf
        weights = np.exp(joined - joined.max())
        weights /= weights.sum()
        keep, weights[KEEP] = float(weights[KEEP]), 0
        likely = np.flatnonzero(weights > _LEAST_PROBABILITY)
        by_text: dict[object, tuple[Action, float]] = {}
        for index in likely[np.argsort(-weights[likely], kind="stable")[:_CANDIDATES]].tolist():
            action = self._action(index)
            is_borrowed = action.symbol == COPY and action.start < self._utterance_start
            text = self._keys[action.start : action.end] if is_borrowed else action
            best, probability = by_text.get(text, (action, 0.0))
            by_text[text] = best, probability + float(weights[index])
        return sorted(by_text.values(), key=lambda choice: -choice[1]), keep

    def _action(self, index: int) -> Action:
        span = index - self._symbols
        return (
            Action(index) if span < 0 else Action(COPY, int(self._first_units[span]), int(self._last_units[span]) + 1)
        )
