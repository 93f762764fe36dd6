"""A local model, with a second opinion on the turns that it is unsure of."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rewriter.backends import Backend
from rewriter.errors import EndpointError, InputError
from rewriter.messages import Turn
from rewriter.result import Result


@dataclass
class CascadeBackend:
    local: Backend
    fallback: Backend
    below: float

    def __post_init__(self) -> None:
        if not (isinstance(self.below, int | float) and 0 <= self.below <= 1):
            raise InputError(f"below must be a confidence from 0 to 1, not {self.below!r}.")
        self.name = self.local.name

    def rewrite(self, utterance: str, history: Sequence[Turn]) -> Result:
        result = self.local.rewrite(utterance, history)
        if result.confidence >= self.below:
            return result
        try:
            second = self.fallback.rewrite(utterance, history)
        except EndpointError as error:
            return replace(result, note=f"kept the local result: {error}")
        return replace(result, note=f"kept the local result: {second.note}") if second.note else second
