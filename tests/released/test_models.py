"""A model of format 1 opens whole, and runs only as a trial."""

import json
import runpy

import numpy as np
import pytest

from meatnose.api import load_model
from meatnose.files.spreadsheet import read_csv
from tests.released.fixtures import FORMAT_1, assert_keeps_json, copy_released
from tests.support.cli import refusal, run, run_json

DATASETS = {"lda": "dataset", "rbf-svm": "dataset", "linear-svm": "imported"}
PULLED = "53494d9aeae05f70 test "
every_kind = pytest.mark.parametrize("kind", DATASETS)


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@every_kind
def test_its_card_and_report_open_whole(kind):
    folder = FORMAT_1 / "models" / kind
    stored, model = json.loads((folder / "card.json").read_bytes()), load_model(folder)
    card = model.card.model_dump(mode="json")
    upgraded = {"format", "status", "reasons", "skipped_checks"}
    assert_keeps_json(card, {key: stored[key] for key in stored.keys() - upgraded})
    assert card["skipped_checks"] == stored["skipped_checks"]
    assert card["reasons"][1:] == stored["reasons"]
    assert "Train it again" in card["reasons"][0]
    assert card["status"] == ("simulated" if kind == "rbf-svm" else "provisional")
    assert stored["identity"] in model.report_path.read_text("utf-8")


@every_kind
def test_it_gives_the_scores_and_verdicts_that_it_gave(kind, tmp_path):
    model = copy_released(f"models/{kind}", tmp_path)
    rows = run_json("predict", model, FORMAT_1 / DATASETS[kind])
    released = json.loads((FORMAT_1 / "models" / f"{kind}.predict.json").read_bytes())
    # That release's `predict` put a pulled trace a frame late. The next test has those.
    pairs = [
        pair for pair in zip(rows, released, strict=True) if PULLED not in pair[1]["recording"]
    ]
    # The rules that made a verdict wait are gone, so a few come sooner.
    at_the_same_time = [(new, old) for new, old in pairs if new["seconds"] == old["seconds"]]
    assert len(at_the_same_time) >= 0.9 * len(pairs)
    for new, old in at_the_same_time:
        assert new["scores"] == pytest.approx(
            old["scores"], abs=0.01 * np.abs(old["scores"]).max(initial=0)
        )
        assert_keeps_json(new | {"scores": []}, old | {"scores": []})
    assert all(new["predicted"] == old["predicted"] for new, old in pairs)
    assert contents(model) == contents(FORMAT_1 / "models" / kind)


@pytest.mark.parametrize(
    ("kind", "name", "tests"),
    [
        ("rbf-svm", "dataset", "4 5"),
        ("lda", "dataset", "6 7 8"),
        ("lda", "unit.pulled", "10 11 12"),
    ],
)
def test_a_migrated_trace_gets_the_verdict_that_the_unit_gave(kind, name, tests, tmp_path):
    dataset = copy_released(name, tmp_path)
    run_json("name", dataset, "Melati", "--unit", "5f70")
    rows = run_json("predict", FORMAT_1 / "models" / kind, dataset)

    for test in tests.split():
        (row,) = (row for row in rows if row["recording"] == PULLED + test)
        (logged,) = (row for row in read_csv(dataset / "verdicts.csv") if row["test"] == test)
        assert (row["outcome"], row["predicted"]) == (logged["outcome"], logged["predicted"])
        # Its check for unknown odours is now a little wider, so a verdict may come sooner.
        assert row["seconds"] <= float(logged["seconds"])


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["linear-svm", "rbf-svm"])
def test_the_firmware_runs_it(kind):
    arguments = FORMAT_1 / "models" / kind, FORMAT_1 / DATASETS[kind]
    assert run_json("replay", *arguments) == run_json("predict", *arguments)


@every_kind
def test_it_exports_the_classifier_and_features_that_it_did(kind, tmp_path):
    released = FORMAT_1 / "models" / f"{kind}.export.py"
    run("export", FORMAT_1 / "models" / kind, "--to", "python", "--out", tmp_path / "new.py")
    new, old = (runpy.run_path(each) for each in (tmp_path / "new.py", released))
    for row in np.random.default_rng(0).uniform(8000, 12000, (5, old["FEATURE_COUNT"])).tolist():
        assert new["decisions"](row) == old["decisions"](row)
    steps = [each.read_text().splitlines()[1:] for each in (tmp_path / "new.py", released)]
    assert steps[0] == steps[1]


@pytest.mark.slow
def test_it_is_flashed_only_as_a_trial_and_still_gives_verdicts(released):
    model = FORMAT_1 / "models" / "lda"
    with released.plugged_in() as port:
        assert "--trial" in refusal("flash", "--port", port, "--model", model)
        flashed = run_json("flash", "--port", port, "--model", model, "--trial")
    assert flashed["model"] == load_model(model).card.identity
    assert flashed["trial"]
    verdict = released.operator.test("pork")
    assert (verdict["adulterated"], verdict["trial"]) == (True, True)


def test_nothing_in_its_folder_is_executed(tmp_path):
    model = copy_released("models/lda", tmp_path)
    source = (model / "model.py").read_text()
    (model / "model.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')\n{source}")
    assert "model.py is damaged" in refusal("predict", model, FORMAT_1 / "dataset")
    assert not (tmp_path / "ran").exists()


@pytest.mark.slow
def test_training_replaces_it_whole(tmp_path):
    model = copy_released("models/linear-svm", tmp_path)
    identity = run_json("train", FORMAT_1 / "imported", "--out", model)["identity"]
    assert set(contents(model)) == {"card.json", "model.json", "model.py", "report.html"}
    assert load_model(model).card.identity == identity
