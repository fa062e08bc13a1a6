import json
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from bot.chat.cards import Action, Block, Button, Card, Colour, Preformatted, Small
from bot.chat.text import Code, Person, Strong, line
from bot.cli.board import Board
from bot.cli.screen import drawn, print_json
from bot.cli.vote_screens import in_full
from core.council.opinion import ToolCall
from tests.rig.terminal import printed, voted

LIT_AMBER = "48;2;245;166;35"


def holding(text):
    spans = line(text, Strong(text), Code(text), Person(text))
    blocks = (Block(Colour.RED, spans, (spans,)),)
    return Card(spans, (spans, Small(spans), Preformatted(text)), blocks, spans)


def test_a_card_reads_without_colour_and_leaves_out_its_controls():
    card = Card(
        line(Strong("Headline")),
        (line("Body"), Preformatted("a\n  b")),
        (Block(Colour.BLUE, line("Title"), (line("Risks\n• one that needs a second line"),)),),
        line("Footer"),
        (Button("Press", Action("press")),),
    )
    assert printed(drawn(card), width=24).splitlines() == [
        *("Headline", "Body", "    a", "      b", ""),
        *("▌ Title", "▌ Risks", "▌ • one that needs a", "▌   second line", ""),
        "Footer",
    ]


def test_a_bar_has_the_colour_of_its_block():
    assert "\x1b[38;2;229;56;59m▌" in printed(drawn(holding("text")), colour=True)


def test_markup_stays_text():
    text = "[bold]x[/] [/nope] :smile:"
    assert printed(drawn(Card(line(text)))) == f"{text}\n"


@given(
    st.text(st.sampled_from("\x1b\x9b\x07\x08\r\n\t\u202e\u2028[]2Ja 删除かな•")),
    st.integers(12, 90),
)
def test_no_text_controls_the_terminal_or_overflows_it(text, width):
    for row in printed(drawn(holding(text)), width=width).split("\n"):
        assert not [c for c in row if unicodedata.category(c) in ("Cc", "Cf", "Zl")]
        assert cell_len(row) <= width


def test_chinese_wraps_by_its_width_and_loses_nothing():
    card = Card(line("题"), blocks=(Block(Colour.RED, line("一二三四五六七八九十")),))
    assert printed(drawn(card), width=12).splitlines()[2:] == ["▌ 一二三四五", "▌ 六七八九十"]


def test_json_keeps_every_character_but_prints_no_control(capsys):
    print_json({"text": "否決\x1b\x9b\u2028"})
    out = capsys.readouterr().out
    assert json.loads(out) == {"text": "否決\x1b\x9b\u2028"}
    assert out.removesuffix("\n").isprintable()


def test_what_chat_would_attach_is_printed():
    decision = voted("approve", "approve", "approve")
    draft = ToolCall(tool="compose_text", output="word " * 200 + "the very end")
    first, *others = decision.opinions
    decision = decision.but(opinions=(first.but(tool_calls=(draft,)), *others))
    assert "very end" in printed(in_full(decision))


@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
def test_the_board_says_in_words_what_its_colours_say(encoding):
    decision = voted("approve", "fail", terminal=True)
    rows = printed(Board(decision), encoding=encoding).splitlines()

    def word_under(name):
        index = next(index for index, row in enumerate(rows) if name in row)
        start = rows[index].index(name)
        return rows[index + 2][start - 1 : start + len(name) + 1].strip()

    words = [word_under(name) for name in ("MELCHIOR-1", "BALTHASAR-2", "CASPER-3")]
    assert words == ["APPROVE", "FAILED", "ANALYZING"]
    assert not any("?" in row for row in rows if decision.question not in row)


def test_only_thinking_shields_flicker_and_each_at_its_own_pace():
    def frames(*stances):
        board = Board(voted(*stances, terminal=True))
        return [printed(board, colour=True, seconds=tenth / 10) for tenth in range(12)]

    def is_lit(frame, name):
        return frame.partition(name)[0].endswith(f"{LIT_AMBER}m")

    thinking = frames()
    names = ("MELCHIOR-1", "BALTHASAR-2", "CASPER-3")
    rhythms = {tuple(is_lit(frame, name) for frame in thinking) for name in names}
    assert [set(rhythm) for rhythm in rhythms] == [{True, False}] * 3
    assert len(set(frames("approve", "reject", "fail"))) == 1


def test_a_narrow_terminal_gets_bars_in_place_of_the_board():
    screen = printed(Board(voted("approve", terminal=True)), width=40)
    assert "▌ MELCHIOR-1" in screen
    assert "CODE:0007" in screen
