"""What a platform's stand-in offers to tests, so that one scenario runs on all of them.

Everything here is read back from the payloads that the platform received, with its markup and
escapes undone. A person shows as `@name`. Channels and people are made on first use, by name.
"""

from dataclasses import dataclass, field
from typing import Protocol

ALERTERS = ("Datadog", "PagerDuty", "Alertmanager", "Sentry")


class Seen(Protocol):
    """A live view of one message: it follows later edits."""

    headline: str
    text: str  # everything visible, blocks and footer included
    colours: list  # a Colour for each block
    blocks: list[str]
    controls: list[str]  # the labels of buttons and of menu items
    files: dict[str, bytes]
    links: dict[str, str]  # the address behind each Link, by its text
    url: str  # the message's own permanent address
    thread: list["Seen"]  # the replies, files included


@dataclass
class SeenForm:
    title: str
    values: dict[str, str]  # by field name, as prefilled
    labels: dict[str, str]
    native: object  # the stand-in's own handle


@dataclass
class Outcome:
    """What a person got back at once. It returns when the dispatch has finished."""

    form: SeenForm | None = None
    private: list[Seen] = field(default_factory=list)
    inline_problems: dict[str, str] = field(default_factory=dict)


class Seat(Protocol):
    """One person in one channel. An upload is `file=(name, bytes)`, or a list of those."""

    id: str

    async def command(self, name, file=None, **options) -> Outcome:
        """`command("magi history", words="x")`, typed or picked as this platform needs.

        An option that repeats takes a list.
        """

    async def click(self, seen, label) -> Outcome: ...

    async def forge(self, action) -> Outcome:
        """Click a button with this Action, on a message of the bot's in this channel."""

    async def submit(self, form, file=None, **values) -> Outcome:
        """Fields that are not named stay as prefilled. People are ids joined by commas."""

    async def say(self, text, thread=None, file=None, by=None) -> Seen:
        """Write a message; with `thread`, as a reply in that message's thread.

        With `by`, one of ALERTERS, that bot posts an alert which has the text in its body.
        """

    async def forward(self, seen, thread=None) -> Seen:
        """Forward a message here, with its files and without a comment."""

    async def mention(self, text, thread=None) -> Seen:
        """Like `say`, starting with a mention of the bot. Returns when it has been dispatched."""

    async def choose(self, seen, name) -> Outcome:
        """Use the message action of this name on a message."""

    async def repeat(self) -> None:
        """Have the platform deliver this person's last event again."""

    def inbox(self) -> list[Seen]:
        """All that only this person has been shown, direct messages included, oldest first."""


class Stage(Protocol):
    """An async context manager. On exit it fails the test if the bot sent an invalid payload."""

    platform: str

    async def connect(self, catalogue, dispatch):
        """Start a new real Adapter and return it. Calling it again is a restart."""

    def seat(self, name, channel="general", workspace="home", role=None) -> Seat:
        """`channel="dm"` is the person's DM with the bot. A Standing given here replaces theirs."""

    def messages(self, channel="general", workspace="home") -> list[Seen]:
        """The bot's public top-level messages, oldest first."""

    async def delete(self, seen) -> None: ...

    def forbid(self, what, channel="general") -> None:
        """Make "posts", "uploads" or "reading" fail there for good, as the platform would.

        The channel "dm" is every direct message with the people who have a seat so far.
        """

    def pings(self) -> list[str]:
        """Whatever the bot sent that would have notified someone by accident, or unfurled."""

    def notified(self) -> list[str]:
        """The ids of those whom a Mention in a new public message notified, oldest first."""
