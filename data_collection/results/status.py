"""A study's progress, and how well its workers do."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from itertools import combinations, groupby
from statistics import fmean, median
from typing import Any, get_args

from sqlalchemy import func, select

from data_collection.quality.agreement import added_words_f1, agree, binary_alpha
from data_collection.store.schema import CHECK, PAIR_STATES, TaskState, assignments, tasks, workers
from data_collection.store.study import Study

_ANSWERS = (
    select(
        *assignments.c["task_id", "worker_id", "state", "verdict", "added_words", "passed"],
        (assignments.c.answered_at - assignments.c.leased_at).label("seconds"),
    )
    .where(assignments.c.answered_at.is_not(None))
    .order_by(assignments.c.task_id)
    .execution_options(yield_per=5000)
)


@dataclass
class _Work:
    seconds: list[float] = field(default_factory=list)
    cannot_tell: int = 0
    checks: list[bool] = field(default_factory=list)
    agreements: list[bool] = field(default_factory=list)  # one for each other answer to the same task


class _Scores:
    """A blocked worker keeps their own figures, but counts in no one else's and not in the study's."""

    def __init__(self) -> None:
        self.work: defaultdict[int, _Work] = defaultdict(_Work)
        self.answers = 0
        self.votes: list[tuple[int, int]] = []
        self.overlaps: list[float] = []

    def add_task(self, answers: Sequence[Any]) -> None:
        counted = [answer for answer in answers if answer.state == "answered" and answer.passed is None]
        for answer in answers:
            work = self.work[answer.worker_id]
            work.seconds.append(answer.seconds)
            work.cannot_tell += answer.verdict == "unclear"
            if answer.passed is not None:
                work.checks.append(answer.passed)
            work.agreements += [agree(answer, other) for other in counted if other is not answer]
        rewritten = [answer for answer in counted if answer.verdict == "rewritten"]
        self.answers += len(counted)
        self.votes.append((len(rewritten), sum(answer.verdict == "complete" for answer in counted)))
        self.overlaps += [added_words_f1(*two) for two in combinations(rewritten, 2)]


def read_status(study: Study) -> dict[str, Any]:
    """JSON-ready, and free of secrets. A figure that is not defined yet is None."""
    scores = _Scores()
    with study.read() as transaction:
        connection = transaction.connection
        by_state = connection.execute(select(tasks.c.state, func.count().label("tasks")).group_by(tasks.c.state))
        states = Counter({row.state: row.tasks for row in by_state})
        for _, answers in groupby(connection.execute(_ANSWERS), key=lambda answer: answer.task_id):
            scores.add_task(list(answers))
        people = connection.execute(select(workers).order_by(workers.c.id)).all()
        settings = asdict(transaction.settings)
    del settings["access_code"]
    return {
        "tasks": states.total() - states[CHECK],
        "check_tasks": states[CHECK],
        "states": {state: states[state] for state in get_args(TaskState)},
        "answers": scores.answers,
        "pairs": sum(states[state] for state in PAIR_STATES),
        "agreement": {
            "needs_rewrite_alpha": binary_alpha(scores.votes),
            "added_words_f1": _mean(scores.overlaps),
        },
        "workers": [_worker_figures(worker, scores.work[worker.id]) for worker in people],
        "settings": settings,
    }


def _worker_figures(worker: Any, work: _Work) -> dict[str, Any]:
    return {
        **{name: getattr(worker, name) for name in ("id", "name", "platform", "blocked", "finished")},
        "answers": len(work.seconds),
        "cannot_tell": work.cannot_tell,
        "median_seconds": median(work.seconds) if work.seconds else None,
        "checks": len(work.checks),
        "checks_passed": sum(work.checks),
        "agreement": _mean(work.agreements),
    }


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None
