"""Read the rows of pair files and chat logs."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from rewriter.errors import InputError
from rewriter.messages import MAX_TURNS, read_history, recent_turns
from rewriter.pairs import Pair
from rewriter.records import read_records

TURN_COLUMNS = ("history", "utterance")
PAIR_COLUMNS = (*TURN_COLUMNS, "rewrite")
TURN_SEPARATOR = "|||"


def read_turn(fields: Mapping[str, Any]) -> tuple[str, list[Any]]:
    """The utterance and history of a pair row, or a chat log's last user turn and the messages before it."""
    fields = _lower_case_keys(fields)
    if "utterance" not in fields and "messages" in fields:
        return _last_user_turn(fields["messages"])
    if "history" not in fields:
        raise InputError(
            "no 'history'. Give 'history' (an empty list for a first turn) and 'utterance', or 'messages'."
        )
    return _text(fields, "utterance"), _history(fields["history"])


def read_pairs(path: Path) -> Iterator[Pair]:
    """Raises InputError, with the line, at the first malformed row."""
    for line, fields, problem in read_records(path, PAIR_COLUMNS):
        try:
            if problem:
                raise InputError(problem)
            utterance, history = read_turn(fields)
            rewrite = _text(_lower_case_keys(fields), "rewrite")
            if utterance.strip() and not rewrite.strip():
                raise InputError("'rewrite' is empty. For a complete turn, repeat the utterance.")
            yield Pair(tuple(recent_turns(history, MAX_TURNS)), utterance.strip(), rewrite.strip())
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from None


def _lower_case_keys(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {key.strip().lower(): value for key, value in fields.items()}


def _text(fields: Mapping[str, Any], key: str) -> str:
    if key not in fields:
        raise InputError(f"no {key!r}. Add it to the row.")
    if not isinstance(fields[key], str):
        raise InputError(f"{key!r} is {type(fields[key]).__name__}. Give a string.")
    return fields[key]


def _history(value: Any) -> list[Any]:
    """A list; or, as in a table's cell, a JSON list, or turns parted by ||| or by line breaks."""
    if value is None or isinstance(value, list):
        return value or []
    if not isinstance(value, str):
        raise InputError(f"'history' is {type(value).__name__}. Give a list of turns.")
    value = value.strip()
    if value.startswith("[") and value[1:].lstrip().startswith(tuple("\"'“{[(]")):
        try:
            return json.loads(value)
        except (ValueError, RecursionError) as error:
            raise InputError(f"'history' is not a valid JSON list ({error}). Use straight double quotes.") from None
    if TURN_SEPARATOR in value:
        return [turn.strip() for turn in value.split(TURN_SEPARATOR)]
    return [turn.strip() for turn in value.splitlines() if turn.strip()]


def _last_user_turn(messages: Any) -> tuple[str, list[Any]]:
    if not isinstance(messages, list) or any(isinstance(message, str) for message in messages):
        raise InputError("'messages' must be a list of objects with 'role' and 'content'.")
    last = next((turn for turn in reversed(read_history(messages)) if turn.is_user), None)
    if last is None:
        raise InputError("'messages' has no user turn with text. Add one, or remove the row.")
    return last.text, messages[: last.position]
