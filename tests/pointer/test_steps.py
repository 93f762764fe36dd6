"""The steps around the network: window, alignment, guards and edits."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rewriter.messages import read_history
from rewriter.model_folder import BUNDLED, read_manifest
from rewriter.pairs import Pair
from rewriter.pointer.actions import COPY, Action
from rewriter.pointer.edits import make_edits
from rewriter.pointer.features import make_features
from rewriter.pointer.guards import can_finish, can_follow
from rewriter.pointer.vocabulary import VOCABULARY, Vocabulary
from rewriter.pointer.window import WINDOW_TOKENS, choose_window
from rewriter.result import apply_edits
from rewriter.training.alignment import align
from rewriter.training.examples import UnusablePair

WORDS = read_manifest(BUNDLED)["words"]
TOKENS = Vocabulary.read(BUNDLED / VOCABULARY)
LONG_TEXTS = st.builds(lambda text, times: text * times, st.text(min_size=1, max_size=40), st.integers(1, 60))


def features_of(utterance, history):
    return make_features(choose_window(utterance, read_history(history), TOKENS), TOKENS)


def actions_for(history, utterance, rewrite):
    features = features_of(utterance, history)
    return align(Pair(tuple(read_history(history)), utterance, rewrite), features, TOKENS, WORDS).actions[:-1], features


@given(LONG_TEXTS, st.lists(LONG_TEXTS, max_size=8))
def test_the_window_never_outgrows_its_budget(utterance, history):
    assert len(features_of(utterance, history).tokens) <= WINDOW_TOKENS + 2


def test_a_long_answer_drowns_neither_the_topic_nor_its_list():
    answer = "There is much to say about this and we will get to all of it in time. " * 30 + "\n- Quillon Max: light"
    keys = features_of("How much is it?", ["Which kettle is best?", answer]).keys()
    assert {"kettle", "quillon"} <= set(keys)


@pytest.mark.parametrize(
    ("history", "utterance", "rewrite"),
    [
        ("Tell me about Peru", "What is its size?", "What is Peru's size?"),
        ("The Nile is long", "Where does it end?", "Where does the Nile end?"),
        ("I like green tea", "It has caffeine?", "Green tea has caffeine?"),
        ("How big is Peru?", "And Chile?", "How big is Chile?"),
        ("Tell me about Peru", "What else is there?", "Besides Peru, what else is there?"),
        ("Try **Quillon** Max", "What's the price?", "What's the price of Quillon Max?"),
        ("Use `git  stash`", "does  it delete files", "does  `git  stash` delete files"),
        ("推荐iPhone 15", "它多少钱？", "iPhone 15多少钱？"),
        ("我在看《三體》", "作者是誰", "《三體》的作者是誰"),
    ],
)
def test_actions_spell_the_reference_as_a_person_would_type_it(history, utterance, rewrite):
    actions, features = actions_for([history], utterance, rewrite)
    assert apply_edits(utterance, make_edits(actions, features, utterance, WORDS)) == rewrite
    assert can_finish(actions, features)


def test_a_rewrite_from_outside_the_history_is_unusable():
    with pytest.raises(UnusablePair, match="not in the history"):
        actions_for(["Hello"], "Who is he?", "Who is Napoleon?")


@pytest.mark.parametrize("typed", ["Chile", "42", "`peru`", "example.org"])
def test_a_typed_name_number_or_address_is_never_overwritten(typed):
    assert not can_finish(*actions_for(["I like Lima"], f"how big is {typed} now", "how big is Lima now"))


def test_a_word_is_never_doubled():
    features = features_of("is the food good", ["the Ritz"])
    assert not can_follow([Action(COPY, 2, 4), Action(COPY, 0, 2)], features, WORDS)
    assert can_follow([Action(COPY, 2, 4), Action(COPY, 1, 2)], features, WORDS)


@pytest.mark.parametrize(("history", "is_allowed"), [("Chile. Peru", False), ("好。秘", False), ("St. Louis", True)])
def test_nothing_is_borrowed_across_a_full_stop(history, is_allowed):
    assert can_follow([Action(COPY, 0, 3)], features_of("why", [history]), WORDS) == is_allowed
