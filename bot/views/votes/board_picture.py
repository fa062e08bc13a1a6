"""The board as a picture. Its labels are Latin, since Pillow's own font has nothing else."""

from io import BytesIO
from typing import TYPE_CHECKING

from bot.chat.cards import File
from bot.chat.text import plain
from bot.views.votes import board, council
from bot.views.votes.board import BLACK, ORANGE, Point, Shield
from core.council.decision import Decision

if TYPE_CHECKING:
    from PIL.ImageDraw import ImageDraw

_PIXELS_PER_UNIT = 18
_OVERSAMPLING = 2  # Pillow draws slanted edges with steps, which shrinking smooths
_SCALE = _PIXELS_PER_UNIT * _OVERSAMPLING
_SIDE, _ABOVE, _BELOW = 1, 8, 7
_LEFT, _RIGHT = 2, board.WIDTH - 2


def board_picture(decision: Decision) -> File:
    from PIL import Image, ImageDraw

    size = _pixel((board.WIDTH + _SIDE, board.HEIGHT + _BELOW))
    image = Image.new("RGB", size, BLACK)
    draw = ImageDraw.Draw(image)
    _draw_frame(draw, decision)
    _draw_triangle(draw, decision)
    _draw_verdict(draw, decision)
    for row, entry in enumerate(board.readout(decision)):
        _write(draw, (_LEFT, 1 + 2.3 * row), entry, 1.4, ORANGE, "lm")
    png = BytesIO()
    image.reduce(_OVERSAMPLING).save(png, "PNG")
    return File(f"magi-{decision.seq:04d}.png", png.getvalue())


def _draw_frame(draw: "ImageDraw", decision: Decision) -> None:
    top, bottom = -2.4, board.HEIGHT + 2.2
    for y in (top, bottom):
        _rule(draw, (_LEFT, y), (_RIGHT, y), 0.12)
    _write(draw, (_LEFT, top - 2.2), "MAGI SYSTEM", 2.2, ORANGE, "lm")
    _write(draw, (_RIGHT, top - 2.2), decision.id, 1.4, ORANGE, "rm")
    _write(draw, (_LEFT, bottom + 2), plain(council.figures(decision)), 1.1, ORANGE, "lm")
    if any(note.code == "note.stub" for note in decision.notes):
        _write(draw, (_RIGHT, bottom + 2), "STUB: NO JUDGEMENT", 1.1, "white", "rm")


def _draw_triangle(draw: "ImageDraw", decision: Decision) -> None:
    for start, end in board.LINKS:
        _rule(draw, start, end, 0.7)
    for shield in board.SHIELDS:
        _draw_shield(draw, decision, shield)
    _write(draw, board.HUB, "MAGI", 3.2, ORANGE)


def _draw_shield(draw: "ImageDraw", decision: Decision, shield: Shield) -> None:
    corners = [_pixel(corner) for corner in shield.corners]
    draw.polygon(corners, council.colour_of(decision, shield.unit).hex)
    x, y = shield.centre
    _write(draw, (x, y - 1.8), shield.unit, 2.4, BLACK)
    _write(draw, (x, y + 1.8), board.shield_word(decision, shield.unit), 1.8, BLACK)


def _draw_verdict(draw: "ImageDraw", decision: Decision) -> None:
    left, right, top, bottom = 43.5, _RIGHT, 0, 7
    middle = (left + right) / 2
    colour = board.verdict_colour(decision).hex
    box = (_pixel((left, top)), _pixel((right, bottom)))
    draw.rectangle(box, outline=colour, width=round(0.3 * _SCALE))
    word = board.verdict_word(decision)
    _write(draw, (middle, (top + bottom) / 2), word, 2.6 if decision.verdict else 1.6, colour)
    if decision.verdict and decision.decided_by_failure:
        _write(draw, (middle, bottom + 1.6), "DECIDED BY FAILURE", 1.3, colour)


def _rule(draw: "ImageDraw", start: Point, end: Point, thickness: float) -> None:
    draw.line((_pixel(start), _pixel(end)), ORANGE, round(thickness * _SCALE))


def _write(
    draw: "ImageDraw", at: Point, text: str, height: float, colour: str, anchor: str = "mm"
) -> None:
    """The font has no bold face, so an outline thickens it."""
    size = height * _SCALE
    draw.text(_pixel(at), text, colour, anchor=anchor, font_size=size, stroke_width=size / 45)


def _pixel(point: Point) -> tuple[int, int]:
    return round((point[0] + _SIDE) * _SCALE), round((point[1] + _ABOVE) * _SCALE)
