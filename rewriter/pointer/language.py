"""Tell Chinese and English from the languages that the pointer model must leave alone."""

import json
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import regex

from rewriter.messages import Turn
from rewriter.units import Unit, has_han, split_units

WORD_LISTS = Path(__file__).with_name("language_words.json")
_JAPANESE_OR_KOREAN = regex.compile(r"[\p{Hiragana}\p{Katakana}\p{Hangul}]")
_OTHER_SCRIPT = regex.compile(r"[\p{L}--[\p{Latin}\p{Han}\p{Common}]]", regex.VERSION1)
_CONTEXT_CHARACTERS = 200


def language_of(utterance: str) -> str:
    """Of a supported turn."""
    return "zh" if has_han(utterance) else "en"


def is_supported(utterance: Sequence[Unit], history: Sequence[Turn]) -> bool:
    """A turn too short to tell by takes the language of the user's last one."""
    balance = _balance(utterance)
    if -2 < balance < 1:
        last = next((turn for turn in reversed(history) if turn.is_user), history[-1])
        balance += _balance(split_units(last.text, 0, _CONTEXT_CHARACTERS))
    return balance >= 0


def _balance(units: Iterable[Unit]) -> float:
    """Votes for our languages, less votes for others. Capitalised words inside a sentence may be names."""
    english, foreign = _word_lists()
    balance = 0.0
    for index, (text, _, _) in enumerate(units):
        if has_han(text[0]):
            balance += 0.5
        elif _JAPANESE_OR_KOREAN.match(text):
            balance -= 1 + min(len(text), 4) / 2
        elif _OTHER_SCRIPT.match(text):
            balance -= min(len(text) - 1, 2)  # a lone Greek letter is a symbol
        elif text in "¿¡":
            balance -= 2
        elif index == 0 or not text.istitle():
            word = text.lower().replace("’", "'")
            balance += (word in english) - (word in foreign)
    return balance


@cache
def _word_lists() -> tuple[frozenset[str], frozenset[str]]:
    lists = json.loads(WORD_LISTS.read_bytes())
    return frozenset(lists["english"].split()), frozenset(lists["foreign"].split())
