"""What a rewrite may never do, whatever the network prefers."""

from collections.abc import Sequence
from itertools import pairwise

from rewriter.pairs import without_closing_marks
from rewriter.pointer.actions import COPY, FIRST_WORD, Action
from rewriter.pointer.features import Features
from rewriter.units import unit_key

_MAX_DROPPED_WORDS = 9
_LONGEST_ABBREVIATION = 4


def can_follow(actions: Sequence[Action], features: Features, words: Sequence[str]) -> bool:
    """False if the last action copies words again, borrows across a full stop, or doubles a word where it joins on."""
    *earlier, last = actions
    if last.start < features.utterance_start and _spans_sentences(features.keys(last.start, last.end)):
        return False
    if last.symbol == COPY and any(last.start < action.end and action.start < last.end for action in earlier):
        return False
    if not earlier:
        return True
    *_, before = texts = [_keys(action, features, words) for action in earlier]
    after = _keys(last, features, words)
    if len(after) > 1 and after in texts:
        return False
    # One Han character may double at a join (想看 + 看护); a word may not.
    shortest = 2 if last.symbol == COPY and features.entries[last.start].is_han and len(after) > 1 else 1
    return not any(before[-length:] == after[:length] for length in range(shortest, min(len(before), len(after)) + 1))


def can_finish(actions: Sequence[Action], features: Features) -> bool:
    """False if the rewrite brings in nothing, or loses the closing mark, a name, a number, code or many words."""
    copies = [action for action in actions if action.symbol == COPY]
    borrowed = (features.entries[start:end] for _, start, end in copies if start < features.utterance_start)
    if not any(entry.is_word for entries in borrowed for entry in entries):
        return False
    written = {key for _, start, end in copies for key in features.keys(start, end)}
    if not without_closing_marks(features.entries[-1].key) and actions[-1].end != len(features.units):
        return False
    typed = range(features.utterance_start, len(features.units))
    dropped = [
        index for index in typed if features.entries[index].key not in written and features.entries[index].is_word
    ]
    return len(dropped) <= _MAX_DROPPED_WORDS and not any(_is_literal(index, features) for index in dropped)


def _spans_sentences(keys: Sequence[str]) -> bool:
    return any(
        key == "。" or (key == "." and len(before) > _LONGEST_ABBREVIATION) for before, key in pairwise(keys[:-1])
    )


def _is_literal(index: int, features: Features) -> bool:
    """Code, an address, a number, or a word with a capital inside a sentence."""
    text = features.units[index].text
    if text[0] == "`" or any(character.isdigit() or character in "_./@" for character in text):
        return True
    before = features.entries[index - 1]
    opens_sentence = index == features.utterance_start or not (before.is_word or before.key == ",")
    is_shouted = not any(map(str.islower, "".join(unit.text for unit in features.units[features.utterance_start :])))
    return text[0].isupper() and not opens_sentence and text != "I" and (before.is_han or not is_shouted)


def _keys(action: Action, features: Features, words: Sequence[str]) -> tuple[str, ...]:
    if action.symbol == COPY:
        return features.keys(action.start, action.end)
    return (unit_key(words[action.symbol - FIRST_WORD]),) if action.symbol >= FIRST_WORD else ()
