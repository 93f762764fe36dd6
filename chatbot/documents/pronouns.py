"""Resolve the pronouns of documents with the rewriter, so that "It costs 35 euros" is found by name."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from chatbot.documents.passage import Passage
from chatbot.documents.sentences import sentence_spans
from rewriter import Edit, Rewriter

PRONOUN = re.compile(
    r"\b(?:[Hh](?:e|is|im|er)|[Ss]he|[Ii]ts?|[Tt]he(?:y|ir|m))\b"
    r"|(?<![其吉])[他她它牠]|(?<![尤极極与與土])其(?![他她它中实實余餘次后後间間])|(?<![应應])[该該]"
)
_SENTENCES_BACK = 3
_MAX_REPLACED_CHARACTERS = 8


class _Sentence(NamedTuple):
    passage: int
    start: int
    text: str
    history: list[tuple[str, str]]


def resolve_pronouns(passages: Sequence[Passage], rewriter: Rewriter) -> list[Passage]:
    """The passages, in the order of their documents, with `edits` filled in."""
    sentences = list(_sentences_with_pronouns(passages))
    edits: dict[int, list[Edit]] = defaultdict(list)
    results = rewriter.rewrite_many((sentence.text, sentence.history) for sentence in sentences)
    for sentence, result in zip(sentences, results, strict=True):
        edits[sentence.passage] += [
            Edit(sentence.start + edit.start, sentence.start + edit.end, edit.text)
            for edit in result.edits
            if _replaces_pronoun(edit, sentence.text)
        ]
    return [
        replace(passage, edits=tuple(edits[index])) if edits.get(index) else passage
        for index, passage in enumerate(passages)
    ]


def _sentences_with_pronouns(passages: Sequence[Passage]) -> Iterator[_Sentence]:
    """Each is put to the rewriter as a turn, after the section's subject and the sentences before it."""
    earlier: deque[str] = deque(maxlen=_SENTENCES_BACK)
    section = None
    for index, passage in enumerate(passages):
        if section != (section := (passage.file, passage.title, passage.heading)):
            earlier.clear()
        subject = " ".join(filter(None, [passage.title, passage.heading]))
        for start, end in sentence_spans(passage.text):
            text = passage.text[start:end]
            if PRONOUN.search(text) and not passage.is_faq:
                yield _Sentence(index, start, text, [("user", subject), ("assistant", " ".join(earlier))])
            earlier.append(text)


def _replaces_pronoun(edit: Edit, sentence: str) -> bool:
    """Other edits could take a searchable word out of the document."""
    replaced = sentence[edit.start : edit.end]
    return len(replaced) <= _MAX_REPLACED_CHARACTERS and PRONOUN.search(replaced) is not None
