"""The tables of a study. A change here needs a new file in `migrations/versions/`."""

from typing import Literal

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
)

TaskState = Literal["open", "agreed", "disputed", "unclear", "accepted", "corrected", "rejected"]
PAIR_STATES: tuple[TaskState, ...] = ("agreed", "accepted", "corrected")
DECIDED_STATES: tuple[TaskState, ...] = ("accepted", "corrected", "rejected")
CHECK = "check"  # the state of a check task, for good

Platform = Literal["name", "prolific", "mturk", "simulated"]

metadata = MetaData()

# One row, which is also the lock that writers take.
study = Table(
    "study",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("secret", Text, nullable=False),
    Column("settings", JSON, nullable=False),
)

# Stored once for all its tasks, so that a long conversation does not take quadratic space.
conversations = Table(
    "conversations",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("source", Text, nullable=False),  # file and line
    Column("name_digest", Text),  # of the id that the log gives it
    Column("opening", Text, nullable=False),  # the digest of its first follow-up, shared by a longer log of it
    Column("turns", JSON, nullable=False),
)

tasks = Table(
    "tasks",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("digest", Text, nullable=False, unique=True),  # of the turn and all before it
    Column("conversation_id", ForeignKey("conversations.id"), nullable=False),
    Column("turn", Integer, nullable=False),
    Column("priority", Double, nullable=False),  # lowest first
    Column("available", Boolean, nullable=False),  # it wants another worker
    Column("state", Text, nullable=False),
    Column("rewrite", Text),  # what the workers agree on so far, or the owner decided
    Column("rule", JSON(none_as_null=True)),  # how a check task is judged
    Index("tasks_in_queue", "available", "priority"),
    Index("tasks_by_state", "state", "id"),
)

workers = Table(
    "workers",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("platform", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("token_digest", Text, nullable=False, unique=True),
    Column("blocked", Boolean, nullable=False),
    Column("assigned", Integer, nullable=False),  # the number of their newest assignment
    Column("revisable", Integer),  # the number of the one that they may go back to
    Column("visit", Text, nullable=False),  # a Prolific session or a Mechanical Turk assignment
    Column("done", Integer, nullable=False),  # answers in this visit
    Column("finished", Boolean, nullable=False),  # this visit has shown the completion code
    UniqueConstraint("platform", "name"),
)

# A worker knows a task only by their own count of it, so they can neither name another's task
# nor tell a check task by its id.
assignments = Table(
    "assignments",
    metadata,
    Column("worker_id", ForeignKey("workers.id"), primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("task_id", ForeignKey("tasks.id"), nullable=False),
    Column("state", Text, nullable=False),  # leased, expired, answered, or withdrawn by a block
    Column("leased_at", Double, nullable=False),
    Column("expires_at", Double, nullable=False),
    Column("suggestion", Text),  # the model's rewrite, if it was shown
    Column("visit", Text),
    Column("answered_at", Double),
    Column("verdict", Text),
    Column("rewrite", Text),
    Column("added_words", JSON(none_as_null=True)),
    Column("hints", JSON(none_as_null=True)),  # the kinds that applied to the answer
    Column("passed", Boolean),  # on check tasks only
    UniqueConstraint("task_id", "worker_id"),
    Index("assignments_by_expiry", "state", "expires_at"),
)
