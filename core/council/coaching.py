"""Example turns for the units of a small model, which learns more from them than from rules.

Each pair shares its facts and differs in what is proposed, since such a model tends to vote on the
topic and not on the proposal. Any persona would agree with these answers. Their number, order and
wording all move the votes: run `magi eval` after a change.
"""

from typing import Any

from core.council.matter import Matter
from core.locales import Language

_PRINTER = "Our printer is fast and cheap. The new model costs more and jams."
_PIPE = "水管在漏水，修一下很便宜。"


def _reply(stance: str, reason: str, factor: str, risk: str, caveats: str) -> dict[str, Any]:
    return {
        "stance": stance,
        "confidence": 0.9,
        "reason": reason,
        "key_factors": [factor],
        "risks": [risk],
        "caveats": caveats,
    }


EXAMPLES = (
    (
        Matter(f"{_PRINTER} Should we buy it?"),
        _reply(
            "no",
            "We would pay more for a worse machine.",
            "it jams",
            "wasted money",
            "If the jams were cured.",
        ),
    ),
    (
        Matter(f"{_PRINTER} Should we keep ours?"),
        _reply(
            "yes",
            "Ours does the job better, for less.",
            "fast and cheap",
            "ageing",
            "If ours began to fail.",
        ),
    ),
    (
        Matter(f"{_PIPE}要不要先不管它？", language=Language.ZH),
        _reply("no", "不管只会越漏越多。", "正在漏水", "泡坏地板", "如果漏水已经停了。"),
    ),
    (
        Matter(f"{_PIPE}要不要找人来修？", language=Language.ZH),
        _reply("yes", "花小钱就能止损。", "维修便宜", "短暂停水", "如果报价大涨。"),
    ),
)
