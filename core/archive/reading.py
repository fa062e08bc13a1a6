"""Reading an export from its first line to its last, before anything is stored."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from pydantic import ValidationError

from core.archive.decision_lines import Json, can_be_said, read_decision
from core.archive.entries import END, FORMAT, FORMAT_FIELD, KINDS, Entry
from core.council.decision import Decision, State
from core.council.report import tally_of
from core.locales import Phrase, phrase
from core.method.plan_draft import PlanDraft
from core.records import HIGHEST_NUMBER, TERMINAL, Record
from core.secrets import mask_secrets

_IDENTIFIERS = ("key", "platform", "workspace", "channel", "asker", "author")
_LONGEST_DRAFT_KEY = 40
_EARLIEST, _LATEST = datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)
_CONTROL = re.compile(r"[\x00-\x1f]")
_REMEDY = f'export again or, if you chose the lines yourself, end them with {{"record": "{END}"}}'
_ID_SHAPES = {"slack": re.compile(r"[TE][A-Z0-9]{2,}"), "discord": re.compile(r"\d{15,20}")}


class BadLine(Exception):
    def __init__(self, number: int, problem: str) -> None:
        super().__init__(f"line {number}: {problem}")


@dataclass(frozen=True)
class Destination:
    """Where a line goes as far as it does not say."""

    workspace: str = TERMINAL.workspace
    channel: str = TERMINAL.channel
    platforms: Mapping[str, str] = field(default_factory=dict)
    """Of the workspaces that the ledger knows. The others are told by the shape of their ids."""

    def fill(self, fields: Json) -> Json:
        workspace = str(fields.get("workspace") or self.workspace)
        platform = fields.get("workspace") and fields.get("platform")
        channel = fields.get("channel") if fields.get("workspace") else None
        return fields | {
            "platform": platform or self._platform_of(workspace),
            "workspace": workspace,
            "channel": self.channel if channel is None else channel,
        }

    def _platform_of(self, workspace: str) -> str:
        shaped = (name for name, shape in _ID_SHAPES.items() if shape.fullmatch(workspace))
        return self.platforms.get(workspace) or next(shaped, TERMINAL.platform)


def read_entries(file: Iterable[bytes], destination: Destination) -> Iterator[tuple[int, Entry]]:
    """Each entry with its line's number, secrets masked. Raises BadLine."""
    lines = (line for chunk in file for line in chunk.splitlines())
    number = unclosed = 0
    for number, line in enumerate(lines, 1):
        try:
            if not (text := line.decode("utf-8-sig").strip()):
                continue
            fields = _object(text)
            if fields.get("record") == END:
                _check_count(fields.get("lines", unclosed), unclosed)
                unclosed = 0
            else:
                unclosed += _awaits_closing_line(fields)
                yield number, _entry(fields, destination)
        except (ValueError, OverflowError, RecursionError) as error:
            raise BadLine(number, _explain(error)) from None
    if unclosed:
        raise BadLine(number, f"the export is cut short, for no closing line follows; {_REMEDY}")


def _object(line: str) -> Json:
    if not isinstance(given := json.loads(line), dict):
        raise ValueError("it is not a JSON object; the file must hold one object on each line")
    return given


def _awaits_closing_line(fields: Json) -> bool:
    if fields.get(FORMAT_FIELD) not in (None, FORMAT):
        raise ValueError(f"{FORMAT_FIELD}: this MAGI reads format {FORMAT}; upgrade it")
    return fields.get(FORMAT_FIELD) == FORMAT


def _check_count(stated: object, found: int) -> None:
    if type(stated) is not int:
        raise ValueError("lines: must be a whole number")
    if stated != found:
        raise ValueError(f"the export had {stated} lines before this one, not {found}; {_REMEDY}")


def _entry(given: Json, destination: Destination) -> Entry:
    fields = destination.fill(_masked(given))
    for name in _IDENTIFIERS:
        if _CONTROL.search(str(fields.get(name, ""))):
            raise ValueError(f"{name}: it holds a control character")
    if "/" in str(fields["platform"]):
        raise ValueError("platform: it holds a slash")
    entry = _of_its_kind(fields)
    _check_parts(entry)
    return _usable_draft(entry) if isinstance(entry, PlanDraft) else entry


def _usable_draft(draft: PlanDraft) -> PlanDraft:
    """Its buttons carry its key and its base, and no job comes with it."""
    if len(draft.key) > _LONGEST_DRAFT_KEY or ":" in draft.key:
        raise ValueError(f"key: must have at most {_LONGEST_DRAFT_KEY} characters, and no colon")
    if draft.base and not all(1 <= number <= HIGHEST_NUMBER for _, number in draft.base):
        raise ValueError(f"base: its numbers must be between 1 and {HIGHEST_NUMBER}")
    return draft.but(error=phrase("transfer.draft_interrupted")) if draft.awaits_model else draft


def _of_its_kind(fields: Json) -> Entry:
    if "record" not in fields:
        return _with_its_opinions(read_decision(fields), fields)
    if (kind := KINDS.get(str(fields["record"]))) is None:
        raise ValueError(f"record: must be one of {', '.join(KINDS)}, or absent for a decision")
    if "key" in kind.model_fields and not fields.get("key"):
        raise ValueError("key: Field required")
    return kind.model_validate(fields)


def _with_its_opinions(decision: Decision, fields: Json) -> Decision:
    """Only a vote from the plugin may lack some. It has no clerk, and no count of ours."""
    if fields.get("state") == State.DECIDED and decision.awaited:
        counted_here = "noteCodes" in fields and fields.get("tally") and not tally_of(decision)
        if decision.clerk_result or counted_here:
            lost = ", ".join(unit.value for unit in decision.awaited)
            raise ValueError(f"opinions: this decided vote has lost those of {lost}")
    return decision


def _check_parts(value: object) -> None:
    """Every coded sentence and every time can be shown, however deep in the entry it lies."""
    if isinstance(value, Phrase):
        if not can_be_said(value):
            raise ValueError(f"this MAGI has no message {value.code!r}; upgrade it")
    elif isinstance(value, datetime) and value.tzinfo:
        if not _EARLIEST <= value <= _LATEST:
            raise ValueError(f"the time {value.isoformat()} is outside the years 1 to 9999 in UTC")
    elif isinstance(value, Record | dict | tuple | list):
        named = vars(value) if isinstance(value, Record) else value
        for part in named.values() if isinstance(named, dict) else named:
            _check_parts(part)


def _masked(value: Any) -> Any:
    if isinstance(value, str):
        return _masked_text(value)
    if isinstance(value, list):
        return [_masked(each) for each in value]
    if isinstance(value, dict):
        return {name: _masked(each) for name, each in value.items()}
    return value


@lru_cache(maxsize=1024)  # masking is most of an import's work, and hashes and names recur
def _masked_text(text: str) -> str:
    # JavaScript cuts text in the middle of an emoji, and no database stores the half.
    return mask_secrets(text.encode(errors="replace").decode())


def _explain(error: Exception) -> str:
    """Name the cause and not the text, which may be private."""
    match error:
        case UnicodeDecodeError():
            return "it is not UTF-8; save the file as UTF-8"
        case json.JSONDecodeError():
            return f"it is not one whole JSON object ({error.msg}, column {error.colno})"
        case ValidationError():
            first = error.errors()[0]
            path = "".join(f"[{p}]" if isinstance(p, int) else f".{p}" for p in first["loc"])
            problem = first["msg"].removeprefix("Value error, ")
            return f"{path.lstrip('.')}: {problem}" if path else problem
        case RecursionError():
            return "it is nested too deeply"
        case _:
            return str(error)
