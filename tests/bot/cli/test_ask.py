import asyncio
import json
import signal
from datetime import datetime
from subprocess import PIPE

import pytest

from bot.cli.voting import vote
from bot.settings import load_settings
from core.council.decision import State
from core.ledger import decisions
from core.ledger.opening import open_ledger
from core.llm.pool import Models
from core.records import TERMINAL, now
from tests.rig.model import error
from tests.rig.terminal import COMMAND, run_magi, voted

KEY = "sk-" + "a1B2c3D4" * 4
EITHER_OR = {"kind": "either_or", "critical": False, "suggestions": ["Use Postgres?", "Use Redis?"]}


@pytest.fixture(autouse=True)
def on_the_loopback_model(model, migrated_home, monkeypatch):
    for name, value in model.env.items():
        monkeypatch.setenv(name, value)


async def stored():
    async with open_ledger(load_settings()) as ledger, ledger.read() as tx:
        return await decisions.latest(tx, TERMINAL)


async def ask_for_json(*args):
    return json.loads((await run_magi("ask", *args, "--json")).stdout)


async def test_a_veto_is_a_result_with_every_reason(model):
    model.answers(balthasar="reject")
    result = await run_magi("ask", "Drop the old production tables?")
    assert result.exit_code == 0
    rows = result.stdout.splitlines()
    assert rows[0].startswith("否決 VETO")
    assert "VETO · VOTE 2:1" in rows[-1]
    assert "▌ The reason of BALTHASAR to reject." in rows
    assert "▌ • A risk for CASPER" in rows
    assert result.stderr.count("has answered") == 3


async def test_json_is_one_object_with_what_was_asked(model):
    decision = await ask_for_json("要不要养猫？", "--context", "家里很小", "--label", "pets")
    assert decision["id"] == "MAGI-DECISION No.0001"
    assert (decision["context"], decision["label"]) == ("家里很小", "pets")
    assert (decision["verdict"], decision["tally"]) == ("APPROVE", {"approve": 3, "reject": 0})
    assert "家里很小" in model.requests("casper")[0]["messages"][-1]["content"]


@pytest.mark.parametrize("tier", ["critical", "normal"])
async def test_a_chosen_tier_wins(tier):
    decision = await ask_for_json("Drop the old production tables?", f"--{tier}")
    assert (decision["criticality"], decision["criticalitySource"]) == (tier, "explicit")


async def test_terminal_mode_shows_the_board_and_no_reasons():
    result = await run_magi("ask", "Adopt a cat?", "--terminal")
    assert "EX_MODE:MAJORITY" in result.stdout
    assert "magi show 1" in result.stdout
    assert "The reason of" not in result.stdout


async def test_a_pasted_key_goes_nowhere(model):
    result = await run_magi("ask", "Adopt a cat?", "--normal", "--context", KEY, "--label", KEY)
    decision = await stored()
    assert "rotate" in result.stderr
    assert decision.criticality == "critical"
    assert KEY not in f"{result.output}{decision!r}{model.requests('melchior')}"


async def test_one_failed_unit_leaves_a_verdict_and_three_leave_none(model):
    model.answers(casper=error(401, "bad key"))
    assert (await run_magi("ask", "Adopt a cat?")).exit_code == 0
    model.answers(melchior=error(401, "bad key"), balthasar=error(401, "bad key"))
    result = await run_magi("ask", "Adopt a dog?")
    assert result.exit_code == 1
    assert "MAGI_API_KEY" in result.stdout
    assert "no verdict" in result.stderr


async def test_the_clerk_stops_an_either_or_until_it_is_forced(model):
    model.answers(clerk=EITHER_OR)
    stopped = await run_magi("ask", "Postgres or Redis?")
    assert stopped.exit_code == 1
    assert "• Use Redis?" in stopped.stdout
    assert "--force" in stopped.stderr
    assert (await ask_for_json("Postgres or Redis?", "--force"))["verdict"] == "APPROVE"


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (("Go?", "--critical", "--normal"), "not both"),
        ((" ",), "no question"),
        (("x" * 2001,), "limit is 2000"),
        (("Go?", "--context", "x" * 20001), "limit is 20000"),
        (("Go?", "--context", "长" * 19000), "too long for the embedded model"),
        (("Caf\udce9?",), "not UTF-8"),
    ],
)
async def test_wrong_usage_is_refused_before_a_model_is_loaded(args, cause, monkeypatch):
    monkeypatch.setenv("MAGI_LOCAL_MODEL", "never-opened.gguf")
    for name in ("MAGI_MODEL", "MAGI_BASE_URL", "MAGI_API_KEY"):
        monkeypatch.delenv(name)
    result = await run_magi("ask", *args)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr
    assert await stored() is None


