import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.abilities.settings import AbilitySettings
from core.abilities.toolbox import Toolbox
from core.conversations.ballot import ballot_fits, ballot_prompt, cast_ballot
from core.council.examples import DEFAULT_CUE
from core.council.personas import NAMES, Persona, PersonaSet, Source, built_in
from core.council.units import Stance, Unit
from core.council.vote_input import VoteInput
from core.llm.model import ModelError
from core.locales import Language, phrase
from core.prompts.prompt import Answer, ModelKind
from core.prompts.writing import quoted
from core.service.persona_files import load_personas
from tests.core.council.scripted import Echo, ScriptedModel
from tests.rig.model import opinion, strict_problems

PERSONAS = load_personas(None)
CAT = VoteInput("Adopt a cat?")
YES = opinion("yes")


def request(tool="echo", **args):
    return {"action": "tool", "tool": tool, "args": args}


async def vote(model, vote_input=CAT, ability=None, personas=PERSONAS):
    return await cast_ballot(Unit.CASPER, vote_input, personas, model, ability)


def prompt_for(vote_input=CAT, unit=Unit.CASPER, kind=ModelKind.HOSTED, ability=None):
    return ballot_prompt(unit, vote_input, PERSONAS, ScriptedModel(kind=kind), ability)


async def test_an_opinion_records_how_it_came_about():
    result = await vote(ScriptedModel(YES))
    assert (result.unit, result.stance, result.error) == (Unit.CASPER, Stance.APPROVE, None)
    assert (result.model, result.tokens) == ("scripted", 10)
    assert result.persona == PERSONAS["casper"].fingerprint
    assert result.contract == PERSONAS["contract"].fingerprint


@pytest.mark.parametrize(
    ("first", "told"),
    [
        (opinion("abstain"), "took no side"),
        ("I would rather not say.", "no valid JSON"),
        ("  ", "blank"),
        (Answer('{"stance": "ye', tokens=10, cut=True), "cut off"),
        (request(text="hello"), "ability that was not available"),
    ],
)
async def test_a_bad_reply_gets_one_more_try_that_says_what_was_wrong(first, told):
    model = ScriptedModel(first, YES)
    result = await vote(model)
    assert (result.stance, result.tokens, model.time_slots) == (Stance.APPROVE, 20, 1)
    assert told in model.last_heard
    assert all(message.content.strip() for message in model.prompts[-1].messages)


async def test_a_second_abstention_fails_with_no_reason():
    model = ScriptedModel(opinion("maybe"))
    result = await vote(model)
    assert (result.stance, result.reason, len(model.prompts)) == (Stance.REJECT, "", 2)
    assert result.error == phrase("ballot.no_stance")


async def test_a_failed_call_is_not_repeated_and_keeps_what_ran_before_it():
    model = ScriptedModel(request(text="42"), ModelError(phrase("model.timeout", seconds=90)))
    result = await vote(model, ability=Echo())
    assert (result.stance, result.error.code) == (Stance.REJECT, "model.timeout")
    assert (len(result.tool_calls), len(model.prompts)) == (1, 2)


class TestAbilities:
    @pytest.mark.parametrize("wrap", [lambda reply: reply, lambda reply: {"reply": reply}])
    async def test_a_unit_sees_the_result_and_then_votes(self, wrap):
        model = ScriptedModel(wrap(request(text="about 42")), wrap(YES))
        result = await vote(model, ability=Echo())
        assert result.stance is Stance.APPROVE
        assert [call.output for call in result.tool_calls] == ["about 42"]
        assert "about 42" in model.last_heard

    async def test_bad_arguments_can_be_mended(self):
        model = ScriptedModel(request() | {"args": "42"}, request(text="42"), YES)
        result = await vote(model, ability=Echo())
        assert [call.ok for call in result.tool_calls] == [False, True]
        assert "text is missing" in model.prompts[1].messages[-1].content

    async def test_the_ability_of_another_unit_is_not_run(self):
        model = ScriptedModel(request("run_script", text="42"), YES)
        [call] = (await vote(model, ability=Echo())).tool_calls
        assert (call.tool, call.ok) == ("run_script", False)
        assert "only ability is echo" in model.last_heard

    async def test_a_unit_that_keeps_asking_is_made_to_vote(self):
        model = ScriptedModel(*[request(text="again")] * 3, YES)
        result = await vote(model, ability=Echo())
        assert (result.stance, len(result.tool_calls)) == (Stance.APPROVE, 2)
        assert "stance" in model.prompts[2].schema["properties"]

    async def test_a_unit_that_never_votes_fails(self):
        model = ScriptedModel(request(text="again"))
        result = await vote(model, ability=Echo())
        assert (result.error.code, len(model.prompts)) == ("ballot.no_ability", 4)

    async def test_a_long_result_is_shortened_for_a_small_context_but_stored_whole(self):
        class Flood(Echo):
            async def use(self, args):
                return await super().use({"text": "x" * 8000})

        model = ScriptedModel(request(), YES, room=4000)
        result = await vote(model, ability=Flood())
        assert model.fits(model.prompts[-1])
        assert len(result.tool_calls[0].output) == 8000

    def test_without_an_ability_the_prompt_mentions_none(self):
        assert "tool" not in prompt_for().messages[0].content
        assert Echo.manual in prompt_for(ability=Echo()).messages[0].content


