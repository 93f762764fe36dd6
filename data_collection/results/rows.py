"""The rows of an export. None holds a null, so that readers which infer column types get them right."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from sqlalchemy import Connection, select

from data_collection.results.splits import place_conversations
from data_collection.store.schema import CHECK, PAIR_STATES, assignments, conversations, tasks, workers
from data_collection.store.tasks import context_of

_COMMON = ("history", "utterance", "rewrite", "split", "task", "conversation", "source", "state")
PAIR_COLUMNS = (*_COMMON, "answers", "suggestion_shown", "simulated")
ANSWER_COLUMNS = (*_COMMON, "worker", "verdict", "seconds", "suggestion_shown", "simulated")

_COUNTS = (assignments.c.task_id == tasks.c.id) & (assignments.c.state == "answered")
_TASKS_WITH_ANSWERS = (
    select(
        *tasks.c["id", "conversation_id", "turn", "state"],
        tasks.c.rewrite.label("agreed"),
        *assignments.c["worker_id", "verdict", "rewrite", "suggestion", "leased_at", "answered_at"],
        workers.c.platform,
    )
    .select_from(tasks.outerjoin(assignments, _COUNTS).outerjoin(workers))
    .order_by(tasks.c.conversation_id, tasks.c.id, assignments.c.answered_at)
    .execution_options(yield_per=5000)
)
_PAIRS = _TASKS_WITH_ANSWERS.where(tasks.c.state.in_(PAIR_STATES))
_ANSWERS = _TASKS_WITH_ANSWERS.where(assignments.c.verdict.is_not(None), tasks.c.state.not_in((CHECK, "rejected")))


def export_rows(connection: Connection, every_answer: bool) -> Iterator[dict[str, Any]]:
    """Check tasks, rejected tasks and the answers of blocked workers are never exported."""
    identities = select(*conversations.c["id", "opening", "name_digest"]).order_by(conversations.c.id)
    placements = place_conversations(map(tuple, connection.execute(identities)))
    rows = connection.execute(_ANSWERS if every_answer else _PAIRS)
    for conversation_id, its_rows in groupby(rows, key=lambda row: row.conversation_id):
        conversation = connection.execute(select(conversations).filter_by(id=conversation_id)).one()
        group, split = placements[conversation_id]
        for _, task_rows in groupby(its_rows, key=lambda row: row.id):
            task, *_ = answers = list(task_rows)
            context = context_of(conversation.turns, task.turn)
            common = context._asdict() | {
                "rewrite": task.agreed,
                "split": split,
                "task": task.id,
                "conversation": group,
                "source": conversation.source,
                "state": task.state,
            }
            if every_answer:
                yield from (common | _answer_fields(answer, context.utterance) for answer in answers)
            else:
                given = [answer for answer in answers if answer.verdict]
                yield common | {"answers": len(given)} | _provenance(given)


def disputed_tasks(connection: Connection) -> Iterator[tuple[int, str, str]]:
    """The id, source and utterance of each."""
    disputed = (
        select(*tasks.c["id", "turn"], *conversations.c["source", "turns"])
        .join_from(tasks, conversations)
        .where(tasks.c.state == "disputed")
        .order_by(tasks.c.id)
        .execution_options(yield_per=500)
    )
    for task in connection.execute(disputed):
        yield task.id, task.source, context_of(task.turns, task.turn).utterance


def _answer_fields(answer: Any, utterance: str) -> dict[str, Any]:
    return {
        "rewrite": answer.rewrite or utterance,  # a turn that cannot be resolved is best left alone
        "worker": answer.worker_id,  # not the name: a platform's id is personal data
        "verdict": answer.verdict,
        "seconds": round(answer.answered_at - answer.leased_at, 1),
        **_provenance([answer]),
    }


def _provenance(answers: list[Any]) -> dict[str, bool]:
    return {
        "suggestion_shown": any(answer.suggestion is not None for answer in answers),
        "simulated": any(answer.platform == "simulated" for answer in answers),
    }
