"""Turn Chinese and English text into search terms.

English words lose their case, accents and endings. Chinese is folded to the simplified script and gives
each character and each pair of neighbours, which needs no dictionary and so misses no name.
"""

import re
import unicodedata
from functools import lru_cache
from operator import add

import opencc
import Stemmer
from bm25s.stopwords import STOPWORDS_EN_PLUS

from chatbot.documents.splitting import without_controls

HAN = r"\u2e80-\u2fdf\u3007\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
HAN_RUN = re.compile(f"[{HAN}]+")
WORD = re.compile(rf"[^\W_{HAN}]+(?:(?:'|(?<=\d)[.,](?=\d))[^\W_{HAN}]+)*(?:\+\+|(?<=\b[cf])#)?")
STOP_WORDS = frozenset(STOPWORDS_EN_PLUS) - {"won", "off", "up", "down", "out", "before", "after"} | {"can't"}
STOP_CHARACTERS = frozenset("的了是在有和与及或也都就还又很吗呢吧啊呀哦嗯啦嘛这那个他她它们我你您其之于为被把着过得地")
# The stemmer knows only regular endings.
_IRREGULAR = dict(
    pair.split(":")
    for pair in """
    became:become began:begin begun:begin bought:buy broke:break broken:break brought:bring built:build
    came:come children:child chose:choose chosen:choose drew:draw drove:drive fell:fall feet:foot flew:fly
    fought:fight gave:give given:give gone:go grew:grow grown:grow held:hold kept:keep led:lead left:leave
    lost:lose made:make men:man met:meet paid:pay ran:run sang:sing sent:send sold:sell spent:spend spoke:speak
    spoken:speak sung:sing taken:take taught:teach took:take went:go women:woman won:win written:write wrote:write
    """.split()  # noqa: SIM905
)
_SIMPLIFIER = opencc.OpenCC("t2s")


def fold(text: str) -> str:
    """Text in one case, width and script."""
    if text.isascii():
        return text.lower()
    return simplify(unicodedata.normalize("NFKC", text).casefold().replace("’", "'"))


def simplify(text: str) -> str:
    return _SIMPLIFIER.convert(without_controls(text)) if HAN_RUN.search(text) else text


def terms(text: str) -> list[str]:
    return folded_terms(fold(text))


def folded_terms(text: str) -> list[str]:
    found = list(filter(None, map(word_term, WORD.findall(text))))
    for run in () if text.isascii() else HAN_RUN.findall(text):
        found += [character for character in run if character not in STOP_CHARACTERS]
        found += map(add, run, run[1:])
    return found


@lru_cache(maxsize=100_000)
def word_term(word: str) -> str:
    """The term of a folded word; empty for a stop word."""
    word = word if word in STOP_WORDS else re.sub(r"'(?:s|m|d|re|ve|ll)$", "", word)
    if word in STOP_WORDS:
        return ""
    letters = unicodedata.normalize("NFD", word.replace(",", ""))
    word = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return Stemmer.Stemmer("english", 0).stemWord(_IRREGULAR.get(word, word))  # one must not be shared by threads
