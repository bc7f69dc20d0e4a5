"""The models that release 0.2.0 wrote open whole, and answer as they did."""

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
}
every_model = pytest.mark.parametrize("name", DATASETS)


@every_model
def test_its_card_and_report_open_whole(name):
    folder = FORMAT_2 / "models" / name
    stored, model = json.loads((folder / "card.json").read_bytes()), load_model(folder)
    del stored["format"], stored["checksum"]
    assert_keeps_json(model.card.model_dump(mode="json"), stored)
    assert stored["identity"] in model.report_path.read_text("utf-8")


@every_model
def test_it_gives_the_scores_and_verdicts_that_it_gave(name, tmp_path):
    model = copy_released(f"models/{name}", tmp_path, FORMAT_2)
    before = snapshot(model)
    rows = run_json("predict", model, copy_released(DATASETS[name], tmp_path, FORMAT_2))
    released = json.loads((FORMAT_2 / f"models/{name}.predict.json").read_bytes())

    assert_keeps_json(rows, released)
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
