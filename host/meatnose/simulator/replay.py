"""Plays a data set's recordings through the simulated converter into the unchanged firmware."""

import os
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from pathlib import Path

from meatnose.boards import playback_board
from meatnose.dataset import Dataset, Recording
from meatnose.errors import MeatnoseError
from meatnose.front_end import SILENT, FrontEnd
from meatnose.model import Model
from meatnose.model.inputs import Climate
from meatnose.model.prediction import Prediction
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


def replay(model: Model, dataset: Dataset, front_end: FrontEnd = SILENT) -> list[Prediction]:
    """One test by the button for each recording, shared among a simulated unit for each core."""
    recordings = dataset.recordings
    wanted = 1 + len(recordings) // _RECORDINGS_WORTH_A_UNIT
    unit_count = min(wanted, os.cpu_count() or 1, _MOST_UNITS)
    predictions: dict[int, Prediction] = {}
    stop = threading.Event()
    # This generates the module before there are threads: CPython 3.11 cannot parse in two at once.
    board = playback_board(model.module.CHANNELS, model.module.TIMING)
    room = _BLOCK_BYTES * (2 * model.program.table_bytes // _BLOCK_BYTES)

    with (
        front_end.progress("Replaying", len(recordings)) as advance,
        ThreadPoolExecutor(unit_count) as pool,
    ):

        def play_share(first: int) -> None:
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
                player = _Player(unit, model, dataset)
                for index in range(first, len(recordings), unit_count):
                    if stop.is_set():
                        return
                    predictions[index] = player.play(recordings[index])
                    advance()

        try:
            for share in as_completed([pool.submit(play_share, n) for n in range(unit_count)]):
                share.result()
        finally:
            stop.set()
    return [predictions[index] for index in range(len(recordings))]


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
    )


class _Player:
    def __init__(self, unit: SimulatedUnit, model: Model, dataset: Dataset) -> None:
        self._unit = unit
        self._operator = Operator(unit)
        self._model = model
        self._dataset = dataset

    def play(self, recording: Recording) -> Prediction:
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
