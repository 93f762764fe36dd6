import pytest

from data_collection.store import review
from rewriter import InputError


@pytest.fixture
def disputed(make_study, worker):
    study = make_study()
    worker(study, "a").answer()
    worker(study, "b").answer("", "complete")
    return study


def test_a_dispute_is_listed_and_held_back(disputed, export):
    (dispute,) = review.list_disputes(disputed)
    assert sorted(answer["verdict"] for answer in dispute["answers"]) == ["complete", "rewritten"]
    assert export() == []
    assert "task 1 (logs.jsonl:1): How tall is he?" in export.notes


@pytest.mark.parametrize(("decision", "rewrites"), [("accept", ["X?"]), ("correct", ["X?"]), ("reject", [])])
def test_a_decision_stands_until_it_is_undone(disputed, export, decision, rewrites):
    review.decide(disputed, 1, decision, "X?")
    assert review.list_disputes(disputed) == []
    assert [row["rewrite"] for row in export()] == rewrites
    review.decide(disputed, 1, "undo")
    assert len(review.list_disputes(disputed)) == 1


def test_a_decision_outlasts_a_block(disputed, export):
    review.decide(disputed, 1, "correct", "X?")
    for worker_id in (1, 2):
        review.set_blocked(disputed, worker_id, True)
    assert [(row["rewrite"], row["answers"]) for row in export()] == [("X?", 0)]
    assert export("--every-answer") == []


def test_an_empty_correction_is_refused(disputed):
    with pytest.raises(InputError, match="empty"):
        review.decide(disputed, 1, "correct", " ")
