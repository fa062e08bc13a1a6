"""`magi plan`: check, render and draft plans in the terminal."""

import asyncio
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.errors import FAILED, fail
from bot.cli.screen import harmless, print_json, warn
from bot.cli.session import operator
from core.locales import Language, Refusal, language_of, verbatim
from core.method import writing
from core.method.checking import (
    Checked,
    check_text,
    decode,
    join_fields,
    split_fields,
)
from core.method.limits import MAX_BYTES
from core.method.plan import Plan, RawPlan, plan_schema
from core.method.plan_draft import Stage
from core.service.plan_sources import first_stage, read_plan, write_with_model

if TYPE_CHECKING:
    from core.conversations.drafting import Drafted

app = typer.Typer(help="Check, render and draft plans.", no_args_is_help=True)

DRAFT_FILE = Path(".method/plan.md")
_STDIN = "-"

File = Annotated[str, typer.Argument(help="A plan in Markdown or JSON, or - for stdin.")]
Headings = Annotated[Language, typer.Option(help="The language of the headings and labels.")]
Report = dict[str, str | int | None]


@app.command()
def check(
    files: Annotated[list[str], typer.Argument(help="Plans in Markdown or JSON, or - for stdin.")],
    as_json: Annotated[bool, typer.Option("--json", help="One object for each file.")] = False,
) -> None:
    """Report every problem of each plan. Exits with 1 if there is any."""
    failed = False
    for file in files:
        problems = _problems_of(file)
        failed = failed or bool(problems)
        if as_json:
            print_json({"file": file, "ok": not problems, "problems": problems})
        else:
            print(harmless(_described(file, problems) or f"{file}: ok"))
    if failed:
        raise typer.Exit(FAILED)


@app.command()
def render(
    file: File,
    as_json: Annotated[bool, typer.Option("--json", help="Write JSON instead.")] = False,
    language: Headings = Language.EN,
) -> None:
    """Write a valid plan as tidy Markdown."""
    plan = valid_plan(file)
    if as_json:
        print_json(plan.model_dump(mode="json"))
    else:
        print(writing.to_markdown(plan, language), end="")


@app.command()
def draft(
    task: Annotated[str | None, typer.Argument(help="What to plan, or - for stdin.")] = None,
    source: Annotated[
        str | None, typer.Option("--from", metavar="FILE", help="A document to turn into a plan.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help=f"Replace {DRAFT_FILE}.")] = False,
) -> None:
    """Have the model write .method/plan.md. Exits with 1 if the draft still has problems."""
    if (task is None) == (source is None):
        raise typer.BadParameter("Give either TASK or --from FILE.")
    if DRAFT_FILE.exists() and not force:
        fail(f"{DRAFT_FILE} already holds a plan. Move it, or pass --force to replace it.")
    with operator() as caller:
        text = caller.mask(task if task is not None and task != _STDIN else _read(source or _STDIN))
    stage = first_stage(text, is_document=source is not None)
    if stage is Stage.WRITING:
        _import(source or _STDIN, text, replace=force)
        return
    drafted = asyncio.run(_ask_model(stage, text))
    for guess in drafted.guesses:
        warn(f"Guessed: {guess}")
    markdown = writing.to_markdown(drafted.checked.raw, _language(drafted.checked.raw))
    _save(markdown, replace=force)
    _clean_plan(str(DRAFT_FILE), check_text(markdown))


@app.command()
def template(language: Headings = Language.EN) -> None:
    """Write a small valid plan to start from."""
    print(writing.template(language), end="")


@app.command()
def schema() -> None:
    """Write the JSON Schema of a plan."""
    print(json.dumps(plan_schema(), indent=2))


def valid_plan(file: str) -> Plan:
    """Return the file's plan, or print its problems and exit."""
    return _clean_plan(file, _checked(_read(file)))


def _checked(text: str) -> Checked:
    with operator() as caller:
        return read_plan(caller, text)


def _import(file: str, text: str, *, replace: bool) -> None:
    """Save a plan that is in our notation, and report on it as `check` does."""
    checked = _checked(text)
    language = _language(checked.raw)
    if checked.plan is None:
        _save(join_fields(split_fields(text, language), language), replace=replace)
        fail(_described(file, _reports(checked)))
    _save(writing.to_markdown(checked.plan, language), replace=replace)


def _language(draft: RawPlan) -> Language:
    titles = (task.title for task in draft.tasks)
    return language_of("\n".join([draft.goal.statement, draft.alternatives.reason, *titles]))


def _clean_plan(file: str, checked: Checked) -> Plan:
    if checked.plan is None:
        fail(_described(file, _reports(checked)))
    return checked.plan


async def _ask_model(stage: Stage, text: str) -> "Drafted":
    from bot.settings import load_settings
    from core.llm.pool import Models

    settings = load_settings()
    language = language_of(text, settings.language or Language.EN)
    async with Models(settings) as models:
        warn(f"Drafting with {models.shared.name}…")
        return await write_with_model(stage, text, language, models.shared)


def _read(file: str) -> str:
    enough_to_refuse = MAX_BYTES + 1
    if file == _STDIN:
        return decode(sys.stdin.buffer.read(enough_to_refuse))
    try:
        with Path(file).open("rb") as stream:
            return decode(stream.read(enough_to_refuse))
    except OSError as error:
        raise Refusal(verbatim(f"Cannot read {file}: {error.strerror}.")) from error


def _save(markdown: str, *, replace: bool) -> None:
    print(harmless(markdown).rstrip("\n"))
    ignore = DRAFT_FILE.with_name(".gitignore")
    try:
        DRAFT_FILE.parent.mkdir(exist_ok=True)
        if not ignore.exists():
            ignore.write_text("*\n", encoding="utf-8")
        # Another draft may have been saved while the model was writing this one.
        with DRAFT_FILE.open("w" if replace else "x", encoding="utf-8") as stream:
            stream.write(markdown)
    except OSError as error:
        fail(f"Cannot write {DRAFT_FILE}: {error.strerror}. The draft is printed above.")
    warn(f"Wrote {DRAFT_FILE}")


def _problems_of(file: str) -> list[Report]:
    """A file that is refused whole is one more problem, so that the other files get checked."""
    try:
        return _reports(_checked(_read(file)))
    except Refusal as refusal:
        message = refusal.reason.say(Language.EN)
        return [{"path": "", "rule": "unreadable", "message": message, "line": None}]


def _reports(checked: Checked) -> list[Report]:
    return [
        {"path": p.path, "rule": p.rule, "message": p.message.say(Language.EN), "line": p.line}
        for p in checked.problems
    ]


def _described(file: str, problems: Sequence[Report]) -> str:
    """Word problems as a compiler does, so that an editor can jump to the line."""
    lines = []
    for problem in problems:
        place = f"{file}:{problem['line']}" if problem["line"] else file
        path = f"{problem['path']}: " if problem["path"] else ""
        lines.append(f"{place}: {path}{problem['message']} [{problem['rule']}]")
    return "\n".join(lines)
