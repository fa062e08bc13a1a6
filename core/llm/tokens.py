"""Counting tokens without the model's tokenizer, and judging the counts that a provider gives."""

import math
import re
from dataclasses import dataclass

from core.prompts.prompt import Prompt

IMAGE_TOKENS = 1000
_SMALLEST_WINDOW = 256

_CJK = "\u3040-\u30ff\u3400-\u9fff"
_CJK_RUN = re.compile(f"[{_CJK}]+")
_WORD_OR_MARKS = re.compile(rf"[^\W{_CJK}]+|[!-/:-@\[-^`{{-~]+")


@dataclass(frozen=True)
class Usage:
    """The provider's own counts. Each is 0 if it gave none."""

    read: int = 0
    cached: int = 0
    """Some providers count these in `read`, and some beside it."""
    written: int = 0
    total: int = 0


def estimate_tokens(text: str) -> int:
    """English takes about four characters to a token, Chinese and Japanese about one."""
    plain = len(text.encode("ascii", "ignore"))
    return math.ceil(plain / 3.8 + (len(text) - plain))


def prompt_tokens(prompt: Prompt, *, with_images: bool) -> int:
    images = sum(len(message.images) for message in prompt.messages) if with_images else 0
    return images * IMAGE_TOKENS + sum(estimate_tokens(each.content) for each in prompt.messages)


def was_read_in_part(prompt: Prompt, usage: Usage, most_read: int) -> bool:
    """Whether the provider read fewer tokens than any tokenizer would make of the prompt.

    A server that cuts a prompt still fills half its window, which holds at least `most_read`.
    A smaller count only leaves out what was cached.
    """
    if usage.read < max(_SMALLEST_WINDOW, most_read // 2):
        return False
    text = "\n".join(message.content for message in prompt.messages)
    filled = _is_window_size(usage.read) and usage.cached <= usage.read
    if not filled and usage.read * 5 >= len(text.encode(errors="replace")):
        return False  # the usual case, which is not worth counting words for
    words, characters = len(_WORD_OR_MARKS.findall(text)), sum(map(len, _CJK_RUN.findall(text)))
    if filled:  # hardly a coincidence, so no margin is needed
        return usage.read < words + 0.6 * characters
    return usage.read + usage.cached < 0.65 * words + 0.25 * characters


def _is_window_size(tokens: int) -> bool:
    return abs(tokens - (1 << round(math.log2(tokens)))) <= 4
