"""LlamaIndex: its two condensing chat engines, with the rewriter doing the condensing."""

from typing import Any, Self

from rewriter.api import Rewriter
from rewriter.errors import require_extra
from rewriter.integrations import chosen_rewriter

require_extra("llama-index", "llama_index")

from llama_index.core import chat_engine  # noqa: E402
from llama_index.core.llms import ChatMessage  # noqa: E402


class _Condensing:
    """Overrides the two methods in which both engines call the LLM to condense."""

    rewriter: Rewriter | None = None

    @classmethod
    def from_defaults(cls, *arguments: Any, rewriter: Rewriter | None = None, **options: Any) -> Self:
        engine = super().from_defaults(*arguments, **options)  # type: ignore[misc]
        engine.rewriter = chosen_rewriter(rewriter)
        return engine

    def _condense_question(self, chat_history: list[ChatMessage], message: str, /) -> str:
        return chosen_rewriter(self.rewriter).rewrite(message, self._history(chat_history)).text

    async def _acondense_question(self, chat_history: list[ChatMessage], message: str, /) -> str:
        return (await chosen_rewriter(self.rewriter).arewrite(message, self._history(chat_history))).text

    def _history(self, chat_history: list[ChatMessage]) -> list[ChatMessage]:
        return [] if getattr(self, "_skip_condense", False) else chat_history


class CondenseQuestionChatEngine(_Condensing, chat_engine.CondenseQuestionChatEngine):
    """Asks a query engine the rewritten question."""


class CondensePlusContextChatEngine(_Condensing, chat_engine.CondensePlusContextChatEngine):
    """Retrieves with the rewritten question; the LLM then answers the turn as it was typed."""
