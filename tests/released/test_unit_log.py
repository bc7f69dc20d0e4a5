"""A log of format 1 that was still on a unit when its firmware was updated."""

import numpy as np
import pytest

from meatnose.dataset import load_dataset
from meatnose.files.spreadsheet import read_csv
from tests.released.fixtures import FORMAT_1
from tests.support.cli import run_json
from tests.support.screen_text import shows

PULLED_THEN = FORMAT_1 / "unit.pulled"


def update(bench):
    with bench.plugged_in() as port:
        run_json("flash", "--port", port, "--no-model")
    bench.operator.wait_until_idle()


@pytest.mark.slow
def test_it_is_kept_shown_and_added_to(released):
    before = released.log_files()
    update(released)
    assert released.log_files() == before

    released.unit.press(1.2)
    released.unit.run(2)
    assert all(shows(released.unit.screen, text) for text in ("#10", "#11", "#12", "PORK FOUND"))
    released.unit.press(1.2)
    released.unit.run(2)

    assert released.operator.test()["test"] == 13
    after = released.log_files()
    assert all(after[name].startswith(content) for name, content in before.items())
    [rows] = (content for name, content in after.items() if name.endswith(".rows"))
    assert [line[9:12] for line in rows.splitlines()] == [b"[1,"] * 3 + [b"[3,"]


@pytest.mark.parametrize("updated", [False, True])
def test_it_is_pulled_whole(released, tmp_path, updated):
    if updated:
        update(released)
    released.operator.test()
    with released.plugged_in() as port:
        pulled = run_json("pull", "--port", port, "--out", tmp_path / "set")
    assert (pulled["verdicts"], pulled["recordings"]) == (4, 4)
    assert released.log_files() == {}

    *rows, added = read_csv(tmp_path / "set" / "verdicts.csv")
    assert added["test"] == "13"
    for row, then in zip(rows, read_csv(PULLED_THEN / "verdicts.csv"), strict=True):
        # The time is written in the computer's own zone.
        same = then.keys() - {"time", "version"}
        assert {key: row[key] for key in same} == {key: then[key] for key in same}
    now, then = load_dataset(tmp_path / "set"), load_dataset(PULLED_THEN)
    for ours, theirs in zip(now.recordings[:3], then.recordings, strict=True):
        assert ours.recorded_at == theirs.recorded_at
        assert np.array_equal(now.frames(ours).gas, then.frames(theirs).gas)
