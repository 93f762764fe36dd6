"""A turn with its history and its standalone form."""

from dataclasses import dataclass

from rewriter.messages import Turn, as_messages
from rewriter.units import unit_keys


@dataclass(frozen=True, slots=True)
class Pair:
    history: tuple[Turn, ...]
    utterance: str
    rewrite: str

    @property
    def is_complete(self) -> bool:
        """Whether the utterance already stands alone."""
        return unit_keys(without_closing_marks(self.utterance)) == unit_keys(without_closing_marks(self.rewrite))

    @property
    def turn(self) -> tuple[str, list[dict[str, str]]]:
        """The arguments of `Rewriter.rewrite`."""
        return self.utterance, as_messages(self.history)


def without_closing_marks(text: str) -> str:
    return text.rstrip(" \t\r\n?.!？。！")
