"""Inside one sensor module: the resistor to take off, and the divider that takes its place."""

from tools.wiring import colours
from tools.wiring.sheet import MARGIN, Sheet

# From left to right.
_MODULE_X, _SENSOR_X, _PIN_X, _UPPER_X, _LOWER_X, _INPUT_X = 70, 130, 400, 470, 580, 680


def draw_load_resistor(sheet: Sheet, top: int) -> int:
    """Returns the height at which it ends."""
    remark = "With the module's own resistor off, the divider's 20 kΩ is the sensor's load."
    sheet.heading(top, "The load resistor of each module", remark)
    supply_y, signal_y, ground_y = top + 54, top + 124, top + 194
    upper_y, lower_y = (supply_y + signal_y) // 2, (signal_y + ground_y) // 2
    height = ground_y - supply_y + 44
    sheet.box(_MODULE_X, supply_y - 22, _PIN_X - _MODULE_X, height, colours.FIVE_VOLT_PART)

    sheet.wire(
        (MARGIN, supply_y), (_SENSOR_X, supply_y), (_SENSOR_X, upper_y), colour=colours.FIVE_VOLTS
    )
    sheet.wire((_SENSOR_X, upper_y), (_SENSOR_X, lower_y))
    sheet.wire((_SENSOR_X, signal_y), (_INPUT_X, signal_y))
    sheet.wire((_LOWER_X, signal_y), (_LOWER_X, lower_y))
    for x in (_SENSOR_X, _LOWER_X):
        sheet.wire((x, lower_y), (x, ground_y), (MARGIN + 8, ground_y), colour=colours.GROUND)
        sheet.joint(x, signal_y)
        sheet.upright_resistor(x, lower_y)
    sheet.joint(_SENSOR_X, ground_y, colours.GROUND)
    sheet.wire((MARGIN + 8, ground_y), (MARGIN + 8, ground_y + 8), colour=colours.GROUND)
    sheet.ground(MARGIN + 8, ground_y + 8)

    sheet.text(MARGIN, supply_y - 10, "5 V")
    sheet.text(_MODULE_X + 6, supply_y - 10, "VCC")
    sheet.text(_MODULE_X + 6, ground_y - 10, "GND")
    sheet.text(_PIN_X - 6, signal_y - 10, "AO", "end")
    sheet.upright_resistor(_SENSOR_X, upper_y)
    sheet.text(_SENSOR_X + 24, upper_y, "The sensor, whose resistance falls in gas")
    sheet.cross_out(_SENSOR_X, lower_y)
    sheet.text(_SENSOR_X + 24, lower_y - 8, "Take this off if it is marked 102", bold=True)
    sheet.text(_SENSOR_X + 24, lower_y + 8, "That is 1 kΩ, which leaves little signal")
    sheet.resistor(_UPPER_X, signal_y, "10 kΩ")
    sheet.text(_LOWER_X + 14, lower_y, "10 kΩ")
    sheet.text(_PIN_X + 6, signal_y - 10, "up to 5 V")
    sheet.text(_LOWER_X + 14, signal_y - 10, "up to 2.5 V")
    sheet.part(_INPUT_X, signal_y, 166, "Analogue input", "3.3 V at most", colours.THREE_VOLT_PART)
    return ground_y + 36
