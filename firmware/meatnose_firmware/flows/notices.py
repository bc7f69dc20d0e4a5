"""What the ready screen tells the operator before the next test."""

from micropython import const

from meatnose_firmware.condition import trial
from meatnose_firmware.condition.wear import moved_most

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from meatnose_firmware.ui.notices import Notices
    from meatnose_firmware.unit import Unit

# A few days' work, and an hour's.
FEW_VERDICTS = const(300)
FEW_TRACES = const(10)
_NUMBERED: "Final" = ("broken_channel", "storage_left", "traces_left", "days_left", "tests_left")


def notices_of(unit: "Unit") -> "Notices":
    hardware, log, model = unit.hardware, unit.log, unit.model
    test = log.test + 1
    on_trial = unit.trial_reason(test)
    unused_fault = unit.readiness.unused_fault
    wearing = None if on_trial else unit.evidence
    workday = unit.workday
    is_worn = workday.is_mostly_unsure()
    return {
        "next_test": test,
        "no_model": not model,
        "trial": on_trial,
        "control_due": unit.is_control_due(),
        "mostly_unsure": is_worn,
        "moved_channel": moved_most(unit.shifts()) if is_worn else None,
        "battery_low": bool(hardware.battery and hardware.battery.running_down),
        "broken_channel": unused_fault[1] if unused_fault else None,
        "storage_left": log.verdicts_free if log.verdicts_free <= FEW_VERDICTS else None,
        "traces_left": log.traces_free if log.traces_free <= FEW_TRACES else None,
        "days_left": trial.days_left(wearing, unit.clock.earliest_day()) if wearing else None,
        "tests_left": trial.tests_left(wearing, test) if wearing else None,
        "clock_unset": bool(wearing) and unit.clock.now_s() is None,
        "no_climate": bool(hardware.climate_sensor) and hardware.temperature_dc is None,
    }


def is_urgent(notices: "Notices") -> bool:
    """Whether something is broken or running out."""
    if notices["battery_low"] or notices["mostly_unsure"]:
        return True
    return any(notices[key] is not None for key in _NUMBERED)
