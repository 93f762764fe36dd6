"""BM25 over passages."""

import math
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count

import bm25s
import numpy as np

from chatbot.documents.passage import Passage
from chatbot.retrieval.analyser import terms

MAX_TERMS = 48


class Index:
    """Read-only once built, so threads can share it. A document's passages must be neighbours."""

    def __init__(self, passages: Sequence[Passage], bm25: bm25s.BM25 | None = None) -> None:
        self.passages = passages
        self.bm25 = bm25 or _build(passages)
        # Each row of an FAQ is a document of its own.
        documents = [(passage.file, passage.title, passage.is_faq and passage.heading) for passage in passages]
        self._starts = np.flatnonzero([a != b for a, b in zip([None, *documents], documents, strict=False)])
        self._lengths = np.diff(self._starts, append=len(passages))

    @property
    def summary(self) -> str:
        passages, files = len(self.passages), len({passage.file for passage in self.passages})
        return f"{passages:,} passage{'s' * (passages != 1)} from {files:,} file{'s' * (files != 1)}"

    def scores(self, query: Iterable[str], most_terms: int | None = MAX_TERMS) -> np.ndarray:
        """Each passage's score for the rarest `most_terms` terms, which bounds the time of a long query."""
        known = sorted((term for term in dict.fromkeys(query) if term in self.bm25.vocab_dict), key=self._frequency)
        if not known:
            return np.zeros(len(self.passages), np.float32)
        return self.bm25.get_scores(known[:most_terms])

    def best_of_document(self, scores: np.ndarray) -> np.ndarray:
        """For each passage, the highest score in its document."""
        return np.repeat(np.maximum.reduceat(scores, self._starts), self._lengths)

    def rarity(self, term: str) -> float:
        """Inverse document frequency, scaled so that a term found nowhere has 1."""
        total = len(self.passages) + 2
        return math.log(total / (self._frequency(term) + 0.5)) / math.log(total / 0.5)

    def _frequency(self, term: str) -> int:
        column, bounds = self.bm25.vocab_dict.get(term), self.bm25.scores["indptr"]
        return 0 if column is None else int(bounds[column + 1] - bounds[column])


def top(scores: np.ndarray, most: int) -> list[int]:
    """The places of the highest scores above zero, best first. Of equals the earlier comes first."""
    least = np.partition(scores, -most)[-most] if len(scores) > most else 0
    places = np.flatnonzero(scores >= least if least > 0 else scores > 0)
    return places[np.argsort(-scores[places], kind="stable")[:most]].tolist()


def _build(passages: Sequence[Passage]) -> bm25s.BM25:
    vocabulary: dict[str, int] = defaultdict(count().__next__)
    # Arrays and SciPy's matrix builder halve the peak memory. bm25s needs one term at least in all.
    rows = [array("i", map(vocabulary.__getitem__, terms(passage.search_text) or [""])) for passage in passages]
    vocabulary.default_factory = None  # type: ignore[attr-defined]
    bm25 = bm25s.BM25(k1=1.2, csc_backend="scipy")
    bm25.index(bm25s.tokenization.Tokenized(rows, vocabulary), create_empty_token=False, show_progress=False)
    return bm25
