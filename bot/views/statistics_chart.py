"""The track record as a picture. Its labels are Latin, since Pillow's own font has nothing else."""

from collections.abc import Sequence
from functools import cache
from io import BytesIO
from typing import TYPE_CHECKING

from bot.chat.cards import Colour, File
from bot.views.statistics import PERIODS_SHOWN, name_of
from bot.views.votes.board import BLACK, ORANGE
from core.council.statistics import FEWEST_OUTCOMES, Statistics

if TYPE_CHECKING:
    from PIL.ImageDraw import ImageDraw
    from PIL.ImageFont import FreeTypeFont, ImageFont

_WIDTH, _HEIGHT, _MARGIN = 960, 540, 36
_RIGHT = _WIDTH - _MARGIN
_BASE, _TALLEST = 300, 190
_WHITE = "#e8eaed"
_BLUE, _AMBER, _RED = Colour.BLUE.hex, Colour.AMBER.hex, Colour.RED.hex


def statistics_chart(found: Statistics) -> File:
    """There must be a decision to draw."""
    from PIL import Image, ImageDraw

    image = Image.new("RGB", (_WIDTH, _HEIGHT), BLACK)
    draw = ImageDraw.Draw(image)
    _draw_periods(draw, found)
    _draw_outcomes(draw, found)
    png = BytesIO()
    image.save(png, "PNG", compress_level=1)
    return File("magi-stats.png", png.getvalue())


def _draw_periods(draw: "ImageDraw", found: Statistics) -> None:
    _heading(draw, 42, f"DECISIONS BY {found.period.upper()}", ("approve", "reject", "veto"))
    periods = found.over_time[-PERIODS_SHOWN:]
    scale, step = _TALLEST / max(x.total for x in periods), (_RIGHT - _MARGIN) / PERIODS_SHOWN
    for place, period in enumerate(periods):
        middle, top = _MARGIN + step * (place + 0.5), float(_BASE)
        for count, colour in (
            (period.approve, _BLUE),
            (period.reject, _AMBER),
            (period.veto, _RED),
        ):
            if count:
                draw.rectangle((middle - 24, top - count * scale, middle + 24, top), colour)
                top -= count * scale
        draw.text((middle, top - 6), str(period.total), _WHITE, anchor="ms", font=_font(18))
        name = name_of(period, found)
        name = name[5:] if found.period == "week" else name
        draw.text((middle, _BASE + 24), name, _WHITE, anchor="ms", font=_font(15))
    draw.line((_MARGIN, _BASE, _RIGHT, _BASE), ORANGE, 2)


def _draw_outcomes(draw: "ImageDraw", found: Statistics) -> None:
    _heading(draw, 386, "HOW IT TURNED OUT", () if found.too_early else ("well", "mixed", "badly"))
    if found.too_early:
        said = f"Too early to say. Outcomes recorded: {found.outcomes.total} of {FEWEST_OUTCOMES}."
        draw.text((_MARGIN, 440), said, _WHITE, anchor="lm", font=_font(20))
        return
    rows = {"Council followed": found.when_followed, "Not followed": found.when_not_followed}
    start = 220
    scale = (_RIGHT - start - 230) / max(1, *(each.total for each in rows.values()))
    for place, (name, counts) in enumerate(rows.items()):
        y, left = 436 + 50 * place, float(start)
        draw.text((_MARGIN, y), name, _WHITE, anchor="lm", font=_font(20))
        for count, colour in ((counts.well, _BLUE), (counts.mixed, _AMBER), (counts.badly, _RED)):
            if count:
                draw.rectangle((left, y - 16, left + count * scale, y + 16), colour)
                left += count * scale
        said = f"{counts.well} of {counts.total} went well" if counts.total else "no outcomes"
        draw.text((left + 10, y), said, _WHITE, anchor="lm", font=_font(18))


def _heading(draw: "ImageDraw", y: int, title: str, legend: Sequence[str]) -> None:
    draw.text((_MARGIN, y), title, ORANGE, anchor="lm", font=_font(24))
    for place, (name, colour) in enumerate(zip(legend, (_BLUE, _AMBER, _RED), strict=False)):
        left = _RIGHT - 320 + 120 * place
        draw.rectangle((left, y - 8, left + 16, y + 8), colour)
        draw.text((left + 24, y), name, _WHITE, anchor="lm", font=_font(18))


@cache
def _font(size: int) -> "FreeTypeFont | ImageFont":
    """Loading it takes longer than drawing a label."""
    from PIL.ImageFont import load_default

    return load_default(size)
