from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from data_collection.quality.agreement import binary_alpha, find_consensus
from data_collection.quality.checks import passes
from data_collection.quality.hints import find_hints
from data_collection.quality.words import added_words, diff

HISTORY = ["Who is Lionel Messi? 梅西是谁？", "A footballer from Rosario, 1.70 m tall."]


@pytest.mark.parametrize(
    ("utterance", "rewrite", "kinds"),
    [
        ("How tall is he?", "How tall is Messi?", []),
        ("他多高？", "梅西多高？", []),
        ("Is he as tall as his son?", "Is Messi as tall as his son?", ["pronoun"]),
        ("他多高？", "他多高？", ["pronoun"]),
        ("其他球员呢？", "梅西其他球员呢？", []),
        ("How tall is he?", "How tall is Ronaldo?", ["newWords"]),
        ("How tall is he?", "Messi is 1.70 m tall.", ["looksLikeAnswer"]),
        ("他多高？", "一米七", ["newWords", "looksLikeAnswer"]),
    ],
)
def test_hints(utterance, rewrite, kinds):
    assert [hint.kind for hint in find_hints(HISTORY, utterance, rewrite)] == kinds


@pytest.mark.parametrize(
    ("rewrite", "passed"),
    [
        ("What is the height of MESSI?", True),
        ("梅西多高？", True),
        ("How tall is the messiah?", False),
        ("Messi, how tall is he?", False),
    ],
)
def test_a_check_is_judged_by_whole_words(rewrite, passed):
    rule = {"unchanged": False, "must": [["Messi", "梅西"]], "must_not": ["he"]}
    assert passes(rule, "rewritten", rewrite) is passed


@pytest.mark.parametrize(
    ("referents", "agreed"),
    [
        (["Messi", "Lionel Messi"], "Lionel Messi"),
        (["iPhone 14", "iPhone 15"], None),
        (["iPhone 15", "iPhone 14", "the iPhone 14"], "iPhone 14"),
        (["Messi", "Who is Lionel Messi, footballer from Rosario"], None),
        (["梅西", "C罗"], None),
    ],
)
def test_consensus(referents, agreed):
    answers = [
        SimpleNamespace(verdict="rewritten", rewrite=text, added_words=added_words("it", text), hints=[])
        for text in referents
    ]
    assert find_consensus(answers) == ("agreed" if agreed else "disputed", agreed)


def test_alpha_matches_krippendorffs_binary_example():
    first, second = [0, 1, 0, 0, 0, 0, 0, 0, 1, 0], [1, 1, 1, 0, 0, 1, 0, 0, 0, 0]
    votes = [(a + b, 2 - a - b) for a, b in zip(first, second, strict=True)]
    assert binary_alpha(votes) == pytest.approx(0.095, abs=0.001)
    assert binary_alpha([*votes, (1, 0)]) == binary_alpha(votes)
    assert binary_alpha([(3, 0), (0, 2)]) == 1
    assert binary_alpha([(2, 0)]) is None


@given(st.text("ab 中他?'😀\n"), st.text("ab 中他?'😀\n"))
def test_a_diff_spells_the_rewrite(utterance, rewrite):
    assert "".join(text for kind, text in diff(utterance, rewrite) if kind != "removed") == rewrite
