"""Reading a plan from a file or stdin, and wording its problems as a compiler does."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.errors import fail
from bot.cli.screen import warn
from bot.cli.service import operator
from core.documents import MAX_FILE_BYTES, kind_of, read_document
from core.locales import Language, Refusal, verbatim
from core.method.checking import Checked, decode
from core.method.limits import MAX_BYTES
from core.method.plan import Plan
from core.method.report import Group, report_of
from core.service.plans.plan_sources import read_plan

STDIN = "-"

File = Annotated[str, typer.Argument(help="A plan in Markdown, JSON, PDF or Word, or - for stdin.")]


def read_file(file: str) -> str:
    enough_to_refuse = MAX_BYTES + 1
    if file == STDIN:
        return decode(sys.stdin.buffer.read(enough_to_refuse))
    try:
        with Path(file).open("rb") as stream:
            if kind_of(file) in ("pdf", "word"):
                text, left_out = read_document(file, stream.read(MAX_FILE_BYTES + 1))
                if left_out:
                    warn(left_out.say(Language.EN))
                return text
            return decode(stream.read(enough_to_refuse))
    except OSError as error:
        raise Refusal(verbatim(f"Cannot read {file}: {error.strerror}.")) from error


def valid_plan(file: str) -> Plan:
    """Return the file's plan, or print its problems and exit."""
    return require_plan(file, masked_check(read_file(file)))


def masked_check(text: str) -> Checked:
    with operator() as caller:
        return read_plan(caller, text)


def require_plan(file: str, checked: Checked) -> Plan:
    if checked.plan is None:
        fail(described(file, checked))
    for remark in checked.set_aside:
        warn(f"{file}: {remark.say(Language.EN)}")
    return checked.plan


def described(file: str, checked: Checked) -> str:
    report = report_of(checked)
    lines = [each.say(Language.EN) for each in (*report.understood, *report.set_aside)]
    lines += (_group_line(file, group) for group in report.groups)
    return "\n".join([*lines, report.more.say(Language.EN)] if report.more else lines)


def _group_line(file: str, group: Group) -> str:
    """An editor can jump to the first one's line."""
    place = f"{file}:{group.lines[0]}" if group.lines else file
    path = f"{group.path}: " if group.path else ""
    examples = group.task_ids or [f"line {line}" for line in group.lines]
    listed = ", ".join([*examples, "…"] if group.count > len(examples) else examples)
    where = f" ({listed})" if group.count > 1 and examples else ""
    return f"{place}: {path}{group.message.say(Language.EN)}{where} [{group.rule}]"
