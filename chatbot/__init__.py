"""A chatbot that answers follow-up questions from a folder of documents."""

from typing import TYPE_CHECKING, Any

from chatbot.documents.passage import Passage
from chatbot.reply import Question, Reply, Responder, Source
from rewriter.errors import require_extra

if TYPE_CHECKING:
    from chatbot.bot import Chatbot

__all__ = ["Chatbot", "Passage", "Question", "Reply", "Responder", "Source"]


def __getattr__(name: str) -> Any:
    """`Chatbot` loads on first use, so that `--help` is quick and a missing extra is named."""
    if name != "Chatbot":
        raise AttributeError(f"module 'chatbot' has no attribute {name!r}")
    require_extra("chat", "bm25s", "mammoth", "markdown_it", "opencc", "pypdfium2", "selectolax", "Stemmer")
    from chatbot.bot import Chatbot

    return Chatbot
