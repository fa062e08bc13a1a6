"""Gathering what a new vote is about: its thread, files, and the records that it cites."""

import asyncio
import re
from collections.abc import Sequence
from functools import partial

from core.council import new_decisions
from core.council.citations import cited, links_in, retold
from core.council.decision import Decision
from core.council.evidence import EVIDENCE_LIMIT, Evidence, Read, fair_share
from core.ledger import decisions, plans
from core.locales import phrase, say
from core.method.writing import to_markdown
from core.prompts.prompt import Image
from core.records import number_of
from core.service.caller import Caller, Role
from core.service.context import Context
from core.service.votes.files import read_files
from core.service.votes.material import Material, Remark
from core.text.long import in_thread_if_long

_MOST_CITED = 5
_MOST_LINKS = 10


async def with_evidence(
    context: Context, caller: Caller, new: Decision, material: Material
) -> tuple[Decision, tuple[Image, ...]]:
    """The decision with whatever its texts and the material add to its evidence, and the images."""
    thread = await _thread(caller, new, material)
    files, before = await read_files(caller, material.uploads), material.read_before
    texts = (new.question, new.context, *new.options, *(each.text for each in thread))
    added = [*thread, *before.evidence, *files.evidence]
    pointed_to = [*await _records(context, caller, texts, material), *_links(new, texts)]
    # An appeal reads a cited record as it is now, with any outcome that has been noted since.
    anew = {each.name: each for each in pointed_to if each.text}
    known = {each.name for each in new.evidence}
    evidence = [
        *(anew.get(each.name, each) for each in new.evidence),
        *added,
        *(each for each in pointed_to if each.name not in known),
    ]
    share = fair_share([len(each.text) for each in evidence], EVIDENCE_LIMIT)
    cut = tuple(each.cut_to(share) for each in evidence)
    if cut != new.evidence:
        new = await asyncio.to_thread(new_decisions.with_evidence, new, cut, context.keywords)
    if material.thread is not None:
        lines = cut[0].text.splitlines() if thread else []
        remarks = sum(line.startswith("[") for line in lines)
        new = new.but(messages_read=material.messages_in_question + remarks)
    return new, (*before.images, *files.images)


async def _thread(caller: Caller, new: Decision, material: Material) -> list[Evidence]:
    name = say(new.language, "evidence.thread")
    if material.thread_unreadable and not material.thread:
        return [Evidence.unread(name, phrase("evidence.thread_unreadable"))]
    if not material.thread:
        return []
    kept = _first_and_latest(material.thread)
    text = await asyncio.to_thread("\n".join, (_written(caller, each) for each in kept))
    thread = Evidence(name=name, text=text)
    if material.thread_unreadable:
        return [thread.but(read=Read.PART, why=phrase("evidence.thread_unreadable"))]
    if material.thread_omitted or len(kept) < len(material.thread):
        return [thread.but(read=Read.PART, why=phrase("evidence.thread_omitted"))]
    return [thread]


def _written(caller: Caller, remark: Remark) -> str:
    """Indented, and with no bracket in the name, so that none can pass for another speaker's."""
    speaker = re.sub(r"[][]", "", caller.mask(remark.speaker, remark.author))
    text = caller.mask(remark.text, remark.author).strip()
    return "\n  ".join(f"[{speaker}] {text}".splitlines())


def _first_and_latest(thread: Sequence[Remark]) -> list[Remark]:
    room, latest = EVIDENCE_LIMIT - len(thread[0].text), []
    for remark in reversed(thread[1:]):
        if room <= 0:
            break
        room -= len(remark.text)
        latest.append(remark)
    return [thread[0], *reversed(latest)]


async def _records(
    context: Context, caller: Caller, texts: Sequence[str], material: Material
) -> list[Evidence]:
    """Only those of this channel, and only those that the caller could open."""
    named_decisions, named_plans = await in_thread_if_long(partial(cited, *texts), *texts)
    wanted = [
        *(("PLAN", seq) for seq in dict.fromkeys((*material.plans, *named_plans))),
        *(("DECISION", seq) for seq in dict.fromkeys((*named_decisions, *material.decisions))),
    ]
    if not wanted:
        return []
    is_member = await context.access.role(caller) is not Role.OUTSIDER
    evidence = []
    async with context.ledger.read() as tx:
        for kind, seq in wanted[:_MOST_CITED]:
            owner = text = ""
            if kind == "PLAN" and (plan := await plans.numbered(tx, caller.scope, seq)):
                current = (await plans.revision(tx, plan.key, plan.revision)).plan
                owner, text = plan.author, to_markdown(plan.with_progress(current))
            elif kind == "DECISION" and (
                earlier := await decisions.numbered(tx, caller.scope, seq)
            ):
                owner, text = earlier.asker, retold(earlier)
            name = f"MAGI-{kind} {number_of(seq)}"
            if text and (is_member or owner == caller.person):
                evidence.append(Evidence(name=name, text=text))
            else:
                evidence.append(Evidence.unread(name, phrase("evidence.no_such_record")))
    if rest := wanted[_MOST_CITED:]:
        names = ", ".join(number_of(seq) for _, seq in rest[:20])
        evidence.append(
            Evidence.unread(names, phrase("evidence.too_many_cited", limit=_MOST_CITED))
        )
    return evidence


def _links(new: Decision, texts: Sequence[str]) -> list[Evidence]:
    names = [link[:200] for link in links_in(*texts)]
    if rest := names[_MOST_LINKS:]:
        names[_MOST_LINKS:] = [say(new.language, "evidence.more_links", count=len(rest))]
    return [Evidence.unread(name, phrase("evidence.link")) for name in names]
