"""The models that release 0.2.0 wrote open whole, and run as trials."""

import json
import runpy

import numpy as np
import pytest

from meatnose.api import load_model
from tests.released.fixtures import FORMAT_2, assert_keeps_json, copy_released
from tests.support.cli import run, run_json
from tests.support.logs import snapshot

DATASETS = {
    "qda": "dataset",
    "lda": "dataset",
    "rbf-svm": "dataset",
    "calibrated": "dataset",
    "linear-svm": "imported",
    "one-channel": "imported",
}
every_model = pytest.mark.parametrize("name", DATASETS)


@every_model
def test_its_card_and_report_open_whole(name):
    folder = FORMAT_2 / "models" / name
    stored, model = json.loads((folder / "card.json").read_bytes()), load_model(folder)
    del stored["format"], stored["checksum"]
    card = model.card.model_dump(mode="json")
    for now, then in [(card, stored), *((card["units"][u], e) for u, e in stored["units"].items())]:
        assert now["status"] in ("provisional", "simulated", "trial")
        assert "Train it again" in now["reasons"][0]
        assert now["reasons"][1:] == then.pop("reasons")
        del then["status"]
    assert_keeps_json(card, stored)
    assert stored["identity"] in model.report_path.read_text("utf-8")


@every_model
def test_it_gives_the_scores_and_verdicts_that_it_gave(name, tmp_path):
    model = copy_released(f"models/{name}", tmp_path, FORMAT_2)
    before = snapshot(model)
    rows = run_json("predict", model, copy_released(DATASETS[name], tmp_path, FORMAT_2))
    released = json.loads((FORMAT_2 / f"models/{name}.predict.json").read_bytes())

    # Its exemplars are gone, so some verdicts come at another checkpoint.
    pairs = list(zip(rows, released, strict=True))
    at_the_same_time = [(new, old) for new, old in pairs if new["seconds"] == old["seconds"]]
    assert len(at_the_same_time) >= 0.5 * len(pairs)
    for new, old in at_the_same_time:
        assert (new["scores"], new["predicted"]) == (old["scores"], old["predicted"])
    decided = [(new, old) for new, old in pairs if old["outcome"] == new["outcome"] == "decided"]
    assert len(decided) >= 0.9 * sum(old["outcome"] == "decided" for old in released)
    assert all(new["adulterated"] == old["adulterated"] for new, old in decided)
    assert snapshot(model) == before


@pytest.mark.slow
@pytest.mark.parametrize("name", ["calibrated", "linear-svm"])
def test_the_firmware_runs_it(name, tmp_path):
    arguments = FORMAT_2 / "models" / name, copy_released(DATASETS[name], tmp_path, FORMAT_2)
    assert run_json("replay", *arguments) == run_json("predict", *arguments)


@every_model
def test_it_exports_the_classifier_that_it_did(name, tmp_path):
    run("export", FORMAT_2 / "models" / name, "--to", "python", "--out", tmp_path / "new.py")
    new, old = map(runpy.run_path, (tmp_path / "new.py", FORMAT_2 / f"models/{name}.export.py"))
    for row in np.random.default_rng(0).uniform(8000, 12000, (5, old["FEATURE_COUNT"])).tolist():
        assert new["decisions"](row) == old["decisions"](row)
