"""The chatbot: rewrite, retrieve, respond."""

import logging
import time
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from chatbot import phrases
from chatbot.reply import Question, Reply, Responder, Source
from chatbot.responders.sentence import pick_sentence
from chatbot.responders.watchdog import answer_pieces
from chatbot.retrieval.cache import Cache, index_documents
from chatbot.retrieval.neural import Embedder, Reranker
from chatbot.retrieval.query import Query
from chatbot.retrieval.retriever import Retriever
from rewriter import EndpointError, InputError, Result, Rewriter, RewriterError
from rewriter.messages import MAX_TURNS, History, Turn, recent_turns

MAX_UTTERANCE_CHARACTERS = 100_000
_log = logging.getLogger("chatbot")


@dataclass(frozen=True)
class Chatbot:
    """Holds no conversation state, so threads and users can share one.

    Without a retriever, the responder gets every question and no sources.
    """

    rewriter: Rewriter
    responder: Responder = pick_sentence
    retriever: Retriever | None = None
    timeout: float = 60  # seconds that the responder may stay silent
    problems: tuple[str, ...] = ()  # a line about each file that was left out

    @classmethod
    def from_documents(
        cls,
        documents: str | PathLike[str] | Iterable[str | PathLike[str]],
        *,
        rewriter: Rewriter | None = None,
        responder: Responder = pick_sentence,
        timeout: float = 60,
        resolve_pronouns: bool = True,
        dense: str | None = None,
        rerank: str | None = None,
        cache: bool = True,
        progress: bool = False,
    ) -> "Chatbot":
        """Index a folder, a file or several. What cannot be read is logged, and listed in `problems`.

        `dense` and `rerank` each name a sentence-transformers model: a Hugging Face id or a folder.
        """
        paths = [Path(path) for path in ([documents] if isinstance(documents, str | PathLike) else documents)]
        rewriter = rewriter or Rewriter.load()
        store = Cache.for_documents(paths) if cache else Cache(None)
        reranker = Reranker(rerank) if rerank else None
        index, problems = index_documents(paths, rewriter if resolve_pronouns else None, store, progress)
        for problem in problems:
            _log.warning("%s", problem)
        embedder = Embedder(dense, index.passages, store) if dense else None
        return cls(rewriter, responder, Retriever(index, embedder, reranker), timeout, tuple(problems))

    def reply(self, utterance: str, history: History = None, *, rewrite: bool = True) -> Reply:
        """`history` is as for `Rewriter.rewrite`. With `rewrite=False`, the search has only the turn as typed."""
        return deque(self.stream(utterance, history, rewrite=rewrite), maxlen=1).pop()

    def stream(self, utterance: str, history: History = None, *, rewrite: bool = True) -> Iterator[Reply]:
        """The reply as it grows. Each text begins with the one before, and the last reply is that of `reply`."""
        _check(utterance)
        turns = recent_turns(history, MAX_TURNS)
        if phrase := phrases.small_talk(utterance):
            unchanged = Result(utterance, False, 1.0, note="small talk")
            yield Reply(phrase.say(utterance, turns), unchanged, status="small_talk")
            return
        context = [turn for turn in turns if not phrases.says_nothing(turn)] if rewrite else []
        started = time.perf_counter()
        result = self._rewrite(utterance, context)
        reply = Reply("", result, rewrite_milliseconds=1000 * (time.perf_counter() - started))
        question = self._question(utterance, result, turns, context)
        reply = replace(reply, sources=tuple(question.sources))
        yield reply
        if reply.sources or self.retriever is None:
            for reply in self._respond(question, reply):  # noqa: B020
                yield reply
        if reply.text.strip():
            yield replace(reply, sources=_quoted_first(reply.sources, reply.text))
        else:
            text = reply.text + phrases.NO_MATCH.say(utterance, turns)
            yield replace(reply, text=text, sources=(), status="no_match")

    def _rewrite(self, utterance: str, context: Sequence[Turn]) -> Result:
        # Empty strings keep each turn in its place, so that an edit's source points into the caller's history.
        history: list[object] = [""] * (context[-1].position + 1 if context else 0)
        for turn in context:
            history[turn.position] = ("user" if turn.is_user else "assistant", turn.text)
        try:
            return self.rewriter.rewrite(utterance, history)
        except EndpointError as error:
            _log.warning("The turn was not rewritten. %s", error)
            return Result(utterance, False, 0.0, note=str(error))

    def _question(self, utterance: str, result: Result, turns: Sequence[Turn], context: Sequence[Turn]) -> Question:
        question = Question(result.text)
        question.utterance, question.history = utterance, turns
        if self.retriever:
            query = Query(result.text)
            question.rarity = self.retriever.rarity(query)
            question.sources = self.retriever.search(query, context)
        return question

    def _respond(self, question: Question, reply: Reply) -> Iterator[Reply]:
        try:
            for piece in answer_pieces(self.responder, question, self.timeout):
                reply = replace(reply, text=reply.text + piece)
                yield reply
        except RewriterError as error:
            yield _failed(reply, question, str(error))
        except Exception as error:  # its message may hold secrets, so it goes to the log and not to the user
            _log.exception("The responder failed.")
            yield _failed(reply, question, f"The responder raised {type(error).__name__}. The log has the details.")


def _check(utterance: str) -> None:
    if not isinstance(utterance, str):
        raise InputError(f"utterance must be a string, not {type(utterance).__name__}. Pass the turn's text.")
    if len(utterance) > MAX_UTTERANCE_CHARACTERS:
        raise InputError(f"The turn is over {MAX_UTTERANCE_CHARACTERS:,} characters. Ask a shorter question.")


def _failed(reply: Reply, question: Question, cause: str) -> Reply:
    message = f"{phrases.FAILED.say(question.utterance, question.history)}\n{cause}"
    return replace(reply, text=f"{reply.text}\n\n{message}" if reply.text else message, status="failed")


def _quoted_first(sources: Iterable[Source], answer: str) -> tuple[Source, ...]:
    return tuple(sorted(sources, key=lambda source: answer not in source.passage.text))
