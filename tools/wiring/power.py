"""The supplies: the source on the left, and a row from it to ground for each load."""

from meatnose.boards import Board
from meatnose.boards.board import HEATER
from meatnose.boards.chips import CHIPS
from tools.wiring import colours
from tools.wiring.sheet import MARGIN, PART_HEIGHT, Sheet

# From left to right.
_SOURCE_X, _RAIL_X, _BETWEEN_X, _PART_X, _GROUND_X = 245, 405, 430, 605, 840
_SOURCE_WIDTH, _BETWEEN_WIDTH, _PART_WIDTH = 140, 150, 215
_ROW = 52


def draw_power(sheet: Sheet, board: Board, top: int) -> int:
    """Returns the height at which it ends."""
    remark = "Do not run the heaters from a USB 2 port. Join all grounds at the 5 V supply."
    sheet.heading(top, "Power", remark)
    return _Power(sheet, board, top + 76).draw()


class _Power:
    def __init__(self, sheet: Sheet, board: Board, first_y: int) -> None:
        self._sheet, self._board = sheet, board
        self._is_pico = CHIPS[board.chip].platform == "rp2"
        self._first_y = self._y = first_y

    def draw(self) -> int:
        self._sensors()
        self._loads()
        if self._board.battery:
            self._microcontroller()
        else:
            self._from_computer()
        self._three_volts()
        self._source(ground_y=self._y - 14)
        return self._y

    def _row_from_rail(self, to_x: int, height: int = _ROW) -> int:
        y, self._y = self._y, self._y + height
        self._sheet.wire(
            (_RAIL_X, self._first_y), (_RAIL_X, y), (to_x, y), colour=colours.FIVE_VOLTS
        )
        if y > self._first_y:
            for joint_y in (self._first_y, y):
                self._sheet.joint(_RAIL_X, joint_y, colours.FIVE_VOLTS)
        return y

    def _to_ground(self, x: int, y: int) -> None:
        self._sheet.wire((x, y), (_GROUND_X, y), colour=colours.GROUND)
        self._sheet.joint(_GROUND_X, y, colours.GROUND)

    def _grounded_part(self, y: int, name: str, detail: str, fill: str) -> None:
        self._to_ground(_PART_X, y)
        self._sheet.part(_PART_X, y, _PART_WIDTH, name, detail, fill)

    def _sensors(self) -> None:
        y = self._row_from_rail(_PART_X)
        fill = colours.FIVE_VOLT_PART
        if HEATER in self._board.outputs:
            self._sheet.part(_BETWEEN_X, y, _BETWEEN_WIDTH, "Heater switch", "high side, 2 A", fill)
        count = len(self._board.channels)
        # The heaters' current must not flow in the ground wire of the converters.
        above, minus_x = y - 32, _SOURCE_X + _SOURCE_WIDTH // 2
        self._sheet.wire(
            *((_PART_X, y), (_GROUND_X, y), (_GROUND_X, above), (minus_x, above), (minus_x, y)),
            colour=colours.GROUND,
        )
        self._sheet.text(_GROUND_X, above - 10, "the heaters' own ground wire", "end")
        self._sheet.part(_PART_X, y, _PART_WIDTH, f"{count} sensor modules", "VCC and GND", fill)

    def _loads(self) -> None:
        sheet = self._sheet
        loads = [name for name in self._board.outputs if name != HEATER]
        for name in loads:
            y = self._row_from_rail(_PART_X, _ROW + 22)
            left, right = _BETWEEN_X - 12, _BETWEEN_X + _BETWEEN_WIDTH + 12
            sheet.wire(
                (left, y), (left, y + 37), (right, y + 37), (right, y), colour=colours.FIVE_VOLTS
            )
            for x in (left, right):
                sheet.joint(x, y, colours.FIVE_VOLTS)
            sheet.diode(_BETWEEN_X + 42, _BETWEEN_X + 30, y + 37)
            sheet.text(_BETWEEN_X + 48, y + 27, "flyback diode")
            load = name.replace("_", " ").capitalize()
            sheet.part(_BETWEEN_X, y, _BETWEEN_WIDTH, load, "5 V", colours.FIVE_VOLT_PART)
            self._grounded_part(y, "MOSFET", "drain left, source right", colours.PLAIN_PART)
        if loads:
            y = self._row_from_rail(_BETWEEN_X + 70, _ROW - 8)
            sheet.capacitor(_BETWEEN_X + 70, y)
            self._to_ground(_BETWEEN_X + 76, y)
            sheet.text(_BETWEEN_X + 86, y - 10, f"470 µF, close to the {loads[0]}")

    def _microcontroller(self) -> None:
        sheet, y = self._sheet, self._row_from_rail(_PART_X)
        if self._is_pico:
            sheet.diode(_BETWEEN_X + 68, _BETWEEN_X + 80, y)
            sheet.text(_BETWEEN_X + 74, y - 16, "Schottky diode", "middle")
            self._grounded_part(y, "Pico: VSYS and GND", "not VBUS", colours.MICROCONTROLLER)
        else:
            lead = "Short USB lead", "or else the computer's"
            sheet.part(_BETWEEN_X, y, _BETWEEN_WIDTH, *lead, colours.FIVE_VOLT_PART)
            socket = "The board's USB socket", "Leave its 5V pin free"
            self._grounded_part(y, *socket, colours.MICROCONTROLLER)

    def _from_computer(self) -> None:
        y, self._y = self._y, self._y + _ROW
        self._sheet.wire((_BETWEEN_X, y), (_PART_X, y), colour=colours.FIVE_VOLTS)
        self._sheet.part(_BETWEEN_X, y, _BETWEEN_WIDTH, "Computer", "USB cable", colours.PLAIN_PART)
        self._grounded_part(y, "The board", "Only GND joins the supply", colours.MICROCONTROLLER)

    def _three_volts(self) -> None:
        board = self._board
        parts: list[str] = [] if board.converter == "internal" else [board.converter]
        parts += [each.part for each in (board.climate, board.screen, board.clock) if each]
        if not parts:
            return
        sheet, first_y, branch_x = self._sheet, self._y, _PART_X - 12
        for part in parts:
            y, self._y = self._y, self._y + _ROW - 8
            sheet.wire(
                *((_BETWEEN_X, first_y), (branch_x, first_y), (branch_x, y), (_PART_X, y)),
                colour=colours.THREE_VOLTS,
            )
            sheet.joint(branch_x, y, colours.THREE_VOLTS)
            name = "Each ADS1115" if part == "ads1115" else part.upper()
            self._grounded_part(y, name, "never on 5 V", colours.THREE_VOLT_PART)
        pin = "The board's 3V3 pin", "an output"
        sheet.part(_BETWEEN_X, first_y, _BETWEEN_WIDTH, *pin, colours.MICROCONTROLLER)

    def _source(self, ground_y: int) -> None:
        sheet, y = self._sheet, self._first_y
        minus_x = _SOURCE_X + _SOURCE_WIDTH // 2
        sheet.wire((_SOURCE_X, y), (_RAIL_X, y), colour=colours.FIVE_VOLTS)
        sheet.wire(
            *((_GROUND_X, y + _ROW), (_GROUND_X, ground_y), (minus_x, ground_y), (minus_x, y)),
            colour=colours.GROUND,
        )
        sheet.text(minus_x + 6, y + PART_HEIGHT, "GND")
        source = "5 V supply", "1 A or more"
        if self._board.battery:
            self._battery(minus_x, y)
            source = "Boost converter", "5 V, 3 A"
        sheet.part(_SOURCE_X, y, _SOURCE_WIDTH, *source, colours.FIVE_VOLT_PART)

    def _battery(self, minus_x: int, y: int) -> None:
        sheet, tap_x, minus_y = self._sheet, _SOURCE_X - 20, y + 86
        sheet.wire((MARGIN, y), (160, y), (186, y - 12), colour=colours.BATTERY)
        sheet.wire((188, y), (_SOURCE_X, y), colour=colours.BATTERY)
        sheet.text(174, y - 24, "switch", "middle")
        sheet.wire((tap_x, y), (tap_x, y + 34), colour=colours.BATTERY)
        sheet.joint(tap_x, y, colours.BATTERY)
        sheet.text(tap_x, y + 44, "to the battery's divider", "middle")
        sheet.wire((76, y), (76, minus_y), (minus_x, minus_y), colour=colours.GROUND)
        sheet.joint(minus_x, minus_y, colours.GROUND)
        sheet.part(MARGIN, y, 126, "Cells, 3.7 V", "fuse and protection", colours.BATTERY_PART)
