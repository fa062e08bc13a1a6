"""Finding sums of money that are large enough to matter."""

import re
import unicodedata
from collections.abc import Iterator

# Each is roughly a thousand dollars: above a team lunch, below a month's pay.
_THRESHOLDS = {
    1_000: r"us\$|[$＄€£￡]|usd|eur|gbp|chf|cad|aud|sgd|dollars?|euros?|pounds|bucks|quid"
    r"|美元|美金|欧元|歐元|英镑|英鎊|ドル|ユーロ",
    5_000: r"rmb|cny|hkd|yuan|人民币|人民幣|港币|港幣|港元|元|块钱|塊錢|块|塊",
    30_000: r"nt\$|[¥￥₹]|twd|inr|rupees|台币|台幣",
    100_000: r"jpy|yen|円|日元|日圓",
}
_SCALES = {
    "十": 1e1, "百": 1e2, "千": 1e3, "万": 1e4, "萬": 1e4, "亿": 1e8, "億": 1e8,
    "k": 1e3, "w": 1e4, "m": 1e6, "mm": 1e6, "b": 1e9, "bn": 1e9,
    "hundred": 1e2, "thousand": 1e3, "grand": 1e3, "million": 1e6, "billion": 1e9,
}  # fmt: skip

_CURRENCY = f"(?<![a-z])(?:{'|'.join(_THRESHOLDS.values())})(?![a-z])"
_SCALE = f"(?:{'|'.join(_SCALES)})(?![a-z])"
_DIGITS = r"(?<![\d.,])\d{1,12}+(?:[,，.]\d{3}(?!\d)){0,4}+"
_AMOUNT = re.compile(
    rf"(?P<before>{_CURRENCY} ?)?"
    rf"(?:(?P<digits>{_DIGITS})(?P<fraction>\.\d\d?)?"
    r"|(?P<numeral>[一二两兩三四五六七八九])|(?=[十百千万萬]|thousand|million|billion))"
    rf"(?P<scales>(?:[ 一二两兩三四五六七八九多几幾]?{_SCALE}){{0,4}})"
    rf"(?(before)|[多余]? ?(?P<after>{_CURRENCY}))",
    re.IGNORECASE,
)


def sizeable_amounts(text: str) -> Iterator[tuple[int, int]]:
    """Yield where each large sum stands, such as $40,000, €120k or 八十万元."""
    for match in _AMOUNT.finditer(text):
        currency = (match["before"] or match["after"]).strip()
        for threshold, names in _THRESHOLDS.items():
            if re.fullmatch(names, currency, re.IGNORECASE) and _size(match) >= threshold:
                yield match.span()


def _size(match: re.Match[str]) -> float:
    """Only the order of magnitude matters, so 三万五千 counts as 三万."""
    if match["digits"]:
        size = float(re.sub(r"\D", "", match["digits"]) + (match["fraction"] or ""))
    else:
        size = unicodedata.numeric(match["numeral"] or "一", 2)
    largest = 0.0
    for name in re.findall(_SCALE, match["scales"].casefold()):
        if _SCALES[name] > largest:
            largest = _SCALES[name]
            size *= largest
    return size
