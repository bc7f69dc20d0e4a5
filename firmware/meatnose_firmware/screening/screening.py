"""Frames in, verdict out. The unit, `predict` and the trainer's evaluation all run this."""

from meatnose_firmware.screening.health import UNCHECKED, Health, default_limits
from meatnose_firmware.screening.judge import Judge
from meatnose_firmware.screening.onset import spare_rows
from meatnose_firmware.screening.trace import FORGOTTEN_FRAMES, Trace, default_level
from meatnose_firmware.screening.verdict import FAULT, Verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from array import array
    from collections.abc import Sequence

    from meatnose_firmware.screening.adjustment import Adjustment
    from meatnose_firmware.screening.control import Control
    from meatnose_firmware.screening.health import Limits
    from meatnose_firmware.screening.interface import Model


class Screening:
    """Everything is allocated here, once. The model, if any, must fit the channels and timing.

    A model that `finds_onset` bears a longer delay, and one that is up to `spare_frames` shorter.
    """

    def __init__(
        self, model: "Model | None", channels: "Sequence[str]", timing: "Sequence[int]"
    ) -> None:
        self._period_ms, self._usual_delay_frames = timing[0], timing[1]
        self.finds_onset = bool(model and model.ONSET)
        self.spare_frames = 0
        if model:
            level = model.HAAR_LEVEL
            frame_count = max(timing[1] + timing[2], model.LAST_FRAME) + FORGOTTEN_FRAMES
            if model.ONSET:
                self.spare_frames = spare_rows(model.ONSET, level, timing) << level
        else:
            frame_count = sum(timing[1:])
            level = default_level(frame_count, len(channels))
        self.trace = Trace(frame_count, len(channels), level)
        self.verdict = Verdict(len(model.LABELS) if model else 0)

        limits: list[Limits] = [default_limits(self._period_ms)] * len(channels)
        self._judge = None
        if model:
            columns = [channels.index(name) for name in model.CHANNELS]
            limits = [UNCHECKED] * len(channels)
            for column, its_limits in zip(columns, model.HEALTH):
                limits[column] = its_limits
            self._judge = Judge(model, self.trace, columns, self.verdict)
        self.health = Health(limits, self.trace.latest)
        self.start(None, None)

    def start(
        self,
        temperature_dc: int | None,
        humidity_dpct: int | None,
        adjustment: "Adjustment | None" = None,
        control: "Control | None" = None,
    ) -> None:
        self.trace.start()
        self.health.clear()
        self.verdict.clear()
        if self._judge:
            self._judge.start(temperature_dc, humidity_dpct, adjustment, control)
        self.settled = False
        self.frames = 0
        self.delay_frames = self._usual_delay_frames

    def shorten_delay(self, frames: int) -> None:
        """By up to so many frames. Call it before the first."""
        level = self.trace.level
        self._set_delay(self.delay_frames - (min(frames, self.spare_frames) >> level << level))

    def skip(self, frames: int) -> None:
        """The first so many frames will not come. The caller puts their rows into the trace."""
        self.frames = frames
        self.trace.start(frames)

    def prolong_delay(self) -> None:
        """The next frame belongs to the delay too, whose oldest frames make room for it."""
        if self.delay_frames == self._usual_delay_frames + FORGOTTEN_FRAMES:
            self.trace.forget_oldest()
            self.frames -= FORGOTTEN_FRAMES
        self._set_delay(self.frames + 1)

    def push(self, frame: "array[int]") -> bool:
        """Take the next frame. True once: on the frame that settles the verdict."""
        frames = self.frames = self.frames + 1
        health, trace, judge = self.health, self.trace, self._judge
        health.push(frame)
        ends_a_row = not frames % trace.frames_a_row
        if ends_a_row:
            trace.extend(frames)
        if self.settled:
            return False
        if health.reason:
            return self.fail(health.reason, health.channel)
        if not ends_a_row or not judge or frames <= self.delay_frames:
            return False
        return judge.advance() and self._settle()

    def fail(self, reason: str, channel: int | None = None) -> bool:
        """Settle on a fault. False if the verdict was settled before."""
        if self.settled:
            return False
        verdict = self.verdict
        verdict.clear()
        verdict.outcome, verdict.reason, verdict.channel = FAULT, reason, channel
        return self._settle()

    def _set_delay(self, frames: int) -> None:
        self.delay_frames = frames
        if self._judge:
            self._judge.shift((frames - self._usual_delay_frames) >> self.trace.level)

    def _settle(self) -> bool:
        self.verdict.elapsed_ms = max(0, self.frames - self.delay_frames) * self._period_ms
        self.settled = True
        return True
