import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatbot import Passage
from chatbot.retrieval.analyser import terms
from chatbot.retrieval.index import Index, top
from chatbot.retrieval.query import Query
from chatbot.retrieval.retriever import Retriever
from rewriter.messages import read_history

SHOP = Retriever(
    Index(
        [
            Passage("A kettle for tea.", "Aurora"),
            Passage("Price: 35 euros.", "Aurora", "Buying"),
            Passage("A quiet fan.", "Breeze"),
            Passage("Price: 49 euros.", "Breeze", "Buying"),
            Passage("Breeze is loud beside the lamp, says the Breeze club of Breeze.", "Breeze", "Reviews"),
        ]
    )
)


def best(question, history=()):
    return SHOP.search(Query(question), read_history(history))[0].passage.text


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("C羅的獎盃", "c罗的奖杯"),
        ("Messi’s GOALS", "messi goal"),
        ("ＡＢＣ１２３", "abc123"),
        ("Café", "cafe"),
        ("he won 1,000", "win 1000"),
    ],
)
def test_spellings_share_their_terms(one, other):
    assert terms(one) == terms(other) != []


def test_languages_with_symbols_stay_apart():
    assert terms("C, C++ and C#") == ["c", "c++", "c#"]


@given(st.text(st.characters() | st.sampled_from("多高的吗？ \0\ud800")), st.text())
def test_any_text_can_be_searched_for(question, earlier):
    sources = SHOP.search(Query(question), read_history([earlier]))
    assert all(0 < source.match <= 1 and 0 < source.score <= 1 for source in sources)


def test_history_settles_a_question_without_a_subject():
    assert best("And the price?", ["What is Breeze?", "A quiet fan."]) == "Price: 49 euros."
    assert best("And the price?", ["What is Aurora?", "A kettle for tea."]) == "Price: 35 euros."


def test_history_gives_way_to_a_new_subject():
    assert best("How much is Aurora?", ["What is Breeze?", "A quiet fan. " * 50]) == "Price: 35 euros."


def test_a_bare_name_finds_the_opening():
    assert best("What is Breeze?") == "A quiet fan."


def test_documents_without_a_single_term_can_be_indexed():
    assert Retriever(Index([Passage("It is."), Passage("?")])).search(Query("kettle")) == []


def test_top_is_stable_and_leaves_out_zeros():
    assert top(np.array([0, 2, 1, 2, 1]), 3) == [1, 3, 2]
    assert top(np.array([0, 0, 1, 0, 0]), 3) == [2]
