"""The --flags at either end of typed text. Whatever lies between them stays as it was typed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from bot.chat.commands import Option
from core.locales import Refusal, phrase

QUESTION_MARKS = ("?", "？")
_SENTENCE_ENDS = (*QUESTION_MARKS, ".", "。", "!", "！")
_DASHES = r"(?:--|[—–]{1,2}|－－)"
_STRAY_FLAG = re.compile(r"[?？]\s{0,8}((?:--|—)[a-z]{2,30})\b[^?？]*+$", re.I)
"""A --word after the question that was not read as a flag: a typo must not change the tier."""
_QUOTED = (
    r'(?:"[^"]*"|“[^“”]*”|["“”][^"“”]*["“”]|「[^「」]*」'
    r"|['‘’](?:[^'‘’]|(?<=\w)['’](?=\w))*+['‘’])(?![a-z0-9])"
)


@dataclass(frozen=True)
class _Flag:
    word: str
    option: Option
    start: int
    value_start: int
    end: int
    value: str
    quoted: bool

    @property
    def takes_value(self) -> bool:
        return self.option.kind in ("text", "number", "person") or self.option.named


def split_flags(text: str, options: Sequence[Option]) -> tuple[str, dict[str, str]]:
    """Return the text between the flags, and the options that the flags set."""
    flags = _find(text, options)
    start = leading = 0
    while leading < len(flags) and not text[start : flags[leading].start].strip():
        start = flags[leading].end
        leading += 1
    trailing = _trailing(text, flags[leading:])
    end = trailing[0].start if trailing else len(text)
    if any(map(is_flag, options)) and (stray := _STRAY_FLAG.search(text, start, end)):
        raise Refusal(phrase("command.flag_stray", flag=stray[1]))
    return text[start:end].strip(), _values([*flags[:leading], *trailing])


def is_flag(option: Option) -> bool:
    return not option.positional and option.kind != "file"


def _find(text: str, options: Sequence[Option]) -> list[_Flag]:
    by_word = {
        word.lower(): option
        for option in options
        if is_flag(option)
        for word in (() if option.named else option.choices) or (option.name,)
    }
    if not by_word:
        return []
    words = "|".join(map(re.escape, by_word))
    name = rf"{_DASHES}((?a:{words}))(?![^\s=＝])"
    flag_pattern = re.compile(rf"(?<![^\s?？。！]){name}", re.I)
    value_pattern = re.compile(rf"(\s*+[=＝]?\s*+)(?:({_QUOTED})|(?!{name})\S+)?", re.I)
    flags, position = [], 0
    while found := flag_pattern.search(text, position):
        word, position = found[1].lower(), found.end()
        option = by_word[word]
        fixed = word if option.choices else "true"
        flag = _Flag(word, option, found.start(), position, position, fixed, quoted=False)
        if flag.takes_value and (value := value_pattern.match(text, position)):
            position = value.end()
            given = value[2][1:-1] if value[2] else text[value.end(1) : position]
            flag = replace(
                flag, value_start=value.end(1), end=position, value=given, quoted=bool(value[2])
            )
        elif text.startswith(("=", "＝"), position):
            continue
        flags.append(flag)
    return flags


def _trailing(text: str, flags: list[_Flag]) -> list[_Flag]:
    """The run of flags that ends the text, as opposed to flags that a sentence talks about."""
    run: list[_Flag] = []
    end = len(text)
    for flag, set_apart in reversed([*_set_apart(text, flags)]):
        if text[flag.end : end].strip():
            if not (set_apart and flag.takes_value and not flag.quoted):
                break
            flag = replace(flag, value=text[flag.value_start : end].strip())
        elif not set_apart and not flag.quoted and flag.value.endswith(QUESTION_MARKS):
            break
        run.append(flag)
        end = flag.start
    return run[::-1]


def _set_apart(text: str, flags: list[_Flag]) -> Iterator[tuple[_Flag, bool]]:
    """Each flag, and whether it stands outside a sentence, as a list of repeats goes on doing."""
    end, listing = 0, None
    for flag in flags:
        before = text[end : flag.start].strip()
        set_apart = not before or before.endswith(_SENTENCE_ENDS) or flag.option == listing
        yield flag, set_apart
        end, listing = flag.end, flag.option if set_apart and flag.option.repeats else None


def _values(flags: list[_Flag]) -> dict[str, str]:
    first: dict[str, _Flag] = {}
    repeated: dict[str, list[str]] = {}
    for flag in flags:
        if not flag.value.strip():
            raise Refusal(phrase("command.flag_needs_value", flag=f"--{flag.word}"))
        if not flag.quoted and flag.value.startswith(('"', "“")):
            raise Refusal(phrase("command.flag_quotes", flag=f"--{flag.word}"))
        if limit := flag.option.repeats:
            values = repeated.setdefault(flag.option.name, [])
            values.append(" ".join(flag.value.split()))
            if len(values) > limit:
                raise Refusal(phrase("command.flag_too_often", flag=f"--{flag.word}", limit=limit))
            continue
        earlier = first.setdefault(flag.option.name, flag)
        if earlier.word != flag.word:
            clash = phrase("command.flags_clash", one=f"--{earlier.word}", other=f"--{flag.word}")
            raise Refusal(clash)
        if earlier.value != flag.value:
            raise Refusal(phrase("command.flag_twice", flag=f"--{flag.word}"))
    single = {name: flag.value for name, flag in first.items()}
    return single | {name: "\n".join(values) for name, values in repeated.items()}
