"""Vary pairs, so that the model learns the structure of a follow-up and not one corpus's habits."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cache
from random import Random
from typing import NamedTuple

import regex
from opencc import OpenCC

from rewriter.messages import Turn
from rewriter.pairs import Pair
from rewriter.training.listing import pick_phrase, write_list
from rewriter.units import has_han, split_units, unit_key

_GLUE = regex.compile(r"^(?:(?:of|for|in|on|to|at|with|about|from|the|a|an|my) )+|['’]s$|^[的在]|的$", regex.I)
_MARKS = regex.compile(r"[?!？！。，]|[.,](?=\s|$)")
_SYLLABLES = [
    start + end
    for start in ["b", "d", "f", "g", "k", "l", "m", "n", "p", "r", "s", "t", "v", "z", "br", "tr"]
    for end in ["a", "e", "i", "o", "u", "an", "or", "ix", "el"]
]
_NAME_CHARACTERS = "安宝晨达丰光华佳凯乐美诺普奇瑞森泰维欣雅云泽星蓝悦卓米格洛斯特尔"
_THING_WORDS = ("it", "that one", "this one", "它", "这 个", "那 个")
_AND_X = {
    False: ("and {}?", "And {}?", "what about {}", "What about {}?", "How about {}?", "and what about {}?"),
    True: ("{}呢", "{}呢？", "那{}呢", "那{}呢？", "那么{}呢？"),
}


class Rates(NamedTuple):
    """How often each variation is applied."""

    completed: float = 0.08
    new_topic: float = 0.07
    and_x: float = 0.06
    ordinal: float = 0.12
    earlier_rival: float = 0.08
    swapped_entity: float = 0.25
    older_topic: float = 0.1
    aside: float = 0.04
    long_answer: float = 0.05
    users_only: float = 0.08
    lower_case: float = 0.1
    unpunctuated: float = 0.12
    traditional: float = 0.06


class Referent(NamedTuple):
    text: str
    kind: tuple[object, ...]  # referents of one kind can stand in for each other


class Augmenter:
    """Draws distractors from `pool`, which holds pairs of one language."""

    def __init__(self, pool: Sequence[Pair], random: Random) -> None:
        self._random = random
        self._follow_ups = [pair for pair in pool if pair.history]
        self._openings = [pair.utterance for pair in pool if not pair.history]
        self._answers = [pair.history[-1].text for pair in self._follow_ups if not pair.history[-1].is_user]
        self._short_answers = [answer for answer in self._answers if len(answer) < 14 + 26 * answer.isascii()]
        self._asides = [pair.utterance for pair in self._follow_ups if _is_aside(pair)]
        self._referents: dict[tuple[object, ...], list[str]] = defaultdict(list)
        for referent in filter(None, map(_referent, self._follow_ups)):
            self._referents[referent.kind].append(referent.text)

    def vary(self, pair: Pair, rates: Rates) -> Pair:
        def chance(rate: float) -> bool:
            return self._random.random() < rate

        if not pair.history:
            pair = replace(pair, history=self._other_history(), utterance=pair.rewrite)
        elif chance(rates.completed):
            pair = replace(pair, utterance=pair.rewrite)
        elif chance(rates.new_topic):
            pair = self._new_topic(pair)
        elif chance(rates.and_x):
            pair = self._and_x(pair)
        elif chance(rates.ordinal):
            pair = self._ordinal(pair)
        else:
            variations: list[tuple[float, Callable[[Pair], Pair]]] = [
                (rates.swapped_entity, self._swapped_entity),
                (rates.earlier_rival, self._earlier_rival),
                (rates.older_topic, self._older_topic),
                (rates.long_answer, self._long_answer),
                (rates.aside, self._aside),
            ]
            for rate, variation in variations:
                pair = variation(pair) if chance(rate) else pair
        if chance(rates.users_only):
            pair = _users_only(pair)
        if chance(rates.lower_case):
            pair = map_text(pair, str.lower, answers=chance(0.3))
        if chance(rates.unpunctuated):
            pair = map_text(pair, lambda text: _MARKS.sub("", text) or text, answers=False)
        return to_traditional(pair, "s2twp") if chance(rates.traditional) and has_han(pair.utterance) else pair

    def _other_history(self) -> tuple[Turn, ...]:
        return self._random.choice(self._follow_ups).history[: self._random.choice((2, 2, 4))]

    def _new_topic(self, pair: Pair) -> Pair:
        utterance = self._random.choice([pair.rewrite, self._random.choice(self._openings)])
        if self._random.random() < 0.5:
            return Pair(pair.history[:4], *[self._random.choice(self._openings)] * 2)
        return Pair(self._other_history(), utterance, utterance)

    def _older_topic(self, pair: Pair) -> Pair:
        return replace(pair, history=self._other_history() + pair.history) if len(pair.history) <= 6 else pair

    def _aside(self, pair: Pair) -> Pair:
        """Small talk between the referent and the turn. Short turns lean on the last answer, so they get none."""
        if len(split_units(pair.utterance)) < 5 or not self._asides:
            return pair
        return replace(pair, history=(*pair.history, Turn(self._random.choice(self._asides), True, 0)))

    def _long_answer(self, pair: Pair) -> Pair:
        *earlier, last = pair.history
        if last.is_user:
            return pair
        longer = " ".join([last.text, *self._random.choices(self._answers, k=2)])
        return replace(pair, history=(*earlier, last._replace(text=longer)))

    def _stand_in(self, referent: Referent) -> str:
        choose = self._random.choice
        if self._random.random() < 0.25 and (has_han(referent.text) or referent.text[0].isupper()):
            name = "".join(self._random.choices(_SYLLABLES, k=choose((2, 2, 3)))).title()
            if has_han(referent.text) and self._random.random() < 0.7:
                name = "".join(self._random.choices(_NAME_CHARACTERS, k=choose((2, 3, 4))))
            if referent.kind[0] not in ("he", "she", "his", "her", "him", "他", "她"):
                name += choose(("", "", " Pro", f" {choose('XSMV')}{self._random.randint(1, 90)}"))
            return name
        return choose(self._referents.get(referent.kind) or [referent.text])

    def _swapped_entity(self, pair: Pair) -> Pair:
        referent = _referent(pair)
        if not referent:
            return pair
        stand_in = self._stand_in(referent)
        mention = regex.compile(rf"(?<![a-z]){regex.escape(referent.text)}(?![a-z])", regex.I)
        return map_text(pair, lambda text: mention.sub(lambda _: stand_in, text))

    def _earlier_rival(self, pair: Pair) -> Pair:
        """The same talk about something else comes first, so only recency tells the two apart."""
        rival = self._swapped_entity(pair)
        if rival.rewrite == pair.rewrite or len(pair.history) > 4:
            return pair
        return replace(pair, history=rival.history + pair.history)

    def _ordinal(self, pair: Pair) -> Pair:
        """The referent becomes one item of a list, and the turn picks it by its place."""
        referent = _referent(pair)
        if not referent or pair.rewrite.count(referent.text) != 1:
            return pair
        is_chinese = has_han(pair.utterance)
        if referent.kind[0] not in _THING_WORDS and not (is_chinese and referent.kind == ("", False, True)):
            return pair
        others = {self._stand_in(referent) for _ in range(self._random.randint(1, 3))} - {referent.text}
        items = self._random.sample([*sorted(others), referent.text], len(others) + 1)
        if len(items) < 2:
            return pair
        answer = write_list(items, self._random.choices(self._short_answers, k=len(items)), self._random)
        history = (Turn(self._random.choice(self._openings), True, 0), Turn(answer, False, 1))
        phrase = pick_phrase(items.index(referent.text), len(items), is_chinese, self._random)
        subject = rf"(?:\b(?:[Tt]he|[Aa]n?|[Mm]y) )?{regex.escape(referent.text)}"
        return Pair(history, regex.sub(subject, phrase, pair.rewrite), pair.rewrite)

    def _and_x(self, pair: Pair) -> Pair:
        """The finished question becomes history, and is asked again of something else."""
        referent = _referent(pair)
        question = regex.split(r"(?<=[.!?] )|(?<=[。！？])(?=.)", pair.rewrite)[-1]
        if not referent or referent.text not in question or not regex.search(r"[?？吗]$|多少|什么|哪|几", question):
            return pair
        other = self._stand_in(referent)
        if other == referent.text:
            return pair
        history = (Turn(question, True, 0), Turn(self._random.choice(self._short_answers), False, 1))
        subject = regex.search(rf"(?:\bthe )?{regex.escape(referent.text)}", question)
        other = "the " * bool(subject and subject[0] != referent.text) + other
        utterance = self._random.choice(_AND_X[has_han(question)]).format(other)
        return Pair(history, utterance, question.replace(subject[0] if subject else referent.text, other))


def map_text(pair: Pair, change: Callable[[str], str], answers: bool = True) -> Pair:
    history = (turn._replace(text=change(turn.text)) if answers or turn.is_user else turn for turn in pair.history)
    return Pair(tuple(history), change(pair.utterance), change(pair.rewrite))


def to_traditional(pair: Pair, conversion: str = "s2tw") -> Pair:
    """`s2tw` changes characters; `s2twp` also takes Taiwan's words."""
    return map_text(pair, _converter(conversion).convert)


