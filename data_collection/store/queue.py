"""The worker's side of a study: joining, leasing tasks and answering them.

Each public function is one transaction, and may be repeated without effect if its reply was lost.
"""

import hashlib
import random
from dataclasses import dataclass, replace
from typing import Any, Literal

from sqlalchemy import Row, bindparam, exists, func, select, true

from data_collection.quality.agreement import Verdict
from data_collection.quality.checks import passes
from data_collection.quality.hints import find_hints
from data_collection.quality.words import added_words, is_changed
from data_collection.store.schema import CHECK, Platform, assignments, conversations, tasks, workers
from data_collection.store.study import Study, Transaction
from data_collection.store.tasks import Context, context_of, settle
from rewriter.errors import InputError, RewriterError

_WORKER = select(workers).where(workers.c.token_digest == bindparam("digest"))
_UPDATE_WORKER = workers.update().where(workers.c.id == bindparam("worker"))
_THAT_ASSIGNMENT = (assignments.c.worker_id == bindparam("worker")) & (assignments.c.number == bindparam("nth"))
_ASSIGNMENT = (
    select(assignments, *tasks.c["turn", "available", "rule"], conversations.c.turns)
    .select_from(assignments.join(tasks).join(conversations))
    .where(_THAT_ASSIGNMENT)
)
_INSERT_ASSIGNMENT = assignments.insert()
_UPDATE_ASSIGNMENT = assignments.update().where(_THAT_ASSIGNMENT)
_EXPIRE = (
    assignments.update()
    .where(assignments.c.state == "leased", assignments.c.expires_at <= bindparam("now"))
    .values(state="expired")
    .returning(assignments.c.task_id)
)
_UNSEEN = (
    select(tasks.c.id)
    .where(~exists().where(assignments.c.task_id == tasks.c.id, assignments.c.worker_id == bindparam("worker")))
    .limit(1)
)
_NEXT_TASK = _UNSEEN.where(tasks.c.available == true()).order_by(tasks.c.priority)
_NEXT_CHECK = _UNSEEN.where(tasks.c.state == CHECK).order_by(tasks.c.id)


class UnknownWorkerError(RewriterError):
    """No worker has this token."""


class NameTakenError(RewriterError):
    """Another browser already works under this name."""


class NotYoursError(RewriterError):
    """The worker has no such task, or may no longer see it."""


@dataclass(frozen=True)
class Task:
    number: int  # the worker's own count
    context: Context
    suggestion: str | None
    verdict: Verdict | None  # the worker's own answer, if they have given one
    rewrite: str | None


@dataclass(frozen=True)
class Screen:
    """Where a worker stands."""

    state: Literal["task", "finished", "empty", "blocked"]
    done: int
    total: int
    can_go_back: bool = False
    task: Task | None = None
    wants_suggestion: bool = False
    completion_code: str | None = None
    saved: bool | None = None  # in the reply to an answer


def join(study: Study, token: str, platform: Platform, name: str, visit: str = "") -> None:
    """Let `token` act as this worker. A new visit starts a new batch of tasks."""
    with study.write() as transaction:
        connection = transaction.connection
        digest = _digest(token)
        worker = connection.execute(select(workers).filter_by(platform=platform, name=name)).first()
        if worker and worker.token_digest == digest:
            return
        if connection.execute(_WORKER, {"digest": digest}).first():
            raise NotYoursError("This token belongs to another worker. Make a new one.")
        # A new browser may not go back, so knowing someone's id does not show their answer.
        values = {"token_digest": digest, "visit": visit, "revisable": None}
        if worker is None:
            start = {"blocked": False, "assigned": 0, "done": 0, "finished": False}
            connection.execute(workers.insert(), {"platform": platform, "name": name, **values, **start})
        elif platform == "name":
            raise NameTakenError("Someone already works under this name. Choose another.")
        else:
            answered = select(func.count()).select_from(assignments).filter_by(worker_id=worker.id, visit=visit)
            progress = {"done": connection.scalar(answered), "finished": worker.finished and visit == worker.visit}
            connection.execute(_UPDATE_WORKER, {"worker": worker.id, **values, **progress})


