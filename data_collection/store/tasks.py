"""A task's text, and its state as its assignments determine it."""

import re
from typing import Any, NamedTuple

from sqlalchemy import bindparam, select

from data_collection.quality.agreement import find_consensus
from data_collection.store.schema import CHECK, DECIDED_STATES, assignments, tasks
from data_collection.store.study import Transaction

MAX_HISTORY_TURNS = 50
MAX_UTTERANCE_LENGTH = 1000
MAX_REWRITE_LENGTH = 2 * MAX_UTTERANCE_LENGTH
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")

# Statements are built once: building one takes longer than running it.
_HOLDERS = (
    select(*assignments.c["state", "verdict", "rewrite", "added_words", "hints"])
    .where(assignments.c.task_id == bindparam("task"))
    .order_by(assignments.c.answered_at, assignments.c.worker_id)
)
_UPDATE_UNDECIDED = tasks.update().where(
    tasks.c.id == bindparam("task"), *(tasks.c.state != state for state in (*DECIDED_STATES, CHECK))
)


class Context(NamedTuple):
    history: list[dict[str, str]]
    utterance: str


def context_of(turns: list[dict[str, str]], turn: int) -> Context:
    return Context(turns[max(0, turn - MAX_HISTORY_TURNS) : turn], turns[turn]["content"])


def storable(text: str) -> str:
    """JSON can hold NUL and half of an emoji; a database cannot."""
    return _UNSTORABLE.sub("\ufffd", text)


def settle(transaction: Transaction, task_id: int) -> None:
    """Work a task's state out afresh. Call it after any change to the task's assignments."""
    rows: Any = transaction.connection.execute(_HOLDERS, {"task": task_id}).all()
    answers = [row for row in rows if row.state == "answered"]
    leases = sum(row.state == "leased" for row in rows)
    wanted = transaction.settings.workers_per_task
    consensus = find_consensus(answers)
    values = {
        "available": len(answers) + leases < wanted,
        "state": consensus.state if len(answers) >= wanted else "open",
        "rewrite": consensus.rewrite,
    }
    transaction.connection.execute(_UPDATE_UNDECIDED, {"task": task_id, **values})
