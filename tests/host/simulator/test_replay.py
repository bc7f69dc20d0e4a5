from dataclasses import replace

import numpy as np
import pytest

from meatnose.api import TrainOptions, train
from meatnose.dataset import edit_dataset
from meatnose.simulator.recordings import simulate_dataset
from tests.support.cli import refusal, run, run_json
from tests.support.training import sliced

TIMING = (500, 10, 40, 20)
MEATS = ("beef", "pork25", "pork")


def make(folder, labels=MEATS, **options):
    return simulate_dataset(folder, labels, **{"channels": 5, "timing": TIMING} | options)


def quick_model(dataset, out, kind="lda"):
    return train(dataset, out, TrainOptions(kind=kind, windows=2, statistics=["mean"])).path


@pytest.fixture(scope="module")
def training(tmp_path_factory):
    return make(tmp_path_factory.mktemp("training"), air_blanks=2)


@pytest.fixture(scope="module")
def model(training, tmp_path_factory):
    return quick_model(training, tmp_path_factory.mktemp("model") / "lda")


def same_rows(model, dataset):
    rows = run_json("replay", model, dataset)
    assert rows == run_json("predict", model, dataset)
    return rows


def altered(source, folder, changes):
    """A data set of the source's first meat, once for each change to its frames."""
    recording = next(each for each in source.recordings if each.label == "pork")
    with edit_dataset(folder, source.channels, unit_counts=True) as editor:
        for name, change in changes.items():
            frames = change(source.frames(recording))
            editor.add(replace(recording, name=name, frames=len(frames.time_s)), frames)
    return folder


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["lda", "linear-svm", "rbf-svm"])
def test_replay_equals_predict(training, tmp_path, kind):
    new = make(tmp_path / "new", (*MEATS, "solvent"), days=2, specimens=3, air_blanks=1, seed=1)
    rows = same_rows(quick_model(training, tmp_path / "model", kind), new.path)
    assert {row["outcome"] for row in rows} == {"decided", "unsure"}
    assert len({tuple(row["scores"]) for row in rows}) > len(rows) // 2


def test_a_recording_cut_short_at_any_frame(training, model, tmp_path):
    def first(count):
        return lambda frames: sliced(frames, slice(count))

    changes = {f"first {count}": first(count) for count in range(1, sum(TIMING[1:]) + 1)}
    rows = same_rows(model, altered(training, tmp_path, changes))
    assert (rows[0]["reason"], rows[-1]["outcome"]) == ("lost_frames", "decided")


def test_climate_reaches_the_firmware_to_the_tenth(training, model, tmp_path):
    def with_temperature(degrees):
        return lambda frames: replace(frames, temperature=np.full_like(frames.time_s, degrees))

    def verdicts(name, temperatures, command):
        changes = {str(degrees): with_temperature(degrees) for degrees in temperatures}
        return command(altered(training, tmp_path / name, changes))

    tenths = np.arange(260, 460) / 10
    rows = verdicts("search", tenths, lambda dataset: run_json("predict", model, dataset))
    too_warm = next(float(row["recording"]) for row in rows if row["reason"] == "climate")
    # A sensor that has just failed must not leave its last reading behind, nor the reverse.
    temperatures = (too_warm, too_warm - 0.1, np.nan, 26, 500)
    rows = verdicts("edge", temperatures, lambda dataset: same_rows(model, dataset))
    assert [row["reason"] for row in rows] == ["climate", None, "climate", None, "climate"]


def test_a_fault_does_not_spill_into_the_next_recording(training, model, tmp_path):
    def with_channel_at(counts):
        return lambda frames: replace(frames, gas=np.where(np.arange(5) == 4, counts, frames.gas))

    changes = {"dead": with_channel_at(0), "sound": lambda frames: frames}
    changes |= {"saturated": with_channel_at(32767), "sound again": changes["sound"]}
    rows = same_rows(model, altered(training, tmp_path, changes))
    assert [row["reason"] for row in rows] == ["dead", None, "saturated", None]


@pytest.mark.slow
def test_sixteen_channels_at_twenty_frames_a_second(tmp_path):
    dataset = make(tmp_path / "set", ("beef", "pork"), channels=16, timing=(50, 20, 100, 0), days=2)
    assert same_rows(quick_model(dataset, tmp_path / "model"), dataset.path)


def test_the_table_is_predicts(training, model, tmp_path):
    dataset = altered(training, tmp_path, {"one": lambda frames: frames})
    assert run("replay", model, dataset).stdout == run("predict", model, dataset).stdout != ""


def test_channels_that_do_not_match_are_named(model, tmp_path):
    assert "s5" in refusal("replay", model, make(tmp_path, channels=4, days=1).path)
