"""What the ready screen tells the operator before the next test."""

from micropython import const

from meatnose_firmware import trial

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from meatnose_firmware.app import App

# A few days' work, and an hour's.
FEW_VERDICTS = const(300)
FEW_TRACES = const(10)
_COUNTDOWNS = ("storage_left", "traces_left", "days_left", "tests_left")


def notices_of(app: "App") -> "dict[str, Any]":
    """The arguments of `Screen.ready`."""
    hardware, log, model = app.hardware, app.log, app.model
    test = log.test + 1
    on_trial = bool(app.trial_reason(test))
    wears_out = bool(model) and not on_trial
    return {
        "next_test": test,
        "no_model": not model,
        "trial": on_trial,
        "battery_low": bool(hardware.battery and hardware.battery.running_down),
        "storage_left": log.verdicts_free if log.verdicts_free <= FEW_VERDICTS else None,
        "traces_left": log.traces_free if log.traces_free <= FEW_TRACES else None,
        "days_left": trial.days_left(model, app.clock.earliest_day()) if wears_out else None,
        "tests_left": trial.tests_left(model, test) if wears_out else None,
        "clock_unset": wears_out and app.clock.now_s() is None,
        "no_climate": bool(hardware.climate_sensor) and hardware.temperature_dc is None,
    }


def is_urgent(notices: "dict[str, Any]") -> bool:
    """Whether something is running out."""
    return notices["battery_low"] or any(notices[key] is not None for key in _COUNTDOWNS)
