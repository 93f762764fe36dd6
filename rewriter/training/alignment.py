"""Find the actions that spell a reference, or the nearest text that actions can spell."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from rewriter.pairs import Pair, without_closing_marks
from rewriter.pointer.actions import COPY, FIRST_WORD, KEEP, MAX_ACTIONS, STOP, Action
from rewriter.pointer.features import Features
from rewriter.pointer.vocabulary import Vocabulary
from rewriter.training.examples import UnusablePair
from rewriter.units import is_word, split_units

Keys = tuple[str, ...]
# An action costs 1. Words from elsewhere cost extra, so that the utterance's own are kept where they can be.
_BORROWED_UNIT_COST = 0.6
_SKIPPED_MARK_COST = 1.5
_SKIPPED_WORD_COST = 20.0


class Target(NamedTuple):
    actions: list[Action]
    equivalents: list[list[Action]]  # for each action, all that write the same text
    is_exact: bool


def align(pair: Pair, features: Features, vocabulary: Vocabulary, words: Sequence[str]) -> Target:
    if pair.is_complete:
        return Target([Action(KEEP)], [[Action(KEEP)]], True)
    typed = features.keys(features.utterance_start)
    reference = _reference_keys(pair, features, vocabulary)
    symbols = {vocabulary.entry(word).key: symbol for symbol, word in enumerate(words, FIRST_WORD)}
    nearest = _nearest_reachable(typed, reference, {*features.keys(), *symbols}, set(symbols))
    actions = _cheapest_actions(nearest, features, symbols)
    borrows = any(action.symbol == COPY and action.start < features.utterance_start for action in actions)
    if nearest == typed or len(actions) < 1 + (not borrows) or (nearest != reference and not borrows):
        raise UnusablePair("the words that the rewrite adds are not in the history's window")
    if len(actions) >= MAX_ACTIONS:
        raise UnusablePair(f"the rewrite is made of more than {MAX_ACTIONS - 1} pieces")
    actions.append(Action(STOP))
    return Target(actions, [_equivalents(action, features) for action in actions], nearest == reference)


def _reference_keys(pair: Pair, features: Features, vocabulary: Vocabulary) -> Keys:
    """The reference with the user's own closing marks, less any start of the turn that the window left out."""
    closing = pair.utterance[len(without_closing_marks(pair.utterance)) :]
    unseen = pair.utterance[: features.units[features.utterance_start].start].strip()
    reference = without_closing_marks(pair.rewrite.strip()) + closing
    if not reference.startswith(unseen):
        raise UnusablePair("the edit is too far from the end of a long utterance")
    return tuple(vocabulary.entry(unit.text).key for unit in split_units(reference, len(unseen)))


def _nearest_reachable(typed: Keys, reference: Keys, available: set[str], listed: set[str]) -> Keys:
    """Leave out what cannot be written. Where that guts a replacement, the user's words stay."""
    nearest: list[str] = []
    added = lost = 0
    for kind, start, end, new_start, new_end in SequenceMatcher(None, typed, reference, False).get_opcodes():
        new = reference[new_start:new_end]
        kept: list[str] = []
        missing = 0
        for key in new:
            if key in available:
                kept.append(key)
            elif is_word(key):
                missing += 1
                while kept and kept[-1] in listed and kind != "equal" and len(kept) > 1:
                    kept.pop()  # "of the" that led to the missing word
        content = sum(key not in listed and is_word(key) for key in kept) if kind != "equal" else 0
        nearest += typed[start:end] if missing and not content else kept
        added, lost = added + content, lost + missing
    if 2 * lost > added:
        raise UnusablePair("the words that the rewrite adds are not in the history's window")
    return tuple(nearest)


def _cheapest_actions(target: Keys, features: Features, symbols: dict[str, int]) -> list[Action]:
    keys, reach = features.keys(), features.reach.tolist()
    places: dict[str, list[int]] = {}
    for index in reversed(range(len(keys))):  # the most recent mention wins a tie
        places.setdefault(keys[index], []).append(index)
    best: list[tuple[float, list[Action]]] = [(0.0, []), *((float("inf"), []) for _ in target)]

    def offer(position: int, cost: float, actions: list[Action]) -> None:
        if cost < best[position][0]:
            best[position] = (cost, actions)

    for position, key in enumerate(target):
        cost, actions = best[position]
        is_optional = not is_word(key) and key not in symbols
        offer(position + 1, cost + (_SKIPPED_MARK_COST if is_optional else _SKIPPED_WORD_COST), actions)
        if key in symbols:
            offer(position + 1, cost + 1 + _BORROWED_UNIT_COST, [*actions, Action(symbols[key])])
        resume = max([features.utterance_start, *(action.end for action in actions)])
        for start in places.get(key, ()):
            for length in range(1, min(reach[start] - start, len(target) - position) + 1):
                if keys[start + length - 1] != target[position + length - 1]:
                    break
                if start < features.utterance_start:
                    extra = _BORROWED_UNIT_COST * length + 0.001
                else:  # in order and without a gap is best
                    extra = 0.001 * (start - resume) if start >= resume else 0.1 + _BORROWED_UNIT_COST * length
                offer(position + length, cost + 1 + extra, [*actions, Action(COPY, start, start + length)])
    return best[-1][1]


def _equivalents(action: Action, features: Features) -> list[Action]:
    if action.symbol != COPY or action.start >= features.utterance_start:
        return [action]
    keys, length = features.keys(), action.end - action.start
    text = keys[action.start : action.end]
    return [
        Action(COPY, start, start + length)
        for start in range(features.utterance_start)
        if keys[start : start + length] == text and start + length <= features.reach[start]
    ]
