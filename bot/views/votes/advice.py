"""What a card leads with: the advice, and the evidence that it rests on."""

from bot.chat.cards import Part, Small
from bot.chat.text import Line, Strong, line
from bot.views.votes.prose import prose, shortened, unlinked, whole_sentences
from bot.views.words import Words, dotted, excerpt
from core.council.advice import deciding_opinion
from core.council.decision import Decision, State
from core.council.evidence import Evidence, Read

ADVICE_SHOWN = 2800
_LINE_LENGTH = 400
_NAME_LENGTH = 80
_NAMES_LENGTH = 300
_EVIDENCE_NAMED = 5


def advice_parts(decision: Decision, words: Words) -> tuple[Part, ...]:
    """The summing-up, or else the headline and next step of a unit on the deciding side."""
    if summing_up := decision.advice and prose(shortened(decision.advice, ADVICE_SHOWN)):
        return (summing_up,)
    if decision.awaits_advice:
        return (Small(line(words("advice.awaited"))),)
    if decision.at_work and not (decision.awaited or decision.closed):
        return (Small(line(words("advice.reasons_awaited"))),)
    opinion = deciding_opinion(decision) if decision.state is State.DECIDED else None
    if opinion is None:
        return ()
    gist = unlinked(whole_sentences(opinion.gist, _LINE_LENGTH), strong=True)
    step = unlinked(whole_sentences(opinion.next_step, _LINE_LENGTH))
    return (gist, line(Strong(words("advice.next_step")), " ", step)) if step else (gist,)


def read_line(decision: Decision, words: Words) -> Line:
    read = [excerpt(x.name, _NAME_LENGTH) for x in decision.evidence if x.read is Read.WHOLE]
    read[_EVIDENCE_NAMED:] = [f"+{len(read) - _EVIDENCE_NAMED}"] * (len(read) > _EVIDENCE_NAMED)
    return unlinked(words("advice.read", name=words.listed(read))) if read else ()


def unread_lines(decision: Decision, words: Words) -> tuple[Small, ...]:
    """What was cut or not read, with one line for each cause."""
    by_cause: dict[tuple[Read, str], Evidence] = {}
    for each in decision.evidence:
        if each.read is not Read.WHOLE:
            cause, name = (
                (each.read, words.of(each.why) if each.why else ""),
                excerpt(each.name, _NAME_LENGTH),
            )
            names = words.listed((by_cause[cause].name, name)) if cause in by_cause else name
            by_cause[cause] = each.but(name=names)
    missed = list(by_cause.values())
    more = len(missed[_EVIDENCE_NAMED:])
    blind = [each.unit for each in decision.opinions if each.images_dropped and not each.failed]
    return (
        *(_evidence_line(each, words) for each in missed[:_EVIDENCE_NAMED]),
        *_small(words("advice.more_unread", count=more) if more else ""),
        *_small(words("advice.images_dropped", units=words.listed(blind)) if blind else ""),
    )


def all_evidence(decision: Decision, words: Words) -> tuple[Small, ...]:
    version = decision.brief_version
    background = words("advice.brief_version", number=version) if version else ""
    return (
        *(_evidence_line(each, words) for each in decision.evidence),
        *_small(background and words("advice.read", name=background)),
    )


def _evidence_line(evidence: Evidence, words: Words) -> Small:
    why = whole_sentences(words.of(evidence.why), 200) if evidence.why else ""
    named = evidence.but(name=excerpt(evidence.name, _NAMES_LENGTH))
    return Small(dotted(unlinked(words.of(named.extent)), why))


def _small(text: str) -> tuple[Small, ...]:
    return (Small(line(text)),) if text else ()
