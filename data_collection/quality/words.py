"""What a rewrite did to its utterance, word by word."""

from difflib import SequenceMatcher
from typing import Literal

from rewriter.pairs import Pair
from rewriter.units import is_word, split_units, unit_keys

Piece = tuple[Literal["kept", "added", "removed"], str]

# Grammar may call for these anywhere, so they say nothing about what a rewrite refers to.
_FUNCTION_WORDS = """
    a an the 's of in on at to for from by with about as and or than besides other else
    is are was were be been do does did has have had that which who what when
    的 了 是 在 和 与 與 跟 对 對 有 把 被 吗 嗎 呢 吧 啊 个 個 这 這 那 里 裡
"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())


def content_words(text: str) -> list[str]:
    """Each word once, in order. A Han character counts as a word."""
    return [key for key in dict.fromkeys(unit_keys(text)) if key not in FUNCTION_WORDS and is_word(key)]


def added_words(utterance: str, rewrite: str) -> list[str]:
    original = set(unit_keys(utterance))
    return [word for word in content_words(rewrite) if word not in original]


def is_changed(utterance: str, rewrite: str) -> bool:
    """False if only case, spacing or the closing punctuation differs."""
    return not Pair((), utterance, rewrite).is_complete


def diff(utterance: str, rewrite: str) -> list[Piece]:
    """The kept and added pieces spell the rewrite; the removed ones stand where they were."""
    old, new = split_units(utterance), split_units(rewrite)
    matcher = SequenceMatcher(None, [unit.text for unit in old], [unit.text for unit in new])
    pieces: list[Piece] = []
    position = 0
    for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if tag == "equal":
            continue
        start = new[new_start].start if new_start < len(new) else len(rewrite)
        end = new[new_end - 1].end if new_end > new_start else start
        removed = utterance[old[old_start].start : old[old_end - 1].end] if old_end > old_start else ""
        pieces += [("kept", rewrite[position:start]), ("removed", removed), ("added", rewrite[start:end])]
        position = end
    pieces.append(("kept", rewrite[position:]))
    return [piece for piece in pieces if piece[1]]
