"""`magi plan submit` and `magi plan status`: a plan's way to its sign-off."""

import math
from typing import Annotated

import typer

from bot.cli.errors import FAILED, NOT_APPROVED, STILL_WAITING, fail, require_utf8
from bot.cli.plan_files import File, read_file
from bot.cli.screen import harmless, print_json, warn
from bot.cli.service import connect
from bot.client.address import server_address
from bot.client.interface import Client, Json, Refused, is_signed_off
from bot.client.wording import standing

Wait = Annotated[
    int | None,
    typer.Option(
        min=0,
        max=10**9,
        metavar="SECONDS",
        help="Wait for people. Exits with 0 if signed off, 3 for changes, 4 if still waiting.",
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the plan's status as JSON.")]


def submit(
    file: File,
    key: Annotated[str, typer.Option("--key", metavar="KEY", help="The plan to revise.")] = "",
    wait: Wait = None,
    as_json: AsJson = False,
) -> None:
    """Send a plan for review and sign-off. The same plan, sent again, finds its first record."""
    require_utf8(key)
    text = read_file(file)

    async def send(client: Client) -> tuple[Json, Json]:
        sent = await client.submit_plan({"text": text, "key": key or None})
        for warning in sent["warnings"]:
            warn(warning)
        if server_address() is None:
            warn("With no MAGI_URL, the council reviews the plan, but no channel can sign it off.")
            sent = await client.review_of(sent, math.inf)
        if wait and sent["waiting"]:
            warn(f"Waiting for the sign-off of {sent['id']}, whose key is {sent['key']}.")
        return sent, await client.answer_to(sent, wait or 0)

    try:
        sent, answered = connect(send)
    except Refused as refused:
        if as_json:
            print_json(refused.answer)
        fail("\n".join(f"{file}: {each}" for each in refused.answer.get("summary") or [refused]))
    if answered["revision"] != sent["revision"]:
        _finish(answered, None, as_json)
        fail(f"Someone has revised the plan, so this answer is not about {file}.", NOT_APPROVED)
    _finish(answered, wait, as_json)


def status(
    key: Annotated[str, typer.Argument(help="As `magi plan submit` printed it.")],
    wait: Wait = None,
    as_json: AsJson = False,
) -> None:
    """Show whether a plan has been signed off."""
    require_utf8(key)
    _finish(connect(lambda client: client.plan_status(key, wait or 0), key=key), wait, as_json)


def print_status(status: Json) -> None:
    print(harmless(f"{standing(status)}\nKey: {status['key']}"))


def _finish(status: Json, wait: int | None, as_json: bool) -> None:
    (print_json if as_json else print_status)(status)
    if wait is None or is_signed_off(status):
        return
    if status["state"] == "withdrawn":
        raise typer.Exit(FAILED)
    raise typer.Exit(STILL_WAITING if status["waiting"] else NOT_APPROVED)
