"""The tables. A record is JSON in `body`; the other columns exist to find it and keep it unique."""

from sqlalchemy import (
    BigInteger,
    Column,
    ColumnElement,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    and_,
    bindparam,
    false,
)

from core.records import Scope

metadata = MetaData()


def _text(name: str) -> Column[str]:
    return Column(name, Text, nullable=False)


def _number(name: str) -> Column[int]:
    return Column(name, Integer, nullable=False)


def _seconds(name: str) -> Column[int]:
    """A time, in seconds since 1970."""
    return Column(name, BigInteger, nullable=False)


def _key(name: str = "key") -> Column[str]:
    return Column(name, Text, primary_key=True)


def _scope() -> list[Column[str]]:
    return [_text("platform"), _text("workspace"), _text("channel")]


counters = Table(
    "counters",
    metadata,
    _key("name"),
    _seconds("period"),
    Column("value", BigInteger, nullable=False),
)

decisions = Table(
    "decisions",
    metadata,
    _key(),
    *_scope(),
    _number("seq"),
    Column("delivery", Text),
    _text("asker"),
    _seconds("created_at"),
    _text("question_hash"),
    _text("search"),
    _text("body"),
    _text("label"),
    _text("verdict"),
    _text("turned_out"),
    _number("day"),
    _number("counted"),
    _text("digest"),
    _number("tokens"),
    UniqueConstraint("platform", "workspace", "seq", name="decisions_number"),
    UniqueConstraint("delivery", name="decisions_delivery"),
    Index("decisions_by_channel", "platform", "workspace", "channel", "seq"),
    Index("decisions_by_asker", "platform", "workspace", "asker", "seq"),
    Index("decisions_by_question", "question_hash", "seq"),
    # With this, SQLite filters without reading past the bodies. PostgreSQL packs those away by
    # itself and cannot index a long text, so there the index stays empty.
    Index(
        "decisions_to_filter",
        *("platform", "workspace", "channel", "seq"),
        *("verdict", "turned_out", "asker", "created_at", "label", "search"),
        postgresql_where=false(),
    ),
    Index("decisions_by_digest", "platform", "workspace", "counted", "channel", "digest", "tokens"),
    Index("decisions_by_day", "platform", "workspace", "counted", "channel", "day", "verdict"),
)

plans = Table(
    "plans",
    metadata,
    _key(),
    *_scope(),
    _number("seq"),
    _text("author"),
    _seconds("updated_at"),
    _text("body"),
    _seconds("created_at"),
    _text("search"),
    Column("sign_off_seconds", BigInteger),
    UniqueConstraint("platform", "workspace", "seq", name="plans_number"),
    Index("plans_by_channel", "platform", "workspace", "channel", "seq"),
)

revisions = Table(
    "revisions",
    metadata,
    _key("plan_key"),
    Column("number", Integer, primary_key=True, autoincrement=False),
    _text("body"),
)

drafts = Table(
    "manuscripts",
    metadata,
    _key(),
    *_scope(),
    _text("author"),
    _text("stage"),
    _seconds("updated_at"),
    _text("body"),
    Index("manuscripts_by_author", "platform", "workspace", "channel", "author"),
)

persona_versions = Table(
    "persona_versions",
    metadata,
    _key(),
    *_scope(),
    _text("name"),
    _number("number"),
    _text("body"),
    UniqueConstraint(
        "platform", "workspace", "channel", "name", "number", name="persona_versions_number"
    ),
)

preferences = Table(
    "preferences",
    metadata,
    _key("platform"),
    _key("workspace"),
    _key("channel"),
    _key("name"),
    _text("value"),
)

jobs = Table(
    "jobs",
    metadata,
    _key("kind"),
    _key("subject"),
    _text("platform"),
    _text("workspace"),
    _number("generation"),
    _number("failures"),
)

scheduled_jobs = Table(
    "scheduled_jobs",
    metadata,
    _key("kind"),
    _key("subject"),
    _text("platform"),
    _text("workspace"),
    _seconds("due_at"),
    Index("scheduled_jobs_by_time", "due_at"),
)

team_votes = Table(
    "team_votes",
    metadata,
    _key("decision_key"),
    _key("voter"),
    Column("body", Text),
)

working_notes = Table(
    "working_notes",
    metadata,
    _key("kind"),
    _key(),
    _seconds("updated_at"),
    _text("body"),
)


class _ScopeParameters:
    platform: ColumnElement[str] = bindparam("platform")
    workspace: ColumnElement[str] = bindparam("workspace")
    channel: ColumnElement[str] = bindparam("channel")


GIVEN_SCOPE = _ScopeParameters()
"""For a statement that is built once, and given a scope's fields each time it runs."""


def in_workspace(table: Table, scope: Scope | _ScopeParameters) -> ColumnElement[bool]:
    return and_(table.c.platform == scope.platform, table.c.workspace == scope.workspace)


def in_scope(table: Table, scope: Scope | _ScopeParameters) -> ColumnElement[bool]:
    return and_(in_workspace(table, scope), table.c.channel == scope.channel)


def within(table: Table, scope: Scope) -> ColumnElement[bool]:
    """A scope without a channel stands for its whole workspace."""
    return in_scope(table, scope) if scope.channel else in_workspace(table, scope)