@cache
def _converter(conversion: str) -> OpenCC:
    return OpenCC(conversion)


def _users_only(pair: Pair) -> Pair:
    """Without the answers, unless the rewrite draws on one."""
    questions = tuple(turn for turn in pair.history if turn.is_user)
    referent = _referent(pair)
    if pair.is_complete or (referent and any(referent.text in turn.text for turn in questions)):
        return replace(pair, history=questions or pair.history)
    return pair


def _is_aside(pair: Pair) -> bool:
    return pair.is_complete and len(split_units(pair.utterance)) <= 3 and not pair.utterance.endswith(("?", "？"))


def _referent(pair: Pair) -> Referent | None:
    """The phrase that the rewrite brings in, if there is just one and the history has it letter for letter."""
    typed, full = split_units(pair.utterance), split_units(pair.rewrite)
    before, after = ([unit_key(unit.text) for unit in units] for units in (typed, full))
    changes = [change for change in SequenceMatcher(None, before, after).get_opcodes() if change[0] != "equal"]
    changes = [change for change in changes if any(unit.text[0].isalnum() for unit in full[change[3] : change[4]])]
    if len(changes) != 1:
        return None
    _, start, end, new_start, new_end = changes[0]
    text = _GLUE.sub("", pair.rewrite[full[new_start].start : full[new_end - 1].end])
    replaced = " ".join(unit_key(unit.text) for unit in typed[start:end])
    is_short = 2 <= len(text) <= (8 if has_han(text) else 36)
    if not is_short or regex.search(r"\b(?:what|how|is|do|does)\b|[多么吗哪呢]", f"{text} {replaced}", regex.I):
        return None
    if not any(text in turn.text for turn in pair.history):
        return None
    return Referent(text, (replaced, text[0].isupper(), new_start == 0))
