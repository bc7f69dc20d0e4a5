"""Checks a unit part by part, without stopping it."""

import time
from array import array
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace

import numpy as np

from meatnose.agent.events import pass_on
from meatnose.agent.levels import HIDDEN_BY_LOAD, describe_level, judge_level, millivolts
from meatnose.command_line import join_list, quote
from meatnose.front_end import SILENT, FrontEnd
from meatnose.image.layout import firmware_version
from meatnose.link.connection import Connection, NoFirmwareError, UnitBusyError, connect
from meatnose.link.status import (
    MISMATCHES,
    RUNNING_STATES,
    Status,
    describe_fault,
    describe_moved_sensor,
    describe_state,
    describe_trial,
    describe_unused_fault,
)
from meatnose_firmware import states
from meatnose_firmware.condition.wear import is_mostly_unsure
from meatnose_firmware.flows.notices import FEW_TRACES, FEW_VERDICTS
from meatnose_firmware.screening.control import TRIES
from meatnose_firmware.screening.health import COARSE_STEP, Health, default_limits

_FRAMES = 10
# The firmware's rule can take this many to call a channel noisy, so a jumpy one is given them.
_MOST_FRAMES = 30
_JUMPY_COUNTS = 150
_FRAME_PATIENCE_S = 4
_TRIAL_PROBLEMS = ("control", "erased", "clock")
_OPTIONAL_PARTS = {"ds3231": "the unit loses the time when it is switched off"}


@dataclass(frozen=True)
class Sensor:
    name: str
    level_mv: float
    noise_mv: float
    fault: str | None
    level: str | None = None  # too low or too high
    is_12_bit: bool = False  # behind a converter that should have 16


@dataclass(frozen=True)
class Device:
    part: str
    address: int | None
    answers: bool

    @property
    def name(self) -> str:
        return self.part.upper() + ("" if self.address is None else f" at 0x{self.address:02X}")


@dataclass
class Checkup:
    """A problem keeps the unit from its work. A remark does not."""

    status: Status | None = None
    devices: list[Device] = field(default_factory=list)
    sensors: list[Sensor] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    @property
    def has_ads1115(self) -> bool:
        return any(device.part == "ads1115" for device in self.devices)

    def for_json(self) -> dict[str, object]:
        status = self.status.model_dump() | self.status.life() if self.status else {}
        parts = asdict(self)
        del parts["status"]
        return {"ok": not self.problems, "firmware": None, "model": None} | status | parts


def examine_port(port: str, set_clock: bool = False, front_end: FrontEnd = SILENT) -> Checkup:
    """A board with no firmware is a finding too."""
    try:
        with connect(port, force_clock=set_clock, front_end=front_end) as unit:
            return examine(unit, front_end)
    except NoFirmwareError as error:
        return Checkup(problems=[str(error)])


def examine(unit: Connection, front_end: FrontEnd = SILENT) -> Checkup:
    checkup = Checkup(problems=[unit.clock_trouble] if unit.clock_trouble else [])
    frames = _collect_frames(unit, front_end)
    status = checkup.status = unit.status()
    _check_devices(unit, checkup)
    _check_sensors(status, frames, checkup)
    _check_resolution(frames, checkup)
    _check_levels(status, checkup)
    _check_supplies(status, checkup)
    _check_software(status, checkup)
    _check_wear(status, checkup)
    checkup.problems = list(dict.fromkeys(checkup.problems))
    return checkup


def _collect_frames(unit: Connection, front_end: FrontEnd) -> list[list[int]]:
    frames: list[list[int]] = []
    with unit.watching():
        deadline = time.monotonic() + _FRAME_PATIENCE_S
        while not _are_enough(frames) and time.monotonic() < deadline:
            line = unit.next_event(0.1)
            pass_on(line, front_end)
            if line and line.kind == "frame":
                frames.append(line.fields["counts"])
                deadline = time.monotonic() + _FRAME_PATIENCE_S
    return frames


def _are_enough(frames: list[list[int]]) -> bool:
    if len(frames) < _FRAMES:
        return False
    return len(frames) >= _MOST_FRAMES or np.abs(np.diff(frames, 2, axis=0)).max() < _JUMPY_COUNTS


def _check_devices(unit: Connection, checkup: Checkup) -> None:
    try:
        checkup.devices = [Device(*each) for each in unit.request("devices")["devices"]]
    except UnitBusyError:
        checkup.remarks.append("The bus was not checked, because a test is under way.")
    for device in checkup.devices:
        if device.answers:
            continue
        if loss := _OPTIONAL_PARTS.get(device.part):
            checkup.remarks.append(f"No {device.name} answers, so {loss}.")
        else:
            checkup.problems.append(
                f"The {device.name} does not answer. Check its power and its wires against the "
                "board file."
            )


