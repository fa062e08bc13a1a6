from io import BytesIO

import pytest
from PIL import Image

from bot.chat.cards import Colour
from bot.views.votes.board import HEIGHT, LINKS, SHIELDS, WIDTH, readout
from bot.views.votes.board_picture import board_picture
from core.council.units import Tier, Unit
from core.locales import phrase
from tests.rig.terminal import voted


def large_areas(file):
    """The colours that fill at least a twentieth of the picture, as a shield does."""
    image = Image.open(BytesIO(file.content), formats=["PNG"])
    pixels = image.width * image.height
    common = {bytes(rgb) for count, rgb in image.getcolors(pixels) if count > pixels / 20}
    return {colour for colour in Colour if colour.value.to_bytes(3) in common}


def test_the_readout_states_facts_of_the_decision():
    decision = voted(key="c0ffee42abcd", context="It is small.", criticality=Tier.CRITICAL)
    assert readout(decision) == [
        "CODE:0007",
        "FILE:C0FFEE42",
        "EXTENTION:0024",
        "EX_MODE:UNANIMITY",
        "PRIORITY:CRITICAL",
    ]


def test_weights_show_only_where_they_count():
    weights = {Unit.CASPER: 2}
    assert "EX_MODE:MAJORITY" in readout(voted())
    assert "EX_MODE:WEIGHTED" in readout(voted(weights=weights))
    assert "EX_MODE:UNANIMITY" in readout(voted(weights=weights, criticality=Tier.CRITICAL))


def test_the_shields_stand_apart_and_each_pair_is_linked():
    def units_at(point):
        return [shield.unit for shield in SHIELDS if shield.covers(point)]

    assert max(len(units_at((x, y))) for x in range(WIDTH) for y in range(HEIGHT)) == 1
    assert [units_at(shield.centre) for shield in SHIELDS] == [[unit] for unit in Unit]
    pairs = {frozenset(units_at(start) + units_at(end)) for start, end in LINKS}
    assert pairs == {frozenset(Unit) - {unit} for unit in Unit}


@pytest.mark.parametrize(
    ("stances", "colours"),
    [
        (("approve", "reject", "fail"), {Colour.BLUE, Colour.RED, Colour.GREY}),
        (("approve", "approve"), {Colour.BLUE, Colour.AMBER}),
    ],
)
def test_the_picture_has_the_colours_of_the_votes(stances, colours):
    picture = board_picture(voted(*stances))
    assert picture.name == "magi-0007.png"
    assert large_areas(picture) == colours


def test_the_picture_of_a_self_check_is_marked():
    decision = voted("approve", "approve", "approve")
    assert board_picture(decision.noting(phrase("note.stub"))) != board_picture(decision)
