"""What the demo shares between visitors, and what each has alone."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from chatbot.bot import Chatbot
from chatbot.reply import Reply


@dataclass(frozen=True)
class Demo:
    chatbot: Chatbot
    open_documents: Callable[[Sequence[Path]], Chatbot]  # for uploads; keeps nothing on disk
    fixes: Path
    has_examples: bool  # they suit only the bundled knowledge base


@dataclass
class Exchange:
    utterance: str
    reply: Reply | None = None
    as_typed: Reply | None = None  # the reply without rewriting


@dataclass
class Visit:
    """One browser tab. It lives in memory only."""

    exchanges: list[Exchange] = field(default_factory=list)
    own_chatbot: Chatbot | None = None

    def history(self, before: int, rewritten: bool = True) -> list[dict[str, str]]:
        """The conversation before an exchange, as one of the two columns had it."""
        messages = []
        for exchange in self.exchanges[:before]:
            reply = exchange.reply if rewritten else exchange.as_typed
            messages.append({"role": "user", "content": exchange.utterance})
            messages.append({"role": "assistant", "content": reply.text if reply else ""})
        return messages

    def answer(self, shared: Chatbot, side_by_side: bool) -> Iterator[None]:
        """Fill in the replies that are missing, and yield whenever one has grown."""
        chatbot = self.own_chatbot or shared
        for number, exchange in enumerate(self.exchanges):
            if exchange.reply is None:
                for exchange.reply in chatbot.stream(exchange.utterance, self.history(number)):  # noqa: B020
                    yield
            if side_by_side and exchange.as_typed is None:
                history = self.history(number, rewritten=False)
                for exchange.as_typed in chatbot.stream(exchange.utterance, history, rewrite=False):  # noqa: B020
                    yield