def _check_sensors(status: Status, frames: Sequence[Sequence[int]], checkup: Checkup) -> None:
    if status.state == states.FAULT:
        checkup.problems.append(describe_fault(status.reason, status.channel, status.channels))
    if len(frames) < 3:
        checkup.remarks.append("The unit sent too few frames to measure its sensors.")
        return
    # The unit names only its first bad channel, so each is put through the same rule here.
    for channel, (name, counts) in enumerate(
        zip(status.channels, np.transpose(frames), strict=True)
    ):
        health = Health([default_limits(status.timing[0])])
        for each in counts:
            health.push(array("H", [each]))
        fault = status.reason if status.channel == channel else health.reason
        if status.unused_fault and status.unused_fault[1] == channel:
            fault = status.unused_fault[0]
        # A heater that is warming up overshoots, and only a missing signal means anything yet.
        if status.state == states.WARMING_UP and fault != "dead":
            fault = None
        # Second differences leave out a steady rise or fall, and have six times the variance.
        noise = float(np.sqrt(np.mean(np.diff(counts, 2) ** 2) / 6))
        level = float(np.median(counts))
        checkup.sensors.append(
            Sensor(name, round(millivolts(level), 1), round(millivolts(noise), 2), fault)
        )
        if fault and channel in status.unused_channels:
            checkup.remarks.append(describe_unused_fault(fault, channel, status.channels))
        elif fault:
            checkup.problems.append(describe_fault(fault, channel, status.channels))

    sound = [each.name for each in checkup.sensors if not each.fault]
    blocks = any(
        each.fault and channel not in status.unused_channels
        for channel, each in enumerate(checkup.sensors)
    )
    if blocks and sound and status.model:
        checkup.remarks.append(
            "To go on without a broken sensor, and with no new recordings, run `meatnose train "
            f"DATASET --sensors {quote(join_list(sound))} --out MODEL`, then `meatnose flash "
            "--model MODEL`."
        )


def _check_resolution(frames: Sequence[Sequence[int]], checkup: Checkup) -> None:
    if len(frames) < _FRAMES or not checkup.has_ads1115:
        return
    counts = np.array(frames)
    coarse = np.flatnonzero(counts.any(axis=0) & ~(counts % COARSE_STEP).any(axis=0))
    # As on the unit, one such channel alone may merely be stuck.
    if len(coarse) < 2:
        return
    for channel in coarse:
        checkup.sensors[channel] = replace(checkup.sensors[channel], is_12_bit=True)
    names = ", ".join(checkup.sensors[channel].name for channel in coarse)
    checkup.remarks.append(
        f"The converter of {names} gives only 12 bits: it is probably an ADS1015 that was sold as "
        "an ADS1115. The unit works, but in steps of 2 mV, and it cannot tell a stuck sensor from "
        "a quiet one there. Fit a real ADS1115 before you record, if you can."
    )


def _check_levels(status: Status, checkup: Checkup) -> None:
    if status.state in (*RUNNING_STATES, states.RECOVERING):
        return
    # Another resistor would cost a unit its model, and a cold sensor has not found its level.
    is_warm = status.state != states.WARMING_UP
    findings = checkup.problems if is_warm and not status.model else checkup.remarks
    for channel, sensor in enumerate(checkup.sensors):
        has_16_bits = checkup.has_ads1115 and not sensor.is_12_bit
        level = None if sensor.fault else judge_level(sensor.level_mv, has_16_bits)
        if level == "too low" or (level and is_warm):
            checkup.sensors[channel] = replace(sensor, level=level)
            advice = describe_level(f"Sensor {channel + 1} ({sensor.name})", sensor.level_mv)
            findings.append(
                f"{advice} The unit then needs a new model." if status.model else advice
            )
    if not checkup.has_ads1115 and any(sensor.fault == "dead" for sensor in checkup.sensors):
        checkup.remarks.append(HIDDEN_BY_LOAD)


def _check_supplies(status: Status, checkup: Checkup) -> None:
    if status.battery_low:
        checkup.problems.append(describe_fault("battery", None, ()))
    if status.log_problem:
        checkup.problems.append(
            f"The unit cannot use its log ({status.log_problem}), so it saves no verdict. "
            "Flash it with the newest meatnose."
        )
    elif status.verdicts_free <= FEW_VERDICTS or (
        status.traces_free <= FEW_TRACES and status.unpulled
    ):
        checkup.problems.append(
            f"Storage has room for only {status.verdicts_free} verdicts and {status.traces_free} "
            "traces. Run `meatnose pull`."
        )
    if status.state in (states.WARMING_UP, states.SETTLING):
        checkup.remarks.append(
            f"The unit is {describe_state(status.state)}, so the levels will still change."
        )


def _check_wear(status: Status, checkup: Checkup) -> None:
    """From the unit's recent tests and controls."""
    moved = describe_moved_sensor(status.shifts, status.channels)
    unsure, tests = status.recent
    if is_mostly_unsure(unsure, tests):
        first = "Make the day's control. If that does not help, a" if status.control_due else "A"
        checkup.problems.append(
            f"{unsure} of the last {tests} tests were UNSURE. {first} calibration is due, unless "
            "the samples were not prepared as in training: run `meatnose record --calibration`, "
            f"then `calibrate` and `flash`. {moved}".strip()
        )
    elif moved:
        checkup.remarks.append(moved)
    if status.control_misses:
        checkup.problems.append(
            f"The last control did not pass ({status.control_misses} in a row). Make it again "
            f"with fresh samples. After {TRIES} in a row a calibration is due."
        )
    elif status.control_due:
        checkup.remarks.append(
            "Verdicts say TRIAL until the day's control has passed. Hold the button at READY, or "
            "run `meatnose test --control`."
        )


def _check_software(status: Status, checkup: Checkup) -> None:
    if status.mismatch:
        checkup.problems.append(
            f"The model cannot run: {MISMATCHES.get(status.mismatch, status.mismatch)}. "
            "Flash a model that was trained on this unit."
        )
    elif not status.model:
        checkup.remarks.append("With no model the unit only records. Train one, and flash it.")
    elif status.trial:
        findings = checkup.problems if status.trial in _TRIAL_PROBLEMS else checkup.remarks
        findings.append(f"Every verdict says TRIAL: {describe_trial(status.trial)}")
    if status.firmware != firmware_version():
        checkup.remarks.append(
            f"This meatnose has firmware {firmware_version()}. `meatnose flash` installs it."
        )
