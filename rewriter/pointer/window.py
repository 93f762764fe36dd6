"""Choose the parts of a conversation that the encoder reads, within a fixed number of tokens."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import regex

from rewriter.messages import MAX_TURNS, Turn
from rewriter.pointer.vocabulary import Entry, Vocabulary
from rewriter.units import Unit, split_units

WINDOW_TOKENS = 152
UTTERANCE_TOKENS = 64
_LAST_ANSWER_TOKENS = 64
_LONG_ANSWER_TOKENS = 112
_LAST_QUESTION_TOKENS = 40
_OLDER_QUESTION_TOKENS = 26
_OLDER_ANSWER_TOKENS = 26
_LEAST_USEFUL_TOKENS = 6
_TURN_CHARACTERS = 6000
_UTTERANCE_TAIL_CHARACTERS = 5000

# A clause runs to the next mark, or for 24 words or Han characters where there is none.
_CLAUSE = regex.compile(
    r"(?:(?:\p{Han}|[^\s\p{Han}，。！？；：]{1,200}+)(?<![^\d\s][,.!?;:]|\d[,!?;:]|\d\d\d\.)[^\S\n]*+){0,23}"
    r"(?:\p{Han}|[^\s\p{Han}，。！？；：]{1,200}+)?[，。！？；：]*+"
)
_ITEM = regex.compile(r"(?:[-*•#|]+|\d{1,2}[.)、])\s*\S")
_NAME = regex.compile(r"\*\*|[《「“`]|(?<=[\p{L},] )\p{Lu}|\p{Han} ?\p{Latin}")
_TERM = regex.compile(r"\p{Han}\p{Han}|\p{Latin}{5}")
_SENTENCE_ENDS = frozenset(".!?。")


class Passage(NamedTuple):
    """An unbroken stretch of one turn."""

    turn: Turn | None  # None for the utterance
    distance: int  # in turns from the utterance
    units: list[Unit]
    entries: list[Entry]

    @property
    def tokens(self) -> int:
        return 1 + sum(len(entry.pieces) for entry in self.entries)  # with its separator


def choose_window(utterance: str, history: Sequence[Turn], vocabulary: Vocabulary) -> list[Passage]:
    """Passages in the order of the conversation. The last is the utterance, or the end of a long one."""
    current = _utterance_passage(utterance, vocabulary)
    room = WINDOW_TOKENS - current.tokens
    passages: list[Passage] = []
    long_answer = None
    for distance, turn, allowance in _by_importance(history[-MAX_TURNS:]):
        if room < _LEAST_USEFUL_TOKENS:
            break
        fitted = min(allowance, room)
        chosen = _whole(turn, distance, fitted, vocabulary)
        if not chosen and allowance == _LAST_ANSWER_TOKENS:
            long_answer = turn, distance, fitted  # trimmed last, to use what is left too
            room -= fitted
            continue
        chosen = chosen or _trim(turn, distance, fitted, utterance, vocabulary)
        passages += chosen
        room -= sum(passage.tokens for passage in chosen)
    if long_answer:
        turn, distance, reserved = long_answer
        passages += _trim(turn, distance, min(reserved + room, _LONG_ANSWER_TOKENS), utterance, vocabulary)
    passages.sort(key=lambda passage: -passage.distance)
    return [*passages, current]


def _utterance_passage(utterance: str, vocabulary: Vocabulary) -> Passage:
    """A long turn is read from its end, where the question usually is."""
    units = split_units(utterance, max(0, len(utterance) - _UTTERANCE_TAIL_CHARACTERS))
    entries = [vocabulary.entry(unit.text) for unit in units[-UTTERANCE_TOKENS:]]
    count = _fitting(entries[::-1], UTTERANCE_TOKENS)
    if count < len(units):
        ends = (kept for kept in range(count - 1, 3, -1) if entries[-kept - 1].key in _SENTENCE_ENDS)
        count = next(ends, count)
    return Passage(None, 0, units[len(units) - count :], entries[len(entries) - count :])


def _by_importance(history: Sequence[Turn]) -> list[tuple[int, Turn, int]]:
    """Questions carry the topic, so they come before all answers but the last; the opening one often names it."""
    turns = list(enumerate(reversed(history), 1))
    questions = [(distance, turn, _OLDER_QUESTION_TOKENS) for distance, turn in turns if turn.is_user]
    answers = [(distance, turn, _OLDER_ANSWER_TOKENS) for distance, turn in turns if not turn.is_user]
    latest = [(distance, turn, _LAST_QUESTION_TOKENS) for distance, turn, _ in questions[:1]]
    latest += [(distance, turn, _LAST_ANSWER_TOKENS) for distance, turn, _ in answers[:1]]
    older = questions[1:]
    return [*latest, *older[:2], *older[2:][-1:], *answers[1:2], *older[2:-1], *answers[2:4]]


def _passage(turn: Turn, distance: int, start: int, end: int, vocabulary: Vocabulary) -> Passage:
    units = split_units(turn.text, start, end)
    return Passage(turn, distance, units, [vocabulary.entry(unit.text) for unit in units])


def _whole(turn: Turn, distance: int, allowance: int, vocabulary: Vocabulary) -> list[Passage]:
    """The turn in one piece, or nothing if it does not fit."""
    if len(turn.text) > allowance * 6:
        return []
    passage = _passage(turn, distance, 0, len(turn.text), vocabulary)
    return [passage] if passage.units and passage.tokens <= allowance else []


def _trim(turn: Turn, distance: int, allowance: int, utterance: str, vocabulary: Vocabulary) -> list[Passage]:
    chosen: dict[int, Passage] = {}
    for index, start, end in _ranked_clauses(turn, utterance[-500:], limit=allowance * 16):
        clause = _passage(turn, distance, start, end, vocabulary)
        count = _fitting(clause.entries, allowance - 1)
        chosen[index] = Passage(turn, distance, clause.units[:count], clause.entries[:count])
        allowance -= chosen[index].tokens
        if allowance < _LEAST_USEFUL_TOKENS:
            break
    return _join_neighbours(chosen, turn.text)


def _ranked_clauses(turn: Turn, utterance: str, limit: int) -> list[tuple[int, int, int]]:
    """Clauses by how likely they are to be referred to: the opening, list items, names, shared terms."""
    # Only the last answer is worth searching far into.
    reach = _TURN_CHARACTERS if limit > _OLDER_QUESTION_TOKENS * 16 else limit
    matches = (match for match in _CLAUSE.finditer(turn.text, 0, reach) if match[0])
    clauses = list(islice(matches, 120))
    terms = set(_TERM.findall(utterance.lower(), overlapped=True)[:24])
    ranked = []
    for index, clause in enumerate(clauses):
        text, (start, end) = clause[0], clause.span()
        score = 4.0 * (index == 0) + 2 / (1 + index) + 1.2 * bool(_NAME.search(text))
        score += 1.5 * any(map(text.lower().__contains__, terms))
        if index == len(clauses) - 1:
            score += 4 if turn.is_user else 1.5 * text.endswith(("?", "？"))
        if _ITEM.match(text):
            score += 2.5
        ranked.append((-score, index, start, end))
    return [clause[1:] for clause in sorted(ranked)]


def _join_neighbours(chosen: dict[int, Passage], text: str) -> list[Passage]:
    joined: list[Passage] = []
    for _, passage in sorted(chosen.items()):
        if joined and passage.units and not text[joined[-1].units[-1].end : passage.units[0].start].strip():
            joined[-1].units.extend(passage.units)
            joined[-1].entries.extend(passage.entries)
        elif passage.units:
            joined.append(passage)
    return joined


def _fitting(entries: Sequence[Entry], tokens: int) -> int:
    """How many leading entries fit in `tokens`."""
    for count, entry in enumerate(entries):
        tokens -= len(entry.pieces)
        if tokens < 0:
            return count
    return len(entries)
