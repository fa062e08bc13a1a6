"""The earlier decisions, plans and links that a text points to, and how a decision is retold."""

import re
from collections.abc import Iterator

from core.council.advice import deciding_opinion
from core.council.decision import Decision
from core.council.team_notes import TeamNote
from core.prompts.writing import joined
from core.records import number_of

_OTHER_THINGS = (
    r"\b(?:invoice|receipt|quote|order|po|contract|policy|account|customer|case|ticket|issue|item"
    r"|part|serial|model|batch|lot|room|line|clause|section|step|option|ref|tel|phone)\.?"
    r"|发票|订单|合同|工单|請求書|見積書?|注文|契約書?|伝票"
    r"|\b(?:the|our|their|my|your|its)(?= no[.．] ?1 (?!decision|vote)[a-z])"
)
"""What else has a number, as "invoice No. 12" and "our No.1 priority" do."""
_NUMBER = re.compile(
    rf"(?:(?P<kind>plan|计划|計画|decision|vote)|(?P<other>{_OTHER_THINGS}))?\s?"
    r"(?<![a-z])no[.．](?P<gap> ?)(?P<number>\d{1,9})(?![.,]?\d)",
    re.IGNORECASE,
)
_CUE = re.compile(r"[Nn][Oo][.．] ?\d")
_REACH = 16
_LINK = re.compile(r"https?://(?:(?![<>\"'`|])[!-~]){1,2000}", re.IGNORECASE)
_TEXT_RETOLD = 2000


def cited(question: str, *material: str) -> tuple[list[int], list[int]]:
    """The numbers of the decisions, and of the plans. In pasted text a bare "No. 12" is none."""
    found = list(_numbers_in(question))
    found += (m for text in material for m in _numbers_in(text) if m["kind"] or not m["gap"])
    decisions: list[int] = []
    plans: list[int] = []
    for match in (each for each in found if not each["other"]):
        is_plan = (match["kind"] or "").lower() in ("plan", "计划", "計画")
        (plans if is_plan else decisions).append(int(match["number"]))
    return decisions, plans


def _numbers_in(text: str) -> Iterator[re.Match[str]]:
    """Only near a cue, since one search of a long text would hold up every other thread."""
    done = 0
    for cue in _CUE.finditer(text):
        match = _NUMBER.search(text, max(done, cue.start() - _REACH), cue.end() + _REACH)
        if match and match.start() <= cue.start():
            done = match.end()
            yield match


def links_in(*texts: str) -> list[str]:
    found = (link.rstrip(".,;:!?)]}*") for text in texts for link in _LINK.findall(text))
    return list(dict.fromkeys(found))


def retold(decision: Decision) -> str:
    """What was asked, what the council said, and what came of it."""
    speaker = deciding_opinion(decision)
    reasons = decision.advice or (speaker.gist if speaker else "")
    return joined(
        f"Asked on {decision.created_at:%Y-%m-%d}: {decision.question}",
        decision.context and f"Its context: {decision.context[:_TEXT_RETOLD]}",
        f"Its options: {'; '.join(decision.options)}" if decision.options else "",
        joined(f"Verdict: {decision.verdict or 'none'}", decision.choice or "", by=", "),
        reasons and f"The council's reasons: {reasons}",
        _poll(decision),
        *(
            joined(
                f"On {note.at:%Y-%m-%d} the team recorded that it",
                _what_was_done(note),
                note.why,
                f"It turned out: {note.turned_out}." if note.turned_out else "",
                note.outcome and f"Outcome: {note.outcome}",
                by=" ",
            )
            for note in decision.team_notes[-1:]
        ),
        *(f"Later {each.relation}: {number_of(each.seq)}" for each in decision.follow_ups),
    )


def _poll(decision: Decision) -> str:
    """The counts, and no voter's name."""
    if (poll := decision.poll) is None:
        return ""
    if poll.is_open:
        return "The team's poll is still open."
    counts = (f"{answer}: {count}" for answer, count in poll.counts(decision.options).items())
    return f"The team's own vote: {'; '.join(counts)}"


def _what_was_done(note: TeamNote) -> str:
    if note.option:
        return f'took the option "{note.option}":'
    return "went ahead:" if note.went_ahead else "did not go ahead:"
