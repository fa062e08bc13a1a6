"""Ways in which the loopback Slack can be made to misbehave."""

import asyncio
import math
from dataclasses import dataclass, field


@dataclass
class Fault:
    """What the next `times` calls of a method meet. With `taken`, Slack does the work first."""

    status: int = 200
    error: str = ""
    errors: tuple = ()  # each with a `pointer` and a `message`
    retry_after: int = 0
    drop: bool = False
    hold: bool = False
    taken: bool = False
    times: float = 1
    skip: int = 0  # calls to let through first
    reached: asyncio.Event = field(default_factory=asyncio.Event)
    released: asyncio.Event = field(default_factory=asyncio.Event)

    def release(self):
        self.released.set()

    def applies(self):
        if self.skip:
            self.skip -= 1
            return False
        self.times -= 1
        return self.times >= 0


class RateLimits:
    """Slack's published rates, as a rate per second and a burst."""

    _RATES = {
        "chat.postMessage": (1, 6),
        "chat.update": (50 / 60, 50),
        "conversations.history": (50 / 60, 50),
        "conversations.replies": (50 / 60, 50),
    }

    def __init__(self):
        self._buckets = {}

    def retry_after(self, method, args, now):
        """Count a call, and return 0 if it may pass."""
        rate, burst = self._RATES.get(method, (100 / 60, 100))
        key = method, args.get("channel") if method == "chat.postMessage" else None
        left, then = self._buckets.get(key, (burst, now))
        left = min(burst, left + (now - then) * rate)
        if left < 1:
            return math.ceil((1 - left) / rate)
        self._buckets[key] = left - 1, now
        return 0
