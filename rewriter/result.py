"""What a rewrite returns."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Source:
    """Where copied words came from: characters `start:end` of the text of `history[turn]`."""

    turn: int | None  # None when the words moved within the utterance
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Edit:
    """`utterance[start:end]` became `text`."""

    start: int
    end: int
    text: str
    sources: tuple[Source, ...] = ()


@dataclass(frozen=True, slots=True)
class Result:
    text: str
    changed: bool
    confidence: float
    edits: tuple[Edit, ...] = ()
    backend: str = "pointer"  # which kind of model gave the text
    note: str | None = None  # why a turn was passed through, or why the cascade kept the local result

    def to_dict(self) -> dict[str, Any]:
        """The fields as JSON-ready values."""
        edits = [asdict(edit) | {"sources": [asdict(source) for source in edit.sources]} for edit in self.edits]
        return {
            "text": self.text,
            "changed": self.changed,
            "confidence": self.confidence,
            "edits": edits,
            "backend": self.backend,
            "note": self.note,
        }


def apply_edits(utterance: str, edits: Iterable[Edit]) -> str:
    parts, position = [], 0
    for edit in edits:
        parts += [utterance[position : edit.start], edit.text]
        position = edit.end
    return "".join([*parts, utterance[position:]])
