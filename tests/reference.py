"""The pages of the manual's reference that are made from the code."""

import asyncio
from enum import Enum
from typing import get_args

import typer
from pydantic_core import PydanticUndefined

from bot.api.site import build_site
from bot.cli.main import app
from bot.discord.manifest import slash_commands
from bot.discord.settings import DiscordSettings
from bot.mcp.tools import build_server
from bot.settings import ChatSettings, RemoteSettings, ServerSettings, variable_name
from bot.slack.settings import SlackSettings
from core.abilities.settings import AbilitySettings
from core.council.settings import CouncilSettings
from core.ledger.settings import LedgerSettings
from core.llm.settings import ModelSettings
from core.locales import Language, say
from core.service.settings import AccessSettings, SpendingSettings

GROUPS = {
    "Models": ModelSettings,
    "The council": CouncilSettings,
    "Abilities": AbilitySettings,
    "Slack": SlackSettings,
    "Discord": DiscordSettings,
    "Chat": ChatSettings,
    "Access": AccessSettings,
    "Spending": SpendingSettings,
    "The ledger": LedgerSettings,
    "The server": ServerSettings,
    "Calling a server": RemoteSettings,
}


def settings_page():
    return _page(
        "Settings",
        "MAGI reads each setting at its start, from the environment and then from a `.env` file in "
        "the folder where it runs. An empty value counts as unset, and a list is separated by "
        "commas. `magi doctor` checks them.",
        *(f"## {title}\n\n{_settings_table(group)}" for title, group in GROUPS.items()),
    )


def _settings_table(group):
    rows = (
        (_code(variable_name(group, name)), _default(field.default), field.description)
        for name, field in group.model_fields.items()
    )
    return _table(("Setting", "Default", "Meaning"), rows)


def _default(value):
    """A default that depends on the machine is left to the field's docstring."""
    if value in (None, (), PydanticUndefined):
        return ""
    return _code(str(value).lower() if isinstance(value, bool) else value)


def terminal_page():
    return _page(
        "Terminal commands",
        "Every command has `--help`, and `magi --version` prints the version. The terminal is a "
        "workspace of its own, with its own history and numbers. [Exit codes and JSON](output.md) "
        "describes what a script gets back.",
        *_terminal_commands(typer.main.get_command(app), "magi"),
    )


def _terminal_commands(command, path):
    if hasattr(command, "commands"):
        for name, child in command.commands.items():
            yield from _terminal_commands(child, f"{path} {name}")
        return
    usage, flags = [path], []
    for each in command.params:
        if not each.opts[0].startswith("--"):
            value = _value(each) + "..." * (each.nargs == -1)
            usage.append(value if each.required else f"[{value}]")
        elif each.opts == ["--json"]:
            usage.append("[--json]")
        else:
            flag = "/".join(each.opts + each.secondary_opts)
            typed = flag if each.is_flag else f"{flag} {_value(each)}{'...' * each.multiple}"
            flags.append(f"\n- `{typed}`: {each.help}")
    yield f"**`{' '.join(usage)}`**<br>{_one_line(command.help)}{''.join(flags)}"


def _value(parameter):
    annotation = parameter.type_descriptor.annotation
    for kind in (annotation, *get_args(annotation)):
        if isinstance(kind, type) and issubclass(kind, Enum):
            return "|".join(each.value for each in kind)
    return parameter.metavar or parameter.name.upper().removesuffix("S")


def chat_page(catalogue):
    picked = {command: f"/{name}" for name, command in slash_commands(catalogue).items()}
    commands = sorted(catalogue.commands, key=lambda each: (each.root, each.name))
    takers = {}
    for command in filter(picked.get, commands):
        for option in command.options:
            if not option.positional and option.kind != "file":
                takers.setdefault(option, []).append(_code(_typed_name(command)))
    return _page(
        "Chat commands",
        "Slack takes subcommands and flags. On Discord, each subcommand is a command of its own, "
        "and each flag is an option, such as `context:`, or `option1:` and `option2:`.",
        _table(
            ("Slack", "Discord", "What it does"),
            ((_typed(each), _code(picked.get(each)), _said(each)) for each in commands),
        ),
        _table(
            ("Flag", "Taken by", "Meaning"),
            ((_flag(each), ", ".join(names), _said(each)) for each, names in takers.items()),
        ),
        "These actions are in a message's menu. Discord lists them under **Apps**.",
        "\n".join(
            f"- **{say(Language.EN, each.label)}**: {_said(each)}."
            for each in catalogue.message_actions
        ),
    )


def _typed_name(command):
    return f"/{command.root} {'' if command.typed_as_choice else command.name}".strip()


def _typed(command):
    words = [_typed_name(command)]
    for option in command.options:
        if option.positional:
            value = "|".join(option.choices) or option.name.upper()
            words.append(value if option.required else f"[{value}]")
    return _code(" ".join(words))


def _flag(option):
    if option.choices and not option.named:
        return ", ".join(_code(f"--{choice}") for choice in option.choices)
    return _code(f"--{option.name} {'|'.join(option.choices)}".strip())


def _said(described):
    return say(Language.EN, described.description)


def routes_page():
    schema = build_site(None, Language.EN).openapi()
    return _page(
        "HTTP routes",
        "[The HTTP API](../agents/api.md) explains how to use these routes. A server's "
        "`/openapi.json` describes every field. Required fields are in bold.",
        *(
            _route(f"{method.upper()} {path}", operation, schema["components"]["schemas"])
            for path, operations in schema["paths"].items()
            for method, operation in operations.items()
        ),
    )


def _route(name, operation, models):
    def model_of(body):
        named = body["content"].get("application/json", {}).get("schema", {}).get("$ref", "")
        return models.get(named.rpartition("/")[2], {})

    query = [each for each in operation.get("parameters", ()) if each["in"] == "query"]
    taken = {
        "properties": [each["name"] for each in query],
        "required": [each["name"] for each in query if each["required"]],
    }
    if "requestBody" in operation:
        taken = model_of(operation["requestBody"])
    status, answer = min(operation["responses"].items())
    answered = ", ".join(map(_code, model_of(answer).get("properties", ())))
    lines = [f"**`{name}`**<br>{_one_line(operation['description'])}"]
    if taken["properties"]:
        lines.append(f"- It takes {_fields(taken)}.")
    if answered:
        lines.append(f"- It answers {status} with {answered}.")
    return "\n".join(lines)


def tools_page():
    tools = asyncio.run(build_server(client=None).list_tools())
    return _page(
        "MCP tools",
        "[Coding agents and CI](../agents/connecting.md#mcp) explains how to connect. Required "
        "arguments are in bold.",
        _table(
            ("Tool", "Arguments", "What the agent is told"),
            ((_code(tool.name), _fields(tool.input_schema), tool.description) for tool in tools),
        ),
    )


def _fields(schema):
    required = schema.get("required", ())
    return ", ".join(
        f"**`{name}`**" if name in required else _code(name) for name in schema["properties"]
    )


def _page(title, *paragraphs):
    made = "<!-- Written by `python -m tests.generated`. -->"
    return "\n\n".join((f"# {title}", made, *paragraphs)) + "\n"


def _table(heads, rows):
    def line(cells):
        return f"| {' | '.join(cells)} |"

    escaped = ([_one_line(cell).replace("|", r"\|") for cell in row] for row in rows)
    return "\n".join((line(heads), "|---" * len(heads) + "|", *map(line, escaped)))


def _one_line(text):
    return " ".join(text.split())


def _code(text):
    return "" if text is None else f"`{text}`"
