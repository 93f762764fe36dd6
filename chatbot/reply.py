"""What a responder is given, and what the chatbot returns."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from chatbot.documents.passage import Passage
from rewriter import Result
from rewriter.messages import Turn

Status = Literal["answered", "no_match", "small_talk", "failed"]


@dataclass(frozen=True, slots=True)
class Source:
    """A passage that was found."""

    passage: Passage
    score: float  # relative to the best passage, which has 1
    match: float  # how much of the question the passage covers, from 0 to 1

    def to_dict(self) -> dict[str, Any]:
        fields = {name: getattr(self.passage, name) for name in ("file", "title", "heading", "page", "text")}
        return fields | {"score": self.score, "match": self.match}


class Question(str):
    """The standalone question. As a string it suits any function of a question; the rest is optional."""

    utterance: str  # as typed
    history: Sequence[Turn] = ()
    sources: Sequence[Source] = ()  # best first
    rarity: Mapping[str, float] = {}  # of each search term, from 0 to 1


Responder = Callable[[Question], str | Iterable[str] | None]
"""Returns the answer, or yields it piece by piece. None or an empty answer means that it found none."""


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    rewrite: Result
    sources: tuple[Source, ...] = ()
    status: Status = "answered"
    rewrite_milliseconds: float = 0.0

    def to_dict(self) -> dict[str, Any]:
        """The fields as JSON-ready values, without the timing."""
        sources = [source.to_dict() for source in self.sources]
        return {"text": self.text, "status": self.status, "rewrite": self.rewrite.to_dict(), "sources": sources}
