"""What a job raises when it has to wait."""


class Busy(Exception):
    """The platform's rate limit is reached. That is no failure: the job waits, however often."""

    def __init__(self, seconds: float) -> None:
        super().__init__()
        self.seconds = seconds
