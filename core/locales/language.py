"""Telling which of our languages a text is in."""

import re
from enum import StrEnum


class Language(StrEnum):
    EN = "en"
    ZH = "zh"
    JA = "ja"


_KANA = re.compile(r"[ぁ-ゖァ-ヺｦ-ﾝ]")
_HAN = re.compile(r"[\u3400-\u9fff]")
_CHINESE_ONLY = re.compile(r"[吗嗎呢吧们們这這么麼还该该个对为说没]|要不要|是否|能不能|可以")
_LATIN_WORD = re.compile(r"[A-Za-z]{2,}")
_NOT_PROSE = re.compile(r"https?://\S+|`[^`]*`")
_ENGLISH_GLUE = re.compile(r"\b(?:should|shall|can|do|is|are|we|i|the|to|it|of|for)\b", re.I | re.A)


def language_of(text: str, default: Language = Language.EN) -> Language:
    """Judge by script. Chinese and Japanese borrow many Latin words, but not English grammar."""
    text = _NOT_PROSE.sub(" ", text)
    kana, han = len(_KANA.findall(text)), len(_HAN.findall(text))
    words = len(_LATIN_WORD.findall(text))
    if not kana + han:
        return Language.EN if words else default
    if len(_ENGLISH_GLUE.findall(text)) >= 2 and 2 * words >= kana + han:
        return Language.EN
    chinese = _CHINESE_ONLY.search(text) is not None
    if kana and not (chinese and han > kana):
        return Language.JA
    return Language.JA if default is Language.JA and not chinese else Language.ZH
