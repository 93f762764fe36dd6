"""Store the chosen turns as tasks, in short transactions, so that a running study carries on."""

from collections.abc import Iterable

from sqlalchemy import Connection, exists, func, select

from data_collection.intake.masking import mask_turns
from data_collection.intake.selection import UNSCORED, Candidate, Tally, Thread, batches
from data_collection.store.schema import CHECK, assignments, conversations, tasks
from data_collection.store.study import Study

_BATCH_SIZE = 2000


def add_tasks(study: Study, candidates: Iterable[Candidate], tally: Tally, mask: bool = False) -> None:
    """With `mask`, a turn that is already a task has its stored conversation masked too."""
    for batch in batches(candidates, _BATCH_SIZE):
        new = {candidate.digest: candidate for candidate in reversed(batch)}
        with study.write() as transaction:
            connection = transaction.connection
            stored = select(*tasks.c["digest", "conversation_id"]).where(tasks.c.digest.in_(list(new)))
            known = connection.execute(stored).all()
            became_checks = sum(_update_known(connection, new.pop(task.digest)) for task in known)
            if mask:
                tally.masked_later += _mask_stored(connection, {task.conversation_id for task in known})
            _insert(connection, [one for one in batch if new.get(one.digest) is one])
        tally.added += len(new) + became_checks
        tally.already_there += len(batch) - len(new) - became_checks


def _update_known(connection: Connection, candidate: Candidate) -> bool:
    """Give a task its new confidence or rule. True if that made a check of it."""
    rule = candidate.thread.rule
    if rule is None and candidate.priority >= UNSCORED:
        return False
    update = tasks.update().filter_by(digest=candidate.digest)
    if rule is None:
        connection.execute(update, {"priority": candidate.priority})
        return False
    if connection.execute(update.filter_by(state=CHECK), {"rule": rule}).rowcount:
        return False
    untouched = update.where(~exists().where(assignments.c.task_id == tasks.c.id))
    return bool(connection.execute(untouched, {"state": CHECK, "available": False, "rule": rule}).rowcount)


def _mask_stored(connection: Connection, ids: set[int]) -> int:
    changed = 0
    for row in connection.execute(select(conversations).where(conversations.c.id.in_(list(ids)))).all():
        if (turns := mask_turns(row.turns)) != row.turns:
            connection.execute(conversations.update().filter_by(id=row.id), {"turns": turns})
            changed += 1
    return changed


def _insert(connection: Connection, candidates: list[Candidate]) -> None:
    if not candidates:
        return
    if threads := list(dict.fromkeys(one.thread for one in candidates if one.thread.id is None)):
        _insert_threads(connection, threads)
    rows = [
        {
            "digest": one.digest,
            "conversation_id": one.thread.id,
            "turn": one.turn,
            "priority": one.priority,
            "available": one.thread.rule is None,
            "state": "open" if one.thread.rule is None else CHECK,
            "rule": one.thread.rule,
        }
        for one in candidates
    ]
    connection.execute(tasks.insert(), rows)


def _insert_threads(connection: Connection, threads: list[Thread]) -> None:
    last_id = connection.scalar(select(func.max(conversations.c.id))) or 0
    for number, thread in enumerate(threads, last_id + 1):
        thread.id = number
    rows = [{column.name: getattr(thread, column.name) for column in conversations.c} for thread in threads]
    connection.execute(conversations.insert(), rows)
