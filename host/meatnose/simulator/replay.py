"""Plays a data set's recordings through the simulated converter into the unchanged firmware."""

import os
import tempfile
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from pathlib import Path

from meatnose.boards import playback_board
from meatnose.dataset import Dataset, Recording
from meatnose.errors import MeatnoseError
from meatnose.field.controls import logged_controls
from meatnose.front_end import SILENT, FrontEnd
from meatnose.model import Model
from meatnose.model.inputs import Climate
from meatnose.model.prediction import Plan, Prediction, plan_of
from meatnose.model.workdays import Workday
from meatnose.simulator.circuit import SECOND_US
from meatnose.simulator.operator import Fields, Operator
from meatnose.simulator.signals import Playback
from meatnose.simulator.unit import SimulatedUnit
from meatnose_firmware import states

# Beside the model's tables, so that any model can be replayed. More heap takes longer to collect,
# and more flash would be filled with traces that nobody pulls.
_HEAP_BYTES = 1024 * 1024
_FLASH_BYTES = 512 * 1024
_BLOCK_BYTES = 4096
_MOST_UNITS = 8
_RECORDINGS_WORTH_A_UNIT = 8
# A longer step would mostly simulate the standby that follows the verdict.
_STEP_S = 3
_DAY_S = 24 * 3600


def replay(
    model: Model,
    dataset: Dataset,
    front_end: FrontEnd = SILENT,
    controls: Sequence[str] | None = None,
) -> list[Prediction]:
    """One test by the button for each recording, on a simulated unit for each core."""
    plan = plan_of(model, dataset, controls, logged_controls(dataset.path, model.card.identity))
    model, cores = plan.model, min(os.cpu_count() or 1, _MOST_UNITS)
    predictions: dict[str, Prediction] = {}
    stop = threading.Event()
    # This generates the module before there are threads: CPython 3.11 cannot parse in two at once.
    board = playback_board(model.module.CHANNELS, model.module.TIMING)
    # Nobody looks at this unit, and faking its screen and lights would only take time.
    board = board.model_copy(update={"screen": None, "leds": None, "buzzer": None})
    room = _BLOCK_BYTES * (2 * model.program.table_bytes // _BLOCK_BYTES)

    with (
        front_end.progress("Replaying", len(dataset.recordings)) as advance,
        ThreadPoolExecutor(cores) as pool,
    ):

        def play_share(days: Sequence[Workday]) -> None:
            with (
                tempfile.TemporaryDirectory() as state,
                SimulatedUnit(
                    Path(state),
                    board,
                    heap_areas=[_HEAP_BYTES + room],
                    flash_bytes=_FLASH_BYTES + room,
                ) as unit,
            ):
                unit.provision(model)
                for prediction in _Player(unit, plan, dataset).play(days):
                    predictions[prediction.recording] = prediction
                    advance()
                    if stop.is_set():
                        return

        shares = [pool.submit(play_share, days) for days in _shares(plan, cores)]
        try:
            for share in as_completed(shares):
                share.result()
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)
    return [predictions[each.name] for each in dataset.recordings]


def _shares(plan: Plan, cores: int) -> Iterator[list[Workday]]:
    """Days with controls follow each other on one unit. Other tests can be shared out."""
    for days in plan.units:
        if any(day.controls for day in days):
            yield days
        elif tests := [each for day in days for each in day.tests]:
            count = min(1 + len(tests) // _RECORDINGS_WORTH_A_UNIT, cores)
            yield from ([Workday((), tests[first::count])] for first in range(count))


def as_prediction(recording: str, label: str | None, verdict: Fields) -> Prediction:
    """A `verdict` line of the link as a row of `predict`."""
    return Prediction(
        recording=recording,
        label=label,
        predicted=verdict["predicted"],
        outcome=verdict["outcome"],
        adulterated=verdict["adulterated"],
        reason=verdict["reason"],
        seconds=verdict["elapsed_ms"] / 1000,
        scores=verdict["scores"],
        control=verdict["control"],
        passed=verdict["passed"],
        adjusted=verdict["adjusted_by"] is not None,
    )


class _Player:
    def __init__(self, unit: SimulatedUnit, plan: Plan, dataset: Dataset) -> None:
        self._unit = unit
        self._operator = Operator(unit)
        self._model, self._marks_trials = plan.model, plan.marks_trials
        self._dataset = dataset
        self._morning_s: int | None = None

    def play(self, days: Sequence[Workday]) -> Iterator[Prediction]:
        operator, has_failed = self._operator, False
        for number, day in enumerate(days, 1):
            if self._morning_s or day.controls:
                self._morning_s = number * _DAY_S
            if day.controls:
                # A change of the climate sensor restarts the unit, which would end the control.
                self._set_climate(self._model.inputs(self._dataset, day.controls[0]).climate)
                operator.open_control()
            for recording in (*day.controls, *day.tests):
                prediction = self._predict(recording)
                has_failed = has_failed or bool(operator.last_control.get("failed"))
                if self._marks_trials and not prediction.control:
                    prediction = replace(prediction, trial=has_failed or not prediction.adjusted)
                yield prediction

    def _predict(self, recording: Recording) -> Prediction:
        try:
            verdict = self._test(recording)
        except TimeoutError as error:
            raise MeatnoseError(
                f"The firmware gave no verdict for recording {recording.name!r}. {error}"
            ) from None
        prediction = as_prediction(recording.name, recording.label, verdict)
        return replace(prediction, finds=self._model.card.finds)

    def _test(self, recording: Recording) -> Fields:
        unit, operator = self._unit, self._operator
        period_ms = self._model.module.TIMING[0]
        period_s = period_ms / 1000
        counts, climate = self._model.inputs(self._dataset, recording)
        self._set_climate(climate)
        operator.wait_until_idle()
        if self._morning_s:
            # The clock stands still all day, so that a control lasts for any number of tests.
            operator.set_clock(self._morning_s)
        unit.forget_history()

        playback = Playback(counts, period_ms)
        unit.play(playback)
        operator.verdict = None
        unit.press()
        unit.run_until(lambda: playback.end_us or operator.verdict, timeout_s=60, step_s=0.02)
        while not operator.verdict and (left_us := playback.end_us - unit.time_us) > 0:
            unit.run(min(left_us / SECOND_US, max(_STEP_S, period_s)))
        if not operator.verdict:
            # Where the recording ends too soon, the next frame is lost.
            unit.freeze(2 * period_s)
            unit.run_until(lambda: operator.verdict, timeout_s=60 + 2 * period_s)

        unit.run_until(lambda: operator.state in (states.READY, states.FAULT), step_s=2)
        assert operator.verdict
        return operator.verdict

    def _set_climate(self, climate: Climate) -> None:
        unit = self._unit
        temperature_dc, humidity_dpct = climate
        if temperature_dc is not None and humidity_dpct is not None:
            unit.absent.clear()
            unit.climate = (temperature_dc / 10, humidity_dpct / 10)
        elif not unit.absent and unit.board.climate and unit.board.climate.address:
            unit.absent.add(unit.board.climate.address)
            # The firmware would bridge a few failed readings with the last recording's climate.
            unit.power_cycle()
