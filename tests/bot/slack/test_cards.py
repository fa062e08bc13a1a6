from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.chat.cards import Block, Card, Colour, Preformatted, Small
from bot.chat.forms import clip
from bot.chat.text import Code, Link, Mention, Person, Strong, Text, Time, line
from bot.slack import cards
from tests.bot.contract import CARD
from tests.rig.slack.limits import Invalid, check_message, check_view
from tests.rig.slack.reading import all_blocks, block_text, pings_in

NOON = Time(datetime(2026, 1, 2, 12, tzinfo=UTC))


def text_of(payload):
    return "\n".join(map(block_text, all_blocks(payload)))


def test_the_footer_and_controls_follow_the_bars_in_an_uncoloured_attachment():
    *bars, closing = cards.message(CARD, {})["attachments"]
    assert [bar["color"] for bar in bars] == ["#2F80ED", "#E5383B", "#F5A623"]
    assert "color" not in closing
    assert [block["type"] for block in closing["blocks"]] == ["context", "actions"]


def test_the_notification_is_the_escaped_headline():
    assert cards.message(Card(line(Strong("VETO"), " <!here>")), {})["text"] == "VETO &lt;!here&gt;"


def test_a_full_page_with_small_print_keeps_every_entry():
    body = [part for n in range(25) for part in (line(f"Entry {n}"), Small(line(NOON, f" ({n})")))]
    message = cards.message(Card(line("History"), tuple(body)), {})
    check_message(message)
    assert all(f"Entry {n}\n2026-01-02 12:00 UTC ({n})" in text_of(message) for n in range(25))


def test_the_home_tab_shows_a_dot_for_each_bar():
    assert "🔴 BALTHASAR\nNobody is on call." in text_of(cards.home(CARD, {}))


def test_clipping_never_splits_a_character():
    assert clip("🙂🙂🙂", 4) == "🙂…"


@pytest.mark.parametrize(
    "blocks",
    [
        [{"type": "marquee"}],
        [{"type": "divider"}] * 51,
        [{"type": "divider", "block_id": "twin"}] * 2,
        [{"type": "section", "text": {"type": "mrkdwn", "text": ""}}],
        [{"type": "header", "text": {"type": "plain_text", "text": "🙂" * 76}}],
    ],
)
def test_the_loopback_slack_is_strict(blocks):
    with pytest.raises(Invalid):
        check_message({"text": "x", "blocks": blocks})


def test_the_loopback_slack_notices_pings():
    section = {"type": "section", "text": {"type": "mrkdwn", "text": "@here"}}
    message = {"text": "<!channel> https://a.example", "blocks": [section]}
    assert pings_in(message) == ["@here", "<!channel>", "https://a.example"]


pieces = st.sampled_from(["", " ", "\n", "<!here>", "<@U1>", "https://a.example ", "&", "🙂", "字"])
texts = st.builds(str.__mul__, pieces, st.sampled_from([1, 40, 4000]))
spans = st.one_of(
    *(st.builds(kind, texts) for kind in (Text, Strong, Code)),
    st.sampled_from([Person("U1"), Mention("U1"), NOON]),
    st.builds(Link, texts, st.just("https://acme.slack.com/archives/C1/p1?a=1&b=2")),
)
lines = st.lists(spans, max_size=12).map(tuple)
parts = st.one_of(lines, st.builds(Small, lines), st.builds(Preformatted, texts))
bars = st.builds(Block, st.sampled_from(Colour), lines, st.lists(lines, max_size=2).map(tuple))


@settings(derandomize=True, max_examples=40, deadline=None)
@given(lines, st.lists(parts, max_size=6), st.lists(bars, max_size=3), lines)
def test_any_card_is_valid_and_silent(headline, body, blocks, footer):
    card = Card(headline, tuple(body), tuple(blocks), footer, CARD.buttons, CARD.menus)
    message = cards.message(card, {"U1": "<!channel>"})
    check_message(message)
    check_view(cards.home(card, {}))
    assert pings_in(message) == []
