"""A data set keeps what it was given, through spreadsheets, damage, kills and rival writers."""

import csv
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, replace
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_array_equal

from meatnose.dataset import Frames, Recording, edit_dataset, is_dataset, load_dataset
from meatnose.errors import MeatnoseError
from tests.released.fixtures import FORMAT_1
from tests.support.cli import refusal, run_json
from tests.support.logs import GAS, LOG_FORMS, snapshot

CHANNELS = ("MQ2", "=MQ4")
LABELS = ["NA", "001", "=1+1", "../x", "'quoted", "TRUE", "MAR1", "daging 牛", 'a,"b";\nc']


def frames_of(level):
    return Frames(np.arange(3) / 2, np.full((3, 2), level), np.full(3, 27.4), np.full(3, np.nan))


def add(path, name, level=1.5):
    with edit_dataset(path, CHANNELS) as editor:
        editor.add(Recording(name, name, 3, 0.5, 0, 1.5, 0, day="2026-07-22"), frames_of(level))


def names(path):
    return [recording.name for recording in load_dataset(path).recordings]


def resave(path, change=lambda rows: rows, **dialect):
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = change(list(csv.reader(file)))
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, **dialect).writerows(rows)


@pytest.fixture
def folder(tmp_path):
    for level, label in enumerate(LABELS):
        add(tmp_path / "set", label, level + 0.25)
    return tmp_path / "set"


text = st.text(st.characters(codec="utf-8"), min_size=1)


@given(
    name=text,
    label=st.none() | text,
    note=text,
    gas=arrays(float, (3, 2), elements=st.floats(allow_nan=False, allow_infinity=False)),
    moment=st.none() | st.datetimes(timezones=st.just(UTC)),
)
def test_any_recording_comes_back_exactly(name, label, note, gas, moment):
    recording = Recording(name, label, 3, 0.054054, 10, 80.125, 0, note=note, recorded_at=moment)
    frames = replace(frames_of(0), gas=gas)
    with tempfile.TemporaryDirectory() as folder:
        with edit_dataset(folder, CHANNELS, unit_counts=True) as editor:
            editor.add(recording, frames)
        dataset = load_dataset(folder)
        assert (dataset.recordings, dataset.channels) == ((recording,), CHANNELS)
        assert dataset.files[name].resolve().parent == Path(folder, "recordings").resolve()
        for stored, given_ in zip(astuple(dataset.frames(recording)), astuple(frames), strict=True):
            assert_array_equal(stored, given_)


