"""Sensors or heater steps that take turns row by row are never read as one channel."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from tests.support.logs import CLIMATE, GAS, TIME, import_text, log, only_frames, refuse_text

BY_NUMBER = log(
    "{t}000,0,{a},{temp}\n{t}060,1,{b},{temp}\n{t}120,2,{c},{temp}",
    "time_ms,sensor_id,resistance,temperature",
)
IN_TURN = {
    "sensors by number": (BY_NUMBER, ("resistance_0", "resistance_1", "resistance_2")),
    "sensors by name": (
        log("{t},MQ2,{a},raw\n{t},MQ4,{b},raw\n{t},MQ135,{c},raw", "time,which,value,note"),
        ("MQ2", "MQ4", "MQ135"),
    ),
    "heater steps": (
        log(
            "{t}.0,{t},1,150,{a}\n{t}.3,{t},2,250,{b}\n{t}.6,{t},3,350,{c}",
            "time_s,cycle_index,step_index,heater_temp_C,ohm",
        ),
        ("ohm_1", "ohm_2", "ohm_3"),
    ),
    "only the heater's temperature": (
        log("{t}.0,150,{a}\n{t}.3,250,{b}\n{t}.6,350,{c}", "time_s,heater,ohm"),
        ("ohm_150", "ohm_250", "ohm_350"),
    ),
    "no header": (
        log("12:00:{t:02},0,{a}\n12:00:{t:02},1,{b}\n12:00:{t:02},2,{c}"),
        ("s3_0", "s3_1", "s3_2"),
    ),
}


@pytest.mark.parametrize("form", IN_TURN)
def test_the_advice_makes_a_channel_of_each_turn(tmp_path, form):
    text, channels = IN_TURN[form]
    message = refuse_text(tmp_path, text, "--label=x")
    assert "--cycles split" in message
    assert "=-" not in message
    dataset, _ = import_text(tmp_path, text, "--label=x", "--cycles=split")
    assert dataset.channels == channels
    assert_array_equal(only_frames(dataset).gas, GAS)
    assert_array_equal(only_frames(dataset).time_s, TIME)


@pytest.mark.parametrize("option", ["--columns=2=-", "--channels=resistance", "--columns=2=gas"])
def test_no_choice_of_columns_hides_the_cycle(tmp_path, option):
    assert "--cycles" in refuse_text(tmp_path, BY_NUMBER, "--label=x", option)


def test_a_lost_row_shifts_no_other(tmp_path):
    text = BY_NUMBER.replace("5060,1,298", "# lost").replace("\n5060", "\n#")
    dataset, printed = import_text(tmp_path, text, "--label=x", "--cycles=split")
    assert_array_equal(np.delete(only_frames(dataset).gas, 5, axis=0), np.delete(GAS, 5, axis=0))
    assert "bridged a missing reading of channel resistance_1" in printed


def test_the_climate_may_take_a_turn(tmp_path):
    text = log("{t},MQ2,{a}\n{t},temp,{temp}\n{t},MQ4,{b}", "time,sensor,value")
    frames = only_frames(import_text(tmp_path, text, "--label=x", "--cycles=split")[0])
    assert_array_equal(frames.gas, GAS[:, :2])
    assert_array_equal(frames.temperature, CLIMATE[:, 0])


def test_several_readings_in_each_turn(tmp_path):
    text = log("{t},left,{a},{b}\n{t},right,{c},{a}", "time,board,MQ2,MQ4")
    dataset, _ = import_text(tmp_path, text, "--label=x", "--cycles=split")
    assert dataset.channels == ("MQ2_left", "MQ2_right", "MQ4_left", "MQ4_right")
    assert_array_equal(only_frames(dataset).gas, GAS[:, [0, 2, 1, 0]])


@pytest.mark.parametrize("options", [(), ("--cycles=split",)])
def test_readings_that_take_turns_with_no_column_to_say_so(tmp_path, options):
    text = log("{a}\n{b}\n{c}", "MQ2")
    message = refuse_text(tmp_path, text, "--label=x", "--rate=1", *options)
    assert "a cycle of 3 rows" in message
    dataset, _ = import_text(tmp_path, text, "--label=x", "--rate=1", "--cycles=keep")
    assert_array_equal(only_frames(dataset).gas[:, 0], GAS.ravel())


def test_sensors_in_blocks_are_not_taken_for_recordings(tmp_path):
    text = log("{t},MQ2,{a}", "time,sensor,value") + log("{t},MQ4,{b}")
    assert "--cycles split" in refuse_text(tmp_path, text, "--breaks=split")
    assert "Sort the rows by time" in refuse_text(tmp_path, text, "--cycles=split")


@pytest.mark.parametrize("names", ["MQ2", "MQ2,MQ4"])
def test_a_cycle_that_the_readings_do_not_follow_is_harmless(tmp_path, names):
    def row(t, a, b, **_):
        return f"{t},{t % 4},{a}" + (f",{b}" if "," in names else "")

    dataset, _ = import_text(tmp_path, log(row, f"time_s,seq,{names}"), "--label=x")
    assert_array_equal(only_frames(dataset).gas[:, 0], GAS[:, 0])
