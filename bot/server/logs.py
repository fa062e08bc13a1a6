"""A log that holds no secret, reply handle or text from a person or a model, at any level.

Our own messages are written with that in mind. Those of libraries and exceptions may quote
anything, so the log says where they arose and leaves out what they say.
"""

import logging
import sqlite3
import time
import traceback
from collections.abc import Iterator
from pathlib import Path

import bot
import core
from core.findings import Loggable
from core.logs import subject
from core.secrets import mask_secrets

_OUR_PACKAGES = (bot, core)
_OUR_FOLDERS = [Path(package.__path__[0]) for package in _OUR_PACKAGES]


def start_logging(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(DiscreetFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    for package in _OUR_PACKAGES:
        logging.getLogger(package.__name__).setLevel(level.upper())


class DiscreetFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        moment = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(record.created))
        about = f" [{subject.get()}]" if subject.get() else ""
        lines = [f"{moment} {record.levelname}{about} {_message(record)}"]
        if record.exc_info and record.exc_info[1]:
            lines += _story(record.exc_info[1])
        return mask_secrets("\n".join(lines))


def _message(record: logging.LogRecord) -> str:
    source = Path(record.pathname)
    if any(map(source.is_relative_to, _OUR_FOLDERS)):
        return record.getMessage()
    # With arguments, the message is a constant with blanks in it. Without, it may hold anything.
    template = f": {record.msg}" if record.args else ""
    return f"{record.name} reported in {record.funcName} ({source.name}:{record.lineno}){template}"


def _story(error: BaseException) -> Iterator[str]:
    """The error and its causes, each with its stack."""
    told: list[BaseException] = []
    cause: BaseException | None = error
    while cause and cause not in told:
        yield f"{'Caused by ' if told else ''}{_summary(cause)}"
        for frame, line in traceback.walk_tb(cause.__traceback__):
            yield f'  File "{frame.f_code.co_filename}", line {line}, in {frame.f_code.co_name}'
        told.append(cause)
        cause = cause.__cause__ or (None if cause.__suppress_context__ else cause.__context__)


def _summary(error: BaseException) -> str:
    name = type(error).__name__
    if isinstance(error, Loggable | sqlite3.Error):
        return f"{name}: {error}"
    if isinstance(error, OSError) and error.strerror:
        return f"{name}: {error.strerror}"
    # An HTTP status, or PostgreSQL's error code.
    code = getattr(error, "status", None) or getattr(error, "sqlstate", None)
    return f"{name}: {code}" if code else name
