"""Read a file that is one JSON document, as ShareGPT's are, into records with their line numbers."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rewriter.errors import InputError
from rewriter.records import Record

_OPENING = re.compile(rb"(\xef\xbb\xbf)?\s*(\[\s*[\[\]{]|\{[ \t]*[\r\n])")
_BETWEEN_VALUES = re.compile(r"[\s,]*")
_MESSAGE_KEYS = frozenset({"content", "value"})
CONVERSATION_KEYS = ("conversation_id", "thread_id", "session_id", "conversation")


def is_document(path: Path) -> bool:
    if not path.is_file():
        return False  # a pipe can be read only once
    with path.open("rb") as file:
        return _OPENING.match(file.read(4096)) is not None


def read_document(path: Path) -> Iterator[Record]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    line, counted = 1, 0
    try:
        for start, value in _values(text):
            line, counted = line + text.count("\n", counted, start), start
            if isinstance(value, dict | list):
                yield Record(line, value if isinstance(value, dict) else {"messages": value})
            else:
                yield Record(line, {}, "not a conversation. Give an object with 'messages'.")
    except (ValueError, RecursionError) as error:
        problem = f"not valid JSON ({error}), so the rest of the file was not read. Mend it there."
        yield Record(getattr(error, "lineno", line), {}, problem)


def _values(text: str) -> Iterator[tuple[int, Any]]:
    decode = json.JSONDecoder().raw_decode

    def skip(position: int) -> int:
        between = _BETWEEN_VALUES.match(text, position)
        return between.end() if between else position

    position, in_list = skip(0), False
    while in_list or position < len(text):
        if in_list and text.startswith("]", position):
            end, in_list = position + 1, False
        elif not in_list and text[position] == "[" and not _opens_with_message(text, skip(position + 1)):
            end, in_list = position + 1, True
        else:
            value, end = decode(text, position)
            yield position, value
        position = skip(end)


def _opens_with_message(text: str, position: int) -> bool:
    """Such a list is one conversation. Any other holds conversations, or rows that name theirs."""
    if not text.startswith("{", position):
        return False
    keys = {key.lower() for key in json.JSONDecoder().raw_decode(text, position)[0]}
    return bool(keys & _MESSAGE_KEYS) and keys.isdisjoint(CONVERSATION_KEYS)
