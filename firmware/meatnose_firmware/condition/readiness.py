"""Whether a test may start: the battery, the warm-up, the sensors' health and their recovery."""

from micropython import const

from meatnose_firmware import states
from meatnose_firmware.condition.settling import Settling
from meatnose_firmware.screening.health import UNCHECKED, Health, default_limits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from array import array
    from collections.abc import Sequence

    from meatnose_firmware.screening.interface import Model

# For a model that does not say how much of the last sample it tolerates.
_RESIDUE_PERMILLE = const(7)
# Between tests a unit takes one frame a second, so these seconds are counts of frames.
PERIOD_MS = const(1000)
# A fault is over after this many good frames. Noise may take nearly as many to show again.
_MENDED_FRAMES = const(30)
# Sensors that have not come back by then have a new baseline, and must settle on it.
_RECOVERY_LIMIT_S = const(900)
_SETTLING_LIMIT_S = const(900)
# A cold sensor overshoots for longer than this. One that stays steady so soon was still warm.
_STILL_WARM_WITHIN_S = const(300)
# Long enough to show a stuck channel.
_WATCH_FRAMES = const(65)


def plain_health(period_ms: int, checked: "Sequence[object]") -> Health:
    """The checks that need no model, on each channel whose item is true."""
    return Health([default_limits(period_ms) if each else UNCHECKED for each in checked])


def settling_for(model: "Model | None", channels: "Sequence[str]") -> Settling:
    """A channel that the model does not read does not count."""
    if not model:
        return Settling([_RESIDUE_PERMILLE] * len(channels))

    def by_channel(values: "Sequence[int]") -> list[int]:
        named = dict(zip(model.CHANNELS, values))
        return [named.get(name, 0) for name in channels]

    permille = by_channel(model.RESIDUE_PERMILLE or [_RESIDUE_PERMILLE] * len(channels))
    if not model.RESIDUE:
        return Settling(permille)
    from meatnose_firmware.condition.queue import QueueSettling

    return QueueSettling(permille, by_channel(model.RESIDUE.ready_falls), model.RESIDUE.span_s)


class Readiness:
    """`reason` and `channel` describe the state FAULT.

    `unused_fault` is the reason and channel of a fault that blocks nothing, since the model does
    not read that channel.
    """

    def __init__(
        self, settling: Settling, used: "Sequence[bool]", warm_up_s: int, settle: bool
    ) -> None:
        """Without `settle`, only the battery, the bus and the warm-up hold a test back."""
        self.state = states.WARMING_UP
        self.reason: str | None = None
        self.channel: int | None = None
        self.warm_up_s = warm_up_s
        self.heated_s = 0
        self.settling = settling
        # A model's own limits are for the protocol's pace, and for air that moves.
        self._health = plain_health(PERIOD_MS, used)
        unused = [not each for each in used]
        self._unused_health = plain_health(PERIOD_MS, unused) if any(unused) else None
        self.unused_fault: tuple[str, int] | None = None
        self._unused_frames = self._steady_s = 0
        self._is_checking = False
        self._settle = settle
        self._has_settled = not settle
        self._waited_s = 0
        self._fault: str | None = None
        self._faulty_channel: int | None = None
        self._frames_to_mend = self._last_counts = 0

    def needs_purge(self) -> bool:
        return self._settle and not self.settling.recovered()

    def report(self, reason: str, channel: int | None) -> None:
        """A sensor or the bus has failed, which prevents tests until it works again."""
        if self._settle or reason == "bus":
            self._fault, self._faulty_channel = reason, channel
            self._frames_to_mend = _MENDED_FRAMES

    def resume(self) -> None:
        """A test is over, and the next frame does not follow on from the last."""
        self._health.clear()
        self._waited_s = 0

    def update(self, frame: "array[int] | None", battery_low: bool) -> None:
        """Call once a second. `frame` is None if it could not be read."""
        if battery_low:
            # The heaters go off to spare the cell, so the warm-up starts again.
            self.heated_s = self._waited_s = self._steady_s = 0
            self._has_settled, self._is_checking = not self._settle, False
            self.settling.start_afresh()
            self._become(states.FAULT, "battery")
            return
        warm = self.heated_s >= self.warm_up_s
        if not warm:
            self._warm_up()
        if frame:
            self.settling.push(frame)
            self._mend(frame)
            # Cold sensors read low, and then overshoot. But READY must not come before the checks.
            if self.heated_s >= self.warm_up_s // 2 or self._steady_s:
                self._is_checking = True
            if self._is_checking:
                self._check_health(frame)
                self._check_unused(frame)
        if warm:
            self._wait_for_baseline()

        if self._fault:
            self._become(states.FAULT, self._fault, self._faulty_channel)
        elif not warm:
            self._become(states.WARMING_UP)
        elif self.needs_purge():
            self._become(states.RECOVERING)
        elif self._has_settled:
            self._become(states.READY)
        elif self._waited_s < _SETTLING_LIMIT_S:
            self._become(states.SETTLING)
        else:
            self._become(states.FAULT, "noisy", self.settling.drifting_channel)

    def _become(self, state: str, reason: str | None = None, channel: int | None = None) -> None:
        self.state, self.reason, self.channel = state, reason, channel

    def _warm_up(self) -> None:
        self.heated_s += 1
        may_be_warm = self._settle and not self._fault and self.heated_s <= _STILL_WARM_WITHIN_S
        self._steady_s = self._steady_s + 1 if may_be_warm and self.settling.steady() else 0
        if self._steady_s == _WATCH_FRAMES:
            self.heated_s = self.warm_up_s

    def _check_unused(self, frame: "array[int]") -> None:
        health = self._unused_health
        if not health:
            return
        health.push(frame)
        self._unused_frames += 1
        if health.reason or self._unused_frames == _WATCH_FRAMES:
            self.unused_fault = (health.reason, health.channel or 0) if health.reason else None
            self._unused_frames = 0
            health.clear()

    def _check_health(self, frame: "array[int]") -> None:
        health = self._health
        health.push(frame)
        if health.reason:
            self.report(health.reason, health.channel)
            health.clear()

    def _mend(self, frame: "array[int]") -> None:
        if not self._fault:
            return
        counts = frame[self._faulty_channel or 0]
        if self._fault != "stuck" or counts != self._last_counts:
            self._frames_to_mend -= 1
        self._last_counts = counts
        if not self._frames_to_mend:
            self._fault = None

    def _wait_for_baseline(self) -> None:
        if self.needs_purge():
            self._waited_s += 1
            if self._waited_s >= _RECOVERY_LIMIT_S:
                self.settling.start_afresh()
                self._has_settled, self._waited_s = False, 0
        elif self._fault:
            self._waited_s = 0
            # A sensor that has been off its socket is cold, even once it reads again.
            if self._fault == "dead":
                self.settling.start_afresh()
                self._has_settled = False
        elif not self._has_settled:
            self._has_settled = self.settling.steady()
            self._waited_s += 1
