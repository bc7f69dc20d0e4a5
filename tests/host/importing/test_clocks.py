"""A time that is out of order costs only its row, and a recording's start stamp is no clock."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from meatnose.importing.damage import stray_times
from tests.support.logs import GAS, TIME, import_text, log, only_frames, refuse_text


def with_strays(strays):
    """A row every 30 s from one o'clock. `strays` gives other rows their second and label."""

    def row(t, a, b, c, **_):
        second, label = strays.get(t, (3600 + 30 * t, "spoiled"))
        return f"{second // 3600:02}:{second // 60 % 60:02}:{second % 60:02},{a},{b},{c},{label}"

    return log(row, "elapsed,MQ2,MQ4,MQ135,label")


STRAYS = {
    "early": {6: (300, "spoiled")},
    "late": {6: (9000, "spoiled")},
    "a little late": {6: (3900, "spoiled")},
    "from another class": {6: (300, "spoiled"), 12: (1500, "fresh"), 13: (200, "fresh")},
    "three in a row": {9: (0, "fresh"), 10: (30, "fresh"), 11: (60, "fresh")},
    "first": {0: (0, "spoiled")},
    "last": {19: (3700, "spoiled")},
}


@pytest.mark.parametrize("case", STRAYS)
@pytest.mark.parametrize("options", [(), ("--breaks=join",)], ids=["plain", "joined"])
def test_stray_times_are_skipped_and_listed(tmp_path, case, options):
    rows = list(STRAYS[case])
    dataset, printed = import_text(tmp_path, with_strays(STRAYS[case]), *options)
    times = np.delete(30 * TIME, rows)
    assert dataset.recordings[0].label == "spoiled"
    assert_array_equal(only_frames(dataset).gas, np.delete(GAS, rows, axis=0))
    assert_array_equal(only_frames(dataset).time_s, times - times[0])
    assert ", ".join(str(row + 2) for row in rows) in printed.partition("does not fit")[2]


def test_a_stray_time_in_a_log_with_the_newest_row_first(tmp_path):
    header, *rows = with_strays(STRAYS["early"]).splitlines(keepends=True)
    dataset, _ = import_text(tmp_path, header + "".join(reversed(rows)))
    assert_array_equal(only_frames(dataset).gas, np.delete(GAS, 6, axis=0))


@given(st.lists(st.integers(4, 30), min_size=1, max_size=8), st.sampled_from([0.1, 1, 30]))
def test_a_clock_that_starts_again_has_no_strays(lengths, step):
    assert not stray_times(np.concatenate([step * np.arange(each) for each in lengths])).any()


def runs(template, labels):
    """Recordings of five frames, begun ten minutes apart."""
    return "".join(
        log(template.replace("START", str(1784764790 + 610 * at)) + f",{label}", last=5, shift=at)
        for at, label in enumerate(labels)
    )


@pytest.mark.parametrize("stamp", ["timestamp", "time_s"])
def test_the_clock_is_the_time_column_that_moves_within_a_recording(tmp_path, stamp):
    text = f"MQ2,MQ4,{stamp},time,label\n" + runs("{a},{b},START,{t}", ["beef", "pork"] * 3)
    dataset, _ = import_text(tmp_path, text)
    times = [dataset.frames(each).time_s for each in dataset.recordings]
    assert_array_equal(times, [TIME[:5]] * 6)


def test_start_stamps_alone_never_join_recordings(tmp_path):
    text = "MQ2,MQ4,time_s,label\n" + runs("{a},{b},START", ["beef"] * 4)
    for options in ((), ("--rate=1",)):
        assert "the time jumps by 610 s" in refuse_text(tmp_path, text, *options)
    assert "Give --rate" in refuse_text(tmp_path, text, "--breaks=split")
    dataset, _ = import_text(tmp_path, text, "--breaks=split", "--rate=1")
    assert [each.frames for each in dataset.recordings] == [5] * 4


def test_a_clock_that_is_set_back_is_a_break_and_no_stray(tmp_path):
    text = log(lambda t, a, **_: f"{1800 * (t - 2 if t > 9 else t)},{a}", "time_s,MQ2")
    assert "the time goes back by 1800 s" in refuse_text(tmp_path, text, "--label=x")
