"""What a unit shows and says when it cannot decide."""

import pytest

from meatnose.api import train
from meatnose.simulator.recordings import simulate_dataset
from tests.support.bench import TIMING
from tests.support.cli import run


@pytest.mark.slow
@pytest.mark.parametrize(("other", "guesses"), [("tea", True), ("pork soup", False)])
def test_only_a_model_that_knows_no_pork_guesses(other, guesses, bench, tmp_path):
    labels = {"coffee": "beef", other: "beef"}
    dataset = simulate_dataset(tmp_path / "set", labels, timing=TIMING)
    model = train(dataset, tmp_path / "model")
    with bench.plugged_in() as port:
        refused = run("flash", "--port", port, "--model", model.path)
    assert refused.stderr.startswith("THIS MODEL DECIDES NOTHING")

    bench.unit.provision(model)
    verdict = bench.operator.test("beef")
    assert verdict["outcome"] == "unsure"
    assert verdict["guess"] == (verdict["predicted"] if guesses else None)
    assert bench.operator.test("air")["guess"] is None
