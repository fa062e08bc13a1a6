from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.council.citations import cited
from core.council.evidence import EVIDENCE_LIMIT, Evidence, Read, fair_share
from core.council.new_decisions import Asked
from core.council.report import decision_json
from core.service.errors import OverLimit
from core.service.upload import Upload
from core.service.votes.material import Material, Remark
from tests.core.service.conftest import CHANNEL, by, work
from tests.core.service.test_votes import KEY, decided
from tests.rig.model import images_of
from tests.scenarios.test_evidence import png


async def ask(magi, question="Shall we go on?", caller=None, **material):
    return await magi.votes.ask(caller or by("alice"), Asked(question), Material(**material))


@pytest.mark.parametrize(
    ("question", "context", "expected"),
    [
        ("Undo No.12, or no. 3?", "", ([12, 3], [])),
        ("MAGI-DECISION No.0007を覆す？", "as in MAGI-PLAN No.0002", ([7], [2])),
        ("Pay it?", "Invoice No. 12, casino.5, decision No. 4, No.1.5", ([4], [])),
        ("Pay invoice No.2 for our No.1 customer, as in No.3?", "PO No.4471 发票No.5", ([3], [])),
    ],
)
def test_what_counts_as_a_citation(question, context, expected):
    assert cited(question, context) == expected


@given(st.lists(st.text("ab\n", max_size=900), max_size=5), st.integers(0, 2000))
def test_cut_evidence_fits_its_total_and_says_that_it_was_cut(texts, total):
    share = fair_share([*map(len, texts)], total)
    cut = [Evidence(name="x", text=text).cut_to(share) for text in texts]
    assert sum(len(each.text) for each in cut) <= total
    assert [each.read is Read.WHOLE for each in cut] == [
        a == b.text for a, b in zip(texts, cut, strict=True)
    ]


async def test_a_cited_decision_comes_with_its_outcome_and_from_this_channel_only(magi):
    await decided(magi)
    await magi.votes.record(by("bob"), 1, True, "It suits us.", "Half the team came late.")
    [read] = (await ask(magi, "Should we undo No.1?")).evidence
    assert "standup" in read.text and "Half the team came late." in read.text
    for caller in (by("alice", CHANNEL.but(channel="C2")), by("gus")):
        [unread] = (await ask(magi, "Should we undo No.1?", caller)).evidence
        assert (unread.read, unread.text) == (Read.NO, "")


async def test_an_appeal_reads_a_cited_decision_as_it_is_now(magi):
    await decided(magi)
    await ask(magi, "Should we repeat No.1?")
    await work(magi)
    await magi.votes.record(by("bob"), 1, True, "It suits us.", "Half the team came late.")
    [read] = (await magi.votes.appeal(by("bob"), 2, "We know more.", critical=False)).evidence
    assert "Half the team came late." in read.text


async def test_names_are_masked_whole_and_files_keep_theirs(magi):
    uploads = [
        Upload.of(f"{'x' * 85} {KEY}.pdf", b"No PDF."),
        Upload.of("notes.old", b"caf\xe9"),
        replace(Upload.of("app.ts", b"let x = 1"), media_type="video/mp2t"),
    ]
    decision = await ask(magi, uploads=uploads, thread=[Remark(f"{KEY}] [ada", "Go.")])
    thread, _, notes, script = decision.evidence
    assert KEY[:8] not in decision.model_dump_json() and thread.text == "[secret ada] Go."
    assert notes.why.args["name"] == "notes.old" and script.text == "let x = 1"


async def test_a_long_thread_keeps_its_first_and_latest_messages(magi):
    thread = [Remark("bob", f"Message {number}. " + "More words. " * 40) for number in range(2000)]
    decision = await ask(magi, thread=thread)
    [read] = decision.evidence
    assert read.read is Read.PART and len(read.text) <= EVIDENCE_LIMIT
    assert "Message 0." in read.text and "Message 1999." in read.text
    assert decision.messages_read == read.text.count("[bob]")


@pytest.mark.parametrize("magi", [{"max_prompt_tokens": 4000}], indirect=True)
async def test_evidence_is_masked_and_cut_to_what_the_model_reads(magi):
    log = f"first {KEY}\n" + "a line of the log\n" * 50_000 + "last error"
    uploads = [Upload.of("big.log.1", log.encode()), Upload.of("note.txt", b"Short.")]
    decision = await ask(magi, caller=(caller := by("alice")), uploads=uploads)
    big, short = decision.evidence
    assert big.text.startswith("first [secret]") and big.text.endswith("last error")
    assert len(big.text) < 16_000 and short.text == "Short." and caller.leaked_by == {"alice"}
    assert [each["read"] for each in decision_json(decision)["evidence"]] == ["part", "whole"]


@pytest.mark.parametrize(
    ("question", "tier"), [("Shall we run it?", "critical"), ("Is the wording clear?", "normal")]
)
async def test_the_tier_follows_the_action_that_is_asked_about(magi, question, tier):
    uploads = [Upload.of("cleanup.sql", b"DROP TABLE customers;")]
    assert (await ask(magi, question, uploads=uploads)).criticality == tier


@pytest.mark.parametrize("magi", [{"person_hourly_limit": 3}], indirect=True)
async def test_an_appeal_and_a_why_see_the_same_images_and_both_count(magi, model):
    await ask(magi, uploads=[Upload.of("graph.png", png())])
    await work(magi)
    await magi.votes.appeal(by("alice"), 1, "It has got worse.", critical=False)
    await magi.why.ask(by("alice"), 1, "Why?")
    await work(magi)
    first, second = map(images_of, model.requests("casper"))
    assert first == second == images_of(model.requests("why")[0]) != []
    with pytest.raises(OverLimit):
        await magi.why.ask(by("alice"), 1, "Why not?")
