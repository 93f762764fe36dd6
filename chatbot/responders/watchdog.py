"""Run a responder on a thread of its own, so that one which hangs does not hang the conversation."""

import contextvars
import queue
import threading
from collections.abc import Iterable, Iterator, Mapping

from chatbot.reply import Question, Responder
from rewriter import RewriterError


def answer_pieces(responder: Responder, question: Question, timeout: float) -> Iterator[str]:
    """Raises what the responder raised, or RewriterError once it has been silent for `timeout` seconds."""
    pieces: queue.SimpleQueue[str | Exception | None] = queue.SimpleQueue()
    abandoned = threading.Event()

    def respond() -> None:
        try:
            answer = responder(question) or ""
            for piece in answer if _is_stream(answer) else [answer]:
                if not isinstance(piece, str):
                    raise RewriterError(f"The responder gave {type(piece).__name__}. It must give text.")
                if abandoned.is_set():
                    break
                pieces.put(piece)
            pieces.put(None)
        except Exception as error:
            pieces.put(error)

    threading.Thread(target=contextvars.copy_context().run, args=[respond], daemon=True).start()
    try:
        while (piece := pieces.get(timeout=timeout)) is not None:
            if isinstance(piece, Exception):
                raise piece
            yield piece
    except queue.Empty:
        raise RewriterError(f"The responder timed out after {timeout:g} s. Raise the timeout.") from None
    finally:
        abandoned.set()


def _is_stream(answer: object) -> bool:
    return isinstance(answer, Iterable) and not isinstance(answer, str | Mapping)
