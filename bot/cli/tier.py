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
    from core.council.units import Tier
    from core.secrets import holds_mask, mask_secrets

    keywords = Keywords(load_settings().critical_keywords or None)
    for question in _lines_of_stdin() if text is None else [text]:
        masked = mask_secrets(question)
        matched, held_secret = keywords.find(masked), holds_mask(masked)
        criticality = Tier.CRITICAL if matched or held_secret else Tier.NORMAL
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
