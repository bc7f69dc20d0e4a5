"""A board's picture: its signals, its supplies, and the inside of a sensor module."""

from pathlib import Path

from meatnose.boards import Board, board_names, load_board
from tools.wiring import colours
from tools.wiring.load_resistor import draw_load_resistor
from tools.wiring.power import draw_power
from tools.wiring.sheet import MARGIN, Sheet
from tools.wiring.signals import draw_signals

_IMAGES = Path(__file__).parents[2] / "docs" / "images"
_GAP = 24


def pictures() -> dict[Path, str]:
    return {_IMAGES / f"wiring-{name}.svg": draw(load_board(name)) for name in board_names()}


def draw(board: Board) -> str:
    sheet = Sheet()
    sheet.text(MARGIN, 18, f"{board.description} ({board.name})", bold=True)
    _draw_key(sheet, board, 40)
    bottom = draw_signals(sheet, board, 76)
    bottom = draw_power(sheet, board, bottom + _GAP)
    return sheet.svg(draw_load_resistor(sheet, bottom + _GAP))


def _draw_key(sheet: Sheet, board: Board, y: int) -> None:
    wires = {"5 V": colours.FIVE_VOLTS, "ground": colours.GROUND, "signal": colours.SIGNAL}
    if board.i2c:
        wires |= {"3.3 V": colours.THREE_VOLTS, "SDA": colours.SDA, "SCL": colours.SCL}
    if board.battery:
        wires["battery"] = colours.BATTERY
    for place, (name, colour) in enumerate(wires.items()):
        x = MARGIN + 100 * place
        sheet.wire((x, y), (x + 28, y), colour=colour)
        sheet.text(x + 34, y, name)
