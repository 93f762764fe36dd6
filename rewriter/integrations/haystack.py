"""Haystack: a component that goes before a retriever."""

import asyncio
from pathlib import Path
from typing import Any

from rewriter.api import Rewriter
from rewriter.errors import require_extra

require_extra("haystack", "haystack")

from haystack import component  # noqa: E402
from haystack.core.serialization import allow_deserialization_module  # noqa: E402
from haystack.dataclasses import ChatMessage  # noqa: E402

# Haystack loads saved pipelines only from modules that it is told to trust. This adds this one, and no other.
allow_deserialization_module(__name__)


@component
class QueryRewriter:
    """Rewrites `query` to stand without `chat_history`. The arguments are those of `Rewriter.load`."""

    def __init__(
        self, model: str | Path | None = None, threshold: float | None = None, threads: int | None = None
    ) -> None:
        # Haystack saves a component by the attributes that are named like its arguments.
        self.model = None if model is None else str(model)
        self.threshold, self.threads = threshold, threads
        self._rewriter: Rewriter | None = None

    def warm_up(self) -> None:
        self._loaded()

    @component.output_types(query=str, changed=bool, confidence=float)
    def run(self, query: str, chat_history: list[ChatMessage] | None = None) -> dict[str, Any]:
        result = self._loaded().rewrite(query, chat_history)
        return {"query": result.text, "changed": result.changed, "confidence": result.confidence}

    @component.output_types(query=str, changed=bool, confidence=float)
    async def run_async(self, query: str, chat_history: list[ChatMessage] | None = None) -> dict[str, Any]:
        return await asyncio.to_thread(self.run, query, chat_history)

    def _loaded(self) -> Rewriter:
        if self._rewriter is None:
            self._rewriter = Rewriter.load(self.model, threshold=self.threshold, threads=self.threads)
        return self._rewriter
