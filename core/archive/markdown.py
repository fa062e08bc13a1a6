"""Records as Markdown for people to read. Whatever a person or a model wrote stays text."""

import re
from collections.abc import Iterator
from datetime import datetime

from core.archive.entries import Entry, PersonaEntry, PlanEntry
from core.council.decision import Decision
from core.council.evidence import Evidence
from core.council.opinion import Opinion
from core.council.polls import NO, YES
from core.council.report import tally_of
from core.council.team_notes import TeamNote
from core.council.units import Stance, Tier
from core.locales import Language, say
from core.method.writing import to_markdown
from core.records import number_of

_MARKUP = re.compile(r"[\\`*_\[\]<>#|~&$]")
_BACKTICKS = re.compile(r"`+")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def title(language: Language) -> str:
    return f"# {say(language, 'transfer.title')}\n"


def section(entry: Entry, language: Language) -> str:
    """Empty for drafts, preferences and counters, which only JSON Lines carries."""
    match entry:
        case Decision():
            paragraphs = _decision(entry, language)
        case PlanEntry():
            paragraphs = _plan(entry, language)
        case PersonaEntry():
            paragraphs = _persona(entry, language)
        case _:
            return ""
    return "".join(f"\n{paragraph}\n" for paragraph in paragraphs if paragraph)


def _decision(decision: Decision, language: Language) -> Iterator[str]:
    missing = say(language, "council.no_verdict" if decision.closed else "council.deliberating")
    missing = say(language, "poll.open") if decision.hidden else missing
    verdict = f"{decision.verdict.label} {decision.verdict}" if decision.verdict else missing
    critical = decision.criticality is Tier.CRITICAL
    tally = tally_of(decision) if decision.verdict else None
    links = filter(None, (decision.origin, *decision.follow_ups))
    yield f"## {decision.id} · {verdict}"
    yield facts(
        language,
        ("form.question", decision.question),
        ("choice.options", dotted(*decision.options)),
        ("choice.winner", decision.choice or ""),
        ("transfer.tally", str(tally or "")),
        (
            "form.tier",
            say(language, "council.tier_critical" if critical else "council.tier_normal"),
        ),
        *poll_facts(decision, language),
        *(("transfer.team", team_note(note, language)) for note in decision.team_notes),
        *(("transfer.note", note.say(language)) for note in decision.notes),
        *(("advice.evidence", _evidence(each, language)) for each in decision.evidence),
        ("form.label", decision.label),
        ("transfer.related", ", ".join(number_of(link.seq) for link in links)),
        ("transfer.when", dotted(_time(decision.created_at), decision.asker)),
        ("transfer.where", _where(decision)),
    )
    for code, text in (("advice.summing_up", decision.advice), ("vote.context", decision.context)):
        if text:
            yield f"**{say(language, code)}**"
            yield fenced(text)
    for opinion in decision.opinions:
        yield from opinion_paragraphs(opinion, language)


def opinion_paragraphs(opinion: Opinion, language: Language) -> Iterator[str]:
    stance = "council.approves" if opinion.stance is Stance.APPROVE else "council.rejects"
    yield f"### {opinion.unit} · {say(language, 'council.failed' if opinion.failed else stance)}"
    yield facts(
        language,
        ("transfer.reason", opinion.error.say(language) if opinion.error else opinion.reason),
        ("choice.ranking", " > ".join(opinion.ranking)),
        ("choice.acceptable", dotted(*opinion.acceptable)),
        *_grounds(opinion),
        *(("advice.quotes", quote) for quote in opinion.quotes),
        *(("advice.fixes", dotted(fix.task, fix.flaw, fix.fix)) for fix in opinion.fixes),
        ("transfer.confidence", f"{opinion.confidence:.2f}" if opinion.has_confidence else ""),
        ("transfer.abilities", ", ".join(call.tool for call in opinion.tool_calls)),
        ("transfer.model", opinion.model),
    )


def _grounds(opinion: Opinion) -> tuple[tuple[str, str], ...]:
    """Where there are findings, the key factors and the risks only repeat them."""
    if opinion.findings:
        return (
            ("advice.findings", " ".join(opinion.findings)),
            ("advice.steps", " ".join(opinion.steps) or opinion.next_step),
            ("advice.analysis", opinion.analysis),
        )
    return (
        ("council.key_factors", "; ".join(opinion.key_factors)),
        ("council.risks", "; ".join(opinion.risks)),
        ("council.worrying_tasks", ", ".join(opinion.worries)),
        ("council.caveats", opinion.caveats),
    )


def _evidence(evidence: Evidence, language: Language) -> str:
    return dotted(evidence.extent.say(language), evidence.why.say(language) if evidence.why else "")


def poll_facts(decision: Decision, language: Language) -> Iterator[tuple[str, str]]:
    if (poll := decision.poll) is None:
        return
    voters = say(language, "poll.voters", count=poll.voters)
    if poll.is_open:
        yield "poll.title", dotted(say(language, "poll.team_is_voting"), voters)
        return
    said = {} if decision.options else {x: say(language, f"poll.{x}") for x in (YES, NO)}
    counts = (f"{said.get(x, x)} ({count})" for x, count in poll.counts(decision.options).items())
    yield "poll.title", dotted(*counts, voters)
    for vote in poll.votes:
        if vote.by or vote.reason:
            yield "poll.one_vote", dotted(said.get(vote.answer, vote.answer), vote.by, vote.reason)


def team_note(note: TeamNote, language: Language) -> str:
    turned_out = note.turned_out.in_words.say(language) if note.turned_out else ""
    outcome = dotted(turned_out, note.outcome)
    outcome = outcome and f"{say(language, 'vote.outcome')}: {outcome}"
    return dotted(note.in_words.say(language), note.why, outcome, note.by, _time(note.at))


def _plan(plan: PlanEntry, language: Language) -> Iterator[str]:
    yield f"## {plan.id}"
    yield facts(
        language,
        ("transfer.revision", str(plan.revision)),
        ("transfer.when", dotted(_time(plan.created_at), plan.author)),
        ("transfer.where", _where(plan)),
    )
    yield fenced(to_markdown(plan.with_progress(plan.revisions[-1].plan), plan.language))


def _persona(version: PersonaEntry, language: Language) -> Iterator[str]:
    yield f"## {version.name.upper()} · {say(language, 'persona.version', number=version.number)}"
    yield facts(
        language,
        ("transfer.when", dotted(_time(version.created_at), version.author)),
        ("transfer.where", _where(version)),
    )
    yield fenced(version.text) if version.text else say(language, "persona.was_reset")


def facts(language: Language, *pairs: tuple[str, str]) -> str:
    """Each text follows its label on one line, so it can never start a block of its own."""
    return "\n".join(
        f"- **{say(language, code)}**: {inline(text)}" for code, text in pairs if text.strip()
    )


def inline(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(text))


def one_line(text: str) -> str:
    return _CONTROL.sub("", " ".join(text.split()))


def fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in _BACKTICKS.findall(text))])
    return f"{fence}text\n{_CONTROL.sub(' ', text).rstrip()}\n{fence}"


def _where(record: Decision | PlanEntry | PersonaEntry) -> str:
    return dotted(*dict.fromkeys((record.platform, record.workspace, record.channel)))


def _time(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M %Z}"


def dotted(*parts: str) -> str:
    return " · ".join(filter(None, parts))
