"""One run of atheris on one parser, which notes each kind of failure and carries on."""

import os
import re
import resource
import signal
import tempfile
import time
import traceback
import zlib
from functools import partial
from importlib import import_module
from pathlib import Path
from random import Random

import atheris

from tests.fuzz.mutations import mutated, stretched

PARSERS = {
    "commands": r"chat\.flags|slack\.commands|durations|dates|typed_filters|votes\.outcomes",
    "plans": r"core\.method",
    "replies": r"core\.(prompts|conversations|council|method)|views\.votes",
    "imports": r"core\.(archive|council|method\.(review|plan))|views\.(votes|plans)",
}
"""With a pattern for the modules whose coverage guides the search."""

MEMORY_BYTES = 2 * 2**30
SECONDS_AN_INPUT = 5
"""Of CPU time, for all the checks of one input, which the tracing slows several times over."""
STRETCH_ONE_IN = 200

_ROOT = Path(__file__).parents[2]
_PACKAGES = ["bot", "core"]


class TooSlow(BaseException):
    """No `except Exception` may swallow it."""


class Run:
    def __init__(self, name, check, seconds, folder):
        self.name, self.check, self.seconds, self.folder = name, check, seconds, folder
        self.started = time.process_time()
        self.inputs = 0
        self.findings = {}

    def take(self, data):
        text = data.decode(errors="ignore")
        self.attempt(text)
        # Long inputs stay out of the corpus, where they would slow every later step.
        if (checksum := zlib.crc32(data)) % STRETCH_ONE_IN == 0:
            self.attempt(stretched(text, Random(checksum)))

    def attempt(self, text):
        self.inputs += 1
        signal.setitimer(signal.ITIMER_PROF, SECONDS_AN_INPUT)
        try:
            self.check(text)
        except (Exception, TooSlow) as error:
            self.note(error, text)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)

    def note(self, error, text):
        """Failures at one line, about one part, are one finding. Its shortest input is kept."""
        frames = traceback.extract_tb(error.__traceback__)
        *_, ours = filter(_is_ours, frames)
        kind = f"{self.name}-{type(error).__name__}-{Path(ours.filename).stem}-{ours.lineno}"
        if isinstance(error, AssertionError) and error.args and str(error.args[0]).isidentifier():
            kind += f"-{error.args[0]}"
        if kind not in self.findings or len(text) < len(self.findings[kind]):
            self.findings[kind] = text
            (self.folder / f"{kind}.input").write_bytes(text.encode())
            (self.folder / f"{kind}.log").write_text("".join(traceback.format_exception(error)))

    @property
    def spent(self):
        return time.process_time() - self.started

    def stop(self, *_):
        self.seconds = 0

    def report(self):
        counts = f"{self.spent:.0f} CPU seconds, {self.inputs} inputs"
        print(f"{self.name}: {counts}, {len(self.findings)} findings", flush=True)
        for kind in sorted(self.findings):
            print(f"  {self.folder / kind}.log", flush=True)


def fuzz(name, seconds, seed, folder):
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    signal.signal(signal.SIGPROF, _interrupt)
    scratch = tempfile.TemporaryDirectory()
    tempfile.tempdir = scratch.name
    with atheris.instrument_imports(include=_PACKAGES, exclude=_modules_unlike(PARSERS[name])):
        parser = import_module(f"tests.fuzz.{name}")
    corpus = folder / f"{name}-corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    for number, text in enumerate(parser.SEEDS):
        (corpus / str(number)).write_bytes(text.encode())
    run = Run(name, parser.check, seconds, folder)
    signal.signal(signal.SIGINT, run.stop)
    signal.signal(signal.SIGTERM, run.stop)

    def take(data):
        run.take(data)
        if run.spent >= run.seconds:
            run.report()
            scratch.cleanup()
            os._exit(bool(run.findings))

    flags = [f"-seed={seed}", "-max_len=16384", "-len_control=0", "-reload=0", "-verbosity=0"]
    flags += ["-handle_int=0", "-handle_term=0"]
    atheris.Setup([name, str(corpus), *flags], take, custom_mutator=partial(mutated, parser))
    atheris.Fuzz()


def _interrupt(*_):
    raise TooSlow


def _is_ours(frame):
    folders = (_ROOT / each for each in (*_PACKAGES, "tests"))
    return any(map(Path(frame.filename).is_relative_to, folders)) and frame.name != "_interrupt"


def _modules_unlike(pattern):
    files = (file for package in _PACKAGES for file in (_ROOT / package).rglob("*.py"))
    names = (".".join(file.relative_to(_ROOT).with_suffix("").parts) for file in files)
    return [name.removesuffix(".__init__") for name in names if not re.search(pattern, name)]
