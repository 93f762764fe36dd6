import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st

from rewriter.evaluation.metrics import adds_right_words, rouge_l, score
from rewriter.pairs import Pair

PAIRS = [
    Pair((), "How old is it?", "How old is the Eiffel Tower?"),
    Pair((), "Where is Lima?", "Where is Lima?"),
    Pair((), "Who won the cup?", "Who won the cup?"),
    Pair((), "Why did he go?", "Why did Napoleon go?"),
]
TEXTS = ["How old is the Tower?", "Where is Lima in Paris?", "Who won the cup?", "why did napoleon go ?"]


def test_figures_match_a_count_made_by_reading():
    scores, signature = score(PAIRS, TEXTS)
    assert scores["exact_match"].value == 50
    assert scores["added_precision"].value == pytest.approx(100 * 3 / 5)
    assert scores["added_recall"].value == pytest.approx(100 * 3 / 4)
    assert scores["added_f1"].value == pytest.approx(100 * 6 / 9)
    assert scores["complete_edited"].value == 50
    assert scores["bleu"].value == pytest.approx(sacrebleu.corpus_bleu(TEXTS, [[p.rewrite for p in PAIRS]]).score)
    assert "tok:13a" in signature


def test_intervals_narrow_with_more_pairs():
    few, many = (score(PAIRS * times, TEXTS * times)[0]["exact_match"] for times in (3, 100))
    assert few.low < many.low < 50 < many.high < few.high


def test_chinese_is_scored_by_character():
    scores, signature = score([Pair((), "它有多长", "长城有多长")], ["长江有多长"])
    assert (scores["added_f1"].value, scores["complete_edited"]) == (50, None)
    assert "tok:zh" in signature


def test_linking_words_do_not_make_a_rewrite_wrong():
    pair = Pair((), "What is its size?", "What is the size of Peru?")
    assert adds_right_words(pair, "What is Peru's size?")
    assert not adds_right_words(pair, "What is Chile's size?")


@given(*[st.lists(st.sampled_from("abc"), min_size=1, max_size=12)] * 2)
def test_rouge_agrees_with_the_textbook_table(ours, theirs):
    row = [0] * (len(theirs) + 1)
    for word in ours:
        above, row = row, [0]
        for index, other in enumerate(theirs):
            row.append(above[index] + 1 if word == other else max(above[index + 1], row[-1]))
    assert rouge_l(" ".join(ours), " ".join(theirs)) == pytest.approx(2 * row[-1] / (len(ours) + len(theirs)))
