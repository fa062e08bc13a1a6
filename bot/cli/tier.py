"""`magi tier`: what the word list makes of a question."""

import sys
from collections.abc import Iterator
from typing import Annotated

import typer

from bot.cli.errors import WRONG_USAGE, fail
from bot.cli.screen import harmless, print_json, warn


def tier(
    text: Annotated[
        str | None, typer.Argument(help="Without it, one question per line of stdin.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object a line.")] = False,
) -> None:
    """Tell whether the word list makes a question critical. No model is asked."""
    from bot.settings import load_settings
    from core.council.keywords import Keywords
    from core.council.new_decisions import tier_of
    from core.service.caller import Operator

    keywords = Keywords(load_settings().critical_keywords or None)
    for question in _lines_of_stdin() if text is None else [text]:
        screened = tier_of(Operator().mask(question), keywords)
        criticality, matched = screened.criticality, screened.matched_keywords
        held_secret = screened.held_secret
        if as_json:
            print_json(
                {"criticality": criticality, "matchedKeywords": matched, "heldSecret": held_secret}
            )
        else:
            words = [" ".join(harmless(word).split()) for word in matched]
            reasons = ", ".join([*words, "a pasted key"] if held_secret else words)
            print(f"{criticality}: {reasons}" if reasons else criticality, flush=True)


def _lines_of_stdin() -> Iterator[str]:
    if sys.stdin.isatty():
        warn("Type one question per line. Ctrl-C ends.")
    for number, line in enumerate(sys.stdin.buffer, 1):
        try:
            yield line.decode("utf-8-sig")
        except UnicodeDecodeError:
            fail(f"Line {number} of the input is not UTF-8. Save it as UTF-8.", WRONG_USAGE)
