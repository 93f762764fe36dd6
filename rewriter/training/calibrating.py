"""Choose a pointer model's threshold and fit its confidence, on dev pairs."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from rewriter.api import Rewriter
from rewriter.backends.pointer import PointerBackend
from rewriter.evaluation.metrics import adds_right_words
from rewriter.pairs import Pair
from rewriter.pointer.calibration import Curve, log_odds
from rewriter.pointer.language import language_of
from rewriter.result import Result

# Under the 3% that we promise, since other text differs from the dev set.
_NEEDLESS_EDIT_SHARE = 0.025
UNCALIBRATED = {"threshold": {"zh": 0.5, "en": 0.5}, "calibration": {"edited": Curve(), "unchanged": Curve()}}


def calibrate(
    folder: Path, manifest: Mapping[str, Any], pairs: Sequence[Pair], complete: Sequence[Pair]
) -> dict[str, Any]:
    """The manifest's `threshold`, chosen on the `complete` turns, and its `calibration`, fitted on `pairs`."""

    thresholds = {"zh": 0.5, "en": 0.5}

    def run(threshold: float | None, pairs: Sequence[Pair]) -> list[Result]:
        backend = PointerBackend(folder, {**manifest, **UNCALIBRATED, "threshold": thresholds}, threshold, threads=1)
        return Rewriter(backend).rewrite_many(pair.turn for pair in pairs)

    for language, least in thresholds.items():
        turns = [pair for pair in complete if language_of(pair.utterance) == language]
        # At a threshold of 1 nothing is edited, and the confidence is the probability of leaving the turn alone.
        urges = [
            1 - kept.confidence if forced.changed else 0
            for kept, forced in zip(run(1, turns), run(0, turns), strict=True)
        ]
        thresholds[language] = max(least, math.ceil(100 * np.quantile(urges or [0], 1 - _NEEDLESS_EDIT_SHARE)) / 100)
    outcomes = [
        (result, adds_right_words(pair, result.text)) for pair, result in zip(pairs, run(None, pairs), strict=True)
    ]
    curves = {
        kind: fit_curve(
            [
                (result.confidence, is_right)
                for result, is_right in outcomes
                if result.changed == changed and not result.note
            ]
        )
        for kind, changed in (("edited", True), ("unchanged", False))
    }
    return {"threshold": thresholds, "calibration": curves}


def fit_curve(outcomes: Sequence[tuple[float, bool]]) -> Curve:
    """Logistic regression by Newton's method, drawn weakly towards no change so that few outcomes do no harm."""
    inputs = np.array([(log_odds(probability), 1) for probability, _ in outcomes]).reshape(-1, 2)
    labels = np.array([is_right for _, is_right in outcomes])
    prior, weights = np.array(Curve()), np.zeros(2)
    for _ in range(25):
        predicted = 1 / (1 + np.exp(-inputs @ weights))
        gradient = inputs.T @ (predicted - labels) + weights - prior
        weights -= np.linalg.solve(inputs.T * (predicted * (1 - predicted)) @ inputs + np.eye(2), gradient)
    return Curve(*weights.round(4).tolist())
