import shutil
from dataclasses import replace

import numpy as np
import pytest

from meatnose.model import load_model
from meatnose_firmware.screening import selftest
from tests.support.cli import refusal, run, run_json
from tests.support.training import QUICK, as_trace, rewritten, sliced, with_details, with_gas


@pytest.mark.parametrize("kind", ["qda", "lda", "linear-svm", "rbf-svm"])
def test_each_kind_trains_and_tells_new_specimens_apart(kind, simulate, tmp_path):
    model = tmp_path / "model"
    result = run_json("train", simulate("days").path, "--out", model, "--model", kind)
    assert result["model"] == kind
    assert result["held_out"]["grouped_by"] == "day"
    assert result["held_out"]["integer_agreement"] == 1
    assert result["held_out"]["wrong"] == 0
    assert selftest.passes(load_model(model).module)

    rows = run_json("predict", model, simulate("new", days=4, specimens=2, seed=1).path)
    decided = [row for row in rows if row["outcome"] == "decided"]
    assert len(decided) > len(rows) / 2
    for row in decided:
        assert row["adulterated"] == (row["label"] != "beef")
        assert row["predicted"] == ("beef", "pork", "pork50")[np.argmax(row["scores"])]


@pytest.mark.slow
def test_the_same_data_gives_the_same_bytes(simulate, tmp_path):
    dataset = simulate("days").path
    shutil.copytree(dataset, tmp_path / "moved")
    text = run("train", dataset, "--out", tmp_path / "one", *QUICK).stdout
    run("train", tmp_path / "moved", "--out", tmp_path / "two", *QUICK)
    one, two = (
        {file.name: file.read_bytes() for file in (tmp_path / name).iterdir()}
        for name in ("one", "two")
    )
    assert set(one) == {"model.py", "card.json", "model.json", "report.html"}
    assert one == two
    assert text.index("held out") < text.index("shuffled")


def test_the_recipe_can_be_given(simulate, tmp_path):
    run_json(
        *("train", simulate("days").path, "--out", tmp_path / "model", "--model", "lda"),
        *("--sensors", "s7,s2,s5", "--baseline", "difference", "--windows", 4, "--pca", 3),
        *("--statistics", "deviation,median", "--haar-level", 2),
    )
    model = load_model(tmp_path / "model")
    assert model.module.CHANNELS == ("s2", "s5", "s7")
    assert model.card.recipe == ("difference", ("median", "deviation"), 4)
    assert model.module.HAAR_LEVEL == 2
    assert model.parameters.checkpoints[-1].classifier.classifier.projection.components.shape == (
        3,
        24,
    )


@pytest.mark.parametrize(
    ("scale", "change"),
    [
        ("linear", lambda gas: gas / 8000),
        ("linear", lambda gas: gas - 9000),
        ("logarithmic", lambda gas: (20000 / gas - 1) ** 4),
    ],
    ids=["volts", "signed", "decades"],
)
@pytest.mark.slow
def test_another_rigs_units_are_scaled(scale, change, simulate, tmp_path):
    dataset = with_gas(simulate("days"), tmp_path / "rig", change, unit_counts=False)
    result = run_json("train", dataset.path, "--out", tmp_path / "model", *QUICK)
    assert load_model(tmp_path / "model").card.scale.kind == scale
    assert result["held_out"]["accuracy"] > 0.8
    assert not {"dead", "saturated"} & set(result["held_out"]["undecided"])


@pytest.mark.slow
def test_the_rate_of_a_recording_never_reaches_the_model(simulate, tmp_path):
    def slow_down_one_class(recording, frames):
        step = 4 if recording.label == "slow" else 1
        recording = replace(recording, period_s=recording.period_s * step)
        return recording, sliced(frames, slice(None, None, step))

    same = simulate(
        "same", {"slow": "beef", "fast": "beef"}, specimens=10, timing=(250, 40, 160, 0)
    )
    dataset = rewritten(same, tmp_path / "rates", slow_down_one_class, unit_counts=False)
    options = ("--model", "lda", "--statistics", "minimum,maximum,deviation")
    result = run_json("train", dataset.path, "--out", tmp_path / "model", *options)
    assert result["held_out"]["accuracy"] < 0.7
    assert any("length or rate" in warning for warning in result["warnings"])


