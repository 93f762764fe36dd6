"""What a question asks for, and how much of that a text covers."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from chatbot.documents.passage import Passage
from chatbot.retrieval import analyser
from chatbot.retrieval.answer_kinds import KINDS

MAX_QUERY_CHARACTERS = 1000
# The words of asking, which say nothing about the subject.
_ASKING = re.compile(
    r"\b(?:please|tell|know|explain|describe|wonder(?:ing)?|want|(?:would|'d) like|would|could|might|may|thanks?"
    r"|(?:give|show) me|hi|hello|hey|ok(?:ay)?|yes|oh|wow|well|also|else|really|actually|exactly|anything"
    r"|something|information|info|overview|interesting|much|many|us)\b"
    r"|请问|你好|您好|谢谢|麻烦|[不还]?(?:知道|清楚|了解|记得)|听说过?|告诉我|介绍|说说|讲讲|一下|为什么|什么样?|怎么[样办]?|怎样|如何"
    r"|哪[一个些里儿位]*|多少|是不是|有没有|能不能|是否|可以|具体|大概|到底|好的|那么|[谁啥吗呢吧啊呀哦嗯啦嘛请]"
)
_NAME = re.compile(r"(?<=[\w,] )[A-Z]\w*|(?<=[\u4e00-\u9fff])[A-Z]\w*")
_ENOUGH = 4.0  # summed rarity of matched words that is convincing however long the question is
_SUBJECT_ONLY = 0.35  # enough to be shown to a model, too little to be quoted


class _Word(NamedTuple):
    """An English word or a Han character."""

    term: str
    pairs: tuple[str, ...]  # a character with each of its neighbours
    names_kind: bool  # as "tall" does in "how tall"


class Query:
    def __init__(self, text: str) -> None:
        self.text = text = text[-MAX_QUERY_CHARACTERS:]  # a long turn ends with its question
        folded = analyser.fold(text)
        self.kind = next((kind for kind in KINDS if kind.asked.search(folded)), None)
        subject = _ASKING.sub(" ", folded)
        self.terms = list(dict.fromkeys(analyser.folded_terms(subject)))
        self.synonyms = [term for term in analyser.terms(self.kind.synonyms) if len(term) > 1] if self.kind else []
        cue = analyser.folded_terms(" ".join(self.kind.asked.findall(folded))) if self.kind else ()
        self._words = list({term: _Word(term, pairs, term in cue) for term, pairs in _words(subject)}.values())
        self._names = set() if text.isupper() or text.istitle() else set(analyser.terms(" ".join(_NAME.findall(text))))

    def has_kind(self, text: str) -> bool:
        """Whether the text holds the kind of answer that is asked for."""
        return bool(self.kind and self.kind.shape.search(analyser.fold(text)))

    def credits(self, text: str) -> dict[str, float]:
        """How surely the text has each word of the question. A character without its neighbour is a weak sign."""
        found = set(analyser.terms(text))
        has_kind = self.has_kind(text) or not found.isdisjoint(self.synonyms)
        return {word.term: 1.0 if word.names_kind and has_kind else _credit(word, found) for word in self._words}

    def only_names(self, subject: str) -> bool:
        """Whether the question names this subject and asks nothing in particular about it."""
        return self.kind is None and min(self.credits(subject).values(), default=0) == 1

    def match(self, passage: Passage, rarity: Mapping[str, float], is_follow_up: bool = False) -> float:
        """The share of the question's words that the passage has, rare words and missing names counting most."""
        if not self._words:  # "Where is it?" and "Tell me more" rest on the history alone
            is_question = is_follow_up and any(map(str.isalpha, self.text))
            return float(is_question and (self.kind is None or self.has_kind(passage.text)))
        credits = self.credits(passage.search_text)
        found = sum(rarity[term] * credit for term, credit in credits.items())
        missing = sum(rarity[term] * (1 - credit) * (1 + (term in self._names)) for term, credit in credits.items())
        # A height is no answer to "How tall is Neymar?" unless something else matches too.
        if not any([credits[word.term] for word in self._words if not word.names_kind] or credits.values()):
            return 0.0
        match = min(1.0, max(found / (found + missing), found / (found + _ENOUGH)))
        in_title = self.credits(passage.title)
        asked = [credit for term, credit in credits.items() if in_title[term] < 1]
        # The right document, but nothing on what is asked about its subject.
        return min(match, _SUBJECT_ONLY) if asked and not any(asked) else match


def _words(folded: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    for term in filter(None, map(analyser.word_term, analyser.WORD.findall(folded))):
        yield term, ()
    for run in analyser.HAN_RUN.findall(folded):
        for index, character in enumerate(run):
            if character not in analyser.STOP_CHARACTERS:
                pairs = (run[max(0, index - 1) : index + 1], run[index : index + 2])
                yield character, tuple(p for p in pairs if len(p) == 2 and analyser.STOP_CHARACTERS.isdisjoint(p))


def _credit(word: _Word, found: Collection[str]) -> float:
    if word.term not in found:
        return 0.0
    return 1.0 if not word.pairs or any(pair in found for pair in word.pairs) else 0.4
