import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.chat.cards import Colour, Small
from bot.chat.text import Code, Strong, Text, plain
from bot.views.votes.card import decision_card
from bot.views.votes.details import full_texts
from bot.views.votes.opinions import opinion_reply
from bot.views.votes.prose import prose, shortened
from bot.views.votes.why import why_card
from core.council.evidence import Evidence
from core.council.opinion import Explanation
from core.council.units import Tier, Unit
from core.locales import verbatim
from tests.core.council.deciding import decided, ranked, worked

SPLIT = (worked("yes", "Mel"), worked("no", "Bal", quotes=["Ship it"]), worked("yes", "Cas"))


def body(card):
    return [plain(part.line if isinstance(part, Small) else part) for part in card.body]


def block_lines(card):
    return [[plain(each) for each in block.lines] for block in card.blocks]


def test_the_card_leads_with_the_advice_and_only_a_dissent_adds_to_a_block():
    unread = Evidence(name="deck.key", read="no", why=verbatim("Unknown format."))
    decision = decided(*SPLIT, advice="**Ship.**", evidence=(unread,))
    card = decision_card(decision)
    assert "Ship it?" in plain(card.headline)
    assert body(card) == ["Ship.", "Not read: deck.key · Unknown format."]
    assert block_lines(card) == [[], ["Bal says no."], []]
    assert body(opinion_reply(decision, decision.opinions[1]).card) == [
        "• Bal's finding.",
        "“Ship it”",
    ]
    assert b"Bal's working." in full_texts(decision).content


@pytest.mark.parametrize(
    ("tier", "lead", "blocks"),
    [
        (Tier.NORMAL, ["Mel says yes.", "Next: Mel's step."], [[], ["Bal says no."], []]),
        (Tier.CRITICAL, ["Bal says no.", "Next: Bal's step."], [[], [], []]),
    ],
)
def test_without_a_summing_up_a_deciding_unit_speaks_once(tier, lead, blocks):
    card = decision_card(decided(*SPLIT, criticality=tier))
    assert body(card)[:2] == lead and block_lines(card) == blocks


@pytest.mark.parametrize(
    ("replies", "told", "colours"),
    [
        ((ranked("ab"), ranked("ab"), ranked("ba", "b")), "Chosen: a", "BLUE BLUE RED"),
        ([ranked("ab", "")] * 3, "a came first, but too few units accept it", "RED RED RED"),
        ((ranked("ab"),), "Deliberating", "AMBER AMBER AMBER"),
    ],
)
def test_the_card_of_a_choice_names_the_winner_or_says_why_there_is_none(replies, told, colours):
    card = decision_card(decided(*replies, options=("a", "b")))
    assert told in plain(card.headline)
    assert [block.colour for block in card.blocks] == [Colour[name] for name in colours.split()]


@pytest.mark.parametrize("new_facts", [True, False])
def test_new_facts_are_offered_as_an_appeal(new_facts):
    answer = Explanation(unit=Unit.CASPER, answer="Because.", new_facts=new_facts)
    card = why_card(decided(*SPLIT), "Why?", [answer])
    assert block_lines(card) == [["Because."]]
    assert [button.action.encode() for button in card.buttons] == ["vote.appeal:7"] * new_facts


@pytest.mark.parametrize(
    ("markdown", "spans"),
    [
        ("**先别上线。**理由如下", (Strong("先别上线。"), Text("理由如下"))),
        ("***Stop***", (Strong("Stop"),)),
        ("2*3*4 is *not* __init__", (Text("2*3*4 is not __init__"),)),
        ("[here](https://a.example)<@U1>", (Text("here"), Text("<@U1>"))),
        ("见https://a.example/x。", (Text("见"), Code("https://a.example/x"), Text("。"))),
    ],
)
def test_a_model_gets_bold_but_no_link(markdown, spans):
    assert prose(markdown) == spans


def test_lists_keep_their_numbers_and_their_depth():
    assert (
        plain(prose("Do:\n\n3. One\n   - sub\n4. Two\n\nEnd"))
        == "Do:\n3. One\n    • sub\n4. Two\n\nEnd"
    )


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("Pay $1.50 now. Then wait for it.", "Pay $1.50 now. […]"),
        ("Ask Dr. Lee about No. 12 first. Go.", "Ask Dr. Lee about No. 12 first. […]"),
        ('He said "stop now." Then we left.', 'He said "stop now." […]'),
        ("**Do not ship. Wait a week.** Then go.", "**Do not ship.** […]"),
        ("Use e.g. tea, and drink it. More.", "Use e.g. tea, and drink it. […]"),
        ("先备份全部的数据。然后再删除所有旧的表格和文件。", "先备份全部的数据。 […]"),
    ],
)
def test_text_is_shortened_at_the_end_of_a_sentence(text, kept):
    assert shortened(text, 20) == kept


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"*`#>-[]()!\n 字", "**", "1. ", "    ", "word", "https://a.b"])))
def test_no_markdown_yields_an_address_outside_code(pieces):
    spans = prose("".join(pieces))
    assert not any("https://" in span.text for span in spans if not isinstance(span, Code))
