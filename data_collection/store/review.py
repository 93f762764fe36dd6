"""The owner's side of a study: settings, disagreements and blocking."""

from dataclasses import asdict, replace
from typing import Any, Literal

from sqlalchemy import select

from data_collection.quality.words import diff
from data_collection.settings import Settings
from data_collection.store import schema
from data_collection.store.schema import CHECK, assignments, conversations, tasks, workers
from data_collection.store.study import Study, new_secret
from data_collection.store.tasks import context_of, settle
from rewriter.errors import InputError

Decision = Literal["accept", "correct", "reject", "undo"]
_STATE_AFTER = {"accept": "accepted", "correct": "corrected", "reject": "rejected", "undo": "open"}


def change_settings(study: Study, **changes: Any) -> Settings:
    with study.write() as before:
        after = replace(before, settings=replace(before.settings, **changes))
        after.connection.execute(schema.study.update().values(settings=asdict(after.settings)))
        if after.settings.workers_per_task != before.settings.workers_per_task:
            for task_id in after.connection.scalars(select(assignments.c.task_id).distinct()).all():
                settle(after, task_id)
        return after.settings


def renew_secret(study: Study) -> None:
    with study.write() as transaction:
        transaction.connection.execute(schema.study.update().values(secret=new_secret()))


def list_disputes(study: Study, after: int = 0, limit: int | None = None) -> list[dict[str, Any]]:
    """Disputed tasks with their answers, in the order of their ids."""
    disputed = (
        select(*tasks.c["id", "turn"], *conversations.c["source", "turns"])
        .join_from(tasks, conversations)
        .where(tasks.c.state == "disputed", tasks.c.id > after)
        .order_by(tasks.c.id)
        .limit(limit)
    )
    answers = (
        select(workers.c.name.label("worker"), *assignments.c["verdict", "rewrite"])
        .join_from(assignments, workers)
        .where(assignments.c.state == "answered")
        .order_by(assignments.c.answered_at)
    )
    disputes = []
    with study.read() as transaction:
        for task in transaction.connection.execute(disputed).all():
            context = context_of(task.turns, task.turn)
            shown = [
                answer._asdict() | {"diff": diff(context.utterance, answer.rewrite or context.utterance)}
                for answer in transaction.connection.execute(answers.where(assignments.c.task_id == task.id))
            ]
            disputes.append({"task": task.id, "source": task.source, **context._asdict(), "answers": shown})
    return disputes


def decide(study: Study, task_id: int, decision: Decision, rewrite: str = "") -> None:
    """The owner's word on a task stands, whatever its workers do later, until it is undone."""
    keeps_rewrite = decision in ("accept", "correct")
    if keeps_rewrite and not rewrite.strip():
        raise InputError("The rewrite is empty. Write one, or reject the task.")
    values = {"state": _STATE_AFTER[decision], "rewrite": rewrite.strip() if keeps_rewrite else None}
    with study.write() as transaction:
        update = tasks.update().where(tasks.c.id == task_id, tasks.c.state != CHECK)
        if not transaction.connection.execute(update, {"available": False, **values}).rowcount:
            raise InputError(f"There is no task {task_id}. Refresh the page.")
        settle(transaction, task_id)


def set_blocked(study: Study, worker_id: int, blocked: bool) -> None:
    """Blocking puts a worker's tasks back. Unblocking restores each answer whose task still has room."""
    theirs = assignments.update().where(assignments.c.worker_id == worker_id)
    if blocked:
        changes = [
            theirs.where(assignments.c.state == "answered").values(state="withdrawn"),
            theirs.where(assignments.c.state == "leased").values(state="expired"),
        ]
    else:
        has_room = select(tasks.c.available | (tasks.c.state == CHECK)).where(tasks.c.id == assignments.c.task_id)
        changes = [
            theirs.where(assignments.c.state == "withdrawn", has_room.scalar_subquery()).values(state="answered")
        ]
    with study.write() as transaction:
        connection = transaction.connection
        if not connection.execute(workers.update().filter_by(id=worker_id), {"blocked": blocked}).rowcount:
            raise InputError(f"There is no worker {worker_id}. Refresh the page.")
        for change in changes:
            for task_id in connection.scalars(change.returning(assignments.c.task_id)).all():
                settle(transaction, task_id)
