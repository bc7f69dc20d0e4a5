"""What a unit says about itself, and that in words."""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any, NamedTuple

from pydantic import BaseModel, ValidationInfo, field_validator

from meatnose.dataset.order import Moment
from meatnose.evidence.records import check_began
from meatnose_firmware import states
from meatnose_firmware.condition.trial import LIFE_DAYS, LIFE_TESTS
from meatnose_firmware.condition.wear import moved_most
from meatnose_firmware.screening.control import DOUBLING
from meatnose_firmware.screening.fit import mismatch

SIMULATED_PREFIX = b"SIM".hex()  # of a unit's identity

TRIAL_REASONS = {
    "status": "the model is not validated",
    "counts": "the model was trained on another rig's recordings",
    "unit": "the model was trained on another unit, or on too few days of this one",
    "age": f"the model's recordings are over {LIFE_DAYS} days old, and sensors drift",
    "tests": f"the unit has run {LIFE_TESTS:,} tests since the model, and sensors drift",
    "control": "the model gave a wrong verdict in a control on this unit",
    "control_due": "that day's control had not passed",
    "no_controls": "the model is from an earlier release, and takes no control",
    "missed": "this unit missed too many samples that were later confirmed",
    "erased": "the unit's log was erased, so its tests since the model cannot be counted",
    "clock": "the clock is earlier than the model's recordings, so one of them is wrong",
}
_TRIAL_REMEDIES = {
    "age": "Record fresh specimens, train or calibrate, and flash. If the unit's date is wrong, "
    "run `meatnose doctor --set-clock`.",
    "control": "A calibration is due. Check the controls and the sensors, run `meatnose record "
    "--calibration`, calibrate, and flash.",
    "missed": "Check the sensors, record fresh specimens, train or calibrate, and flash.",
    "no_controls": "Train or calibrate it again from the same data set, and flash.",
    "clock": "Put this computer's clock right, and run `meatnose doctor --set-clock`.",
}
MISMATCHES = {
    "interface": "it was made by a release of meatnose that this firmware does not know",
    "channels": "it reads channels that the unit lacks",
    "protocol": "it was trained on another protocol",
}
RUNNING_STATES = (states.DELAY, states.INSERT, states.SAMPLE, states.REMOVE, states.PURGE)

_STATES = {
    states.SETTLING: "waiting for a steady baseline",
    states.DELAY: "measuring clean air",
    states.INSERT: "waiting for you: put the sample in, and press its button",
    states.SAMPLE: "measuring the sample",
    states.REMOVE: "waiting for you: take the sample out, and press its button",
    states.PURGE: "purging",
    states.RECOVERING: "waiting for its sensors to recover",
    states.ABORTED: "leaving a test that was stopped",
    states.FAULT: "at fault",
}
_FAULTS = {
    "dead": "{sensor} gives no signal. Check its plug, its wires and the heaters' supply.",
    "saturated": "{sensor} is at the top of its range. Air the unit, and check the divider.",
    "stuck": "{sensor} does not change. Restart the unit; if that fails, replace the sensor.",
    "noisy": "{sensor} is unsteady. Check its plug and the heaters' supply.",
    "bus": "A converter does not answer. Check its power and the I2C wires.",
    "battery": "The battery is low. Charge it.",
    "lost_frames": "Frames were lost. If that happens often, try another cable or USB socket.",
}


class Figures(NamedTuple):
    """Of a unit's own held-out specimens. The bounds are one-sided, at 95 % confidence."""

    tests: int
    decided_permille: int
    wrong_bound_permille: int | None
    miss_bound_permille: int | None
    false_alarm_bound_permille: int | None


class Status(BaseModel):
    unit: str
    firmware: str
    board: str
    channels: tuple[str, ...]
    timing: tuple[int, int, int, int]
    protocol: str
    state: str
    reason: str | None
    channel: int | None
    test: int
    model: str | None
    model_status: str | None
    trial: str | None
    mismatch: str | None
    clock: int | None
    temperature_dc: int | None
    humidity_dpct: int | None
    battery_mv: int | None
    battery_low: bool
    verdicts_free: int
    traces_free: int
    unpulled: int
    log_problem: str | None
    # The first release's firmware sends none of what follows.
    evidence: str | None = None  # the model's status on this unit, as trained
    figures: Figures | None = None
    expires_day: int | None = None  # the last on which the model counts, since 1970
    tests_left: int | None = None
    baseline_counts: dict[str, tuple[int, int]] | None = None  # as trained, by channel
    unused_channels: tuple[int, ...] = ()  # those that the model does not read
    unused_fault: tuple[str, int] | None = None  # the reason, and one of those channels
    failure: tuple[str, int] | None = None  # the reason for its latest one, and the test
    check_test: int | None = None  # the first test of its model's latest check
    finds: str | None = None  # the model's word in place of PORK
    label_count: int = 0  # of a model that has clean labels
    sides: dict[str, bool] = {}  # whether each of those is adulterated; only `pull` asks for them
    sensors: tuple[str, ...] = ()  # each channel's part name; only `pull` asks for these too

    control: str | None = None  # the sample that a control under way needs next
    control_due: bool = False
    control_labels: tuple[int, int] | None = None  # the places of its two labels in the model
    control_misses: int = 0  # controls in a row that did not pass
    recent: tuple[int, int] = (0, 0)  # of the last few tests: how many were UNSURE, of how many
    shifts: tuple[int | None, ...] = ()  # by channel, at the last control that passed

    @field_validator("baseline_counts", mode="before")
    @classmethod
    def _by_name(cls, ranges: object, info: ValidationInfo) -> object:
        """The unit sends a list, since its line has no room for the names twice."""
        if not isinstance(ranges, list):
            return ranges
        named = zip(info.data.get("channels", ()), ranges, strict=True)
        return {name: each for name, each in named if each}

    @property
    def simulated(self) -> bool:
        return self.unit.startswith(SIMULATED_PREFIX)

    @property
    def status_here(self) -> str | None:
        """What the model is on this unit now: validated, calibrated or trial."""
        if not self.model or self.mismatch:
            return None
        return "trial" if self.trial else self.evidence or self.model_status

    @property
    def expires(self) -> date | None:
        return None if self.expires_day is None else date(1970, 1, 1) + timedelta(self.expires_day)

    @property
    def check(self) -> Moment | None:
        """When the model's latest check on this unit began."""
        return check_began(self.check_test, self.expires)

    def life(self) -> dict[str, object]:
        """For `--json`."""
        expires = self.expires.isoformat() if self.expires else None
        return {
            "status": self.status_here,
            "figures": self.figures._asdict() if self.figures else None,
            "expires": expires,
            "test": self.test,
            "tests_left": self.tests_left,
        }