def next_screen(study: Study, token: str) -> Screen:
    """The task that the worker holds, or else a new one, or else the end."""
    with study.write() as transaction:
        _expire_leases(transaction)
        return _advance(transaction, _worker(transaction, token))


def submit(study: Study, token: str, number: int, verdict: Verdict, rewrite: str, revise: bool = False) -> Screen:
    """Save an answer and move on. Only `revise` replaces an answer, so a repeat that arrives late cannot."""
    if verdict == "rewritten" and not rewrite.strip():
        raise InputError("The rewrite is empty. Write one, or answer that the turn is complete.")
    with study.write() as transaction:
        _expire_leases(transaction)
        worker = _worker(transaction, token)
        if worker.blocked:
            return replace(_advance(transaction, worker), saved=False)
        assignment = _assignment(transaction, worker, number)
        saved = True
        if assignment.answered_at is not None:
            if revise and number != worker.revisable:
                raise NotYoursError("Only the previous answer can be changed.")
            if revise:
                _save(transaction, assignment, verdict, rewrite)
        elif number == worker.assigned and _can_hold(assignment):
            first_time = {"state": "answered", "answered_at": transaction.now, "visit": worker.visit}
            _save(transaction, assignment, verdict, rewrite, **first_time)
            _update_worker(transaction, worker, done=worker.done + 1, revisable=number)
            worker = _worker(transaction, token)
        else:
            saved = False
        return replace(_advance(transaction, worker), saved=saved)


def view_task(study: Study, token: str, number: int | None = None) -> Task:
    """One of the worker's tasks that is unanswered or that they may go back to; by default the latter."""
    with study.read() as transaction:
        worker = _worker(transaction, token)
        assignment = _assignment(transaction, worker, worker.revisable if number is None else number)
        if worker.blocked or (assignment.answered_at is not None and assignment.number != worker.revisable):
            raise NotYoursError("This task is no longer open to you. Reload the page.")
        return _task(assignment)


def record_suggestion(study: Study, token: str, number: int, suggestion: str) -> None:
    """Call before showing a suggestion, so that no answer can have seen one without saying so."""
    with study.write() as transaction:
        assignment = _assignment(transaction, _worker(transaction, token), number)
        _update_assignment(transaction, assignment, suggestion=suggestion)


def _advance(transaction: Transaction, worker: Row[Any]) -> Screen:
    settings = transaction.settings
    if worker.blocked:
        return Screen("blocked", worker.done, settings.tasks_per_worker)
    screen = Screen("empty", worker.done, settings.tasks_per_worker, can_go_back=worker.revisable is not None)
    # A paid worker who has the code keeps it; a colleague carries on when there is more to do.
    keeps_code = worker.finished and worker.platform != "name"
    assignment = None if keeps_code else _renew(transaction, worker) or _lease(transaction, worker)
    finished = assignment is None and worker.done > 0
    if finished != worker.finished:
        _update_worker(transaction, worker, finished=finished)
    if assignment:
        wants_suggestion = settings.suggestions and assignment.suggestion is None
        return replace(screen, state="task", task=_task(assignment), wants_suggestion=wants_suggestion)
    return replace(screen, state="finished", completion_code=settings.completion_code) if finished else screen


def _renew(transaction: Transaction, worker: Row[Any]) -> Row[Any] | None:
    """The task that is already on the worker's screen, unless it has gone to someone else."""
    if worker.assigned in (0, worker.revisable):
        return None
    assignment = _assignment(transaction, worker, worker.assigned)
    if not _can_hold(assignment):
        return None
    expires_at = transaction.now + transaction.settings.lease_seconds
    _update_assignment(transaction, assignment, state="leased", expires_at=expires_at)
    settle(transaction, assignment.task_id)
    return assignment


