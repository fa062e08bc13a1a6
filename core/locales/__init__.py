"""Every sentence that a chat user reads.

Each TOML file holds one subject, with its three languages side by side. The sentence `[too_long]`
of `vote.toml` has the code `vote.too_long`. An `en_one` entry serves where `count` is 1. Codes are
stored in the ledger, so a released code and its arguments are never removed.
"""

from core.locales.language import Language, language_of
from core.locales.phrases import Phrase, Refusal, phrase, say, template, verbatim

__all__ = ["Language", "Phrase", "Refusal", "language_of", "phrase", "say", "template", "verbatim"]
