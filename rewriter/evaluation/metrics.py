"""The metrics, with bootstrap confidence intervals. All but BLEU compare units, ignoring case and spacing."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sacrebleu.metrics import BLEU

from rewriter.pairs import Pair
from rewriter.units import has_han, is_word, unit_keys

METRICS = {
    "exact_match": "Exact match",
    "bleu": "BLEU-4",
    "rouge_l": "ROUGE-L",
    "added_precision": "Added words: precision",
    "added_recall": "Added words: recall",
    "added_f1": "Added words: F1",
    "complete_edited": "Complete turns edited",
}
_RESAMPLES = 1000
_LINKING_WORDS = {"'s", *unit_keys("the a an of in on at to for from with about by and 的是了在和")}


class Score(NamedTuple):
    """A percentage and its 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.1f} ({self.low:.1f}–{self.high:.1f})"


Scores = dict[str, Score | None]  # None where there is nothing to count


def score(pairs: Sequence[Pair], texts: Sequence[str]) -> tuple[Scores, str]:
    """The scores of one text a pair, and sacrebleu's signature."""
    is_chinese = any(has_han(pair.rewrite) for pair in pairs)
    bleu = BLEU(tokenize="zh" if is_chinese else "13a")
    counts = np.array([_counts(pair, text, bleu) for pair, text in zip(pairs, texts, strict=True)])
    random = np.random.default_rng(0)
    draws = (np.bincount(random.integers(len(pairs), size=len(pairs)), minlength=len(pairs)) for _ in range(_RESAMPLES))
    resampled = np.array([_figures(draw @ counts) for draw in draws])
    scores: Scores = {}
    for name, value, samples in zip(METRICS, _figures(counts.sum(0)), resampled.T, strict=True):
        scores[name] = None if np.isnan(value) else Score(value, *np.nanpercentile(samples, (2.5, 97.5)).tolist())
    return scores, str(bleu.get_signature())


def added_words(utterance: str, text: str) -> Counter[str]:
    """The words, and Han characters, that `text` has more often than `utterance`."""
    return Counter(filter(is_word, unit_keys(text))) - Counter(unit_keys(utterance))


def adds_right_words(pair: Pair, text: str) -> bool:
    """Whether `text` brings in the reference's words and no others, linking words aside. Confidence predicts this."""
    ours, theirs = (added_words(pair.utterance, full).keys() - _LINKING_WORDS for full in (text, pair.rewrite))
    return ours == theirs


def rouge_l(text: str, reference: str) -> float:
    """The F1 of the longest common subsequence of units."""
    ours, theirs = unit_keys(text), unit_keys(reference)
    places: dict[str, int] = {}
    for index, key in enumerate(theirs):
        places[key] = places.get(key, 0) | 1 << index
    # Bit-parallel (Crochemore et al. 2001), so that a long turn does not take quadratic time in Python.
    row = full = (1 << len(theirs)) - 1
    for key in ours:
        matched = row & places.get(key, 0)
        row = (row + matched | row - matched) & full
    return 2 * (len(theirs) - row.bit_count()) / (len(ours) + len(theirs)) if ours or theirs else 1.0


def _counts(pair: Pair, text: str, bleu: BLEU) -> list[float]:
    """One pair's part in each metric. Their sums over any sample give that sample's figures."""
    added, wanted = added_words(pair.utterance, text), added_words(pair.utterance, pair.rewrite)
    grams = bleu.corpus_score([text], [[pair.rewrite]])
    return [
        *(1, unit_keys(text) == unit_keys(pair.rewrite), rouge_l(text, pair.rewrite)),
        *((added & wanted).total(), added.total(), wanted.total()),
        *(pair.is_complete, pair.is_complete and text != pair.utterance),
        *(grams.sys_len, grams.ref_len, *grams.counts, *grams.totals),
    ]


def _figures(sums: np.ndarray) -> list[float]:
    pairs, exact, rouge, shared, added, wanted, complete, edited, length, reference_length, *grams = sums.tolist()
    return [
        _percent(exact, pairs),
        BLEU.compute_bleu(grams[:4], grams[4:], int(length), int(reference_length), "exp").score,
        _percent(rouge, pairs),
        _percent(shared, added),
        _percent(shared, wanted),
        _percent(2 * shared, added + wanted),
        _percent(edited, complete),
    ]


def _percent(part: float, whole: float) -> float:
    return 100 * part / whole if whole else np.nan
