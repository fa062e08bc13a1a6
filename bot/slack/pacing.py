"""Keeping to Slack's pace for posts in one channel."""

from time import monotonic

from bot.slack.recent import Recent

BURST = 5
"""A card, its three replies and a file go out without waiting."""


class Pacer:
    def __init__(self, per_second: float) -> None:
        self._interval = 1 / per_second
        self._booked_until: Recent[float] = Recent()

    def book(self, channel: str) -> float:
        """Take the channel's next turn, and return the seconds until it comes."""
        now = monotonic()
        booked = max(self._booked_until.get(channel, now), now) + self._interval
        self._booked_until[channel] = booked
        return max(0, booked - now - BURST * self._interval)
