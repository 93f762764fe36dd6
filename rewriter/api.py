"""The public interface."""

import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import Any

from rewriter.backends import Backend
from rewriter.errors import InputError, ModelError
from rewriter.messages import MAX_TURNS, History, recent_turns
from rewriter.model_folder import locate_model, read_manifest
from rewriter.result import Result

MAX_UTTERANCE_CHARACTERS = 1_000_000
FALLBACK_BELOW = 0.4
_BATCH = 1024


class Rewriter:
    """Turns the latest user turn into one that stands alone. Safe to share between threads."""

    def __init__(self, backend: Backend) -> None:
        self.backend = backend

    @classmethod
    def load(
        cls, model: str | Path | None = None, *, threshold: float | None = None, threads: int | None = None
    ) -> "Rewriter":
        """Open the bundled model, a model folder, or a Hugging Face id.

        `threshold` is how sure the model must be that a turn needs an edit, from 0 to 1.
        `threads` is how many cores work on one turn: by default two, if there are two.
        """
        if threshold is not None and not (isinstance(threshold, int | float) and 0 <= threshold <= 1):
            raise InputError(f"threshold must be a number from 0 to 1, not {threshold!r}.")
        if threads is not None and not (isinstance(threads, int) and threads >= 1):
            raise InputError(f"threads must be a whole number of 1 or more, not {threads!r}.")
        folder = locate_model(model)
        manifest = read_manifest(folder)
        if manifest.get("kind") == "pointer":
            from rewriter.backends.pointer import PointerBackend

            return cls(PointerBackend(folder, manifest, threshold, threads or min(2, available_cores())))
        if manifest.get("kind") == "seq2seq":
            from rewriter.backends.seq2seq import Seq2SeqBackend

            return cls(Seq2SeqBackend(folder, threshold))
        raise ModelError(f"{folder} holds a model of the unknown kind {manifest.get('kind')!r}. Upgrade the package.")

    @classmethod
    def from_endpoint(cls, base_url: str, model: str, *, api_key: str | None = None, timeout: float = 10) -> "Rewriter":
        """Rewrite with a language model at an OpenAI-compatible endpoint. A failure raises EndpointError."""
        from rewriter.backends.llm import LlmBackend
        from rewriter.chat_endpoint import ChatEndpoint

        return cls(LlmBackend(ChatEndpoint(base_url, model, api_key, timeout)))

    def with_fallback(self, fallback: "Rewriter", *, below: float = FALLBACK_BELOW) -> "Rewriter":
        """A cascade that asks `fallback` only where this rewriter's confidence is under `below`."""
        from rewriter.backends.cascade import CascadeBackend

        return Rewriter(CascadeBackend(self.backend, fallback.backend, below))

    def rewrite(self, utterance: str, history: History = None) -> Result:
        """`history` is the turns before the utterance, oldest first: strings, message dicts or message objects."""
        return _rewrite(self.backend, utterance, history)

    async def arewrite(self, utterance: str, history: History = None) -> Result:
        """`rewrite`, off the event loop."""
        import asyncio

        return await asyncio.to_thread(self.rewrite, utterance, history)

    def rewrite_many(self, turns: Iterable[tuple[str, History]]) -> list[Result]:
        """The results of (utterance, history) items, in order, on every core. Each equals that of `rewrite`."""
        if isinstance(turns, str) or not isinstance(turns, Iterable):
            raise InputError(f"turns must be an iterable of (utterance, history), not {type(turns).__name__}.")
        numbered = enumerate(turns)
        results: list[Result] = []
        with ThreadPoolExecutor(available_cores()) as pool:
            while batch := list(islice(numbered, _BATCH)):
                results += pool.map(partial(_rewrite_item, self._bulk_backend), batch)
        return results

    @cached_property
    def _bulk_backend(self) -> Backend:
        """With a turn on each core, a turn should keep to one thread."""
        return getattr(self.backend, "single_threaded", lambda: self.backend)()


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _rewrite(backend: Backend, utterance: str, history: History) -> Result:
    if not isinstance(utterance, str):
        raise InputError(f"utterance must be a string, not {type(utterance).__name__}. Pass the turn's text.")
    if len(utterance) > MAX_UTTERANCE_CHARACTERS:
        raise InputError(f"utterance is over {MAX_UTTERANCE_CHARACTERS:,} characters. Pass one turn at a time.")
    turns = recent_turns(history, MAX_TURNS)
    if not utterance.strip():
        return Result(utterance, False, 1.0, backend=backend.name, note="empty turn")
    if not turns:
        return Result(utterance, False, 1.0, backend=backend.name, note="first turn")
    return backend.rewrite(utterance, turns)


def _rewrite_item(backend: Backend, numbered: tuple[int, Any]) -> Result:
    index, item = numbered
    if not isinstance(item, tuple | list) or len(item) != 2:
        raise InputError(f"turns[{index}] must be a pair (utterance, history), not {type(item).__name__}.")
    try:
        return _rewrite(backend, *item)
    except InputError as error:
        raise InputError(f"turns[{index}]: {error}") from None
