"""A row that is no frame is skipped and listed. One with a reading missing is still a frame."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from tests.support.logs import GAS, TIME, import_text, log, only_frames, plain, refuse_text

HEADER = "MQ2,MQ4,temperature,humidity,MQ135"
ROW = "{a},{b},{temp},{rh},{c}"


@pytest.mark.parametrize("place", [0, 7, 20])
@pytest.mark.parametrize("torn", ["88,27.4,61.2,529,", "27.4,61.2,529,,", "9,,,,", "430,3,,,"])
def test_a_torn_row_that_a_spreadsheet_padded(tmp_path, torn, place):
    text = log(ROW, HEADER, last=place) + log(ROW, torn, first=place)
    dataset, printed = import_text(tmp_path, text, "--label=x", "--rate=1")
    assert_array_equal(only_frames(dataset).gas, GAS)
    assert f"skipped a torn row: line {place + 2}" in printed


def test_a_last_reading_that_is_missing_is_bridged(tmp_path):
    text = log(ROW, HEADER).replace(",542\n", ",\n")
    dataset, printed = import_text(tmp_path, text, "--label=x", "--rate=1")
    assert_array_equal(only_frames(dataset).gas[:, :2], GAS[:, :2])
    assert "bridged a missing reading of channel MQ135: line 7" in printed


@pytest.mark.parametrize("place", [7, 20])
@pytest.mark.parametrize("blank", [",,,,#NUM!", ",,,,0", ",#REF!,#REF!,#REF!,", "20,,,,0.33"])
def test_a_row_with_only_a_formulas_result(tmp_path, blank, place):
    row = "{t},{a},{b},{c},0.{t:02}"
    text = log(row, "time_s,MQ2,MQ4,MQ135,elapsed_min", last=place) + log(row, blank, first=place)
    dataset, printed = import_text(tmp_path, text, "--label=x")
    assert_array_equal(only_frames(dataset).gas, GAS)
    assert_array_equal(only_frames(dataset).time_s, TIME)
    assert f"skipped an empty row, with no gas reading: line {place + 2}" in printed


def test_a_frame_that_the_rig_failed_to_read_keeps_its_place(tmp_path):
    text = log("{a},{b},{c}", "MQ2,MQ4,MQ135").replace("419,298,542", "nan,nan,nan")
    dataset, _ = import_text(tmp_path, text, "--label=x", "--rate=1")
    assert_array_equal(only_frames(dataset).time_s, TIME)


WIDE_HEADER = "time_ms,MQ2,MQ4,MQ135,temperature,humidity,a1,a2,a3,b1,b2,b3"
WIDE_ROW = "{t}000,{a},{b},{c},{temp},{rh},0.0{a},0.0{b},0.0{c},0.1{a},0.1{b},0.1{c}"


@pytest.mark.parametrize("option", ["--columns=7-12=-", "--channels=MQ*"])
@pytest.mark.parametrize("cut", [4, 6, 9])
def test_the_second_half_of_a_broken_row_is_no_frame(tmp_path, cut, option):
    lines = log(WIDE_ROW, WIDE_HEADER).splitlines()
    cells = lines[9].split(",")
    halves = (cells[:cut], ["", *cells[cut:]])
    lines[9:10] = (",".join(half + [""] * (12 - len(half))) for half in halves)
    dataset, printed = import_text(tmp_path, "\n".join(lines) + "\n", "--label=x", option)
    assert_array_equal(only_frames(dataset).gas, GAS)
    assert_array_equal(only_frames(dataset).time_s, TIME)
    assert "skipped a torn row: line 11" in printed


def test_a_row_that_broke_inside_its_first_number(tmp_path):
    text = log("{a},{b},{c}", "MQ2,MQ4,MQ135").replace("419,298", "4\n19,298")
    dataset, printed = import_text(tmp_path, text, "--label=x", "--rate=1")
    assert_array_equal(only_frames(dataset).gas, np.delete(GAS, 5, axis=0))
    assert "skipped a torn row: line 8" in printed


def test_a_spike_in_a_whole_row_is_kept(tmp_path):
    dataset, _ = import_text(tmp_path, plain().replace("419,298", "4095,298"), "--label=x")
    assert only_frames(dataset).gas[5, 0] == 4095


@pytest.mark.parametrize("count", [4, 60])
@pytest.mark.parametrize("at_start", [False, True])
@pytest.mark.parametrize("timed", [True, False])
def test_rows_with_no_reading_at_either_end_are_skipped(tmp_path, count, at_start, timed):
    readings = [",".join(f"{value:g}" for value in row) for row in GAS]
    lost = ["nan,nan,nan"] * count
    rows = lost + readings if at_start else readings + lost
    text = "time_s,MQ2,MQ4,MQ135\n" + "".join(f"{t},{row}\n" for t, row in enumerate(rows))
    options = () if timed else ("--columns=1=-", f"--duration={len(rows)}")
    dataset, printed = import_text(tmp_path, text, "--label=x", *options)
    assert_array_equal(only_frames(dataset).gas, GAS)
    assert_array_equal(only_frames(dataset).time_s, TIME)
    assert f"readings are missing: lines {'2, 3' if at_start else '22, 23'}" in printed


def test_a_late_start_never_shifts_the_phases(tmp_path):
    text = log("{t},nan,nan,nan", "time_s,MQ2,MQ4,MQ135", last=5) + log("{t},{a},{b},{c}", first=5)
    assert "has a gap" in refuse_text(tmp_path, text, "--label=x", "--phases=8,8,4")


@pytest.mark.parametrize(("lost", "frames"), [(5, 55), (30, None)])
def test_one_dead_channel_may_cost_only_a_few_rows(tmp_path, lost, frames):
    rows = (f"{t},{400 + t},{'' if t >= 60 - lost else 280 + t}\n" for t in range(60))
    text = "time_s,MQ2,MQ4\n" + "".join(rows)
    if frames:
        assert import_text(tmp_path, text, "--label=x")[0].recordings[0].frames == frames
    else:
        assert "--channels" in refuse_text(tmp_path, text, "--label=x")


@pytest.mark.parametrize("cell", ["nan", "inf", "ovf"])
def test_json_with_a_failed_reading_keeps_its_frame(tmp_path, cell):
    text = log('{{"t": {t}, "MQ2": {a}, "MQ4": {b}}}').replace('"MQ4": 298', f'"MQ4": {cell}')
    dataset, printed = import_text(tmp_path, text, "--label=x")
    assert_array_equal(only_frames(dataset).gas[:, 0], GAS[:, 0])
    assert "bridged a missing reading of channel MQ4: line 6" in printed


def test_a_channel_that_swings_around_zero_tears_no_row(tmp_path):
    swings = [0 if t == 5 else (0.8 + t % 3 / 50) * (-1) ** t for t in range(20)]
    text = log(lambda t, a, **_: f"{t},{swings[t]:.2f},{a}", "time_s,s1,MQ2").replace(
        ",419\n", ",\n"
    )
    assert import_text(tmp_path, text, "--label=x")[0].recordings[0].frames == 20