def _lease(transaction: Transaction, worker: Row[Any]) -> Row[Any] | None:
    connection, settings = transaction.connection, transaction.settings
    if worker.done >= settings.tasks_per_worker:
        return None
    task_id = connection.scalar(_NEXT_TASK, {"worker": worker.id})
    if task_id is None:
        return None
    if _is_check_due(transaction, worker):
        task_id = connection.scalar(_NEXT_CHECK, {"worker": worker.id}) or task_id
    number = worker.assigned + 1
    times = {"leased_at": transaction.now, "expires_at": transaction.now + settings.lease_seconds}
    row = {"worker_id": worker.id, "number": number, "task_id": task_id, "state": "leased", **times}
    connection.execute(_INSERT_ASSIGNMENT, row)
    _update_worker(transaction, worker, assigned=number)
    settle(transaction, task_id)
    return _assignment(transaction, worker, number)


def _is_check_due(transaction: Transaction, worker: Row[Any]) -> bool:
    """Once in each block of tasks, at a place that a worker cannot predict."""
    settings = transaction.settings
    size = min(settings.check_every, settings.tasks_per_worker)
    block, place = divmod(worker.done, size)
    return size > 1 and place == random.Random(f"{transaction.secret} {worker.id} {block}").randrange(size)


def _can_hold(assignment: Row[Any]) -> bool:
    """An expired lease is still good while the task has room."""
    has_room = assignment.available or assignment.rule is not None
    return assignment.state == "leased" or (assignment.state == "expired" and has_room)


def _save(transaction: Transaction, assignment: Row[Any], verdict: Verdict, rewrite: str, **more: Any) -> None:
    history, utterance = context_of(assignment.turns, assignment.turn)
    if verdict == "rewritten" and not is_changed(utterance, rewrite):
        verdict = "complete"
    rewrite = rewrite.strip() if verdict == "rewritten" else utterance
    hints = find_hints((turn["content"] for turn in history), utterance, rewrite)
    _update_assignment(
        transaction,
        assignment,
        verdict=verdict,
        rewrite=None if verdict == "unclear" else rewrite,
        added_words=added_words(utterance, rewrite),
        hints=[] if verdict == "unclear" else [hint.kind for hint in hints],
        passed=assignment.rule and passes(assignment.rule, verdict, rewrite),
        **more,
    )
    settle(transaction, assignment.task_id)


def _expire_leases(transaction: Transaction) -> None:
    for task_id in set(transaction.connection.scalars(_EXPIRE, {"now": transaction.now})):
        settle(transaction, task_id)


def _worker(transaction: Transaction, token: str) -> Row[Any]:
    worker = transaction.connection.execute(_WORKER, {"digest": _digest(token)}).first()
    if worker is None:
        raise UnknownWorkerError("You have not joined this study. Open the workers' link again.")
    return worker


def _assignment(transaction: Transaction, worker: Row[Any], number: int | None) -> Row[Any]:
    assignment = transaction.connection.execute(_ASSIGNMENT, {"worker": worker.id, "nth": number}).first()
    if assignment is None:
        raise NotYoursError("You were not given this task. Reload the page.")
    return assignment


def _update_worker(transaction: Transaction, worker: Row[Any], **values: Any) -> None:
    transaction.connection.execute(_UPDATE_WORKER, {"worker": worker.id, **values})


def _update_assignment(transaction: Transaction, assignment: Row[Any], **values: Any) -> None:
    key = {"worker": assignment.worker_id, "nth": assignment.number}
    transaction.connection.execute(_UPDATE_ASSIGNMENT, key | values)


def _task(row: Row[Any]) -> Task:
    return Task(row.number, context_of(row.turns, row.turn), row.suggestion, row.verdict, row.rewrite)


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
