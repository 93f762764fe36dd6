"""Divide conversations between train, dev and test.

One conversation can be stored several times: as the ever longer request of each turn, or in the files of two
days. So logs that open alike or have one id form a group, and a group is never divided.
"""

from collections import Counter
from collections.abc import Iterable
from typing import Literal, NamedTuple

Split = Literal["train", "dev", "test"]

_HELD_OUT: tuple[Split, ...] = ("dev", "test")  # a tenth each
# A group this large, such as all that open with a menu's first button, would swamp dev or test.
_LARGE_SHARE, _LARGE_COUNT = 0.02, 50


class Placement(NamedTuple):
    group: int  # the id of its oldest conversation
    split: Split


def place_conversations(conversations: Iterable[tuple[int, str, str | None]]) -> dict[int, Placement]:
    """From (id, opening, name) in the order of the ids. A group's split follows from its text, so it lasts."""
    parents: dict[int, int] = {}
    openings: dict[int, str] = {}
    first_with: dict[tuple[str, str], int] = {}

    def group_of(member: int) -> int:
        while parents[member] != member:
            parents[member] = parents[parents[member]]
            member = parents[member]
        return member

    for number, opening, name in conversations:
        parents[number], openings[number] = number, opening
        for key in [("opening", opening), *([("name", name)] if name else [])]:
            older, newer = sorted((group_of(first_with.setdefault(key, number)), group_of(number)))
            parents[newer] = older

    groups = {number: group_of(number) for number in parents}
    sizes = Counter(groups.values())
    largest = max(_LARGE_COUNT, _LARGE_SHARE * len(groups))

    def split_of(group: int) -> Split:
        tenth = int(openings[group][:8], 16) % 10
        return _HELD_OUT[tenth] if tenth < len(_HELD_OUT) and sizes[group] <= largest else "train"

    return {number: Placement(group, split_of(group)) for number, group in groups.items()}
