"""Split text into the units that an edit may move: words, Han characters and punctuation."""

import unicodedata
from functools import lru_cache
from typing import NamedTuple

import regex

# Code, addresses and numbers are single units, so that no edit can land inside one.
_UNIT = regex.compile(
    r"""
      \p{Han}\p{M}*
    | ```[^`]{1,4000}``` | `[^`\n]{1,200}`
    | (?:https?://|www\.)[!-~]*[\w/=\#&&\p{ASCII}]
    | [\w.+\-&&\p{ASCII}]{1,64}@[A-Za-z0-9\-]+(?:\.[A-Za-z0-9\-]+)+
    | (?<=[\p{L}\p{N}])['’][sS](?!\p{Latin})
    | [\w--\p{Han}]+ (?: (?: (?<=\d)[,:/\-](?=\d) | \.(?=[a-z\d]) | ['’](?![sS](?!\p{Latin}))(?=\p{Latin}) )
                         [\w--\p{Han}]+ )* (?:\+\+|(?<=\b[CF])\#|\(\))?
    | (?=\S)\X
    """,
    regex.VERBOSE | regex.VERSION1,
)
_HAN = regex.compile(r"\p{Han}")


class Unit(NamedTuple):
    text: str
    start: int
    end: int


def split_units(text: str, start: int = 0, end: int | None = None) -> list[Unit]:
    """The units of `text[start:end]`, with their offsets in `text`."""
    return [Unit(match[0], *match.span()) for match in _UNIT.finditer(text, start, end)]


def unit_keys(text: str) -> list[str]:
    """The units of `text` in the form in which they are compared."""
    return [unit_key(unit) for unit in _UNIT.findall(text)]


@lru_cache(maxsize=16384)
def unit_key(unit: str) -> str:
    """A unit without its case, width or style of apostrophe."""
    return unicodedata.normalize("NFKC", unit).casefold().replace("’", "'")


def has_han(text: str) -> bool:
    return _HAN.search(text) is not None


def is_word(unit: str) -> bool:
    """False for punctuation, symbols and emoji."""
    return any(character.isalnum() for character in unit)
