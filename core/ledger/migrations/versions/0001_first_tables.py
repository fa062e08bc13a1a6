"""The first tables."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

SCOPE = ("platform", "workspace", "channel")


def columns(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False, autoincrement=False) for name in names]


def upgrade() -> None:
    op.create_table(
        "counters",
        *columns(sa.Text, "name"),
        *columns(sa.BigInteger, "period", "value"),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "decisions",
        *columns(sa.Text, "key", *SCOPE),
        *columns(sa.Integer, "seq"),
        sa.Column("delivery", sa.Text),
        *columns(sa.BigInteger, "created_at"),
        *columns(sa.Text, "asker", "question_hash", "search", "body"),
        sa.PrimaryKeyConstraint("key"),
        sa.UniqueConstraint("platform", "workspace", "seq", name="decisions_number"),
        sa.UniqueConstraint("delivery", name="decisions_delivery"),
    )
    op.create_index("decisions_by_channel", "decisions", [*SCOPE, "seq"])
    op.create_index("decisions_by_asker", "decisions", ["platform", "workspace", "asker", "seq"])
    op.create_index("decisions_by_question", "decisions", ["question_hash", "seq"])
    op.create_table(
        "plans",
        *columns(sa.Text, "key", *SCOPE),
        *columns(sa.Integer, "seq"),
        *columns(sa.BigInteger, "updated_at"),
        *columns(sa.Text, "author", "body"),
        sa.PrimaryKeyConstraint("key"),
        sa.UniqueConstraint("platform", "workspace", "seq", name="plans_number"),
    )
    op.create_index("plans_by_channel", "plans", [*SCOPE, "seq"])
    op.create_table(
        "revisions",
        *columns(sa.Text, "plan_key"),
        *columns(sa.Integer, "number"),
        *columns(sa.Text, "body"),
        sa.PrimaryKeyConstraint("plan_key", "number"),
    )
    op.create_table(
        "manuscripts",
        *columns(sa.Text, "key", *SCOPE),
        *columns(sa.BigInteger, "updated_at"),
        *columns(sa.Text, "author", "stage", "body"),
        sa.PrimaryKeyConstraint("key"),
    )
    op.create_index("manuscripts_by_author", "manuscripts", [*SCOPE, "author"])
    op.create_table(
        "persona_versions",
        *columns(sa.Text, "key", *SCOPE, "name"),
        *columns(sa.Integer, "number"),
        *columns(sa.Text, "body"),
        sa.PrimaryKeyConstraint("key"),
        sa.UniqueConstraint(*SCOPE, "name", "number", name="persona_versions_number"),
    )
    op.create_table(
        "preferences",
        *columns(sa.Text, *SCOPE, "name", "value"),
        sa.PrimaryKeyConstraint(*SCOPE, "name"),
    )
    op.create_table(
        "jobs",
        *columns(sa.Text, "kind", "subject", "platform", "workspace"),
        *columns(sa.Integer, "generation", "failures"),
        sa.PrimaryKeyConstraint("kind", "subject"),
    )
    op.create_table(
        "working_notes",
        *columns(sa.Text, "kind", "key"),
        *columns(sa.BigInteger, "updated_at"),
        *columns(sa.Text, "body"),
        sa.PrimaryKeyConstraint("kind", "key"),
    )