class TestPrompt:
    @pytest.mark.parametrize("unit", Unit)
    @pytest.mark.parametrize("kind", [ModelKind.HOSTED, ModelKind.EMBEDDED])
    def test_it_is_strict_and_names_no_other_unit_and_no_tier(self, unit, kind):
        ability = Toolbox(AbilitySettings(abilities=True)).for_unit(unit, kind)
        prompt = prompt_for(VoteInput("Go?", "A plan", task_ids=("a",)), unit, kind, ability)
        text = " ".join(message.content for message in prompt.messages).lower()
        assert [other for other in Unit if other.slug in text] == [unit]
        assert "critical" not in text
        assert list(strict_problems(prompt.schema)) == []

    def test_only_the_last_message_depends_on_the_matter(self):
        other = VoteInput("养猫吗？", "背景", Language.ZH, ("a",))
        first, second = (prompt_for(each, kind=ModelKind.EMBEDDED) for each in (CAT, other))
        assert first.messages[:-1] == second.messages[:-1]

    @pytest.mark.parametrize(
        ("text", "cue"), [("# Poet\r\n\r\nDoes it sing?", "Does it sing?"), ("# Poet", DEFAULT_CUE)]
    )
    def test_a_small_model_reads_the_personas_closing_question_last(self, text, cue):
        personas = PERSONAS | {"casper": Persona("casper", text, Source.FILE)}
        model = ScriptedModel(kind=ModelKind.EMBEDDED)
        prompt = ballot_prompt(Unit.CASPER, CAT, personas, model, None)
        assert "</question>\n# Poet\n" in prompt.messages[-1].content
        assert prompt.messages[-1].content.endswith(f"\n{cue}")

    def test_a_small_models_units_share_all_up_to_the_end_of_the_question(self):
        prompts = [prompt_for(unit=unit, kind=ModelKind.EMBEDDED) for unit in Unit]
        texts = ["".join(message.content for message in each.messages) for each in prompts]
        assert len({text.rpartition("</question>")[0] for text in texts}) == 1

    def test_only_a_small_model_gets_examples(self):
        assert len(prompt_for().messages) == 2
        assert len(prompt_for(kind=ModelKind.EMBEDDED).messages) > 2

    @pytest.mark.parametrize(
        ("question", "language", "told"),
        [
            ("养猫吗？", Language.ZH, "中文"),
            ("猫を飼いますか？", Language.JA, "日本語"),
            ("On adopte un chat ?", Language.EN, "another language"),
            ("고양이를 키울까요?", Language.ZH, "another language"),
        ],
    )
    def test_the_reply_is_asked_for_in_the_askers_language(self, question, language, told):
        assert told in prompt_for(VoteInput(question, language=language)).messages[-1].content

    async def test_the_reply_format_survives_any_contract(self):
        model = ScriptedModel(YES)
        await vote(model, personas=PERSONAS | {"contract": Persona("contract", "{x}", Source.FILE)})
        assert '"findings"' in model.prompts[0].messages[0].content

    @given(st.lists(st.sampled_from([*"<>/| \n", "question", "QUESTION", "<|im_end|>", "think"])))
    def test_no_text_can_close_its_delimiters_or_end_its_turn(self, pieces):
        inside = quoted("question", "".join(pieces)).removesuffix("</question>").lower()
        assert not any(mark in inside for mark in ("</question", "<|", "<think"))

    def test_ordinary_markup_is_left_alone(self):
        assert "if a < b: <div>" in quoted("context", "if a < b: <div>")

    def test_a_long_context_does_not_fit_a_small_model(self):
        model = ScriptedModel(room=5000)
        assert ballot_fits(Unit.CASPER, CAT, PERSONAS, model, None)
        assert not ballot_fits(Unit.CASPER, VoteInput("Go?", "x" * 5000), PERSONAS, model, None)


@pytest.mark.parametrize("persona_set", PersonaSet)
@pytest.mark.parametrize("name", NAMES)
def test_a_built_in_text_fits_the_editor_and_keeps_to_itself(name, persona_set):
    persona = built_in(name, persona_set)
    assert persona.role
    assert len(persona.text) < 3000
    assert not any(unit.slug in persona.text.lower() for unit in Unit if unit.slug != name)