def test_no_cell_is_one_that_a_spreadsheet_would_change(folder):
    with (folder / "index.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    marked = ["'001", "'=1+1", "'../x", "''quoted", "'TRUE", "'MAR1"]
    assert [row["label"] for row in rows] == ["NA", *marked, *LABELS[-2:]]
    assert (rows[0]["day"], rows[0]["period_us"]) == ("'2026-07-22", "500000")


@pytest.mark.parametrize(
    "how",
    [
        {"delimiter": ";"},
        {"delimiter": "\t", "lineterminator": "\n"},
        {"quoting": csv.QUOTE_ALL},
        {"change": lambda rows: [rows[0], *sorted(rows[1:], reverse=True)]},
        {"change": lambda rows: [[*row[::-1], "", ""] for row in rows] + [["", ""], []]},
    ],
    ids=["semicolons", "tabs", "quotes", "sorted", "rearranged"],
)
def test_an_index_saved_by_a_spreadsheet_reads_the_same(folder, how):
    before = load_dataset(folder)
    resave(folder / "index.csv", **how)
    assert load_dataset(folder) == before


def test_a_column_that_the_user_added_is_kept(folder):
    resave(folder / "index.csv", lambda rows: [[*row, "butcher"] for row in rows])
    add(folder, "later")
    assert (folder / "index.csv").read_text("utf-8").count("butcher") == 1 + len(LABELS)


@pytest.mark.parametrize(
    ("headings", "cause"), [(["label"], "columns called 'label'"), (["", ""], "with no heading")]
)
def test_columns_that_would_hide_each_other_are_refused(folder, headings, cause):
    def add_columns(rows):
        return [rows[0] + headings, *(row + ["mine"] * len(headings) for row in rows[1:])]

    resave(folder / "index.csv", add_columns)
    assert cause in refusal("info", folder)


@pytest.mark.parametrize(
    ("file", "damage", "cause"),
    [
        ("index.csv", None, "index.csv is missing"),
        ("index.csv", lambda data: b"", "index.csv is empty"),
        ("index.csv", lambda data: data[:40], "lost its column"),
        ("index.csv", lambda data: data[:-60], "index.csv is damaged: row"),
        ("index.csv", lambda data: data[:-9], "file is"),
        ("index.csv", lambda data: data + b"\xe9", "CSV UTF-8"),
        ("index.csv", lambda data: data.replace(b"500000", b"half"), "period_us is 'half'"),
        ("index.csv", lambda data: data.replace(b"500000", b"500.000"), "may be 500 or 500000"),
        ("index.csv", lambda data: data.replace(b",3,", b",4,"), "4 frames"),
        ("index.csv", lambda data: data.replace(b"'001", b"NA"), "two recordings called 'NA'"),
        ("index.csv", lambda data: data.replace(b",na_", b",../na_"), "file is '../na_"),
        ("dataset.json", None, "not a data set"),
        ("dataset.json", lambda data: data[:9], "dataset.json is damaged"),
        ("dataset.json", lambda data: data.replace(b": 3", b": 7"), "version 7"),
        ("recordings/na_*", None, "is missing"),
        ("recordings/na_*", lambda data: b"", "is damaged"),
        ("recordings/na_*", lambda data: data[:-9], "is damaged"),
        ("recordings/na_*", lambda data: data + b"\xff", "is damaged"),
        ("recordings/na_*", lambda data: data.replace(b"0.25", b"0.26"), "not those that were"),
    ],
)
def test_damage_is_named_and_nothing_is_written_over_it(folder, file, damage, cause):
    (path,) = folder.glob(file)
    if damage:
        path.write_bytes(damage(path.read_bytes()))
    else:
        path.unlink()
    assert cause in refusal("info", folder)
    before = snapshot(folder)
    refusal("import", LOG_FORMS / "clean.csv", "--label=x", "--out", folder)
    assert snapshot(folder) == before


def test_a_data_set_of_the_first_release_still_opens():
    dataset = load_dataset(FORMAT_1 / "one-log")
    (recording,) = dataset.recordings
    assert recording == Recording("clean", "001", 20, 1, 5, 10, 5, source="clean.csv")
    assert_array_equal(dataset.frames(recording).gas, GAS)


def test_other_line_ends_are_no_damage(folder):
    before = run_json("info", folder)
    for path in folder.glob("recordings/*"):
        resave(path, lineterminator="\n")
    assert run_json("info", folder) == before


def test_an_update_keeps_frames_and_order(folder):
    with edit_dataset(folder) as editor:
        first, second = editor.dataset.recordings[:2]
        editor.update(replace(first, label=None, recorded_at=datetime(2026, 7, 22, tzinfo=UTC)))
        editor.update(replace(second, partial=True))
    dataset = load_dataset(folder)
    assert names(folder) == LABELS
    assert [recording.name for recording in dataset.trainable()] == LABELS[2:]
    assert_array_equal(dataset.frames(dataset.recordings[0]).gas, frames_of(0.25).gas)


def test_what_does_not_belong_is_refused(folder):
    before = snapshot(folder)
    with pytest.raises(MeatnoseError, match="already has"):
        add(folder, "NA")
    with pytest.raises(MeatnoseError, match="gap"):
        add(folder, "new", np.nan)
    with pytest.raises(MeatnoseError, match="channels"), edit_dataset(folder, ["MQ2"]):
        pass
    with pytest.raises(MeatnoseError, match="scales"), edit_dataset(folder, CHANNELS, True):
        pass
    assert snapshot(folder) == before


def test_writers_take_turns(tmp_path):
    expected = [f"r{number}" for number in range(12)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda name: add(tmp_path / "set", name), expected))
    assert sorted(names(tmp_path / "set")) == sorted(expected)


# For each step in turn, a child adds two recordings and dies just before that step touches a file.
KILLER = """
import itertools, os, shutil, sys
from tests.host.dataset.test_store import *
root = Path(sys.argv[1])
for step in itertools.count():
    path = root / str(step)
    if (root / "set").exists():
        shutil.copytree(root / "set", path)
    if os.fork() == 0:
        seen = itertools.count()
        def die(event, arguments):
            if arguments and str(root) in str(arguments[0]) and next(seen) == step:
                os._exit(9)
        sys.addaudithook(die)
        with edit_dataset(path, CHANNELS) as editor:
            for level, name in enumerate("ab"):
                editor.add(Recording(name, name, 3, 0.5, 0, 1.5, 0), frames_of(level))
        os._exit(0)
    if os.wait()[1] == 0:
        break
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
@pytest.mark.parametrize("old", [[], ["old"]], ids=["creating", "adding"])
def test_a_kill_at_any_step_leaves_all_of_a_change_or_none(tmp_path, old):
    for name in old:
        add(tmp_path / "set", name)
    subprocess.run(
        [sys.executable, "-c", KILLER, tmp_path], cwd=Path(__file__).parents[3], check=True
    )
    outcomes = set()
    for path in tmp_path.glob("[0-9]*"):
        found = names(path) if is_dataset(path) else []
        outcomes.add(tuple(found))
        add(path, "next")
        assert run_json("info", path)["recordings"] == len(found) + 1
        assert not list(path.glob(".*[gt]")), "staging or a draft is left"
    assert outcomes == {(*old,), (*old, "a", "b")}
