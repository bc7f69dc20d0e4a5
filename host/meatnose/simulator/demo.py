"""The whole product on simulated meat: record, train, flash a unit, and test new specimens."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import cast

from meatnose.api import TrainOptions, calibrate, train
from meatnose.boards import load_board, with_protocol
from meatnose.boards.protocol import QUICK
from meatnose.dataset import AIR, Dataset
from meatnose.errors import MeatnoseError
from meatnose.evidence.bounds import PANEL_SPECIMENS
from meatnose.field.shares import known_pork_percent
from meatnose.flashing.flash import flash
from meatnose.front_end import SILENT, FrontEnd
from meatnose.model import Model
from meatnose.model.prediction import Prediction
from meatnose.simulator import week
from meatnose.simulator.individual import Individual
from meatnose.simulator.operator import Operator
from meatnose.simulator.recordings import simulate_dataset
from meatnose.simulator.replay import as_prediction
from meatnose.simulator.samples import SOLVENT
from meatnose.simulator.unit import SimulatedUnit
from meatnose.training.options import Kind
from meatnose_firmware.screening.verdict import DECIDED

MEATS = ("beef", "pork10", "pork25", "pork50", "pork75", "pork90", "pork", "chicken")
SAMPLES = (*MEATS, AIR, SOLVENT)
DAYS = 8
SPECIMENS_A_DAY = 3
BLANKS_A_DAY = 2

_PARTS = ("dataset", "model", "unit", "second", "office")
_SECOND_ARRAY = Individual(1)


class Demo:
    """The steps, in the order in which they are taken."""

    def __init__(self, out: Path, unit: SimulatedUnit, front_end: FrontEnd = SILENT) -> None:
        self._front_end = front_end
        self._out = out
        self._unit = unit
        self._operator = Operator(unit)
        this_morning = datetime.now(UTC).replace(hour=8, minute=0, second=0, microsecond=0)
        self._first_morning = this_morning - timedelta(days=DAYS + 2)

    def record(self) -> Dataset:
        total = DAYS * (len(MEATS) * SPECIMENS_A_DAY + BLANKS_A_DAY)
        with self._front_end.progress("Recording", total) as advance:
            return simulate_dataset(
                self._out / "dataset",
                MEATS,
                days=DAYS,
                specimens=SPECIMENS_A_DAY,
                air_blanks=BLANKS_A_DAY,
                timing=self._unit.board.protocol.timing,
                protocol=self._unit.board.protocol.name,
                unit=self._unit.identity,
                first_morning=self._first_morning,
                on_recording=advance,
            )

    def train(self, dataset: Dataset) -> Model:
        return train(dataset, self._out / "model", TrainOptions())

    def install(self, model: Model) -> None:
        with self._operator.in_background():
            flash(self._unit.port, self._unit.board, model, trial=True, front_end=self._front_end)

    def control(self, model: Model) -> bool:
        """Whether the morning's control passed."""
        return week.make_control(self._operator, model)

    def test(self, sample: str) -> tuple[Prediction, bytes]:
        """A new specimen's verdict, and the screen that shows it."""
        verdict = self._operator.test(sample)
        self._operator.wait_until_idle()
        return as_prediction(str(verdict["test"]), sample, verdict), self._unit.screen

    def calibrate_another(self, first: Model) -> Model:
        """A unit with other sensors takes references, and a check the day after."""
        folder = self._out / "second"
        shutil.copytree(self._out / "dataset", folder / "dataset")
        with SimulatedUnit(folder / "unit", self._unit.board) as unit:
            unit.individual = _SECOND_ARRAY
            dataset = simulate_dataset(
                folder / "dataset",
                MEATS,
                days=2,
                specimens=PANEL_SPECIMENS,
                timing=unit.board.protocol.timing,
                protocol=unit.board.protocol.name,
                unit=unit.identity,
                individual=unit.individual,
                first_day=DAYS + 1,
                first_morning=self._first_morning,
            )
            # The first model's settings spare a second search of the same recordings.
            options = TrainOptions(
                kind=cast(Kind, first.card.kind),
                baseline=first.card.recipe.correction,
                windows=first.card.recipe.windows,
                statistics=first.card.recipe.statistics,
                unit=unit.identity,
            )
            model = calibrate(dataset, folder / "model", options)
            unit.provision(model)
        return model

    def go_to_market(self, first: Model, second: Model) -> Path:
        """Copies of the two units work for a week, with a third whose sensor is failing."""
        fleet = (
            week.Member("Anggrek", first, self._unit.identity),
            week.Member("Kenanga", second, next(iter(second.card.units)), _SECOND_ARRAY),
            week.Member("Melati", first, daily_loss=0.08),
        )
        with self._front_end.progress("Screening", len(fleet) * week.DAYS) as advance:
            return week.simulate_week(fleet, self._out / "office", advance)


@contextmanager
def open_demo(out: Path, front_end: FrontEnd = SILENT) -> Iterator[Demo]:
    """Nothing in the folder is replaced, and a demo that fails takes its own parts away."""
    if out.exists() and not out.is_dir():
        raise MeatnoseError(f"{out} is a file. Give --out a folder.")
    for part in _PARTS:
        if (out / part).exists() or (out / part).is_symlink():
            raise MeatnoseError(
                f"{out / part} already exists, and the demo replaces nothing. "
                "Remove it, or give --out another folder."
            )
    try:
        with SimulatedUnit(out / "unit", with_protocol(load_board("pico"), QUICK)) as unit:
            yield Demo(out, unit, front_end)
    except BaseException:
        for part in _PARTS:
            shutil.rmtree(out / part, ignore_errors=True)
        raise


def judge(test: Prediction) -> str:
    """Whether a verdict is the one that the sample deserves."""
    percent = known_pork_percent(str(test.label))
    if test.outcome != DECIDED:
        return "right: not meat" if percent is None else "no answer"
    return "right" if percent is not None and test.adulterated == (percent > 0) else "WRONG"
