"""Paying at the start what would otherwise slow the first vote, and every burst."""

import gc

from core.council.keywords import Keywords
from core.locales.phrases import read_all

_YOUNG_OBJECTS = 50_000


def warm_up(keywords: Keywords) -> None:
    keywords.find("Read the word list now.")
    read_all()
    # What exists by now lives as long as the process, so the collector need not walk it again.
    # By default it also runs every 700 new objects, which took a sixth of a burst's time.
    gc.collect()
    gc.freeze()
    gc.set_threshold(_YOUNG_OBJECTS)
