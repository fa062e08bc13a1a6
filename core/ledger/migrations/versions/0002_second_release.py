"""What the second release adds."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    add_scheduled_jobs()
    add_team_votes()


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


def texts(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text, nullable=False) for name in names]