async def test_a_model_that_cannot_start_leaves_no_decision(monkeypatch):
    monkeypatch.setenv("MAGI_LOCAL_MODEL", "missing.gguf")
    for name in ("MAGI_MODEL", "MAGI_BASE_URL", "MAGI_API_KEY"):
        monkeypatch.delenv(name)
    result = await run_magi("ask", "Adopt a cat?")
    assert result.exit_code == 2
    assert "missing.gguf" in result.stderr
    assert await stored() is None


async def test_the_clock_starts_once_the_model_is_ready(monkeypatch):
    ready = []

    async def start(*_):
        ready.append(now())

    monkeypatch.setattr(Models, "start", start)
    decision = await ask_for_json("Adopt a cat?")
    assert datetime.fromisoformat(decision["createdAt"]) >= ready[0]


async def test_on_a_terminal_the_view_is_drawn_as_votes_arrive(model, monkeypatch, capsys):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    model.hold("casper")
    loop = asyncio.get_running_loop()

    def view(decision):
        if len(decision.opinions) == 2:
            loop.call_soon_threadsafe(model.release)
        return f"votes: {len(decision.opinions)}"

    def start(magi, caller):
        return magi.votes.start(caller, voted())

    await asyncio.to_thread(vote, start, as_json=True, view=view)
    out, err = capsys.readouterr()
    assert err.index("votes: 0") < err.index("votes: 2") < err.index("votes: 3")
    assert "votes:" not in out


@pytest.mark.slow
async def test_an_interrupted_vote_is_closed_with_the_answers_so_far(model):
    model.hold("balthasar", "casper")
    process = await asyncio.create_subprocess_exec(*COMMAND, "ask", "Adopt a cat?", stderr=PIPE)
    await process.stderr.readuntil(b"MELCHIOR-1 has answered.\n")
    process.terminate()  # It takes the path of Ctrl-C, which a background job would ignore.
    _, stderr = await process.communicate()
    assert (process.returncode, stderr) == (
        130,
        b"Interrupted. `magi show 1` has the answers so far.\n",
    )
    decision = await stored()
    assert decision.state is State.DECIDED
    causes = [opinion.error and opinion.error.code for opinion in decision.opinions]
    assert causes == [None, "note.interrupted", "note.interrupted"]


@pytest.mark.parametrize("ending", [signal.SIGHUP, signal.SIGKILL])
@pytest.mark.slow
async def test_a_vote_whose_terminal_is_gone_does_not_stay_open(model, ending):
    model.hold()
    process = await asyncio.create_subprocess_exec(*COMMAND, "ask", "Adopt a cat?", stderr=PIPE)
    await model.asked("casper")
    assert json.loads((await run_magi("show", "1", "--json")).stdout)["state"] == "open"
    process.send_signal(ending)
    await process.communicate()
    assert json.loads((await run_magi("show", "1", "--json")).stdout)["state"] == "failed"


async def test_files_a_brief_and_options_reach_the_units_which_can_be_asked_why(model, tmp_path):
    (tmp_path / "quotes.csv").write_text("vendor,days\nBirch,2\nAlder,9\n")
    ranking = {"ranking": ["Birch", "Alder"], "acceptable": ["Birch"]}
    model.answers(melchior=ranking, balthasar=ranking, casper=ranking)
    assert (await run_magi("brief", "x" * 3001)).exit_code == 2
    assert (await run_magi("brief", "We run a bakery.")).stdout == "We run a bakery.\n"
    options = ("--option", "Alder", "--option", "Birch")
    decision = await ask_for_json("Which vendor?", "--file", "quotes.csv", *options)
    assert (decision["choice"], decision["advice"]) == ("Birch", "**The advice** of the clerk.")
    assert decision["evidence"] == [{"name": "quotes.csv", "read": "whole", "why": None}]

    result = await run_magi("why", "1", "Why not Alder?", "--unit", "casper", "--json")
    assert [each["unit"] for each in json.loads(result.stdout)["answers"]] == ["CASPER-3"]
    assert all(words in str(model.requests("why")) for words in ("Alder,9", "bakery"))
