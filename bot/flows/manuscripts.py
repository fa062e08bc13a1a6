"""Finding, storing and showing the actor's own unposted plans."""

import asyncio
import hashlib

from bot.flows.plan_review import find_plan
from bot.flows.turn import Turn
from bot.views.manuscript import draft_card, problem_report
from core.ledger import manuscripts
from core.ledger.database import Duplicate
from core.locales import Refusal, phrase
from core.method.checking import Checked
from core.method.manuscript import Base, Manuscript, Stage
from core.records import new_key


def blank_manuscript(turn: Turn, key: str | None = None) -> Manuscript:
    return Manuscript(
        **turn.scope.model_dump(), key=key or new_key(), author=turn.actor, language=turn.language
    )


def delivered_manuscript(turn: Turn) -> Manuscript:
    """A new manuscript whose key is the same if the event is delivered again."""
    return blank_manuscript(turn, hashlib.sha256(turn.delivery.encode()).hexdigest()[:32])


def reopened(turn: Turn, manuscript: Manuscript) -> Manuscript:
    """What is handed in for a manuscript that has been posted becomes a new one."""
    posted = manuscript.stage is Stage.POSTED
    return manuscript.but(key=delivered_manuscript(turn).key) if posted else manuscript


async def own_manuscript(turn: Turn, key: str, seq: int = 0, revision: int = 0) -> Manuscript:
    """The actor's stored manuscript, while it is still open."""
    manuscript = await _stored(turn, key)
    if manuscript is None or manuscript.stage is Stage.DISCARDED:
        raise Refusal(phrase("method.draft_gone"))
    if manuscript.stage is Stage.POSTED:
        raise Refusal(phrase("method.posted_already"))
    return await _revising(turn, manuscript, seq, revision)


async def manuscript_for(turn: Turn, key: str, seq: int = 0, revision: int = 0) -> Manuscript:
    """The manuscript that a form belongs to. It is not stored until the form is submitted."""
    manuscript = await _stored(turn, key) or blank_manuscript(turn, key)
    return await _revising(turn, manuscript, seq, revision)


async def _revising(turn: Turn, manuscript: Manuscript, seq: int, revision: int) -> Manuscript:
    if not seq:
        return manuscript
    current = (await find_plan(turn, seq)).revision
    return manuscript.but(
        base=Base(seq=seq, revision=revision),
        kept_by=manuscript.kept_by | {each.text: each.by for each in current.kept},
    )


async def _stored(turn: Turn, key: str) -> Manuscript | None:
    async with turn.app.ledger.read() as tx:
        manuscript = await manuscripts.get(tx, key)
    if manuscript is None:
        return None
    if manuscript.author != turn.actor:
        raise Refusal(phrase("method.not_your_draft"))
    turn.language = manuscript.language
    if manuscript.scope != turn.scope:  # a slow draft may have been sent by direct message
        raise Refusal(phrase("method.draft_elsewhere", command=turn.app.settings.method_command))
    return manuscript


async def keep(turn: Turn, manuscript: Manuscript) -> None:
    async with turn.app.ledger.write() as tx:
        await manuscripts.save(tx, manuscript)


async def unfinished(turn: Turn) -> list[Manuscript]:
    async with turn.app.ledger.read() as tx:
        return await manuscripts.unfinished(tx, turn.scope, turn.actor)


async def check(manuscript: Manuscript) -> Checked:
    """In a thread, since a large file of junk takes seconds and acknowledgements cannot wait."""
    return await asyncio.to_thread(manuscript.check)


async def hand_in(turn: Turn, manuscript: Manuscript) -> tuple[Manuscript, Checked]:
    """Check and store what the actor submitted. Raises Duplicate for a repeated delivery."""
    manuscript, checked = await asyncio.to_thread(manuscript.judged, turn.delivery)
    async with turn.app.ledger.write() as tx:
        stored = await manuscripts.get(tx, manuscript.key, lock=True)
        if stored and stored.delivery == turn.delivery:
            raise Duplicate
        await manuscripts.save(tx, manuscript)
    return manuscript, checked


async def show_draft(turn: Turn, manuscript: Manuscript, checked: Checked) -> None:
    await turn.interaction.tell(draft_card(manuscript, checked, turn.words))
    if manuscript.stage is Stage.WRITING:
        await tell_all_problems(turn, checked)


async def tell_all_problems(turn: Turn, checked: Checked) -> None:
    """Send the problems as a file, if there are more than a card or a form can show."""
    if report := problem_report(checked.problems, turn.words):
        notice = turn.words.notice(phrase("method.all_problems", count=len(checked.problems)))
        await turn.interaction.tell(notice, report)
