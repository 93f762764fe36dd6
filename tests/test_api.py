import asyncio
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rewriter import InputError, Rewriter
from rewriter.corpora import written
from rewriter.model_folder import BUNDLED
from rewriter.result import apply_edits

HISTORY = ["Who was Ada Lovelace?", "An English mathematician."]
FRAGMENTS = st.sampled_from(
    [
        "it",
        "he ",
        "Why",
        " the price",
        "?",
        "Ada Lovelace",
        "它",
        "多少钱",
        "長城",
        "，",
        "`a b`",
        "\n",
        "  ",
        "😀",
        "'s",
    ]
)
TEXTS = st.lists(FRAGMENTS | st.text(st.characters(), max_size=6), max_size=12).map("".join)


@pytest.fixture(scope="module")
def turns():
    return [pair.turn for language in ("en", "zh") for pair in written.read(language, "dev")[:60]]


@pytest.mark.parametrize(
    ("history", "utterance", "expected"),
    [
        (HISTORY, "When was she born?", "When was Ada Lovelace born?"),
        (["长城在哪里", "在中国北方"], "它有多长", "长城有多长"),
        (["長城在哪裡", "在中國北方"], "它有多長", "長城有多長"),
        (HISTORY, "  when  was she BORN?\n", "  when  was Ada Lovelace BORN?\n"),
    ],
)
def test_a_follow_up_stands_alone(rewriter, history, utterance, expected):
    result = rewriter.rewrite(utterance, history)
    assert (result.text, result.changed) == (expected, True)


def test_an_edit_points_at_its_source(rewriter):
    history = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": HISTORY[0]}]
    (edit,) = rewriter.rewrite("When was she born?", history).edits
    (source,) = edit.sources
    assert (edit.start, edit.end, source.turn) == (9, 12, 1)
    assert HISTORY[0][source.start : source.end] == "Ada Lovelace"


@pytest.mark.parametrize(
    ("utterance", "history", "note"),
    [
        ("When was she born?", [], "first turn"),
        (" \n", HISTORY, "empty turn"),
        ("👍", HISTORY, "no words"),
        ("¿Cuándo nació ella?", HISTORY, "unsupported language"),
        ("Wann wurde sie geboren?", HISTORY, "unsupported language"),
        ("彼女はいつ生まれましたか", HISTORY, "unsupported language"),
        ("Когда она родилась?", HISTORY, "unsupported language"),
        ("What is the capital of Peru?", HISTORY, None),
        ("Thanks!", HISTORY, None),
    ],
)
def test_what_needs_nothing_comes_back_as_typed(rewriter, utterance, history, note):
    result = rewriter.rewrite(utterance, history)
    assert (result.text, result.changed, result.edits, result.note) == (utterance, False, (), note)


def test_a_long_utterance_is_never_cut(rewriter):
    opening = "I have been reading about early computers all week. " * 400
    result = rewriter.rewrite(opening + "When was she born?", HISTORY)
    assert result.text.startswith(opening)
    assert result.text.endswith(" born?")


@pytest.fixture(scope="module")
def eager():
    return Rewriter.load(threshold=0, threads=1)


@given(utterance=TEXTS, history=st.lists(TEXTS, max_size=5))
def test_edits_explain_any_result(eager, utterance, history):
    result = eager.rewrite(utterance, history)
    assert result.text == apply_edits(utterance, result.edits)
    assert result.changed == (result.text != utterance) == bool(result.edits)
    assert 0 <= result.confidence <= 1
    places = [place for edit in result.edits for place in (edit.start, edit.end)]
    assert places == sorted(places)
    for source in (source for edit in result.edits for source in edit.sources):
        assert 0 <= source.start < source.end <= len(utterance if source.turn is None else history[source.turn])


def test_a_result_is_the_same_alone_in_bulk_and_across_threads(rewriter, turns):
    alone = [rewriter.rewrite(*turn) for turn in turns]
    assert any(result.changed for result in alone)
    assert rewriter.rewrite_many(iter(turns)) == alone
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda turn: rewriter.rewrite(*turn), turns)) == alone
    assert asyncio.run(rewriter.arewrite(*turns[1])) == alone[1]


def test_a_threshold_of_one_edits_nothing(turns):
    assert not any(result.changed for result in Rewriter.load(threshold=1).rewrite_many(turns))


def test_bad_arguments_are_named(rewriter):
    with pytest.raises(InputError, match="utterance must be a string"):
        rewriter.rewrite(None, HISTORY)
    with pytest.raises(InputError, match=r"turns\[1\]: history\[0\]"):
        rewriter.rewrite_many([("Why?", HISTORY), ("Why?", [5])])
    with pytest.raises(InputError, match="1,000,000 characters"):
        rewriter.rewrite("a" * 1_000_001, HISTORY)
    with pytest.raises(InputError, match="threshold"):
        Rewriter.load(threshold=2)


def test_the_bundled_model_is_small_and_needs_no_torch():
    assert sum(path.stat().st_size for path in BUNDLED.iterdir()) <= 50_000_000
    code = "import sys, rewriter; rewriter.Rewriter.load().rewrite('Why?', ['Hi']); print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
