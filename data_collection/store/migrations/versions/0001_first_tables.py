"""The first tables. A released migration never changes."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def required(name: str, kind: type) -> sa.Column[object]:
    return sa.Column(name, kind, nullable=False)


def upgrade() -> None:
    op.create_table(
        "study",
        sa.Column("id", sa.Integer, primary_key=True),
        required("secret", sa.Text),
        required("settings", sa.JSON),
    )
    op.create_table(
        "conversations",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        required("source", sa.Text),
        sa.Column("name_digest", sa.Text),
        required("opening", sa.Text),
        required("turns", sa.JSON),
    )
    op.create_table(
        "tasks",
        sa.Column("id", sa.Integer, primary_key=True),
        required("digest", sa.Text),
        required("conversation_id", sa.Integer),
        required("turn", sa.Integer),
        required("priority", sa.Double),
        required("available", sa.Boolean),
        required("state", sa.Text),
        sa.Column("rewrite", sa.Text),
        sa.Column("rule", sa.JSON),
        sa.ForeignKeyConstraint(["conversation_id"], ["conversations.id"]),
        sa.UniqueConstraint("digest"),
        sa.Index("tasks_in_queue", "available", "priority"),
        sa.Index("tasks_by_state", "state", "id"),
    )
    op.create_table(
        "workers",
        sa.Column("id", sa.Integer, primary_key=True),
        required("platform", sa.Text),
        required("name", sa.Text),
        required("token_digest", sa.Text),
        required("blocked", sa.Boolean),
        required("assigned", sa.Integer),
        sa.Column("revisable", sa.Integer),
        required("visit", sa.Text),
        required("done", sa.Integer),
        required("finished", sa.Boolean),
        sa.UniqueConstraint("token_digest"),
        sa.UniqueConstraint("platform", "name"),
    )
    op.create_table(
        "assignments",
        sa.Column("worker_id", sa.Integer, sa.ForeignKey("workers.id"), primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        required("task_id", sa.Integer),
        required("state", sa.Text),
        required("leased_at", sa.Double),
        required("expires_at", sa.Double),
        sa.Column("suggestion", sa.Text),
        sa.Column("visit", sa.Text),
        sa.Column("answered_at", sa.Double),
        sa.Column("verdict", sa.Text),
        sa.Column("rewrite", sa.Text),
        sa.Column("added_words", sa.JSON),
        sa.Column("hints", sa.JSON),
        sa.Column("passed", sa.Boolean),
        sa.ForeignKeyConstraint(["task_id"], ["tasks.id"]),
        sa.UniqueConstraint("task_id", "worker_id"),
        sa.Index("assignments_by_expiry", "state", "expires_at"),
    )
