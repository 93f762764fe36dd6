"""Gentle checks on an answer. They are rules of thumb, so a worker may always overrule them."""

import unicodedata
from collections.abc import Iterable
from typing import Literal, NamedTuple

import regex

from data_collection.quality.words import FUNCTION_WORDS, content_words
from rewriter.pairs import without_closing_marks
from rewriter.units import has_han, is_word, split_units, unit_key

_PRONOUN = regex.compile(
    r"""
      (?<![\p{Latin}\d./@_-])
      (?: s?he | him | his | hers? | (?-i:[Ii]ts?) | they | them | theirs?
        | (?:this|that|these|those) (?:\ ones?)? (?=\s{0,3}(?:[?.!,]|$))
        | (?:this|that)\ one
        | (?<!\b(?:is|are|hi|hello|you)\ )there (?=\s{0,3}(?:[?.!]|$))
      ) (?![\p{Latin}\d/@_-]|\.\w)
    | (?<![其吉维維])[他她它牠][们們]? | [这這那][个個些里裡儿兒边邊]
    """,
    regex.VERBOSE | regex.IGNORECASE,
)
_QUESTION = regex.compile(
    r"""
      [?？] | [吗嗎呢谁誰哪啥几幾] | 什[么麼] | 怎[么麼样樣] | 多[少久长長高大远遠] | 如何 | 是否 | (\p{Han})[不没沒]\1
    | \b(?:who|whose|what|when|where|why|which|how)\b
    | ^\W*(?:is|are|was|were|do|does|did|can|could|will|would|should|has|have)\b
    """,
    regex.VERBOSE | regex.IGNORECASE,
)
_STEM_LENGTH = 4  # "opening" is no news after "opens"
_MOST_WORDS_NAMED = 6


class Hint(NamedTuple):
    kind: Literal["pronoun", "newWords", "looksLikeAnswer"]
    words: list[str]


def find_hints(history: Iterable[str], utterance: str, rewrite: str) -> list[Hint]:
    hints = []
    if pronouns := [match[0] for match in _PRONOUN.finditer(rewrite)]:
        hints.append(Hint("pronoun", list(dict.fromkeys(pronouns))[:_MOST_WORDS_NAMED]))
    if new := _new_words("\n".join([*history, utterance]), rewrite):
        hints.append(Hint("newWords", new[:_MOST_WORDS_NAMED]))
    if _looks_like_answer(utterance, rewrite):
        hints.append(Hint("looksLikeAnswer", []))
    return hints


def likely_gap(utterance: str) -> tuple[int, int]:
    """Where words from the history most often go: over the first pronoun, or else at the end."""
    if match := _PRONOUN.search(utterance):
        return match.span()
    end = len(without_closing_marks(utterance))
    return end, end


def _new_words(conversation: str, rewrite: str) -> list[str]:
    known = unicodedata.normalize("NFKC", conversation).casefold().replace("’", "'")
    spans: list[list[int]] = []
    for unit in split_units(rewrite):
        key = unit_key(unit.text)
        stem = key[:_STEM_LENGTH] if key.isalpha() else key
        if key in FUNCTION_WORDS or not is_word(key) or stem in known:
            continue
        if spans and spans[-1][1] == unit.start and has_han(key):
            spans[-1][1] = unit.end
        else:
            spans.append([unit.start, unit.end])
    return list(dict.fromkeys(rewrite[start:end] for start, end in spans))


def _looks_like_answer(utterance: str, rewrite: str) -> bool:
    if _QUESTION.search(utterance):
        return not _QUESTION.search(rewrite)
    own_words = set(content_words(_PRONOUN.sub(" ", utterance)))
    return 2 * len(own_words.intersection(content_words(rewrite))) < len(own_words)
