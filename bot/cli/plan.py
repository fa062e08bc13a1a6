"""`magi plan`: check, render and draft plans in the terminal."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from bot.cli.errors import FAILED, fail
from bot.cli.plan_files import (
    STDIN,
    File,
    described,
    masked_check,
    read_file,
    require_plan,
    valid_plan,
)
from bot.cli.screen import harmless, print_json, warn
from bot.cli.service import operator
from core.locales import Language, Refusal, language_of
from core.method import writing
from core.method.checking import Checked, check_text, join_fields, split_fields
from core.method.plan import RawPlan, plan_schema
from core.method.plan_draft import Stage
from core.method.problems import Rule, problem
from core.service.plans.plan_sources import (
    first_stage,
    require_gaps,
    suggest_with_model,
    write_with_model,
)

if TYPE_CHECKING:
    from core.llm.model import Model

T = TypeVar("T")

app = typer.Typer(help="Check, render and draft plans.", no_args_is_help=True)

DRAFT_FILE = Path(".method/plan.md")
Force = Annotated[bool, typer.Option("--force", help=f"Replace {DRAFT_FILE}.")]
Headings = Annotated[Language, typer.Option(help="The language of the headings and labels.")]


@app.command()
def check(
    files: Annotated[list[str], typer.Argument(help="Plans, or - for stdin.")],
    as_json: Annotated[bool, typer.Option("--json", help="One object for each file.")] = False,
) -> None:
    """Report the problems of plans in Markdown, JSON, PDF or Word. Exits with 1 if there is any."""
    failed = False
    for file in files:
        checked = _checked(file)
        failed = failed or checked.plan is None
        if as_json:
            print_json(_as_json(file, checked))
        elif checked.plan is None:
            print(harmless(described(file, checked)))
        else:
            require_plan(file, checked)
            print(harmless(f"{file}: ok"))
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
    force: Force = False,
) -> None:
    """Have the model write .method/plan.md. Exits with 1 if the draft still has problems."""
    if (task is None) == (source is None):
        raise typer.BadParameter("Give either TASK or --from FILE.")
    _require_room(force=force)
    with operator() as caller:
        text = caller.mask(
            task if task is not None and task != STDIN else read_file(source or STDIN)
        )
    stage = first_stage(text, is_document=source is not None)
    if stage is Stage.WRITING:
        _import(source or STDIN, text, replace=force)
        return
    drafted = asyncio.run(_ask_model(text, partial(write_with_model, stage, text)))
    for remark in drafted.remarks:
        warn(remark.say(Language.EN))
    for guess in drafted.guesses:
        warn(f"Guessed: {guess}")
    markdown = writing.to_markdown(drafted.checked.raw, _language(drafted.checked.raw))
    _save(markdown, replace=force)
    require_plan(str(DRAFT_FILE), check_text(markdown))


@app.command()
def suggest(file: File, force: Force = False) -> None:
    """Write .method/plan.md with the model's marked suggestions for the parts that a plan lacks."""
    _require_room(force=force)
    text = read_file(file)
    checked = masked_check(text)
    require_gaps(checked)
    suggested = asyncio.run(_ask_model(text, partial(suggest_with_model, checked)))
    for remark in suggested.remarks:
        warn(remark.say(Language.EN))
    _save(suggested.text, replace=force)
    warn(f"Parts that the model suggested: {len(suggested.suggestions)}. A comment marks each.")
    require_plan(str(DRAFT_FILE), check_text(suggested.text))


@app.command()
def template(language: Headings = Language.EN) -> None:
    """Write a small valid plan to start from."""
    print(writing.template(language), end="")


@app.command()
def schema() -> None:
    """Write the JSON Schema of a plan."""
    print(json.dumps(plan_schema(), indent=2))


@app.command()
def review(
    file: Annotated[str, typer.Argument(help="A plan in Markdown or JSON; - for standard input.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the decision as JSON.")] = False,
) -> None:
    """Check a plan, then have the three units vote on it."""
    plan = valid_plan(file)

    from bot.cli.voting import vote

    vote(lambda magi, caller: magi.reviews.of_unposted(caller, plan), as_json=as_json)


def _require_room(*, force: bool) -> None:
    if DRAFT_FILE.exists() and not force:
        fail(f"{DRAFT_FILE} already holds a plan. Move it, or pass --force to replace it.")


def _import(file: str, text: str, *, replace: bool) -> None:
    """Save a plan that is in our notation, and report on it as `check` does."""
    checked = masked_check(text)
    language = _language(checked.raw)
    if checked.plan is None:
        _save(join_fields(split_fields(text, language), language), replace=replace)
        fail(described(file, checked))
    _save(writing.to_markdown(require_plan(file, checked), language), replace=replace)


def _language(draft: RawPlan) -> Language:
    titles = (task.title for task in draft.tasks)
    return language_of("\n".join([draft.goal.statement, draft.alternatives.reason, *titles]))


async def _ask_model(text: str, write: Callable[[Language, "Model"], Awaitable[T]]) -> T:
    from bot.settings import load_settings
    from core.llm.pool import Models

    settings = load_settings()
    language = language_of(text, settings.default_language)
    async with Models(settings) as models:
        warn(f"Drafting with {models.shared.name}…")
        return await write(language, models.shared)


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


def _checked(file: str) -> Checked:
    """A file that is refused whole is one more problem, so that the other files get checked."""
    try:
        return masked_check(read_file(file))
    except Refusal as refusal:
        unreadable = problem("", Rule.UNREADABLE, refusal.reason)
        return Checked(raw=RawPlan(), problems=(unreadable,), plan=None)


def _as_json(file: str, checked: Checked) -> dict[str, object]:
    problems = [
        {"path": p.path, "rule": p.rule, "message": p.message.say(Language.EN), "line": p.line}
        for p in checked.problems
    ]
    is_read = all(each.rule is not Rule.UNREADABLE for each in checked.problems)
    plan = checked.raw.model_dump(mode="json") if is_read else None
    return {"file": file, "ok": not problems, "problems": problems, "plan": plan}
