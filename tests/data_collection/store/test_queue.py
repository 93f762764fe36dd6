from concurrent.futures import ThreadPoolExecutor

import pytest

from data_collection.results.status import read_status
from data_collection.store import queue, review
from data_collection.store.study import Study

CHECKS = [
    {"history": [f"Who is Ada{n}?", "A poet."], "utterance": "Where does she live?", "must": ["Ada"]} for n in range(4)
]


def test_a_task_goes_to_as_many_workers_as_asked_for(make_study, worker):
    study = make_study(workers_per_task=2)
    assert [worker(study, name).screen.state for name in "abc"] == ["task", "task", "empty"]


def test_no_worker_gets_a_task_twice(make_study, worker):
    one = worker(make_study(5, workers_per_task=3), "a")
    seen = []
    while one.screen.task:
        seen.append(one.screen.task.context.history[0]["content"])
        one.answer()
    assert len(seen) == len(set(seen)) == 5


def test_the_code_comes_after_the_last_task_and_only_after_work(make_study, worker):
    study = make_study(3, workers_per_task=1, tasks_per_worker=2, completion_code="C0DE")
    first = worker(study, "a")
    assert first.answer().completion_code is None
    assert first.answer().completion_code == "C0DE"
    assert worker(study, "b").answer().completion_code == "C0DE"  # the tasks ran out
    assert worker(study, "c").screen.completion_code is None


def test_a_reload_shows_the_same_task(make_study, worker):
    one = worker(make_study(5), "a")
    assert one.screen.task == one.look().task


def test_a_repeated_submit_counts_once_and_changes_nothing(make_study, worker, export):
    one = worker(make_study(5), "a")
    first = one.answer()
    assert one.answer("How tall is Lionel?", number=1) == first
    assert [row["rewrite"] for row in export("--every-answer")] == ["How tall is Messi?"]


def test_an_expired_lease_goes_to_another_worker(make_study, worker):
    study = make_study(workers_per_task=1, lease_seconds=60)
    slow = worker(study, "slow")
    study.wait(59)
    other = worker(study, "other")
    assert other.screen.state == "empty"
    study.wait(2)
    assert other.look().state == "task"
    assert slow.answer().saved is False
    assert other.answer().saved is True
    assert read_status(study)["answers"] == 1


def test_a_late_answer_counts_if_no_one_took_the_task(make_study, worker):
    study = make_study(workers_per_task=1, lease_seconds=60)
    slow = worker(study, "slow")
    study.wait(600)
    assert slow.answer().saved is True


def test_a_worker_cannot_answer_or_see_a_task_that_is_not_theirs(make_study, worker):
    study = make_study(3)
    worker(study, "a").answer()
    intruder = worker(study, "b")
    with pytest.raises(queue.NotYoursError):
        intruder.answer(number=2)
    with pytest.raises(queue.NotYoursError):
        queue.view_task(study, intruder.token, 2)
    assert intruder.screen.task.rewrite is None


def test_a_worker_can_go_back_one_task_only(make_study, worker, export):
    one = worker(make_study(5), "a")
    one.answer()
    current = one.answer().task
    assert queue.view_task(one.study, one.token).rewrite == "How tall is Messi?"
    assert one.answer("How tall is Lionel?", number=2, revise=True).task == current
    with pytest.raises(queue.NotYoursError):
        one.answer(number=1, revise=True)
    assert sorted(row["rewrite"] for row in export("--every-answer")) == ["How tall is Lionel?", "How tall is Messi?"]


def test_a_typed_name_belongs_to_one_browser(make_study, worker):
    study = make_study()
    worker(study, "a")
    with pytest.raises(queue.NameTakenError):
        worker(study, "a", token="another browser")


def test_a_paid_worker_resumes_elsewhere_and_a_new_visit_is_a_new_batch(make_study, worker):
    study = make_study(6, tasks_per_worker=2)
    worker(study, "p", "mturk", "hit1").answer()
    elsewhere = worker(study, "p", "mturk", "hit1", token="another browser")
    assert (elsewhere.screen.done, elsewhere.screen.can_go_back) == (1, False)
    assert elsewhere.answer().state == "finished"
    again = worker(study, "p", "mturk", "hit2").screen
    assert (again.state, again.done) == ("task", 0)


def test_checks_are_mixed_in_and_scored_but_not_exported(make_study, worker, export):
    study = make_study(20, CHECKS, check_every=4, tasks_per_worker=12, workers_per_task=1)
    worker(study, "good").finish("Where does Ada live?")
    worker(study, "lazy").finish("", "complete")
    scores = [(each["checks_passed"], each["checks"]) for each in read_status(study)["workers"]]
    assert scores == [(3, 3), (0, 3)]
    assert [row["utterance"] for row in export("--every-answer")] == ["How tall is he?"] * 18


def test_blocking_puts_tasks_back_and_unblocking_never_overfills(make_study, worker):
    study = make_study(3, workers_per_task=1)
    bad = worker(study, "bad")
    bad.answer()
    bad.answer()
    review.set_blocked(study, 1, True)
    assert (bad.answer().state, read_status(study)["states"]["open"]) == ("blocked", 3)
    worker(study, "good").answer()  # answers the first task, and holds the second
    review.set_blocked(study, 1, False)
    assert read_status(study)["answers"] == 1


def test_unblocking_restores_answers(make_study, worker):
    study = make_study(2, workers_per_task=1)
    worker(study, "a").finish()
    review.set_blocked(study, 1, True)
    review.set_blocked(study, 1, False)
    assert read_status(study)["pairs"] == 2


def test_asking_for_more_workers_reopens_tasks(make_study, worker):
    study = make_study(workers_per_task=1)
    worker(study, "a").finish()
    review.change_settings(study, workers_per_task=2)
    assert worker(study, "b").screen.state == "task"


def test_two_servers_never_overfill_a_task(make_study, worker, location, export):
    study = make_study(10, workers_per_task=3)
    with Study.open(location) as other, ThreadPoolExecutor(12) as pool:
        other.clock = study.clock
        list(pool.map(lambda n: worker((study, other)[n % 2], f"w{n}").finish(), range(12)))
    assert [row["answers"] for row in export()] == [3] * 10
