"""The two ports that each platform implements."""

from collections.abc import Awaitable, Callable, Collection, Mapping
from typing import Protocol

from pydantic import Field

from bot.chat.cards import Card, File
from bot.chat.events import Event, Thread
from bot.chat.forms import Form
from core.locales import Language, Refusal
from core.records import Record, Scope
from core.service.caller import Role


class Place(Record):
    """Where to post. A public thread lies in its parent's scope; a private one is its own."""

    scope: Scope
    thread: str | None = None


class Posted(Record):
    """A message that everyone in its place can see."""

    place: Place
    id: str


class Reply(Record):
    """How to reach one person after their interaction is over. Never exported or logged."""

    person: str
    place: Place
    handle: str = Field("", repr=False)
    """The adapter's own secret, such as a response URL or an interaction token."""


class Undeliverable(Refusal):
    """The platform will not take this here, and trying again will not help."""


class MessageGone(Exception):
    """The message to edit or to reply to has been deleted."""


class Interaction(Protocol):
    """One command, click or submit. The adapter acknowledges it in time whatever the flow does."""

    @property
    def actor(self) -> str: ...

    @property
    def place(self) -> Place: ...

    @property
    def language(self) -> Language | None:
        """The language of the person's client, where the platform says."""

    @property
    def idempotency_key(self) -> str:
        """The same each time this event is delivered, and different for any other."""

    @property
    def reply(self) -> Reply: ...

    @property
    def clicked(self) -> Posted | None:
        """The public message that was clicked, or whose button opened the submitted form."""

    async def role(self) -> Role:
        """Ask the platform who the actor is now."""

    async def tell(self, card: Card, file: File | None = None) -> None:
        """Show something to the actor alone. May be called several times."""

    async def replace(self, card: Card) -> None:
        """Redraw the clicked message, public or private; where there is none, `tell`."""

    async def open(self, form: Form) -> None:
        """Only as the first answer to a command, click or message action."""

    async def refuse(
        self, problems: Mapping[str, str], fallback: Card, file: File | None = None
    ) -> None:
        """Say that the request was not taken: at a form's fields if possible, else by the card.

        If that cannot be said, the request stays unacknowledged, so the platform shows an error.
        """

    def promise(self) -> Reply:
        """What to store as `answering` before `announce`. It shows nothing and binds nobody."""

    async def announce(self) -> Reply:
        """Say that a public card follows. `Chat.post` takes the result as `answering`."""


class Chat(Protocol):
    """Works from stored ids, so it works after a restart.

    Methods raise Undeliverable or MessageGone for lasting failures. Any other error may pass.
    """

    async def post(
        self,
        place: Place,
        card: Card,
        *,
        key: str,
        answering: Reply | None = None,
        resumed: bool = False,
    ) -> Posted:
        """Post once for each key, as far as the platform allows.

        `resumed` says that an earlier process may have posted without recording it. Its message
        is then looked for first, and if it is found, redrawn as this card.
        """

    async def edit(self, message: Posted, card: Card, *, answering: Reply | None = None) -> None:
        """`answering` is what the message was posted with."""

    async def link(self, message: Posted) -> str | None:
        """The message's permanent address, or None if it cannot be had. Never raises."""

    async def open_thread(self, message: Posted, title: str) -> Place:
        """Return where replies go: the message's thread, or its own place if it can have none."""

    async def attach(self, place: Place, file: File, *, key: str) -> None: ...

    async def read_thread(self, place: Place) -> Thread:
        """Empty for a place that is no thread."""

    async def tell(self, reply: Reply, card: Card) -> None:
        """Tell someone through the handle while it lasts, else by a DM that has no controls."""

    async def names(self, people: Collection[str]) -> dict[str, str]:
        """Each person's display name by id, or the id where it cannot be had. Never raises."""

    async def notify(self, person: str, card: Card) -> None:
        """Send a DM, or raise Undeliverable.

        The card keeps its controls, but a click on them comes from the DM's own scope.
        """


Dispatch = Callable[[Interaction, Event], Awaitable[None]]
"""Runs the flow for an event. It handles every error itself."""
