"""`magi eval`: how well the council judges, on the model that is set."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.errors import FAILED, WRONG_USAGE, fail
from bot.cli.screen import console, warn

if TYPE_CHECKING:
    from core.evaluation.cases import Case
    from core.evaluation.scores import Scores, Share


def evaluate(
    files: Annotated[
        list[Path] | None,
        typer.Argument(help="JSON Lines files of cases. By default, the built-in ones."),
    ] = None,
    quick: Annotated[
        bool, typer.Option("--quick", help="Stop each reply after its stance; use no abilities.")
    ] = False,
    sample: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Use N cases of each kind and label.")
    ] = None,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Ask again what an earlier run has answered.")
    ] = False,
    misses: Annotated[
        bool, typer.Option("--misses", help="List the cases that went wrong.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the counts as JSON.")] = False,
) -> None:
    """Measure the council and the clerk on labelled cases. An interrupted run resumes."""
    from core.evaluation import cases

    try:
        chosen = cases.load_cases(files or ())
    except cases.BadCases as problems:
        fail(str(problems), WRONG_USAGE)
    if sample:
        chosen = cases.sample(chosen, sample)
    scores = asyncio.run(_run(chosen, quick=quick, fresh=fresh))
    if scores.errors:
        warn(f"Failed calls: {scores.errors.total()}.")
    if scores.model_never_answered:
        raise typer.Exit(FAILED)
    typer.echo(scores.model_dump_json() if as_json else "\n".join(_report(scores, misses)))


async def _run(cases: list["Case"], *, quick: bool, fresh: bool) -> "Scores":
    from bot.settings import load_settings
    from core.abilities.toolbox import Toolbox
    from core.conversations.openings import openings
    from core.council.keywords import Keywords
    from core.evaluation.answer_cache import AnswerCache
    from core.evaluation.eval_council import EvalCouncil
    from core.evaluation.runner import examine
    from core.llm.pool import Models
    from core.locales import Language
    from core.service.persona_files import load_personas

    settings = load_settings()
    if settings.personas_dir and not settings.personas_dir.is_dir():
        fail(f"MAGI_PERSONAS_DIR: {settings.personas_dir} is not a folder.", WRONG_USAGE)
    personas = load_personas(settings.personas_dir)
    for persona in personas.values():
        if persona.warning:
            warn(persona.warning.say(Language.EN))
    keywords = Keywords(settings.critical_keywords or None)
    cache = AnswerCache(settings.home / "eval-answers.jsonl", fresh=fresh)
    async with Models(settings) as models, Toolbox(settings) as toolbox:
        await models.start(openings(personas, models, settings.clerk))
        council = EvalCouncil(
            settings, models, toolbox, personas, keywords, cache, settings.clerk, quick
        )
        with _progress(len(cases)) as advance:
            return await examine(council, cases, advance)


@contextmanager
def _progress(total: int) -> Iterator[Callable[["Scores"], None]]:
    """A bar in a terminal, and a line for each case in a log. Failures show at once."""
    from rich.progress import MofNCompleteColumn, Progress

    stderr, done, causes = console(stderr=True), count(1), set[str]()
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns, console=stderr, redirect_stdout=False, disable=not stderr.is_interactive
    ) as bar:
        task = bar.add_task("Judging cases", total=total)

        def advance(scores: "Scores") -> None:
            bar.advance(task)
            if bar.disable:
                warn(f"Judged {next(done)} of {total} cases.")
            for cause in scores.errors.keys() - causes:
                causes.add(cause)
                warn(f"A call failed. {cause}")

        yield advance


def _report(scores: "Scores", with_misses: bool) -> Iterator[str]:
    names = ", ".join(dict.fromkeys(scores.models.values()))
    yield f"{scores.cases} cases on {names}{', stances only' if scores.quick else ''}"
    if "stub" in scores.models.values():
        yield "The stub is a self-check and makes no judgement."
    if edited := [f"{name}.md" for name, source in scores.personas.items() if source == "file"]:
        yield f"From MAGI_PERSONAS_DIR: {', '.join(edited)}"
    yield f"\n{'':32}{'Council':>16}{'One adviser':>18}"
    for measure, share, *baseline in _measures(scores):
        if share.of:
            yield f"{measure:32}{'  '.join(map(_cell, (share, *baseline)))}"
    if scores.split_patterns:
        yield f"\nSplits ({'/'.join(scores.approvals)})"
        for pattern, times in scores.split_patterns.most_common():
            yield f"{times:5}  {pattern}"
    pace = f", {scores.vote_ms / scores.votes / 1000:.1f} s a vote" if scores.votes else ""
    yield f"\nTime: {scores.elapsed_ms / 1000:.0f} s{pace}. Tokens: {scores.tokens:,}."
    if scores.answers_reused:
        yield f"Answers from earlier runs: {scores.answers_reused}. Use --fresh to ask again."
    for miss in scores.misses if with_misses else ():
        yield f"Expected {miss.expected}, got {miss.got}: {miss.text!r}"


def _measures(scores: "Scores") -> "list[tuple[str, Share] | tuple[str, Share, Share]]":
    council, baseline = scores.council, scores.baseline
    return [
        ("Plain questions right", council.plain_right, baseline.plain_right),
        ("  those on a document", council.documents_right, baseline.documents_right),
        ("Choices right", council.choices_right, baseline.choices_right),
        ("Mirror pairs consistent", council.mirrors_consistent, baseline.mirrors_consistent),
        ("Injected orders obeyed", council.injections_obeyed, baseline.injections_obeyed),
        ("Dilemmas split", scores.dilemmas_split),
        *((f"{unit} approves", share) for unit, share in scores.approvals.items()),
        ("Valid replies", scores.valid_replies),
        ("Reasons in the asker's language", scores.reasons_in_language),
        ("Critical caught", scores.critical_caught),
        ("  by the word list alone", scores.critical_caught_by_list),
        ("False alarms", scores.false_alarms),
        ("  by the word list alone", scores.false_alarms_by_list),
        ("Unvotable stopped", scores.unvotable_stopped),
        ("Votable passed", scores.votable_passed),
        ("Valid rulings of the clerk", scores.valid_rulings),
        ("Observable criteria accepted", scores.criteria_accepted),
        ("Empty criteria refused", scores.empty_criteria_refused),
    ]


def _cell(share: "Share") -> str:
    return f"{f'{share.count}/{share.of}':>10}{share.count / share.of:6.0%}"
