"""Which option a sentence chooses, when it may also name those that it turns down."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from core.method.limits import MAX_PROSE
from core.method.notation.lines import unescape
from core.method.notation.references import BECAUSE, OptionIndex
from core.method.text import folded

_MOST_SPELLINGS = 200
_NEAR = 40
_GAP = r"[\s*\"'“”「」`:：,，、(（—–-]*+"
_CLAUSE_END = r"(?=\s*+(?:[,，、.。;；:：()（）—–-]|$|because|since|as\s|due|for\s|因为|由于))"
_NO_BEFORE = re.compile(
    r"(?i)(?:(?:\bnot|n['’]t|\bnever)(?: \w++){0,3}|\bno|\bagainst|\breject(?:ed|ing)?"
    r"|\bruled? out|\binstead of|\brather than|\bover|\bunlike|\bdrop(?:ped)?"
    r"|不(?:选择?|采用|用|考虑|建议|推荐)"
    rf"|而不是|而非|放弃|排除|否决|❌|\(x\)){_GAP}(?:the\s|option\s)?$"
)
_NO_AFTER = re.compile(
    rf"(?im){_GAP}(?:(?:(?:is|was)\s)?(?:rejected|ruled out|not chosen|dropped|discarded"
    r"|no way|no wait|won['’]t work|not recommended|(?:we )?decided against (?:it|this)"
    rf"|declined|no|out|not (?:an option|viable|this one)|❌){_CLAUSE_END}|(?:is\s|was\s)?too\s"
    r"|(?:[はを]|[^\n。、は]{1,20}(?:ため|ので))?(?:却下|不採用"
    r"|見送|採用しない|採用せず|選ばない)|ではなく|被?(?:不选|不采用|不考虑|不推荐|不行|不可行|否决|放弃|排除)"
    rf"了?{_CLAUSE_END}|(?:风险|成本)?太)"
)
_TOO = re.compile(rf"(?i){_GAP}(?:too\s|(?:风险|成本)?太)")
_YES_BEFORE = re.compile(
    r"(?i)(?:\b(?:go(?:ing)?|went) (?:with|for)|\b(?:cho(?:o?se|sen|osing)|pick(?:ed|ing)?"
    r"|select(?:ed)?|recommend(?:ed)?|prefer|adopt|decided (?:on|to use|for))"
    r"|\b(?:we(?:['’]ll| will)?|let['’]?s) (?:use|do|take)"
    r"|\bthat leaves"
    rf"|\bso|选择?|选定|选用|采用|推荐|建议|决定用|就用|走|✅|\(/\)){_GAP}(?:the\s|option\s)?$"
)
_YES_AFTER = re.compile(
    rf"(?im)[」”\"*]*+(?:{_GAP}(?:(?:is\s|was\s)?(?:chosen|selected|accepted|recommended"
    rf"|it is|wins|instead|✅|推荐|采用|选定|採用){_CLAUSE_END}[)）]?)"
    r"|\s?[をにで](?:採用|選択|選定|決定|する|します|進め|いく|行く|いき)"
    r"[ぁ-ん]{0,4}|(?=\s(?:over|instead of|rather than)\s))"
)
_CONDITION = re.compile(
    r"(?i)\b(?:if|unless|otherwise|else|later|then|would)\b|如果|否则|若|再|場合|なら"
)
_SENTENCE_START = re.compile(r"(?:^|[\n.;。；])[\s*]*+$")
_LEAD_IN = re.compile(r"[,，、.。;；:：\n][^,，、.。;；:：\n]*+$")
_RIVAL = re.compile(
    rf"(?i)^(?:over|instead of|rather than)\s.{{1,80}}?(?:[,:]|(?=\s(?:{BECAUSE})))"
)
_BEFORE_REASON = re.compile(
    rf"(?i)^(?:[\s*\"”」:：,，、.。;；—–-]|{BECAUSE}|as\s|(?:理由|原因)[は是:：])*+"
)


class Choice(NamedTuple):
    name: str
    reason: str
    is_whole: bool = True
    """Whether the name and the reason hold all that was said."""


class _Mention(NamedTuple):
    name: str
    start: int
    end: int
    verdict: str
    """Either "yes", "no", or that it "leads" a line or "opens" a sentence."""


def choice_in(text: str, options: OptionIndex) -> Choice | None:
    """Return None if the text names options and does not plainly choose one. It may have lines."""
    plain = Choice(*options.split_choice(text.replace("\n", " ")))
    if options.find(text):
        return plain
    mentions = list(_mentions(text[:MAX_PROSE], options))
    refused = {folded(each.name) for each in mentions if each.verdict == "no"}
    picked = {folded(x.name): x for x in reversed(mentions) if x.verdict == "yes"}
    leading = {folded(x.name): x for x in reversed(mentions) if x.verdict == "leads"}
    opening = {folded(x.name): x for x in reversed(mentions) if x.verdict == "opens"}
    first = folded(options.find(plain.name) or "")
    is_refused = (
        bool(mentions) and mentions[0].verdict == "no" and folded(mentions[0].name) == first
    )
    if is_refused and _TOO.match(text, mentions[0].end):  # a mere drawback, if no other is named
        is_refused = any(folded(each.name) != first for each in mentions)
    if first and not is_refused:
        rivals = picked.keys() if first in picked else (picked | leading).keys()
        return None if rivals - refused - {first} else plain
    left = [each for name, each in (picked or opening | leading).items() if name not in refused]
    if len(left) != 1:
        return None if mentions else plain
    before, after = text[: left[0].start], _BEFORE_REASON.sub("", text[left[0].end :])
    said_before = _LEAD_IN.sub("", before)
    after = _BEFORE_REASON.sub("", _RIVAL.sub("", after))
    if again := options.leading(after.lstrip("(（")):  # Option A (Dual write)
        after = (
            _BEFORE_REASON.sub("", again[1]) if folded(again[0]) == folded(left[0].name) else after
        )
    is_lead_in = not re.search(r"[,，、.。;；:：\n]", before.rstrip(":： "))
    reason = after or ("" if is_lead_in else said_before)
    return Choice(left[0].name, unescape(reason.replace("\n", " ")), is_lead_in or not after)


def _mentions(text: str, options: OptionIndex) -> Iterator[_Mention]:
    spellings = sorted(list(options.spellings)[:_MOST_SPELLINGS], key=len, reverse=True)
    names = {each.lower(): options.spellings[each] for each in spellings}
    patterns = (
        re.escape(x) if len(x) == 1 else f"(?i:{re.escape(x)})" for x in spellings if len(x) < 100
    )
    pattern = rf"(?<![A-Za-z0-9])(?:{'|'.join(patterns) or '(?!)'})(?![A-Za-z0-9])"
    for found in re.finditer(pattern, text):
        before, end = text[max(found.start() - _NEAR, 0) : found.start()], found.end()
        is_conditional = _CONDITION.search(re.split(r"[\n.。]", before)[-1])
        verdict = ""
        if _NO_BEFORE.search(before) or _NO_AFTER.match(text, end):
            verdict = "no"
        elif (yes := _YES_AFTER.match(text, end)) or _YES_BEFORE.search(before):
            verdict, end = "" if is_conditional else "yes", yes.end() if yes else end
        elif _SENTENCE_START.search(before) and options.leading(
            text[found.start() :].partition("\n")[0]
        ):
            verdict = (
                "leads"
                if before.rstrip("* ")[-1:] in ("", "\n") or text[end : end + 1] in ":："
                else "opens"
            )
        if (verdict or len(found[0]) > 1) and (name := names.get(found[0].lower())):
            yield _Mention(name, found.start(), end, verdict)
