"""Text for the owner's terminal."""

import sys

import regex

_CONTROL = regex.compile(r"[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]")


def tell(message: str) -> None:
    print(message, file=sys.stderr)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def one_line(text: str, width: int) -> str:
    """Text from logs or workers, without the characters that a terminal would obey."""
    text = _CONTROL.sub(" ", text)
    return text if len(text) <= width else f"{text[: width - 1]}…"
