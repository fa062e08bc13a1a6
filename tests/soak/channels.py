"""The channels. Each is named by a word, and each request holds a marker: that word and a number.

So any text shows which request it is about, and whether it has strayed from another channel.
"""

import re
from dataclasses import dataclass, field

from tests.soak.waiting import until

WORDS = {
    "slack": ("alder", "birch", "cedar", "hazel", "larch", "maple"),
    "discord": ("crane", "egret", "finch", "heron", "robin", "stork"),
}
_MARKER = re.compile(rf"({'|'.join(WORDS['slack'] + WORDS['discord'])})(\d+)")


def channels_in(text):
    return {word for word, _ in _MARKER.findall(text)}


def marker_of(text):
    """The newest, since an appeal also quotes the question that it follows."""
    newest = max(_MARKER.finditer(text), key=lambda found: int(found[2]), default=None)
    return newest and newest[0]


@dataclass(eq=False)
class Channel:
    word: str
    workspace: str
    stage: object
    platform: object
    """The stand-in's server."""
    scope: object
    token: str = ""
    _markers: dict = field(default_factory=dict)

    def seat(self, name, role=None):
        return self.stage.seat(name, self.word, self.workspace, role)

    def cards(self):
        return self.stage.messages(self.word, self.workspace)

    async def card(self, marker):
        """Wait for the card that was posted for this marker."""

        def posted():
            for card in self.cards():
                if card not in self._markers:
                    self._markers[card] = marker_of(card.text)
            return next((card for card, its in self._markers.items() if its == marker), None)

        return await until(posted, every=0.2)
