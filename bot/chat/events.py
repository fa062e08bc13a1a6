"""What people do, as adapters report it. Text arrives plain, without the platform's escapes."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bot.chat.cards import Action
from bot.chat.commands import Command
from core.locales import Phrase
from core.service.upload import Upload


@dataclass(frozen=True)
class Said:
    """A message in a channel."""

    id: str
    author: str
    text: str
    """All of its words, with those of an alert or a forwarded message."""
    by_bot: bool = False
    uploads: tuple[Upload, ...] = ()
    by_us: bool = False
    """Our own messages are `by_bot` too."""
    name: str = ""
    """The author's display name, where it is known at no extra cost."""
    actions: tuple[Action, ...] = ()
    """What the controls on one of our own messages ask for, which tells whose card it is."""

    @property
    def person(self) -> str | None:
        """Its author, unless that is a bot."""
        return None if self.by_bot else self.author


@dataclass(frozen=True)
class Thread:
    """A thread's first message and its latest ones, oldest first."""

    messages: tuple[Said, ...] = ()
    omitted: bool = False
    """Some messages after the first were left out."""
    unreadable: bool = False
    """The bot may not read it. Our own first message may still be there."""


@dataclass(frozen=True)
class Invoked:
    """A command. Options that were not given are absent; a switch that is on is "true"."""

    command: Command
    options: Mapping[str, str] = field(default_factory=dict)
    uploads: tuple[Upload, ...] = ()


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
    """A form. Every field that was shown is present, empty if it was left so, except for files."""

    action: Action
    values: Mapping[str, str]
    uploads: tuple[Upload, ...] = ()
    form_id: str = field(default="", compare=False)
    """The same for every submit of one opened form."""
    typed: frozenset[str] = field(default=frozenset(), compare=False)
    """The names of the fields that are typed into. The other values were picked from a list."""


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