@pytest.mark.slow
def test_pulled_traces_train_and_get_the_verdicts_of_their_frames(simulate, tmp_path):
    def every_other_as_trace(recording, frames):
        return (recording, frames) if recording.test % 2 else as_trace(recording, frames)

    whole = simulate("whole", ("beef", "pork"), timing=(100, 80, 320, 160))
    mixed = rewritten(whole, tmp_path / "mixed", every_other_as_trace)
    run_json("train", mixed.path, "--out", tmp_path / "model", *QUICK)
    assert load_model(tmp_path / "model").module.TIMING == (100, 80, 320, 160)
    from_frames, from_traces = (
        run_json("predict", tmp_path / "model", dataset.path) for dataset in (whole, mixed)
    )
    for one, other in zip(from_frames, from_traces, strict=True):
        assert other["scores"] == pytest.approx(one["scores"], rel=0.02)
        assert other | {"scores": []} == one | {"scores": []}


def test_what_cannot_train_is_left_out_and_listed(simulate, tmp_path):
    changes = {1: {"partial": True}, 2: {"label": None}, 3: {"label": "goat", "pork_percent": 0}}
    dataset = with_details(
        simulate("days"), tmp_path / "odd", lambda one: changes.get(one.test, {})
    )
    result = run_json("train", dataset.path, "--out", tmp_path / "model", *QUICK)
    assert load_model(tmp_path / "model").card.recordings == 33
    assert "no label yet: 2" in result["left_out"][0]
    assert "'goat' has 1" in result["left_out"][1]


def test_recordings_shorter_than_a_disturbance_train(simulate, tmp_path):
    dataset = simulate("brief", ("beef", "pork"), days=2, specimens=3, timing=(100, 9, 30, 0))
    assert run_json("train", dataset.path, "--out", tmp_path / "model", *QUICK)["disturbed"]


def test_the_smallest_data_set_trains_and_proves_nothing(simulate, tmp_path):
    dataset = simulate("few", ("beef", "pork"), days=1, specimens=4)
    result = run_json("train", dataset.path, "--out", tmp_path / "model")
    assert result["held_out"]["miss_bound"]["upper"] > 0.5


@pytest.mark.parametrize(
    ("labels", "how", "options", "message"),
    [
        (["beef"], {}, (), "only one class, 'beef'"),
        (["beef", "air"], {}, (), "only one class, 'beef'"),
        (["beef", "pork"], {"days": 1, "specimens": 3}, (), "Too few recordings"),
        (["beef", "pork"], {}, ("--clean", "bef"), "--clean names 'bef', but the labels are"),
        (["beef", "pork"], {}, ("--clean", "pork"), "holds 100 % pork"),
        (["tea", "rice"], {}, ("--clean", "tea,rice"), "Every label is clean"),
        (["beef", "pork", "stew"], {}, (), "pork share of 'stew' is not known"),
        (["beef", "pork"], {}, ("--sensors", "s1,s9"), "--sensors names 's9'"),
        (["beef", "pork"], {}, ("--model", "forest"), "lda, linear-svm, rbf-svm"),
        (["beef", "pork"], {}, ("--windows", 11), "windows cannot be 11"),
        (["beef", "pork"], {"timing": (1000, 0, 30, 0)}, ("--baseline", "ratio"), "delay phase"),
        (["beef", "pork"], {"timing": (1000, 0, 4, 0)}, (), "too short"),
        (["beef", "pork"], {"timing": (40, 0, 99, 0)}, (), "limit of 20 a second"),
        (
            ["beef", "pork"],
            {"channels": 16},
            ("--windows", 10, "--statistics", "mean,minimum,maximum,median"),
            "limit is 512",
        ),
        (["beef", "pork"], {}, ("--model", "qda", "--windows", 9, "--pca", 0), "at most 64"),
        (["beef", "pork"], {"channels": 17}, (), "limit of 16"),
        ([f"food{n}" for n in range(65)], {"days": 1, "specimens": 1}, (), "limit is 64"),
    ],
)
def test_a_refusal_names_its_cause(labels, how, options, message, simulate, tmp_path):
    dataset = simulate("set", labels, **{"specimens": 2, **how})
    assert message in refusal("train", dataset.path, "--out", tmp_path / "model", *options)
    assert not (tmp_path / "model").exists()


def test_missing_folders_are_named(tmp_path):
    assert "nowhere" in refusal("train", tmp_path / "nowhere", "--out", tmp_path / "model")
    assert "no such folder" in refusal("predict", tmp_path / "nowhere", tmp_path)


def test_a_users_own_file_is_not_overwritten(simulate, tmp_path):
    (tmp_path / "model.py").write_text("mine")
    assert "would be overwritten" in refusal("train", simulate("days").path, "--out", tmp_path)
    assert (tmp_path / "model.py").read_text() == "mine"
