"""The three-shield board in characters. A character is one unit of the board wide and two high."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderResult
from rich.style import Style
from rich.text import Text

from bot.chat.cards import Colour, Preformatted
from bot.cli.screen import drawn
from bot.views.votes import board
from bot.views.votes.board import Point, Shield
from bot.views.votes.card import decision_card
from bot.views.votes.council import colour_of
from core.council.decision import Decision
from core.council.units import Unit

_UNLIT = "#3a2706"
# Seconds for one flash. They share no beat, and all stay under the three a second that can harm.
_FLICKER_PERIODS = {Unit.MELCHIOR: 0.43, Unit.BALTHASAR: 0.71, Unit.CASPER: 0.59}
_VERDICT: Point = (50.5, 3)

Pixel = tuple[int, int]
Cell = tuple[str, Style]


@dataclass(frozen=True)
class Board:
    """Drawn anew at each refresh, which makes the shields flicker."""

    decision: Decision

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        card = decision_card(self.decision)
        if options.max_width < board.WIDTH or not card.blocks:
            yield drawn(card)
            return
        coloured = console.color_system is not None and not console.no_color
        canvas = _Canvas(filled=coloured and not options.ascii_only, ascii=options.ascii_only)
        _paint(canvas, self.decision, console.get_time())
        # The board takes the place of the card's readout and blocks.
        body = tuple(part for part in card.body if not isinstance(part, Preformatted))
        yield drawn(replace(card, body=body, blocks=()))
        yield from (Text(), *canvas.rows(), Text())


class _Canvas:
    """Half-character pixels, with words on top. Without colour, shields are outlines."""

    def __init__(self, *, filled: bool, ascii: bool) -> None:
        self.filled = filled
        self._ascii = ascii
        self._pixels: dict[Pixel, str] = {}
        self._letters: dict[Pixel, Cell] = {}

    def paint(self, pixels: frozenset[Pixel], colour: str) -> None:
        self._pixels.update(dict.fromkeys(pixels, colour))

    def write(self, start: Point, text: str, style: Style) -> None:
        column, row = int(start[0]), int(start[1] // 2)
        self._letters.update({(column + n, row): ("", style) for n in range(cell_len(text))})
        self._letters[column, row] = (text, style)

    def centre(self, middle: Point, text: str, style: Style) -> None:
        self.write((middle[0] - cell_len(text) // 2, middle[1]), text, style)

    def rows(self) -> Iterator[Text]:
        for row in range(board.HEIGHT // 2):
            yield Text.assemble(*(self._cell(column, row) for column in range(board.WIDTH)))

    def _cell(self, column: int, row: int) -> Cell:
        if letters := self._letters.get((column, row)):
            return letters
        upper, lower = (self._pixels.get((column, 2 * row + half)) for half in (0, 1))
        if not (upper or lower):
            return " ", Style()
        if self._ascii:
            return "#", Style(color=upper or lower)
        if upper and lower:
            # With a background too, fonts leave no seam between the lines.
            whole = upper == lower or not self.filled
            return "█" if whole else "▀", Style(color=upper, bgcolor=lower)
        return "▀" if upper else "▄", Style(color=upper or lower)


def _paint(canvas: _Canvas, decision: Decision, seconds: float) -> None:
    canvas.paint(_links(), board.ORANGE)
    for shield in board.SHIELDS:
        _paint_shield(canvas, decision, shield, seconds)
    for row, entry in enumerate(board.readout(decision)):
        canvas.write((0, 2 * row), entry, Style(color=board.ORANGE))
    canvas.centre(board.HUB, "MAGI", Style(color=board.ORANGE, bold=True))
    word = board.verdict_word(decision)
    if decision.verdict:
        word = f"{decision.verdict.label} {word}"
    style = Style(color=board.BLACK, bgcolor=board.verdict_colour(decision).hex, bold=True)
    canvas.centre(_VERDICT, f" {word} ", style)


def _paint_shield(canvas: _Canvas, decision: Decision, shield: Shield, seconds: float) -> None:
    opinion = decision.opinion_of(shield.unit)
    lit = opinion is not None or seconds / _FLICKER_PERIODS[shield.unit] % 1 < 0.5
    colour = colour_of(decision, shield.unit).hex
    ground = colour if lit else _UNLIT
    if canvas.filled:
        canvas.paint(_area(shield), ground)
        style = Style(color=board.BLACK if lit else Colour.AMBER.hex, bgcolor=ground, bold=True)
    else:
        canvas.paint(_outline(shield), ground)
        style = Style(color=colour, bold=True)
    x, y = shield.centre
    canvas.centre((x, y - 2), shield.unit, style)
    canvas.centre((x, y + 2), board.shield_word(decision, shield.unit), style)


@cache
def _area(shield: Shield) -> frozenset[Pixel]:
    everywhere = ((x, y) for x in range(board.WIDTH) for y in range(board.HEIGHT))
    return frozenset((x, y) for x, y in everywhere if shield.covers((x + 0.5, y + 0.5)))


@cache
def _outline(shield: Shield) -> frozenset[Pixel]:
    area = _area(shield)
    return frozenset(
        (x, y) for x, y in area if not {(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)} <= area
    )


@cache
def _links() -> frozenset[Pixel]:
    steps = [(n + 0.5) / board.WIDTH for n in range(board.WIDTH)]
    pixels = frozenset(
        (int(x1 + (x2 - x1) * step + side), int(y1 + (y2 - y1) * step))
        for (x1, y1), (x2, y2) in board.LINKS
        for step in steps
        for side in (-0.5, 0.5)
    )
    return pixels.difference(*map(_area, board.SHIELDS))
