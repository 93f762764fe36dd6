"""The demo's HTML. Every piece of outside text goes through `escape`, and none is read as Markdown."""

from collections.abc import Iterable, Sequence
from html import escape

from chatbot.demo.visit import Exchange, Visit
from chatbot.reply import Reply
from rewriter import Result, Source

_AROUND = 28  # characters shown on each side of copied words
Messages = Sequence[dict[str, str]]


def conversation(visit: Visit, side_by_side: bool) -> str:
    if not visit.exchanges:
        return '<p class="hint">Ask a question, and then a follow-up that leans on it.</p>'
    return "".join(
        _exchange(exchange, number, visit.history(number), side_by_side)
        for number, exchange in enumerate(visit.exchanges)
    )


def rewrite(utterance: str, result: Result, milliseconds: float, history: Messages, number: int = 0) -> str:
    """The rewrite with its edits, their origins, its confidence and time, and the button to fix it."""
    origins = "".join(_origin(source, history) for edit in result.edits for source in edit.sources)
    text = _marked(utterance, result) if result.changed else f"Unchanged: {escape(result.note or 'it stands alone')}"
    return (
        f'<div class="rewrite"><div class="rewritten">{text}</div>{origins}<div class="figures">'
        f"<span>confidence {result.confidence:.0%} · {milliseconds:.1f} ms</span>"
        f'<button type="button" data-fix="{number}">Fix this rewrite</button></div></div>'
    )


def notice(*lines: str) -> str:
    return "".join(f'<p class="notice" role="status">{escape(line)}</p>' for line in lines)


def _exchange(exchange: Exchange, number: int, history: Messages, side_by_side: bool) -> str:
    reply = exchange.reply
    shown = rewrite(exchange.utterance, reply.rewrite, reply.rewrite_milliseconds, history, number) if reply else ""
    answers = _answer(reply, "with", "With rewriting" * side_by_side)
    if side_by_side:
        answers += _answer(exchange.as_typed, "without", "Without rewriting")
    return (
        f'<section class="exchange"><div class="turn">{escape(exchange.utterance)}</div>{shown}'
        f'<div class="answers">{answers}</div></section>'
    )


def _answer(reply: Reply | None, column: str, caption: str) -> str:
    sources = ""
    if reply and reply.sources and reply.status == "answered":
        passages = "".join(
            f"<blockquote><b>{escape(source.passage.label)}</b>\n{escape(source.passage.text)}</blockquote>"
            for source in reply.sources
        )
        sources = f"<details><summary>{escape(reply.sources[0].passage.label)}</summary>{passages}</details>"
    text = escape(reply.text) if reply and reply.text else "…"
    content = f'<div class="caption">{caption}</div><div class="text">{text}</div>{sources}'
    return f'<div class="answer {column}">{content}</div>'


def _marked(utterance: str, result: Result) -> str:
    parts, position = [], 0
    for edit in result.edits:
        parts.append(escape(utterance[position : edit.start]))
        parts += _tagged([("del", utterance[edit.start : edit.end]), ("ins", edit.text)])
        position = edit.end
    return "".join([*parts, escape(utterance[position:])])


def _tagged(pieces: Iterable[tuple[str, str]]) -> list[str]:
    return [f"<{tag}>{escape(text)}</{tag}>" for tag, text in pieces if text]


def _origin(source: Source, history: Messages) -> str:
    if source.turn is None:
        return ""
    message = history[source.turn]
    text, kind = message["content"], "question" if message["role"] == "user" else "answer"
    number = sum(earlier["role"] == message["role"] for earlier in history[: source.turn + 1])
    before = "…" * (source.start > _AROUND) + text[max(0, source.start - _AROUND) : source.start]
    after = text[source.end : source.end + _AROUND] + "…" * (source.end + _AROUND < len(text))
    return (
        f'<div class="origin">from {kind} {number}: '
        f"{escape(before)}<mark>{escape(text[source.start : source.end])}</mark>{escape(after)}</div>"
    )
