"""Names decide what a column is, values settle the rest, and the user has the last word."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tests.support.cli import refusal
from tests.support.logs import (
    CLIMATE,
    GAS,
    TIME,
    import_into,
    import_text,
    log,
    only_frames,
    plain,
    refuse_text,
    save,
)

HEADER = "time_s,MQ2,MQ4,MQ135"
ROW = "{t},{a},{b},{c}"
SENSORS = [
    *("NO2 (ppm)", "Alcohol", "co2", "eCO2", "TVOC", "voc_index", "C2H5OH", "H2S", "NO (ppb)"),
    *("SP3S-AQ2", "GM102B", "gm502b", "W1C", "PM2.5", "Rs/R0", "gas_resistance", "Smoke", "PA0"),
]
OTHERS = [
    *("pres", "Press (hPa)", "baro", "BME280_P", "heat_index", "dewPoint", "heater_temp"),
    *("sensor_index", "count_cfu", "relay1", "LED2", "date"),
]


def with_column(name, cell):
    return log(lambda t, a, b, c, **_: f"{t},{a},{b},{c},{cell(t)}", f"{HEADER},{name}")


def climate_of(frames):
    return np.column_stack((frames.temperature, frames.humidity))


@pytest.mark.parametrize("name", SENSORS)
@pytest.mark.parametrize("cell", [lambda t: 3, lambda t: 90 - 2 * t], ids=["still", "ramp"])
def test_a_sensors_name_outranks_its_values(tmp_path, name, cell):
    dataset, _ = import_text(tmp_path, with_column(name, cell), "--label=x")
    assert dataset.channels == ("MQ2", "MQ4", "MQ135", name)
    assert_array_equal(only_frames(dataset).gas[:, 3], [cell(t) for t in TIME])


@pytest.mark.parametrize("name", OTHERS)
def test_other_known_names_are_never_gas(tmp_path, name):
    dataset, _ = import_text(tmp_path, with_column(name, lambda t: 500 + t * t % 7), "--label=x")
    assert_array_equal(only_frames(dataset).gas, GAS)
    assert np.isnan(climate_of(only_frames(dataset))).all()


@pytest.mark.parametrize(
    "names", ["temp,humd", "tempc,relhum", "AirTemp,R.H.", "Temperture,hmd", "SHT31_T,SHT31_H"]
)
def test_short_names_of_the_climate(tmp_path, names):
    text = log(ROW + ",{temp},{rh}", f"{HEADER},{names}")
    frames = only_frames(import_text(tmp_path, text, "--label=x")[0])
    assert_array_equal(frames.gas, GAS)
    assert_array_equal(climate_of(frames), CLIMATE)


def test_a_sensor_of_an_unknown_name_may_recover_steadily(tmp_path):
    text = with_column("front", lambda t: f"{2.5 - t / 50:.2f}")
    assert import_text(tmp_path, text, "--label=x")[0].channels[-1] == "front"


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("y", lambda t: 2),
        ("risk", lambda t: t * t % 3),
        ("pork10", lambda t: 1),
        ("Y1", lambda t: 2),
        ("sample_id", lambda t: 4000 + t * t % 7),
        ("CO conc (ppm)", lambda t: 250),
        ("czas", lambda t: 9000 + 1000 * t + t % 3),
        ("field4", lambda t: 700 + int(t / 2.5)),
        ("T1", lambda t: 26.5 + t % 3 / 10),
    ],
)
def test_one_doubtful_column_is_settled_alone(tmp_path, name, cell):
    text = with_column(name, cell)
    assert "--columns 5=-" in refuse_text(tmp_path, text, "--label=x")
    dropped, _ = import_text(tmp_path / "a", text, "--label=x", "--columns=5=-")
    assert_array_equal(only_frames(dropped).gas, GAS)
    kept, _ = import_text(tmp_path / "b", text, "--label=x", "--columns", f"{name.upper()} = gas")
    assert kept.channels == ("MQ2", "MQ4", "MQ135", name)


@pytest.mark.parametrize(
    ("names", "cells", "symptom"),
    [
        ("temp,nem", "{temp},{rh}", "like the climate"),
        ("temp,rh,tlak", "{temp},{rh},1013.{a}", "like the air pressure"),
    ],
)
def test_an_unknown_name_beside_the_climate_is_not_taken_for_gas(tmp_path, names, cells, symptom):
    text = log("{t},{a}.5,{b}.5," + cells, f"time,MQ2,MQ4,{names}")
    assert symptom in refuse_text(tmp_path, text, "--label=x")


def test_several_columns_are_settled_and_keep_their_units(tmp_path):
    text = log("{t}000,{a},{b},77,7,3", "czas (ms),MQ2,heater,Temp (F),label,y")
    columns = "--columns=1=time,heater=MQ4,4=temperature,y=label"
    dataset, _ = import_text(tmp_path, text, columns)
    assert (dataset.channels, dataset.recordings[0].label) == (("MQ2", "MQ4"), "3")
    assert_allclose(only_frames(dataset).time_s, TIME)
    assert_allclose(only_frames(dataset).temperature, 25)


@pytest.mark.parametrize("columns", ["MQ9=-", "5=-", "0=gas", "2=", "time_s,2=a,b,c"])
def test_a_column_that_is_not_there_is_refused(tmp_path, columns):
    assert "--columns" in refuse_text(tmp_path, plain(), "--label=x", "--columns", columns)


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        ("time_s,MQ2,MQ4,temperature,humidity", "time_s,MQ2,MQ4,humidity,temperature"),
        ("waktu,MQ2,MQ4,suhu,kelembapan", "time_s,a,b,humidity,temperature"),
        ("time,MQ-2 raw,MQ-4 raw,temp,rh", "time_s,MQ4,MQ2,temperature,humidity"),
        ("time,MQ2,MQ4,temp,rh", "time_s,a,b,c,-"),
        ("time,MQ2,MQ4,temp,rh", "-,time_s,a,-,-"),
        ("index,MQ2,MQ4,temp,rh", "a,b,c,-,-"),
    ],
)
def test_names_never_override_a_header_that_contradicts_them(tmp_path, header, columns):
    text = log("{t},{a},{b},{temp},{rh}", header)
    assert "the header calls it" in refuse_text(tmp_path, text, "--label=x", f"--columns={columns}")


def test_one_list_of_names_never_serves_two_orders(tmp_path):
    save(tmp_path / "logs/a.csv", plain())
    save(tmp_path / "logs/b.csv", log("{t},{b},{a},{c}", "time_s,MQ4,MQ2,MQ135", shift=7))
    command = (tmp_path / "logs", "--label=x")
    message = refusal("import", *command, "--columns=time_s,x,y,z", "--out", tmp_path / "set")
    assert "b.csv: its header has the names in another order" in message
    dataset, _ = import_into(tmp_path, *command, "--columns=MQ2=x,MQ4=y")
    assert_array_equal([dataset.frames(each).gas for each in dataset.recordings], [GAS, GAS + 7])


def test_gas_is_a_name_like_any_other_in_a_list_of_all(tmp_path):
    dataset, _ = import_text(tmp_path, plain(), "--label=x", "--columns=time_s,gas,-,-")
    assert dataset.channels == ("gas",)


@pytest.mark.parametrize(
    ("names", "cells"),
    [
        ("noise_temp,dht_temp,humidity", "0.0{t},{temp},{rh}"),
        ("temp_F,temp_C,humidity_error,rh", "81,{temp},0.5,{rh}"),
        ("bme_temp,bme_hum,sht_temp,sht_hum", "{temp},{rh},29.5,58"),
        ("dead_temp,dead_hum,sht_temp,sht_hum", "nan,nan,{temp},{rh}"),
    ],
)
def test_of_several_climate_columns_the_one_that_reads_like_air_is_used(tmp_path, names, cells):
    text = log(f"{ROW},{cells}", f"{HEADER},{names}")
    assert_array_equal(
        climate_of(only_frames(import_text(tmp_path, text, "--label=x")[0])), CLIMATE
    )


def test_two_temperatures_that_disagree_are_asked_about(tmp_path):
    text = log(ROW + ",45.5,{temp}", f"{HEADER},board_temp,dht_temp")
    assert "--columns 6=temperature" in refuse_text(tmp_path, text, "--label=x")
    dataset, _ = import_text(tmp_path, text, "--label=x", "--columns=6=temperature")
    assert_array_equal(only_frames(dataset).temperature, CLIMATE[:, 0])


@pytest.mark.parametrize(
    ("name", "index"),
    [("", lambda t: 20 + t), ("", lambda t: 7 + t + t * t // 9), ("k", lambda t: 3500 + t)],
    ids=["from 20", "with rows deleted", "by any name"],
)
def test_an_index_may_start_anywhere(tmp_path, name, index):
    text = log(lambda t, a, b, c, **_: f"{index(t)},{a},{b},{c}", f"{name},MQ2,MQ4,MQ135")
    assert "Give --rate" in refuse_text(tmp_path, text, "--label=x")
    assert_array_equal(
        only_frames(import_text(tmp_path, text, "--label=x", "--rate=1")[0]).gas, GAS
    )


DERIVED = log(
    "{t},{a},{b},0.0{t:02},0.1{t:02},{a}.5,{b}.5,{temp},9{t:02},beef",
    "time_s,MQ2_raw,MQ4_raw,MQ2_logr,MQ4_logr,MQ2_ma5,MQ4_ma5,temp,energy,cut",
)


@pytest.mark.parametrize(
    "option",
    [
        *("--channels=MQ2_raw,mq4_raw", "--channels=*_raw", "--channels=2-3", "--channels=1-3"),
        *("--columns=4-7=-", "--columns=*logr=-,*_ma5=-"),
    ],
)
def test_short_ways_to_keep_some_channels(tmp_path, option):
    dataset, _ = import_text(tmp_path, DERIVED, option)
    assert (dataset.channels, dataset.recordings[0].label) == (("MQ2_raw", "MQ4_raw"), "beef")
    assert_array_equal(only_frames(dataset).gas, GAS[:, :2])
    assert_array_equal(only_frames(dataset).temperature, CLIMATE[:, 0])


@pytest.mark.parametrize(
    "option",
    ["--channels=MQ9", "--channels=3-2", "--channels=9-40", "--columns=2-3=a"],
)
def test_a_choice_of_columns_that_cannot_be_met_is_refused(tmp_path, option):
    assert option.partition("=")[0] in refuse_text(tmp_path, DERIVED, option)


def test_keeping_some_channels_never_merges_numbered_classes(tmp_path):
    text = with_column("y", lambda t: t // 10)
    assert "5=label" in refuse_text(tmp_path, text, "--label=x", "--channels=MQ*")


def test_a_set_point_that_is_named_like_a_gas_is_asked_about(tmp_path):
    levels = np.repeat([0, 2.22, 8.89, 0], 15)
    rows = (f"{t},{level},{400 + t * t % 11}\n" for t, level in enumerate(levels))
    text = "time_s,CO (ppm),R1\n" + "".join(rows)
    assert "(CO (ppm)) only leaps between levels" in refuse_text(tmp_path, text, "--label=x")
    assert import_text(tmp_path / "a", text, "--label=x", "--columns=2=-")[0].channels == ("R1",)
    assert len(import_text(tmp_path / "b", text, "--label=x", "--columns=2=gas")[0].channels) == 2


def test_a_set_point_with_one_level_in_each_file_is_asked_about(tmp_path):
    for shift, level in enumerate((10, 50)):
        text = log(f"{ROW},{level}", f"{HEADER},CO (ppm)", shift=shift)
        save(tmp_path / f"logs/at {level}/log.csv", text)
    message = refusal("import", tmp_path / "logs", "--out", tmp_path / "set")
    assert "(CO (ppm)) only leaps between levels" in message
    assert not (tmp_path / "set").exists()
    assert len(import_into(tmp_path, tmp_path / "logs", "--channels=MQ*")[0].channels) == 3


@pytest.mark.parametrize("levels", [(400, 412, 405, 431), (0, 1, 0, 1), (0.04, 0.05, 0.04)])
def test_a_sensor_that_holds_its_readings_is_no_set_point(tmp_path, levels):
    rows = (f"{t},{level},{400 + t * t % 11}\n" for t, level in enumerate(np.repeat(levels, 15)))
    dataset, _ = import_text(tmp_path, "time_s,CO2,R1\n" + "".join(rows), "--label=x")
    assert dataset.channels == ("CO2", "R1")
