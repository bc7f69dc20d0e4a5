"""The lines of a script that change a simulated unit or its surroundings, and press nothing."""

from dataclasses import replace
from typing import Any

from meatnose.errors import MeatnoseError
from meatnose.simulator.disturbance import UNDISTURBED
from meatnose.simulator.unit import SimulatedUnit

CHANGES = (
    "unplug CHANNEL, plug CHANNEL, power-cycle, age DAYS, replace CHANNEL, early SECONDS, "
    "late SECONDS, gain CHANNEL FACTOR, sensitivity CHANNEL FACTOR, strength FACTOR, "
    "sulphides AMOUNT, alcohols AMOUNT, aldehydes AMOUNT, background AMOUNT, cooling AMOUNT, "
    "slow-tail, three-pools, harsh or undisturbed"
)
_AMOUNTS = ("strength", "sulphides", "alcohols", "aldehydes", "background", "cooling")
_RECOVERIES = {"slow-tail": "slow_tail", "three-pools": "three_pools", "harsh": "harsh"}


def apply_change(unit: SimulatedUnit, line: str) -> bool:
    """False if the line is none of `CHANGES`."""
    match line.split():
        case ["unplug", number]:
            unit.break_sensor(_channel(unit, number), "unplugged")
        case ["plug", number]:
            unit.mend_sensor(_channel(unit, number))
        case ["power-cycle"]:
            unit.power_cycle()
        case ["age", days]:
            unit.age(_amount(days))
        case ["replace", number]:
            unit.individual = unit.individual.with_new_sensor(_channel(unit, number))
        case ["early", seconds]:
            _disturb(unit, late_s=-_amount(seconds))
        case ["late", seconds]:
            _disturb(unit, late_s=_amount(seconds))
        case ["gain" | "sensitivity" as name, number, factor]:
            others = getattr(unit.disturbance, name)
            _disturb(unit, **{name: {**others, _channel(unit, number): _amount(factor)}})
        case [name, amount] if name in _AMOUNTS:
            _disturb(unit, **{name: _amount(amount)})
        case [law] if law in _RECOVERIES:
            _disturb(unit, **{field: name == law for name, field in _RECOVERIES.items()})
        case ["undisturbed"]:
            unit.disturbance = UNDISTURBED
        case _:
            return False
    return True


def _disturb(unit: SimulatedUnit, **changes: Any) -> None:
    unit.disturbance = replace(unit.disturbance, **changes)


def _channel(unit: SimulatedUnit, number: str) -> int:
    count = len(unit.board.channels)
    if number not in map(str, range(1, count + 1)):
        raise MeatnoseError(f"There is no channel {number}. This unit has 1 to {count}.")
    return int(number) - 1


def _amount(word: str) -> float:
    try:
        return float(word)
    except ValueError:
        raise MeatnoseError(f"{word!r} is not a number such as 2 or 0.5.") from None
