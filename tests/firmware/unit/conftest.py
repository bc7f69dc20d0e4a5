import contextlib
import itertools

import pytest

from meatnose.api import TrainOptions, train
from meatnose.boards import load_board, with_protocol
from meatnose.simulator.recordings import simulate_dataset
from tests.firmware.unit.bench import Bench


def trained(folder, board_name, **choices):
    protocol = load_board(board_name).protocol
    dataset = simulate_dataset(
        folder / "dataset",
        ("beef", "pork"),
        days=3,
        specimens=6,
        air_blanks=1,
        timing=protocol.timing,
        protocol=protocol.name,
    )
    options = TrainOptions(kind="lda", baseline="ratio", windows=1, statistics=["mean"], **choices)
    return train(dataset, folder / "model", options)


@pytest.fixture(scope="session")
def model(trained_once):
    """Tells beef from pork under the flow protocol."""
    return trained_once("flow", lambda folder: trained(folder, "pico"))


@pytest.fixture(scope="session")
def chamber_model(trained_once):
    return trained_once("chamber", lambda folder: trained(folder, "pico-chamber"))


@pytest.fixture(scope="session")
def seven_sensor_model(trained_once):
    sensors = [f"s{number}" for number in range(1, 9) if number != 3]
    return trained_once("seven", lambda folder: trained(folder, "pico", sensors=sensors))


@pytest.fixture(scope="session")
def queue_model(trained_once):
    """Tells beef from 25 % pork and pure pork under the quick protocol."""

    def make(folder):
        protocol = with_protocol(load_board("pico"), "quick").protocol
        dataset = simulate_dataset(
            folder / "dataset",
            ("beef", "pork25", "pork"),
            days=3,
            specimens=7,
            air_blanks=1,
            timing=protocol.timing,
            protocol=protocol.name,
        )
        return train(dataset, folder / "model", TrainOptions(kind="qda"))

    return trained_once("queue", make)


@pytest.fixture
def switch_on(tmp_path):
    """Gives a unit with this firmware, board and model, on a day that the models have seen."""
    numbers = itertools.count()
    with contextlib.ExitStack() as units:

        def switch_on(board, model=None, **options):
            unit = units.enter_context(Bench(tmp_path / f"unit{next(numbers)}", board, **options))
            unit.set_day("day1")
            unit.provision(model)
            return unit

        yield switch_on
