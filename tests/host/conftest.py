from contextlib import contextmanager
from functools import partial

import pytest

from meatnose.api import TrainOptions, train
from meatnose.flashing import mpremote
from meatnose.link import connection
from meatnose.simulator.recordings import simulate_dataset
from tests.support.bench import TIMING, bench_at


@pytest.fixture
def bench(tmp_path):
    """A unit with the firmware and no model."""
    with bench_at(tmp_path / "bench") as bench:
        yield bench


@pytest.fixture
def blank(tmp_path):
    with bench_at(tmp_path / "blank", blank=True) as bench:
        yield bench


@pytest.fixture
def cutting_link():
    """Yields the port of a bench whose cable is cut at a marker. The host then gives up quickly."""

    @contextmanager
    def cutting(bench, marker, **when):
        with pytest.MonkeyPatch.context() as patch:

            def cut():
                bench.unit.cable_connected = False
                patch.setattr(connection, "PATIENCE_S", 0.5)
                patch.setattr(mpremote, "SILENCE_S", 1)

            with bench.upon(marker, cut, **when), bench.plugged_in() as port:
                yield port

    return cutting


@pytest.fixture(scope="session")
def models(trained_once):
    """Two models for the quick protocol, from simulated recordings."""

    def make(windows, folder):
        dataset = simulate_dataset(folder / "set", ("beef", "pork"), timing=TIMING, air_blanks=1)
        options = TrainOptions(kind="lda", statistics=["mean"], haar_level=2, windows=windows)
        train(dataset, folder / "model", options)

    return [trained_once(f"quick-{windows}", partial(make, windows)) for windows in (1, 2)]


@pytest.fixture
def screening(tmp_path, models):
    """A unit with the first model."""
    with bench_at(tmp_path / "screening", model=models[0]) as bench:
        yield bench
