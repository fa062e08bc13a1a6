"""What the second release adds."""

from collections.abc import Callable
from typing import Any

import sqlalchemy as sa
from alembic import op

from core.council.decision import Decision
from core.council.matters import standing_votes
from core.ledger import decision_columns, plans
from core.method.review import PostedPlan

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    add_scheduled_jobs()
    add_team_votes()
    add_filters_and_statistics()


def add_scheduled_jobs() -> None:
    op.create_table(
        "scheduled_jobs",
        *texts("kind", "subject", "platform", "workspace"),
        sa.Column("due_at", sa.BigInteger, nullable=False),
        sa.PrimaryKeyConstraint("kind", "subject"),
    )
    op.create_index("scheduled_jobs_by_time", "scheduled_jobs", ["due_at"])


def add_team_votes() -> None:
    op.create_table(
        "team_votes",
        *texts("decision_key", "voter"),
        sa.Column("body", sa.Text),
        sa.PrimaryKeyConstraint("decision_key", "voter"),
    )


def add_filters_and_statistics() -> None:
    add_filled(
        "decisions",
        lambda body: decision_columns.columns_of(Decision.model_validate_json(body)),
        *(blank(name) for name in ("label", "verdict", "turned_out", "digest")),
        *(zero(name, sa.Integer) for name in ("day", "counted", "tokens")),
    )
    add_filled(
        "plans",
        lambda body: plans.columns_of(PostedPlan.model_validate_json(body)),
        zero("created_at", sa.BigInteger),
        blank("search"),
        sa.Column("sign_off_seconds", sa.BigInteger),
    )
    scope = ("platform", "workspace", "channel")
    filtered = ("seq", "verdict", "turned_out", "asker", "created_at", "label", "search")
    op.create_index(
        "decisions_to_filter", "decisions", [*scope, *filtered], postgresql_where=sa.false()
    )
    counted = ("platform", "workspace", "counted", "channel")
    op.create_index("decisions_by_digest", "decisions", [*counted, "digest", "tokens"])
    op.create_index("decisions_by_day", "decisions", [*counted, "day", "verdict"])
    count_each_matter_once()


def count_each_matter_once() -> None:
    table = sa.table("decisions", *map(sa.column, ("key", "body", "counted")))
    linked = sa.select(table.c.body).where(table.c.body.contains('"relation":'))
    connection = op.get_bind()
    votes = [Decision.model_validate_json(body) for body in connection.scalars(linked)]
    if others := {each.key for each in votes} - standing_votes(votes):
        change = sa.update(table).where(table.c.key == sa.bindparam("changed")).values(counted=0)
        connection.execute(change, [{"changed": key} for key in others])


def add_filled(
    name: str, values_of: Callable[[str], dict[str, Any]], *columns: sa.Column[Any]
) -> None:
    """Add columns to a table, and fill them from each row's body."""
    for column in columns:
        op.add_column(name, column)
    names = [column.name for column in columns]
    table = sa.table(name, *map(sa.column, ("key", "body", *names)))
    batch = sa.select(table.c.key, table.c.body).order_by(table.c.key).limit(500)
    change = sa.update(table).where(table.c.key == sa.bindparam("changed"))
    connection, remaining = op.get_bind(), batch
    while rows := connection.execute(remaining).all():
        filled = ((key, values_of(body)) for key, body in rows)
        connection.execute(
            change, [{"changed": key} | {n: values[n] for n in names} for key, values in filled]
        )
        remaining = batch.where(table.c.key > rows[-1].key)


def blank(name: str) -> sa.Column[str]:
    return sa.Column(name, sa.Text, nullable=False, server_default="")


def zero(name: str, kind: type[sa.Integer]) -> sa.Column[int]:
    return sa.Column(name, kind, nullable=False, server_default="0")


def texts(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text, nullable=False) for name in names]
