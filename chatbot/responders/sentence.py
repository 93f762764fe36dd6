"""The default responder: quote the sentence that answers."""

from collections.abc import Iterator
from typing import NamedTuple

from chatbot.documents.plain import LIST_ITEM
from chatbot.documents.sentences import sentence_spans
from chatbot.reply import Question, Source
from chatbot.retrieval.query import Query

LEAST_MATCH = 0.5
_PASSAGE_WEIGHT = 1.5
_KIND_BONUS = 0.3
_OPENING_BONUS = 0.05
_REPEAT_PENALTY = 0.25


class _Candidate(NamedTuple):
    score: float
    source: Source
    start: int
    end: int


def pick_sentence(question: Question) -> str | None:
    """None if the best sentence is in a passage that covers too little of the question."""
    query = Query(question)
    said = "\n".join(turn.text[:2000] for turn in question.history if not turn.is_user)
    candidates = (found for source in question.sources for found in _candidates(source, query, question, said))
    best = max(candidates, key=lambda candidate: candidate.score, default=None)
    if best is None or best.source.match < LEAST_MATCH:
        return None
    return _with_its_list(best.source.passage.text, best.start, best.end)


def _candidates(source: Source, query: Query, question: Question, said: str) -> Iterator[_Candidate]:
    passage = source.passage
    # What the title and heading name holds for each sentence, and so tells them apart less.
    above = query.credits(f"{passage.title}\n{passage.heading}")
    weights = {term: question.rarity.get(term, 1.0) for term in above}
    spans = [(0, len(passage.text))] if passage.is_faq else list(sentence_spans(passage.text))
    for index, (start, end) in enumerate(spans):
        sentence = passage.resolved(start, end)
        credits = query.credits(sentence)
        found = sum(weight * max(credits[term], 0.9 * above[term]) for term, weight in weights.items())
        score = found / (sum(weights.values()) or 1) + _PASSAGE_WEIGHT * source.score
        score += _KIND_BONUS * query.has_kind(sentence) + _OPENING_BONUS / (1 + index)
        yield _Candidate(score - _REPEAT_PENALTY * (passage.text[start:end] in said), source, start, end)


def _with_its_list(text: str, start: int, end: int) -> str:
    """A sentence that ends in a colon, or a list's first item, answers only with the items after it."""
    opens_list = LIST_ITEM.match(text, start) and not any(map(LIST_ITEM.match, text[:start].splitlines()[-1:]))
    if text[end - 1] not in ":：" and not opens_list:
        return text[start:end]
    first, *lines = text[start:].split("\n")
    items = next((index for index, line in enumerate(lines) if not LIST_ITEM.match(line)), len(lines))
    return "\n".join([first, *lines[: items or not opens_list]])
