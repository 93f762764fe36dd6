"""The kinds of model that can stand behind `Rewriter`."""

from collections.abc import Sequence
from typing import Protocol

from rewriter.messages import Turn
from rewriter.result import Result


class Backend(Protocol):
    name: str

    def rewrite(self, utterance: str, history: Sequence[Turn]) -> Result:
        """Called from any thread, with an utterance and a history that both hold text."""
