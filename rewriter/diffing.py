"""Recover edits from a rewrite that a model wrote as free text."""

from collections.abc import Sequence
from difflib import SequenceMatcher

import regex

from rewriter.messages import Turn
from rewriter.pairs import Pair
from rewriter.result import Edit, Result, Source, apply_edits
from rewriter.units import Unit, split_units, unit_keys


def result_from_text(utterance: str, text: str, history: Sequence[Turn], confidence: float, backend: str) -> Result:
    """Words that only changed case, and the spaces between kept words, stay as typed."""
    if Pair((), utterance, text).is_complete:
        return Result(utterance, False, confidence, backend=backend)
    typed, written = split_units(utterance), split_units(text)
    edits = []
    for kind, *places in SequenceMatcher(None, unit_keys(utterance), unit_keys(text), False).get_opcodes():
        if kind == "equal":
            continue
        start, end = _with_spaces(typed, *places[:2])
        new = text[slice(*_with_spaces(written, *places[2:]))]
        if new[:1].isspace() and utterance[start:end][:1].isspace():
            start, new = end - len(utterance[start:end].lstrip()), new.lstrip()
        if new[-1:].isspace() and utterance[start:end][-1:].isspace():
            end, new = start + len(utterance[start:end].rstrip()), new.rstrip()
        edits.append(Edit(start, end, new, _sources(new.strip(), history)))
    return Result(apply_edits(utterance, edits), True, confidence, tuple(edits), backend)


def _with_spaces(units: Sequence[Unit], start: int, end: int) -> tuple[int, int]:
    """The characters between the kept units on either side of `units[start:end]`."""
    if not units:
        return 0, 0
    return units[start - 1].end if start else units[0].start, units[end].start if end < len(units) else units[-1].end


def _sources(text: str, history: Sequence[Turn]) -> tuple[Source, ...]:
    """The latest mention of the text, less up to two words at its ends ("of", "'s") if need be."""
    units = split_units(text)
    for first, last in ((0, 0), (1, 0), (0, 1), (2, 0), (1, 1)):
        if first + last < len(units):
            phrase = regex.escape(text[units[first].start : units[-1 - last].end])
            mention = regex.compile(rf"(?<![a-z]){phrase}(?![a-z])", regex.IGNORECASE)
            for turn in reversed(history):
                if found := mention.search(turn.text):
                    return (Source(turn.position, *found.span()),)
    return ()
