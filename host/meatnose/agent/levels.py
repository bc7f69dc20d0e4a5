"""Whether a sensor's level in clean air suits its converter, and which load resistor would."""

from meatnose_firmware.screening.health import RAIL_COUNTS

COUNTS_A_MILLIVOLT = 8
_RAIL_MV: float = RAIL_COUNTS / COUNTS_A_MILLIVOLT
# An ESP32's own converter is linear from 150 mV, and there a Pico's step is 0.5 % of the level.
_LOWEST_MV = 150
# The unit allows 2 mV for noise when it looks for an odour of 2 %.
_LOWEST_ADS1115_MV = 50
# From here an odour can raise the level by less than half.
_HIGHEST_MV = 0.7 * _RAIL_MV
_IDEAL_MV = 0.25 * _RAIL_MV
_TOO_SMALL = "Most modules come with 1 kOhm, marked 102, which is too small"
HIDDEN_BY_LOAD = (
    "The chip's own converter cannot tell a very low level from none. If the sensor is plugged "
    f"in and warm, fit a larger load resistor. {_TOO_SMALL}: take it off, so that the divider is "
    "the load."
)


def millivolts(counts: float) -> float:
    """At the converter's pin."""
    return counts / COUNTS_A_MILLIVOLT


def judge_level(level_mv: float, has_16_bits: bool) -> str | None:
    if level_mv < (_LOWEST_ADS1115_MV if has_16_bits else _LOWEST_MV):
        return "too low"
    return "too high" if level_mv > _HIGHEST_MV else None


def describe_level(sensor: str, level_mv: float) -> str:
    """For a level that `judge_level` objects to."""
    # The level is the rail's share across the load, so these odds are the load over the sensor.
    factor = _odds(_IDEAL_MV) / _odds(level_mv)
    found = f"{sensor} reads {level_mv:.0f} mV in clean air, which is too"
    if factor > 1:
        return (
            f"{found} low to be useful. Make its load resistor about {factor:.0f} times larger. "
            f"{_TOO_SMALL}."
        )
    return (
        f"{found} high: an odour has little room to raise it. If the air is clean and the divider "
        f"halves the signal, make its load resistor about {1 / factor:.0f} times smaller."
    )


def _odds(level_mv: float) -> float:
    return level_mv / (_RAIL_MV - level_mv)
