"""Read conversations from chat logs."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from data_collection.intake.documents import CONVERSATION_KEYS, is_document, read_document
from data_collection.quality.checks import Rule
from data_collection.store.tasks import storable
from rewriter.errors import InputError
from rewriter.messages import Turn, read_history
from rewriter.pair_files import read_turn
from rewriter.records import Record, read_records

Report = Callable[[str], None]

_TEXT_KEYS = ("text", "content", "message")
_MESSAGE_LISTS = ("messages", "conversations", "conversation")
_ROLES = {
    **dict.fromkeys(("customer", "client", "visitor", "用户", "用戶", "客户", "客戶"), "user"),
    **dict.fromkeys(("agent", "operator", "support", "chatgpt", "bard", "bing", "助手", "客服"), "assistant"),
    **dict.fromkeys(("function_call", "observation"), "tool"),
}


@dataclass
class Conversation:
    source: str
    name: str | None
    turns: list[Turn]
    first_task: int = 1  # earlier turns are only history
    rule: Rule | None = None


def read_logs(path: Path, report: Report) -> Iterator[Conversation]:
    """Every sound conversation of a file. Each bad row goes to `report`."""
    table = _Table()
    for record in _log_records(path):
        try:
            if record.problem:
                table.lose_row()
                raise InputError(record.problem)
            if "role" in record.fields and not _message_list(record.fields):
                table.add_row(path, record)
            else:
                yield read_conversation(path, record)
        except InputError as error:
            report(f"{path}, line {record.line}: {error}")
    yield from table.conversations()


def file_records(path: Path, columns: tuple[str, ...]) -> Iterator[Record]:
    """The records of a JSON, JSON Lines or CSV file, with their keys in lower case."""
    for record in read_document(path) if is_document(path) else read_records(path, columns):
        fields = {key.strip().lower().replace(" ", "_"): value for key, value in record.fields.items()}
        yield record._replace(fields=fields)


def read_conversation(path: Path, record: Record) -> Conversation:
    """A whole conversation; or a row of a pair file, of which only the utterance is a task."""
    fields = record.fields
    conversation = Conversation(_source(path, record), _name(fields), [])
    if "utterance" in fields:
        utterance, history = read_turn(fields)
        conversation.turns = _turns(history)
        conversation.first_task = max(1, len(conversation.turns))
        conversation.turns += _turns([("user", utterance)])
    elif key := _message_list(fields):
        try:
            conversation.turns = _turns(_with_roles(fields[key]))
        except InputError as error:
            raise InputError(str(error).replace("history", key, 1)) from None
    else:
        raise InputError(
            "no conversation here. Give a list under 'messages' (OpenAI) or 'conversations' (ShareGPT), "
            "or a 'history' list and an 'utterance'."
        )
    return conversation


def _log_records(path: Path) -> Iterator[Record]:
    """A table's header is known by `role` alone, because its other columns go by several names."""
    try:
        yield from file_records(path, ("role",))
    except InputError as error:
        raise InputError(str(error).replace("with: role.", "with: conversation, role, text.")) from None


def _message_list(fields: dict[str, Any]) -> str | None:
    return next((key for key in _MESSAGE_LISTS if isinstance(fields.get(key), list)), None)


def _name(fields: dict[str, Any], keys: tuple[str, ...] = (*CONVERSATION_KEYS, "id")) -> str | None:
    names = (str(fields[key]).strip() for key in keys if isinstance(fields.get(key), str | int))
    return next(filter(None, names), None)


def _with_roles(messages: list[Any]) -> list[Any]:
    """Bare strings would leave it to a guess which turns are the user's."""
    if any(isinstance(message, str) for message in messages):
        raise InputError("history holds plain strings. Give each message a 'role' and a 'content'.")
    return messages


def _turns(messages: list[Any]) -> list[Turn]:
    return [
        Turn(storable(turn.text).replace("\r\n", "\n").strip(), turn.is_user, turn.position)
        for turn in read_history([_standard(message) for message in messages])
    ]


def _standard(message: Any) -> Any:
    """ShareGPT's keys, and the roles of support desks, in OpenAI's terms."""
    if not isinstance(message, dict):
        return message
    message = {key.lower(): value for key, value in message.items()}
    if "from" in message and "value" in message:
        message = {"role": message["from"], "content": message["value"]}
    role = _ROLES.get(str(message.get("role")).strip().lower())
    return message | {"role": role} if role else message


def _source(path: Path, record: Record) -> str:
    return f"{storable(path.name)}:{record.line}"


class _Table:
    """Gathers one-turn rows into conversations, which may be interleaved.

    A conversation that may have lost a row is left out whole, because its histories would mislead workers.
    """

    def __init__(self) -> None:
        self._by_name: dict[str, Conversation] = {}
        self._damaged: set[str] = set()
        self._last_name = ""
        self._after_lost_row = False

    def lose_row(self) -> None:
        self._damaged.add(self._last_name)
        self._after_lost_row = True

    def add_row(self, path: Path, record: Record) -> None:
        fields = record.fields
        name = _name(fields, CONVERSATION_KEYS)
        text_key = next((key for key in _TEXT_KEYS if key in fields), None)
        if name is None or text_key is None:
            self.lose_row()
            missing = "conversation id" if name is None else "text"
            raise InputError(f"no {missing}. Give every row its 'conversation', 'role' and 'text'.")
        if self._after_lost_row:
            self._damaged.add(name)
        self._last_name, self._after_lost_row = name, False
        if name not in self._by_name:
            self._by_name[name] = Conversation(_source(path, record), name, [])
        try:
            self._by_name[name].turns += _turns([{"role": fields["role"], "content": fields[text_key]}])
        except InputError as error:
            self._damaged.add(name)
            raise InputError(str(error).replace("history[0]", "the row")) from None

    def conversations(self) -> Iterator[Conversation]:
        return (conversation for name, conversation in self._by_name.items() if name not in self._damaged)
