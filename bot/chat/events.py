"""What people do, as adapters report it. Text arrives plain, without the platform's escapes."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field

from bot.chat.cards import Action
from bot.chat.commands import Command
from core.locales import Phrase


@dataclass(frozen=True)
class Upload:
    """A file that has not been fetched yet. `read` raises Refusal if it cannot be."""

    name: str
    size: int
    read: Callable[[], Awaitable[bytes]]


@dataclass(frozen=True)
class Said:
    """A message in a channel."""

    id: str
    author: str
    text: str
    by_bot: bool = False
    uploads: tuple[Upload, ...] = ()


@dataclass(frozen=True)
class Invoked:
    """A command. Options that were not given are absent; a switch that is on is "true"."""

    command: Command
    options: Mapping[str, str] = field(default_factory=dict)
    upload: Upload | None = None


@dataclass(frozen=True)
class Mistyped:
    """A typed command that could not be read."""

    text: str
    reason: Phrase


@dataclass(frozen=True)
class Clicked:
    action: Action


@dataclass(frozen=True)
class Submitted:
    """A form. Every text and choice field is present, empty if it was left so."""

    action: Action
    values: Mapping[str, str]
    upload: Upload | None = None
    form_id: str = field(default="", compare=False)
    """The same for every submit of one opened form."""


@dataclass(frozen=True)
class MessageChosen:
    """A message action. The interaction's place is that message's thread."""

    name: str
    message: Said


@dataclass(frozen=True)
class Mentioned:
    """A person's message to the bot, without the mention. The place is its thread."""

    message: Said


@dataclass(frozen=True)
class HomeOpened:
    """Someone looks at the bot's own page. `Interaction.replace` draws it."""


Event = Invoked | Mistyped | Clicked | Submitted | MessageChosen | Mentioned | HomeOpened
