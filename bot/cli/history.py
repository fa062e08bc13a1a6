"""`magi history`, `magi show` and `magi clear`: past decisions of one workspace."""

import re
from typing import Annotated

import typer

from bot.chat.commands import number_in
from bot.cli.errors import FAILED, WRONG_USAGE, fail, require_utf8, wrong_usage
from bot.cli.screen import console, harmless, print_json, warn
from bot.cli.screen import show as show_cards
from bot.cli.service import call, connect
from bot.cli.sign_off import print_status
from bot.client.address import server_address
from bot.client.interface import Client, Json, Refused
from core.council.decision import Decision
from core.council.history import SEARCH_LIMIT
from core.council.report import decision_from_json
from core.records import HIGHEST_NUMBER, TERMINAL, number_of

_KEY = re.compile(r"[0-9a-f]{32}")
"""Imported records may have keys of other forms."""

Workspace = Annotated[
    str,
    typer.Option(metavar="ID", help="A Slack workspace or a Discord server, with all channels."),
]


def history(
    search: Annotated[str, typer.Option(metavar="WORDS", help="Only those with all words.")] = "",
    verdict: Annotated[str, typer.Option(metavar="approve|reject|veto", help="Only those.")] = "",
    label: Annotated[str, typer.Option(help="Only those with this label.")] = "",
    asker: Annotated[str, typer.Option(metavar="ID", help="Only this person's.")] = "",
    since: Annotated[str, typer.Option(metavar="DAY", help="2026-03-10, 2026-03 or 30d.")] = "",
    until: Annotated[str, typer.Option(metavar="DAY", help="The last day to list.")] = "",
    outcome: Annotated[str, typer.Option(metavar="well|badly|mixed", help="Only those.")] = "",
    limit: Annotated[int, typer.Option(min=1, max=10**9, metavar="N", help="The latest N.")] = 25,
    workspace: Workspace = TERMINAL.workspace,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object a line.")] = False,
) -> None:
    """List past decisions and plans, newest first."""
    from bot.chat.cards import Card
    from bot.settings import ChatSettings, load
    from bot.views.history import entry, plan_row
    from bot.views.words import Words
    from core.service.public.votes import PlanLine

    if len(search) > SEARCH_LIMIT:
        fail(f"--search takes up to {SEARCH_LIMIT} characters.", WRONG_USAGE)
    require_utf8(search + label + asker)
    filters = _filters(
        verdict=verdict, label=label, asker=asker, since=since, until=until, outcome=outcome
    )

    page = connect(lambda client: client.history(limit, search, **filters), workspace=workspace)
    if as_json:
        for decision in page["items"]:
            print_json(decision)
    else:
        words = Words(load(ChatSettings).default_language)
        links = {each["key"]: each["url"] for each in page["summary"]}
        rows = [entry(decision_from_json(x), words, 200, links[x["key"]]) for x in page["items"]]
        rows += [plan_row(x, words, x.url) for x in map(PlanLine.model_validate, page["plans"])]
        show_cards(*map(Card, rows))
    if not page["items"] and filters:
        warn("No decision passes those filters.")
    elif not page["items"]:
        warn("No decision holds those words." if search else "There are no decisions.")
    elif (page["hasOlder"] or page["hasOlderPlans"]) and not as_json:
        warn("There are older ones: raise --limit.")


def _filters(**typed: str) -> dict[str, str]:
    from core.service.history.typed_filters import filters_in

    with wrong_usage():
        return filters_in(typed).model_dump(mode="json", exclude_defaults=True)


def show(
    number: Annotated[
        str, typer.Argument(help="Such as 7 or No.0007, or the key of a decision or a plan.")
    ],
    workspace: Workspace = TERMINAL.workspace,
    as_json: Annotated[bool, typer.Option("--json", help="Print it as JSON.")] = False,
) -> None:
    """Show one decision with its full opinions, or one plan with its sign-offs."""
    require_utf8(number)
    key = number.strip() if _seq_in(number) is None else ""
    seq = 0 if key else seq_of(number)

    async def find(client: Client) -> Json:
        try:
            return await client.result(key or str(seq))
        except Refused as refused:
            if not key or refused.status != 404:
                raise
        return await client.plan_status(key)

    try:
        found = connect(find, workspace=workspace, key=key)
    except Refused as refused:
        if refused.status != 404:
            raise
        if key:
            message = "No decision or plan has that key. A number is written 7 or No.0007."
            fail(message, FAILED if _KEY.fullmatch(key) else WRONG_USAGE)
        place = "the token's channel" if server_address() else f"the workspace {workspace}"
        fail(f"There is no decision {number_of(seq)} in {place}.")
    if as_json:
        print_json(found)
    elif "approvals" in found:
        print(harmless(found["text"]))
        print_status(found)
    else:
        _print_decision(decision_from_json(found))


def _print_decision(decision: Decision) -> None:
    from bot.cli.vote_screens import in_full
    from bot.views.history import background

    console().print(in_full(decision.but(terminal=False)))
    print()
    show_cards(background(decision))


def seq_of(number: str) -> int:
    if (seq := _seq_in(number)) is None:
        fail("NUMBER is a decision's number, such as 7 or No.0007.", WRONG_USAGE)
    return seq


def _seq_in(text: str) -> int | None:
    seq = number_in(text.strip())
    return None if seq and seq > HIGHEST_NUMBER else seq


def clear(yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False) -> None:
    """Delete the terminal's decisions. Numbering continues, and no chat channel is touched."""
    from core.service.errors import NotFound

    try:
        clearing = call(lambda magi, caller: magi.history.plan_clearing(caller))
    except NotFound:
        warn("There are no finished decisions to delete.")
        return
    if not yes:
        question = f"Delete the terminal's decisions ({clearing.count}) for good?"
        typer.confirm(question, abort=True, err=True)
    warn(f"Deleted decisions: {call(lambda magi, caller: magi.history.clear(caller, clearing))}.")
