"""Turn actions into edits of the utterance, with the spacing and capitals that a person would type."""

from collections.abc import Sequence
from typing import NamedTuple

import regex

from rewriter.pointer.actions import COPY, FIRST_WORD, Action
from rewriter.pointer.features import Features
from rewriter.result import Edit, Source

_NO_SPACE_BEFORE = regex.compile(
    r"[\p{Han}\p{Pe}\p{Pf}\u3000-\u303f\uff00-\uffef,;:?!%/\-]|\.(?!\w)|['’]s\b|['\"](?!\w)"
)
_NO_SPACE_AFTER = regex.compile(r"[\p{Han}\p{Ps}\p{Pi}\u3000-\u303f\uff00-\uffef/\-$]|(?<!\S)\"")
_SENTENCE_START = regex.compile(r"(?:^|[.!?]\s)\s*$", regex.REVERSE)
_PAIRED_MARKS = tuple(zip("([（《「“【", ")]）》」”】", strict=True))
_LAYOUT = regex.compile(r"\*\*|\s*\n\s*")


class _Piece(NamedTuple):
    text: str
    source: Source | None = None
    is_common: bool = False  # opens with a word that takes a capital only at the start of a sentence


def make_edits(actions: Sequence[Action], features: Features, utterance: str, words: Sequence[str]) -> tuple[Edit, ...]:
    """Spans of the utterance that come in order stay in place. What comes between them is an edit."""
    edits: list[Edit] = []
    pieces: list[_Piece] = []
    resume, position = features.utterance_start, features.units[features.utterance_start].start
    for action in actions:
        if action.symbol == COPY and action.start >= resume:
            word, start, end = features.units[action.start]
            if pieces and action.start == features.utterance_start and _is_common(word, words):
                pieces.append(_Piece(word, is_common=True))  # it no longer opens the sentence
                start = end
            edits += _fill_gap(utterance, position, start, pieces)
            pieces, resume, position = [], action.end, features.units[action.end - 1].end
        else:
            pieces.append(_piece(action, features, utterance, words))
    edits += _fill_gap(utterance, position, features.units[-1].end, pieces)
    return tuple(edits)


def _piece(action: Action, features: Features, utterance: str, words: Sequence[str]) -> _Piece:
    if action.symbol != COPY:
        return _Piece(words[action.symbol - FIRST_WORD], is_common=words[action.symbol - FIRST_WORD] != "I")
    turn, first = features.turns[action.start], features.units[action.start]
    whole = turn.text if turn else utterance
    start, end = _balanced(whole, first.start, features.units[action.end - 1].end)
    text = (
        _LAYOUT.sub(lambda match: "" if match[0] == "**" else " ", whole[start:end])
        if "`" not in whole[start:end]
        else whole[start:end]
    )
    opens_sentence = _SENTENCE_START.search(whole, max(0, start - 4), start) is not None or start == 0
    is_common = opens_sentence and _is_common(first.text, words)
    return _Piece(text, Source(turn.position if turn else None, start, end), is_common)


def _is_common(word: str, words: Sequence[str]) -> bool:
    """A listed word that has a capital only because it opens a sentence."""
    return word.istitle() and word.lower() in words


def _balanced(text: str, start: int, end: int) -> tuple[int, int]:
    """Take in the other half of a bracket that the span holds half of, if it is next to the span."""
    for opening, closing in _PAIRED_MARKS:
        excess = text.count(opening, start, end) - text.count(closing, start, end)
        end += excess > 0 and text.startswith(closing, end)
        start -= excess < 0 and text.endswith(opening, 0, start)
    return start, end


def _fill_gap(utterance: str, start: int, end: int, pieces: list[_Piece]) -> list[Edit]:
    """Replace `utterance[start:end]`, which lies between two kept spans, and keep the user's own spaces."""
    before, gap, after = utterance[max(0, start - 8) : start], utterance[start:end], utterance[end : end + 8]
    pieces = [piece for piece in pieces if piece.text]
    if not pieces:
        if not gap.strip():
            return []
        return [Edit(start, end, _space(before, after))]
    leading = gap[: len(gap) - len(gap.lstrip())]
    trailing = gap[len(gap.rstrip()) :] if gap.strip() else ""
    opens_sentence = not before.strip() or before.rstrip()[-1] in ".!?"
    wants_capital = opens_sentence and (gap.strip() or after)[:1].isupper()
    text = ""
    for piece in pieces:
        word = piece.text
        if word == "," and _NO_SPACE_AFTER.match((before + text)[-1:]):
            word = "，"
        elif wants_capital and not text and word.split()[0].islower() and word.split()[0].isalpha():
            word = word[0].upper() + word[1:]
        elif piece.is_common and (text or not wants_capital):
            word = word[0].lower() + word[1:]
        text += (_space(text, word) if text else "") + word
    closing = _space(text, after)
    keeps_leading = bool(leading) and (bool(_space(before, text)) or not regex.match(r"[,.?!]|['’]s\b", text))
    if keeps_leading:
        start += len(leading)
    else:
        text = _space(before, text) + text
    if trailing:
        end -= len(trailing)
    else:
        text += closing
    sources = tuple(piece.source for piece in pieces if piece.source)
    return [Edit(start, end, text, sources)] if text != utterance[start:end] else []


def _space(before: str, after: str) -> str:
    if not before or not after or before[-1].isspace() or after[0].isspace():
        return ""
    return "" if _NO_SPACE_BEFORE.match(after) or _NO_SPACE_AFTER.match(before, len(before) - 1) else " "
