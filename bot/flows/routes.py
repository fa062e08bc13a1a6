"""How a flow declares its commands, buttons and forms."""

import inspect
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import TypeVar

from bot.chat.cards import Action
from bot.chat.commands import Command, MessageAction
from bot.chat.events import Invoked, Said
from bot.flows.request import Request
from core.locales import Refusal, phrase

ActionFlow = Callable[..., Awaitable[None]]
CommandFlow = Callable[[Request, Invoked], Awaitable[None]]
MessageFlow = Callable[[Request, Said], Awaitable[None]]
K = TypeVar("K")
F = TypeVar("F")

_NUMBER = re.compile(r"[0-9]{1,9}")


@dataclass
class Routes:
    commands: dict[Command, CommandFlow] = field(default_factory=dict)
    message_actions: dict[MessageAction, MessageFlow] = field(default_factory=dict)
    clicks: dict[str, ActionFlow] = field(default_factory=dict)
    direct_clicks: dict[str, ActionFlow] = field(default_factory=dict)
    submits: dict[str, ActionFlow] = field(default_factory=dict)

    def command(self, command: Command) -> Callable[[CommandFlow], CommandFlow]:
        return _entry(self.commands, command)

    def message_action(self, action: MessageAction) -> Callable[[MessageFlow], MessageFlow]:
        return _entry(self.message_actions, action)

    def click(self, name: str) -> Callable[[ActionFlow], ActionFlow]:
        """The flow takes the request, then the action's arguments as `int` or `str`."""
        return _entry(self.clicks, name)

    def direct_click(self, name: str) -> Callable[[ActionFlow], ActionFlow]:
        """A click in a direct message. Its use case checks that the record's channel is served."""
        return _entry(self.direct_clicks, name)

    def submit(self, name: str) -> Callable[[ActionFlow], ActionFlow]:
        """The flow takes the request and the submission, then the action's arguments."""
        return _entry(self.submits, name)

    def include(self, other: "Routes") -> None:
        for name, table in vars(self).items():
            for key, flow in getattr(other, name).items():
                _entry(table, key)(flow)


async def run_action(flows: dict[str, ActionFlow], action: Action, *leading: object) -> None:
    """Call an action's flow, having checked its arguments against the flow's parameters."""
    unknown = Refusal(phrase("bot.unknown_action"))
    if (flow := flows.get(action.name)) is None:
        raise unknown
    parameters = list(inspect.signature(flow).parameters.values())[len(leading) :]
    required = sum(parameter.default is parameter.empty for parameter in parameters)
    if not required <= len(action.args) <= len(parameters):
        raise unknown
    args: list[str | int] = []
    for parameter, arg in zip(parameters, action.args, strict=False):
        is_number = parameter.annotation in (int, int | None)
        if is_number and not _NUMBER.fullmatch(arg):
            raise unknown
        args.append(int(arg) if is_number else arg)
    await flow(*leading, *args)


def _entry(table: dict[K, F], key: K) -> Callable[[F], F]:
    def register(flow: F) -> F:
        if key in table:
            raise ValueError(f"two flows for {key}")
        table[key] = flow
        return flow

    return register
