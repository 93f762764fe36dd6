"""Chat in the terminal: one turn a line, typed or piped in."""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress

from chatbot.bot import Chatbot
from chatbot.documents.splitting import without_controls
from chatbot.reply import Reply
from rewriter import InputError


def chat(chatbot: Chatbot, as_json: bool = False) -> None:
    history: list[str] = []
    for line in _lines():
        if line == "/quit":
            return
        if line == "/new":
            history.clear()
            continue
        try:
            if as_json:
                reply = chatbot.reply(line, history)
                _print(json.dumps(reply.to_dict(), ensure_ascii=False))
            else:
                reply = _show(chatbot.stream(line, history))
        except InputError as error:
            print(error, file=sys.stderr)
        else:
            history += [line, reply.text]


def _lines() -> Iterator[str]:
    is_typed = sys.stdin.isatty()
    if is_typed:
        with suppress(ImportError):  # Windows has none
            import readline  # noqa: F401  (gives input() its line editing)
        print("Ask a question. /new starts again and /quit leaves.", file=sys.stderr)
    while True:
        try:
            line = without_controls(input("> " if is_typed and sys.stdout.isatty() else "")).strip()
        except EOFError:
            return
        except UnicodeDecodeError:
            raise InputError("The input is not UTF-8 text. Save it as UTF-8.") from None
        if line:
            yield line


def _show(growing: Iterable[Reply]) -> Reply:
    shown = 0
    for number, reply in enumerate(growing):
        if number == 0 and reply.rewrite.changed:
            _print(f"  (read as: {reply.rewrite.text})")
        _print(reply.text[shown:], end="")
        shown = len(reply.text)
    _print(f"\n  [{reply.sources[0].passage.label}]\n" if reply.sources and reply.status == "answered" else "\n")
    return reply


def _print(text: str, end: str = "\n") -> None:
    print(without_controls(text), end=end, flush=True)
