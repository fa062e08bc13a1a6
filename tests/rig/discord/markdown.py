"""Reading Discord Markdown back as a person sees it."""

import re
from datetime import UTC, datetime

_TOKEN = re.compile(
    r"""
    \\(?P<escaped>[^\w\s]|_)
    | ```\n(?P<block>.*?)\n```
    | ``(?P<double>.+?)``(?!`) | `(?P<single>[^`]+)`
    | \*\*(?P<bold>(?:\\.|[^\\])+?)\*\*
    | \[(?P<link>(?:\\.|[^\\\]])+)\]\(<https?://[^\s<>]+>\)
    | (?P<invisible>[\u2061-\u2064]+)
    | <@(?P<person>\d+)> | <t:(?P<time>-?\d+):f>
    | (?P<small>^-\#\ )
    | (?P<live>
        [*_`\[<] | ~~ | \|\| | ^\ *(?:[#>]|[-+]\ |\d+[.)]\ )
        | @everyone | @here | :// | (?i:discord(?:app)?\.(?:gg|com))
    )
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_UNFURLS = ("://", "discord")


def shown(markdown, name_of=str):
    """The text without markup or escapes."""

    def show(token):
        kind, text = token.lastgroup, token[token.lastgroup]
        match kind:
            case "bold" | "link":
                return shown(text, name_of)
            case "block" | "double":
                return text.replace("\u200b", "")
            case "person":
                return f"@{name_of(int(text))}"
            case "time":
                return f"{datetime.fromtimestamp(int(text), UTC):%Y-%m-%d %H:%M} UTC"
            case "small" | "invisible":
                return ""
        return text

    return _TOKEN.sub(show, markdown)


def stray_markup(markdown):
    """What Discord would act on, other than the styles that spans have."""
    found = []
    for token in _TOKEN.finditer(markdown):
        if token["live"]:
            found.append(token["live"])
        elif inner := token["bold"] or token["link"]:
            found += stray_markup(inner)
    return found


def links(markdown):
    """The address of each masked link, by its label."""
    found = (token for token in _TOKEN.finditer(markdown) if token["link"])
    return {shown(token["link"]): token[0].rpartition("(<")[2][:-2] for token in found}


def unfurls(markdown):
    return any(stray.lower().startswith(_UNFURLS) for stray in stray_markup(markdown))
