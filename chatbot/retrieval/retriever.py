"""Rank passages for a turn: the rewrite picks the passage, and the history leans towards a document."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter

import numpy as np

from chatbot.reply import Source
from chatbot.retrieval.index import Index, top
from chatbot.retrieval.neural import Embedder, Reranker
from chatbot.retrieval.query import Query
from rewriter.messages import Turn

MOST_SOURCES = 5
LEAST_MATCH = 0.3
_RERANKED = 20
_TIE_BREAK = 0.2  # the say of the first ranking, which knows the history, beside the reranker
_SYNONYM_WEIGHT = 0.5
_HISTORY_TURNS = 6
_HISTORY_CHARACTERS = 600
_DECAY = 0.8
_OPENING_LEAD = 1.1


@dataclass(frozen=True)
class Retriever:
    index: Index
    embedder: Embedder | None = None
    reranker: Reranker | None = None
    history_weight: float = 0.5  # chosen with benchmarks/chatbot_defaults.py

    def search(self, query: Query, history: Sequence[Turn] = ()) -> list[Source]:
        """The best passages that have to do with the question; none if nothing has."""
        scores = _relative(self.scores(query, history))
        likeness = self.embedder.similarities(query.text) if self.embedder else None
        if likeness is not None:
            scores = scores + likeness
        places = top(scores, _RERANKED if self.reranker else MOST_SOURCES)
        passages = [self.index.passages[place] for place in places]
        rarity = self.rarity(query)
        scores = scores[places]
        matches = np.array([query.match(passage, rarity, is_follow_up=bool(history)) for passage in passages])
        if self.reranker and passages:
            relevance = self.reranker.relevance(query.text, passages)
            scores, matches = _TIE_BREAK * _relative(scores) + relevance, np.maximum(matches, relevance)
        elif likeness is not None:
            matches = np.maximum(matches, likeness[places])
        sources = map(Source, passages, _relative(scores).tolist(), matches.tolist())
        ranked = sorted(sources, key=lambda source: -source.score)[:MOST_SOURCES]
        return [source for source in ranked if source.match >= LEAST_MATCH]

    def scores(self, query: Query, history: Sequence[Turn] = ()) -> np.ndarray:
        """BM25 for the question, and a bonus for the document that the conversation is about.

        The bonus is at most a part of what one rare word scores. It settles a question that names no
        subject, and gives way to one that names a new subject.
        """
        scores = self.index.scores(query.terms)
        scores += _SYNONYM_WEIGHT * self.index.scores(term for term in query.synonyms if term not in query.terms)
        if history and self.history_weight:
            rare_word = math.log(1 + len(self.index.passages))
            scores += self.history_weight * rare_word * _relative(self._topic_scores(history))
        best = int(scores.argmax())
        if scores[best] and (opening := self._opening(query, best)) is not None:
            scores[opening] = scores[best] * _OPENING_LEAD
        return scores

    def rarity(self, query: Query) -> dict[str, float]:
        return {term: self.index.rarity(term) for term in query.terms}

    def _opening(self, query: Query, place: int) -> int | None:
        """A question that only names a document or section, as "Who is Messi?" does, is answered where it opens."""
        passages = self.index.passages
        for fields in (("title",), ("title", "heading")):
            scope = attrgetter("file", *fields)
            if query.only_names("\n".join(scope(passages[place])[1:])):
                while place and scope(passages[place - 1]) == scope(passages[place]):
                    place -= 1
                return place
        return None

    def _topic_scores(self, history: Sequence[Turn]) -> np.ndarray:
        scores = np.zeros(len(self.index.passages), np.float32)
        for distance, turn in enumerate(reversed(history[-_HISTORY_TURNS:])):
            scores += _DECAY**distance * self.index.scores(Query(turn.text[:_HISTORY_CHARACTERS]).terms)
        return self.index.best_of_document(scores)


def _relative(scores: np.ndarray) -> np.ndarray:
    return scores / (scores.max(initial=0) or 1)
