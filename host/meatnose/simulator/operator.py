"""Plays the person at a simulated unit: puts samples in, presses the button, reads the verdict."""

import math
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from meatnose.dataset.recording import AIR
from meatnose.errors import MeatnoseError
from meatnose.link.lines import Line, LineReader, encode
from meatnose.simulator.pace import Pace
from meatnose.simulator.samples import SOLVENT
from meatnose.simulator.unit import SimulatedUnit
from meatnose_firmware import states

Fields = dict[str, Any]

_IDLE = (states.READY, states.FAULT)
_PROMPTS = (states.INSERT, states.REMOVE)
_TURN_S = 1.0
_HOLD_S = 1.5
_ANSWER_S = 5.0
# Longer than the longest warm-up or test that a board file allows.
_PATIENCE_S = 4 * 24 * 3600
_START_UP_S = 60
_ATTEMPTS = 3
# More than a few runs of `flash` cause.
_MOST_RESETS = 30


class Operator:
    """Learns what the unit does from the link's lines, which it overhears in both directions."""

    def __init__(self, unit: SimulatedUnit, pace: Pace | None = None) -> None:
        """Without a pace, waiting takes no real time, and gives up on a unit that never starts."""
        self.unit = unit
        self.state: str | None = None
        self.verdict: Fields | None = None
        # The sample that a control asks for, and the link's line about the last one that ended.
        self.prompt: Fields | None = None
        self.last_control: Fields = {}
        self.listeners: list[Callable[[Line], None]] = []
        self.sample = AIR
        # What it takes to put a sample in a chamber or take it out, and again to reach the button.
        self.handling_s = 0.0
        self._specimen: str | None = None
        self._pace = pace
        # The sample and specimen of the run that is under way, or about to begin.
        self._in_hand: tuple[str, str] | None = None
        self._answers_prompts = False
        self._is_watched = False
        # `doctor --first-run` asks for a tissue with alcohol, and later for a press.
        self._holds_tissue = self._owes_press = False
        self._ends = 0
        self._taken_s = self._delay_s = 0.0
        self._resets = len(unit.resets)
        self._from_unit, self._from_host = LineReader(), LineReader()
        unit.listeners.append(self._hear_unit)
        unit.input_listeners.append(self._hear_host)
        self._hear_unit(bytes(unit.received))

    @property
    def is_busy(self) -> bool:
        """Whether the unit is working through something that needs nobody."""
        if self.state in _PROMPTS:
            return self._answers_prompts
        return self.state is not None and self.state not in _IDLE

    def choose(self, sample: str, specimen: str | None = None) -> None:
        """The sample of the next tests by button: a new specimen, unless one is named."""
        self.sample, self._specimen = sample, specimen

    def press(self, duration_s: float = 0.1) -> None:
        """Do with the sample what the screen asks, and press the button."""
        if self.state == states.READY:
            self._take_chosen_sample()
        self._follow_prompt()
        self.unit.press(duration_s)

    def hold(self) -> None:
        """Hold the button, and let the unit answer."""
        self.unit.press(_HOLD_S)
        self.unit.run(_TURN_S)

    def turn(self) -> None:
        """Let a little time pass."""
        self._answer_prompt()
        if self._pace:
            self._pace.turn(self.is_busy)
        else:
            self.unit.run(_TURN_S)

    def wait_until_idle(self) -> None:
        """Until the unit is ready or at fault."""
        self._wait(lambda: self.state in _IDLE)

    def test(self, sample: str | None = None, specimen: str | None = None) -> Fields:
        """One whole test by the button. Returns the fields of the link's `verdict` line."""
        with self.unit.lock:
            if sample:
                self.choose(sample, specimen)
            # A host may start a recording or restart the unit first. Then the test is done again.
            for _ in range(_ATTEMPTS):
                self.wait_until_idle()
                if verdict := self._try_test():
                    return verdict
            raise self._trouble("gives no verdict")

    def control(self, clean: str, adulterated: str) -> Fields | None:
        """One whole control, with new specimens: the link's `control` line, or None at a fault."""
        with self.unit.lock:
            chosen = self.sample, self._specimen
            if not self.open_control():
                return None
            for sample in (clean, adulterated):
                if self.prompt:
                    self.test(sample)
                    self.wait_until_idle()
            self._wait(lambda: not self.prompt)
            self.choose(*chosen)
            return self.last_control

    def open_control(self) -> bool:
        """As a host does, so that it works from any page. False if a fault prevents it."""
        self.wait_until_idle()
        if self.prompt and self.prompt["control"] != states.CLEAN:
            self._request("abort")
        self._request("control")
        if not self.prompt and self.state != states.FAULT:
            raise MeatnoseError(
                "The simulated unit takes no control. It needs a model with clean labels, "
                "trained by this release."
            )
        return bool(self.prompt)

    def set_clock(self, unix_s: int) -> None:
        self._request("hello", time=unix_s, force=True)

    @contextmanager
    def in_background(self, speed: float = math.inf, watched_speed: float = 1) -> Iterator[None]:
        """Keep the unit running for the programs that use its port.

        An idle unit runs in real time, or at `watched_speed` while a program watches its frames.
        """
        pace, stop = Pace(self.unit, speed), threading.Event()

        def run() -> None:
            while not stop.is_set():
                with self.unit.lock:
                    self._answer_prompt()
                pace.idle_speed = watched_speed if self._is_watched and self.state else 1
                pace.turn(self.is_busy)

        with ThreadPoolExecutor(1) as pool:
            running = pool.submit(run)
            try:
                yield
            finally:
                stop.set()
                running.result()

    def _request(self, kind: str, **fields: object) -> None:
        self.unit.send(encode(0, kind, fields))
        self.unit.run(_TURN_S)

    def _try_test(self) -> Fields | None:
        ends, self.verdict = self._ends, None
        self._answers_prompts = True
        self.press()
        give_up_s = self.unit.time_s + _ANSWER_S
        self._wait(lambda: self.verdict or self.is_busy or self.unit.time_s > give_up_s)
        self._wait(lambda: self._ends > ends or not self.is_busy)
        self._answers_prompts = False
        return self.verdict

    def _follow_prompt(self) -> None:
        if self.state == states.INSERT and self._in_hand and not self.unit.sample:
            self.unit.put_sample(*self._in_hand)
        elif self.state == states.REMOVE:
            self.unit.take_sample_out()

    def _hold_tissue(self, is_wanted: bool) -> None:
        if is_wanted and not self._holds_tissue:
            self.unit.put_sample(SOLVENT, leak_s=0)
        elif self._holds_tissue and not is_wanted:
            self._put_away()
        self._holds_tissue = is_wanted

    def _answer_prompt(self) -> None:
        if self._owes_press:
            self._owes_press = False
            self.unit.run(_TURN_S)
            self.unit.press()
        if self.state in _PROMPTS and self._answers_prompts:
            prompt = self.state
            if self.handling_s:
                self.unit.run(self.handling_s)
                self._follow_prompt()
                self.unit.run(self.handling_s)
            # The odour may have answered for the operator.
            if self.state == prompt:
                self.press()
            # Long enough for the unit to say that it has moved on.
            self.unit.run(_TURN_S)

    def _wait(self, condition: Callable[[], object]) -> None:
        unit = self.unit
        began_s, resets = unit.time_s, len(unit.resets)
        while not condition():
            if len(unit.resets) > resets + _MOST_RESETS:
                raise self._trouble("keeps restarting")
            limit_s = _PATIENCE_S if self.state else _START_UP_S
            if not self._pace and unit.time_s - began_s > limit_s:
                raise self._trouble(f"stays {self.state}" if self.state else "does not start")
            self.turn()

    def _trouble(self, what: str) -> MeatnoseError:
        printed = "\n".join(self.unit.lines[-12:])
        return MeatnoseError(f"The simulated unit {what}. It last printed:\n{printed}")

    def _take_chosen_sample(self) -> None:
        self._specimen = self._specimen or self.unit.new_specimen()
        self._take_in_hand(self.sample, self._specimen)

    def _take_in_hand(self, sample: str, specimen: str) -> None:
        self._in_hand, self._taken_s = (sample, specimen), self.unit.time_s
        if self.unit.air_path.is_piped:
            self.unit.put_sample(sample, specimen)

    def _put_away(self) -> None:
        if self.unit.sample:
            self.unit.take_sample_out()

    def _hear_host(self, data: bytes) -> None:
        """A request to record is heard before the unit acts on it, so the day starts in time."""
        for line in self._from_host.feed(data):
            if line.kind == "watch":
                self._is_watched = bool(line.fields.get("on"))
                self._hold_tissue(bool(line.fields.get("tissue")))
            elif line.kind == "record" and self.state == states.READY:
                label, specimen, day = (line.fields.get(k) for k in ("label", "specimen", "day"))
                self.unit.set_day(str(day))
                self._take_in_hand(str(label).lower(), f"{day} {specimen}")
                self._answers_prompts = True
            elif line.kind == "press" and self.state == states.READY == line.fields.get("state"):
                if self.prompt and line.fields.get("control"):
                    self._take_in_hand(self.prompt["label"].lower(), self.unit.new_specimen())
                else:
                    self._take_chosen_sample()
                self._answers_prompts = True

    def _hear_unit(self, data: bytes) -> None:
        if len(self.unit.resets) != self._resets:
            self._resets, self.state, self.prompt = len(self.unit.resets), None, None
        for line in self._from_unit.feed(data):
            if line.kind == "state":
                self._follow(line.fields["state"])
            elif line.kind == "begin":
                # The first release's firmware always takes the whole delay, and does not say.
                protocol = self.unit.board.protocol
                frames = line.fields.get("delay_frames", protocol.timing[1])
                self._delay_s = frames * protocol.period_ms / 1000
            elif line.kind == "verdict":
                self.verdict = line.fields
            elif line.kind == "prompt":
                self.prompt = line.fields
            elif line.kind == "awaiting":
                self._owes_press = True
            elif line.kind == "control":
                self.prompt, self.last_control = None, line.fields
            elif line.kind == "end":
                self._ends += 1
                self._answers_prompts, self._in_hand = False, None
                self._put_away()
            for listener in self.listeners:
                listener(line)
        if not self.unit.in_main:
            self.state = self.prompt = None

    def _follow(self, state: str) -> None:
        self.state = state
        late_s = self.unit.disturbance.late_s
        if state == states.DELAY and self._in_hand and late_s < 0:
            # The line is heard up to a turn after the delay began.
            left_s = self._taken_s + self._delay_s - self.unit.time_s
            self.unit.put_sample(*self._in_hand, max(left_s + late_s, 0))
        elif state == states.SAMPLE and self._in_hand and not self.unit.sample:
            self.unit.put_sample(*self._in_hand)
        elif state in (states.PURGE, states.WARMING_UP):
            self._put_away()
