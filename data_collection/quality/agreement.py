"""Whether workers agree.

People seldom word a rewrite alike, so answers are compared by the words that they add. "Messi" agrees with
"Lionel Messi", which contains it; "iPhone 14" does not agree with "iPhone 15"; and a whole turn pasted from
the history agrees with neither, although it contains them.
"""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, Protocol

Verdict = Literal["rewritten", "complete", "unclear"]
_MOST_TIMES_LONGER = 3


class Answer(Protocol):
    verdict: Verdict
    rewrite: str | None
    added_words: list[str]
    hints: list[str]


class Consensus(NamedTuple):
    state: Literal["agreed", "disputed", "unclear"]
    rewrite: str | None


def agree(first: Answer, second: Answer) -> bool:
    if first.verdict != second.verdict:
        return False
    fewer, more = sorted((set(first.added_words), set(second.added_words)), key=len)
    return fewer <= more and len(more) <= _MOST_TIMES_LONGER * len(fewer)


def added_words_f1(first: Answer, second: Answer) -> float:
    total = len(first.added_words) + len(second.added_words)
    return 2 * len(set(first.added_words) & set(second.added_words)) / total if total else 1.0


def find_consensus(answers: Sequence[Answer]) -> Consensus:
    """The best answer among those that more than half of all the answers agree with."""
    backed = [one for one in answers if 2 * sum(agree(one, other) for other in answers) > len(answers)]
    if not backed:
        return Consensus("disputed", None)

    def merit(one: Answer) -> tuple[int, float, int]:
        """The fewest hints, then the most typical, then the fullest."""
        return -len(one.hints), sum(added_words_f1(one, other) for other in backed), len(one.added_words)

    best = max(backed, key=merit)
    return Consensus("unclear" if best.verdict == "unclear" else "agreed", best.rewrite)


def binary_alpha(items: Iterable[tuple[int, int]]) -> float | None:
    """Krippendorff's alpha, given how many said yes and how many no to each item. None if undefined."""
    all_yes = all_no = 0
    disagreement = 0.0
    for yes, no in items:
        if yes + no > 1:
            all_yes += yes
            all_no += no
            disagreement += yes * no / (yes + no - 1)
    return 1 - (all_yes + all_no - 1) * disagreement / (all_yes * all_no) if all_yes and all_no else None
