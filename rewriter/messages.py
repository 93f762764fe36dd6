"""Read a history in any of the supported message formats."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from rewriter.errors import InputError

MAX_TURNS = 32  # how far back a rewriter looks
USER_ROLES = frozenset({"user", "human"})
ASSISTANT_ROLES = frozenset({"assistant", "ai", "model", "chatbot", "bot", "gpt"})
SKIPPED_ROLES = frozenset({"system", "developer", "tool", "function"})
_TEXT_BLOCKS = ("text", "input_text", "output_text")
# OpenAI's Responses API lists these beside the messages, with no role.
_TOOL_ITEMS = ("function_call", "function_call_output", "reasoning")

History = Iterable[Any] | None


class Turn(NamedTuple):
    text: str
    is_user: bool
    position: int  # in the history as the caller gave it, skipped messages included


def read_history(history: History) -> list[Turn]:
    """The user's and the assistant's turns that hold text, oldest first."""
    return recent_turns(history, limit=None)


def recent_turns(history: History, limit: int | None) -> list[Turn]:
    """The last `limit` turns, oldest first. Earlier messages are not read, so they cost no time."""
    messages = _as_sequence(history)
    turns: list[Turn] = []
    for position in range(len(messages) - 1, -1, -1):
        message = messages[position]
        if isinstance(message, str):
            is_user, text = (len(messages) - position) % 2 == 0, message
        else:
            is_user, text = _read_message(message, f"history[{position}]")
        if text and not text.isspace():
            turns.append(Turn(text, is_user, position))
            if len(turns) == limit:
                break
    return turns[::-1]


def as_messages(turns: Iterable[Turn]) -> list[dict[str, str]]:
    """Turns as OpenAI message dicts."""
    return [{"role": "user" if turn.is_user else "assistant", "content": turn.text} for turn in turns]


def _as_sequence(history: History) -> Sequence[Any]:
    if history is None:
        return ()
    if isinstance(history, str | bytes | Mapping) or not isinstance(history, Iterable):
        raise InputError(f"history must be a list of turns, not {type(history).__name__}. Put a single turn in a list.")
    return history if isinstance(history, list | tuple) else list(history)


def _read_message(message: Any, place: str) -> tuple[bool, str]:
    if isinstance(message, Mapping) and "role" not in message and message.get("type") in _TOOL_ITEMS:
        return False, ""
    role, content = _role_and_content(message, place)
    name = str(getattr(role, "value", role)).strip().lower().removesuffix("messagechunk")
    if name in SKIPPED_ROLES:
        return False, ""
    if name not in USER_ROLES and name not in ASSISTANT_ROLES:
        raise InputError(f"{place} has the unknown role {str(role)[:40]!r}. Use 'user' or 'assistant'.")
    return name in USER_ROLES, _content_text(content, place)


def _role_and_content(message: Any, place: str) -> tuple[Any, Any]:
    if isinstance(message, Mapping):
        if "role" not in message or not message.keys() & {"content", "tool_calls", "function_call"}:
            raise InputError(f"{place} needs the keys 'role' and 'content'.")
        return message["role"], message.get("content")
    if isinstance(message, tuple | list) and len(message) == 2:
        return message[0], message[1]
    if hasattr(message, "role") and hasattr(message, "texts"):  # Haystack
        return message.role, message.texts
    if hasattr(message, "content") and (hasattr(message, "role") or hasattr(message, "type")):
        return getattr(message, "role", None) or message.type, message.content  # LangChain has `type`
    raise InputError(
        f"{place} is {type(message).__name__}. Give a string, a dict with 'role' and 'content', or a (role, text) pair."
    )


def _content_text(content: Any, place: str) -> str:
    if content is None or isinstance(content, str):
        return content or ""
    if isinstance(content, Mapping):
        content = [content]
    if not isinstance(content, list | tuple):
        raise InputError(f"{place} has {type(content).__name__} as its content. Give text or a list of blocks.")
    return "\n".join(filter(None, map(_block_text, content)))


def _block_text(block: Any) -> str:
    if isinstance(block, str):
        return block
    if isinstance(block, Mapping):
        kind, text = block.get("type", "text"), block.get("text")
    else:
        kind, text = getattr(block, "type", "text"), getattr(block, "text", None)
    return text if kind in _TEXT_BLOCKS and isinstance(text, str) else ""
