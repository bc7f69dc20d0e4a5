"""The signals: the microcontroller on the left, and a row for each of its wires."""

from collections.abc import Iterator, Sequence

from meatnose.boards import Board
from meatnose.boards.board import HEATER
from meatnose.boards.chips import CHIPS
from meatnose.boards.parts import Channel
from tools.wiring import colours
from tools.wiring.sheet import MARGIN, WIDTH, Sheet

_ROW = 50
# From left to right.
_PINS_X, _SDA_X, _SCL_X, _CONVERTER_X, _INPUTS_X = 150, 176, 192, 220, 400
_DIVIDER_X, _SERIES_X, _PART_X = 425, 515, 585
_ADDRESS_PIN_TO = {0x48: "GND", 0x49: "3.3 V", 0x4A: "SDA", 0x4B: "SCL"}


def draw_signals(sheet: Sheet, board: Board, top: int) -> int:
    """Returns the height at which it ends."""
    sheet.heading(top, "Signals", "Numbers are GPIO numbers, not places on the header.")
    return _Signals(sheet, board, top + 34).draw()


class _Signals:
    def __init__(self, sheet: Sheet, board: Board, top: int) -> None:
        self._sheet, self._board, self._chip = sheet, board, CHIPS[board.chip]
        self._top, self._y = top, top + 52

    def draw(self) -> int:
        board, sheet, top = self._board, self._sheet, self._top
        if board.i2c:
            self._bus(board.i2c.sda, board.i2c.scl)
        self._analogue_inputs()
        self._loads()
        self._panel()

        bottom = self._y - 20
        sheet.box(MARGIN, top, _PINS_X - MARGIN, bottom - top, colours.MICROCONTROLLER)
        sheet.text(MARGIN + 8, top + 16, self._chip.name, bold=True)
        return bottom + 10

    def _next_row(self, height: int = _ROW) -> int:
        self._y += height
        return self._y - height

    def _pin(self, pin: int, y: int) -> None:
        prefix = "GP" if self._chip.platform == "rp2" else "GPIO"
        self._sheet.text(_PINS_X - 6, y, f"{prefix}{pin}", "end")

    def _part(self, y: int, name: str, detail: str, fill: str = colours.PLAIN_PART) -> None:
        self._sheet.part(_PART_X, y, WIDTH - MARGIN - _PART_X, name, detail, fill)

    def _wired(self, pin: int, name: str, detail: str, fill: str = colours.PLAIN_PART) -> int:
        y = self._next_row()
        self._pin(pin, y)
        self._sheet.wire((_PINS_X, y), (_PART_X, y))
        self._part(y, name, detail, fill)
        return y

    def _divider(self, y: int, lower: str = "10 kΩ", upper: str = "10 kΩ") -> None:
        self._sheet.resistor_to_ground(_DIVIDER_X, y, lower)
        self._sheet.resistor(_SERIES_X, y, upper)

    def _converter(self, name: str, detail: str, channels: Sequence[Channel], prefix: str) -> int:
        """A box with a sensor at each input. Returns the height of its first row."""
        sheet, first = self._sheet, self._y
        height = max(1, len(channels)) * _ROW - 12
        sheet.box(
            _CONVERTER_X, first - 19, _INPUTS_X - _CONVERTER_X, height, colours.THREE_VOLT_PART
        )
        sheet.text(_CONVERTER_X + 44, first - 8, name, bold=True)
        sheet.text(_CONVERTER_X + 44, first + (20 if channels else 8), detail)
        for channel in channels:
            y = self._next_row()
            sheet.text(_INPUTS_X - 6, y, f"{prefix}{channel.input}", "end")
            sheet.wire((_INPUTS_X, y), (_PART_X, y))
            self._part(y, *self._module(channel), colours.FIVE_VOLT_PART)
            self._divider(y)
        self._y = max(self._y, first + _ROW)
        return first

    def _module(self, channel: Channel) -> tuple[str, str]:
        supply = "the heater switch" if HEATER in self._board.outputs else "5 V"
        return f"{channel.sensor} module ({channel.name}), pin AO", f"VCC from {supply}"

    def _bus_parts(self) -> Iterator[tuple[str, str, list[Channel]]]:
        board = self._board
        for address in sorted({each.address for each in board.channels if each.address}):
            channels = [each for each in board.channels if each.address == address]
            yield f"ADS1115 0x{address:X}", f"ADDR to {_ADDRESS_PIN_TO[address]}", channels
        uses = {"climate": board.climate, "screen": board.screen, "clock, optional": board.clock}
        for use, part in uses.items():
            if part and part.address:
                yield f"{part.part.upper()} 0x{part.address:X}", use, []

    def _bus(self, sda: int, scl: int) -> None:
        sheet, top = self._sheet, self._next_row()
        rows = [self._converter(*part, "A") for part in self._bus_parts()]
        lines = (("SDA", sda, _SDA_X, 8, colours.SDA), ("SCL", scl, _SCL_X, -8, colours.SCL))
        for name, pin, x, shift, colour in lines:
            self._pin(pin, top + shift)
            sheet.wire(
                (_PINS_X, top + shift), (x, top + shift), (x, rows[-1] + shift), colour=colour
            )
            for y in rows:
                sheet.wire((x, y + shift), (_CONVERTER_X, y + shift), colour=colour)
                sheet.joint(x, y + shift, colour)
                sheet.text(_CONVERTER_X + 5, y + shift, name)

    def _analogue_inputs(self) -> None:
        board, sheet = self._board, self._sheet
        if multiplexer := board.multiplexer:
            first = self._converter("CD74HC4067", "EN to GND", board.channels, "C")
            pins = {"SIG": multiplexer.signal}
            pins |= {f"S{bit}": pin for bit, pin in enumerate(multiplexer.select)}
            for row, (name, pin) in enumerate(pins.items()):
                y = first + _ROW * row
                self._pin(pin, y)
                sheet.wire((_PINS_X, y), (_CONVERTER_X, y))
                sheet.text(_CONVERTER_X + 5, y, name)
        for channel in board.channels:
            if channel.pin is not None:
                self._divider(
                    self._wired(channel.pin, *self._module(channel), colours.FIVE_VOLT_PART)
                )
        if battery := board.battery:
            y = self._wired(
                battery.pin, "Battery +", "after the power switch", colours.BATTERY_PART
            )
            percent = battery.divider_percent
            self._divider(y, f"{percent / 5:g} kΩ", f"{(100 - percent) / 5:g} kΩ")

    def _loads(self) -> None:
        for name, pin in self._board.outputs.items():
            if name in self._board.active_low:
                raise NotImplementedError("No bundled board has an active_low output.")
            if name == HEATER:
                part = "Heater switch, enable pin", "high side: 5 V to the modules' VCC"
            else:
                part = (
                    f"MOSFET gate: {name.replace('_', ' ')}",
                    "low side, with a diode across the load",
                )
            y = self._wired(pin, *part)
            self._sheet.resistor_to_ground(_DIVIDER_X, y, "100 kΩ")

    def _panel(self) -> None:
        board = self._board
        if board.climate and board.climate.pin is not None:
            name = f"{board.climate.part.upper()}, data pin"
            self._wired(
                board.climate.pin,
                name,
                "with 4.7 kΩ from that pin to 3.3 V",
                colours.THREE_VOLT_PART,
            )
        own = []
        for name, pin in board.signals.items():
            if name == "buzzer":
                self._wired(pin, "Active piezo buzzer, +", "its other leg to GND")
            elif pin == self._chip.led:
                own.append(f"LED (pin {pin})")
            else:
                led = "LED" if name == "led" else f"{name.capitalize()} LED"
                y = self._wired(pin, f"{led}, long leg", "its short leg to GND")
                self._sheet.resistor(_SERIES_X, y, "330 Ω")
        if board.button is None:
            own.append("BOOTSEL button" if board.button_pin is None else "BOOT button")
        else:
            self._wired(board.button, "Push button", "its other leg to GND")
        if own:
            text = f"The unit also uses the board's own {' and '.join(own)}."
            self._sheet.text(_PINS_X + 14, self._next_row(30), text)
