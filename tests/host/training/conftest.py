import pytest

from meatnose.simulator.recordings import simulate_dataset
from tests.support.cli import run_json
from tests.support.training import LABELS, QUICK, TIMING

SLOW_TIMING = (1000, 10, 40, 20)


@pytest.fixture
def simulate(tmp_path):
    def make(name, labels=("beef", "pork50", "pork"), **how):
        return simulate_dataset(tmp_path / name, labels, **{"timing": SLOW_TIMING, **how})

    return make


@pytest.fixture(scope="session")
def trained(made_once):
    def make(folder):
        dataset = simulate_dataset(folder / "days", LABELS, days=5, air_blanks=1, timing=TIMING)
        run_json("train", dataset.path, "--out", folder / "model", *QUICK)

    return made_once("trained on four meats", make) / "model"


@pytest.fixture
def specimens(simulate):
    return simulate("specimens", LABELS, days=1, specimens=3, timing=TIMING)