def describe_life(status: Status) -> str:
    parts = ["on trial" if status.trial else str(status.status_here)]
    if status.expires:
        parts.append(
            f"{'expired after' if status.trial == 'age' else 'expires after'} {status.expires}"
        )
    if status.tests_left is not None:
        parts.append(f"{status.tests_left:,} tests left")
    return ", ".join(parts)


def describe_figures(figures: Figures | None) -> str:
    if not figures or not figures.tests:
        return "none from this unit"
    tests, decided, wrong, missed, false_alarms = figures
    bounds = {"missed": missed, "false alarms": false_alarms} if missed else {"wrong": wrong}
    return f"{tests:,} tests, {decided / 10:.0f} % decided" + "".join(
        f", at most {bound / 10:.1f} % {name}" for name, bound in bounds.items() if bound
    )


def describe_trial(reason: str) -> str:
    """Why every verdict says TRIAL, and what to do."""
    remedy = _TRIAL_REMEDIES.get(reason, "Record on this unit, train or calibrate, and flash.")
    # Journals store the words of TRIAL_REASONS, which date from when a control got verdicts.
    cause = "this unit failed its control" if reason == "control" else TRIAL_REASONS[reason]
    return f"{cause}. {remedy}"


def describe_unused_fault(reason: str, channel: int, channels: Sequence[str]) -> str:
    return (
        f"{describe_fault(reason, channel, channels)} The model does not read it, so tests and "
        "recordings go on. Keep it out of the next model with `train --sensors`."
    )


def shift_percent(shift: int) -> float:
    """By how much a sensor's response differs from that in training."""
    return float(100 * 2 ** (shift / DOUBLING) - 100)


def describe_moved_sensor(shifts: Sequence[int | None], channels: Sequence[str]) -> str:
    """Empty before the first control."""
    if (channel := moved_most(shifts)) is None:
        return ""
    return (
        f"Sensor {channel + 1} ({channels[channel]}) has moved most: at the last control that "
        f"passed, its response was {shift_percent(shifts[channel] or 0):+.0f} % against training."
    )


def describe_timing(timing: Sequence[int]) -> str:
    period_ms, *frames = timing
    delay_s, sample_s, purge_s = (count * period_ms / 1000 for count in frames)
    return (
        f"{delay_s:g} s of clean air, {sample_s:g} s of sample and {purge_s:g} s of purge, "
        f"at {period_ms} ms a frame"
    )


def describe_mismatch(module: Any, channels: Sequence[str], timing: Sequence[int]) -> str | None:
    """Why a model cannot run on a unit, or None if it can."""
    reason = mismatch(module, channels, timing)
    if reason == "channels":
        lacking = ", ".join(name for name in module.CHANNELS if name not in channels)
        return f"{MISMATCHES[reason]} ({lacking}; the unit has {', '.join(channels)})"
    if reason == "protocol":
        return (
            f"{MISMATCHES[reason]} ({describe_timing(module.TIMING)}; "
            f"the unit has {describe_timing(timing)})"
        )
    return reason and MISMATCHES[reason]


def describe_fault(reason: str | None, channel: int | None, channels: Sequence[str]) -> str:
    """The part at fault, and what to do."""
    sensor = "A sensor" if channel is None else f"Sensor {channel + 1} ({channels[channel]})"
    return _FAULTS.get(reason or "", "The unit has the fault {reason}.").format(
        sensor=sensor, reason=reason
    )


def describe_state(state: str) -> str:
    return _STATES.get(state, state.replace("_", " "))


def describe_climate(status: Status) -> str:
    if status.temperature_dc is None or status.humidity_dpct is None:
        return "climate not known"
    return f"{status.temperature_dc / 10} C, {status.humidity_dpct / 10} % humidity"
