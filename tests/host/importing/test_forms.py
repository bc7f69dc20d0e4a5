"""However the recording was saved, it imports as the same recording."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tests.support.logs import (
    CLIMATE,
    GAS,
    LOG_FORMS,
    TIME,
    import_into,
    import_text,
    log,
    only_frames,
    plain,
)

NAMES = "MQ2,MQ4,MQ135"
ROW = "{t},{a},{b},{c}"


def timed(time, name="time"):
    return log(lambda t, a, b, c, **_: f"{time(t)},{a},{b},{c}", f"{name},{NAMES}")


def over_midnight(before, after):
    return timed(lambda t: before.format(50 + t) if t < 10 else after.format(t - 10))


WITH_TIME = {
    "serial monitor pairs": log("12:00:{t:02}.250 -> MQ2: {a} MQ4: {b} MQ135: {c}"),
    "serial monitor table": log("12:00:{t:02}.250 -> {a},{b},{c}", f"11:59:58.100 -> {NAMES}"),
    "terminal stamps": log("[2026-07-22 12:00:{t:02}.250] {a}\t{b}\t{c}"),
    "board time beats terminal": log("12:00:00.{t:03} -> {t},{a},{b},{c}", f"time_s,{NAMES}"),
    "pairs with units": log("Time: {t} s | MQ2 = {a} ppm | MQ4 = {b} ppm | MQ135 = {c} ppm"),
    "pairs after a date": log("2026-07-22 12:00:{t:02} MQ2={a}, MQ4={b}, MQ135={c}"),
    "a pair a line": log("millis: {t}000\nMQ2: {a}\nMQ4: {b}\nMQ135: {c}\n-----", "Baud: 9600"),
    "putty": "=~=~=~=~=~=~= PuTTY log 2026.07.22 12:00:00 =~=~=~=~=~=~=\n" + plain(),
    "boot chatter": "ets Jun  8 2016 00:22:57\n\nrst:0x1 (POWERON_RESET),boot:0x13\n"
    "load:0x3fff0030,len:1184\nentry 0x400805e4\n" + plain(),
    "stale lines before a reset": "87,2,529\n88,400,280,500\n89,400,280,501\n" + plain(),
    "calibration above": "R0,10.2,11.3,9.8\n" + plain(),
    "long preamble": "".join(f"setting {n},{n}\n" for n in range(60)) + plain(),
    "header every ten rows": plain(last=10) + plain(first=10),
    "messages between rows": plain(last=10) + "Pump on, valve 2 open\n" + log(ROW, first=10),
    "note on one row": plain().replace("419,298,542", "419,298,542,sample in"),
    "totals": plain() + "Total,8900,6700,11900\nAverage,445,335,595\n",
    "averages with no heading": plain() + ",445.5,335.2,595.1\n",
    "torn last number": plain() + "20,468,371,6",
    "no last line end": plain().rstrip(),
    "zeros from an SD card": plain() + "\0" * 300,
    "separator line": "sep=;\n" + plain().replace(",", ";"),
    "numpy header": log("{t:.6e} {a:.6e} {b:.6e} {c:.6e}", "# time MQ2 MQ4 MQ135"),
    "commented row": plain(last=10) + "# 9.5,1,2,3\n" + log(ROW, first=10),
    "markdown": log("| {t} | {a} | {b} | {c} |", "| t | MQ2 | MQ4 | MQ135 |", "|---|---|---|---|"),
    "aligned": log("{t:<9}{a:<6}{b:<6}{c}", "Time (s)  MQ2   MQ4   MQ135"),
    "two tabs": log("{t}\t\t{a}\t\t{b}\t\t{c}", "time\tMQ2\tMQ4\tMQ135"),
    "two-row header": log(ROW, ",Gas,Gas,Gas", f"time,{NAMES}"),
    "units row": log("{t}000,{a},{b},{c}", f"time,{NAMES}", "[ms],adc,adc,adc"),
    "sensors by number": log(ROW, "time,2600,2602,2611"),
    "other columns": log(
        "{t},{a},{b},{c},1013.{t},1,Ana", f"time,{NAMES},Pressure (hPa),pump,operator"
    ),
    "counter beside the time": log("{t},{t},{a},{b},{c}", f"No.,time,{NAMES}"),
    "unknown name for the clock": timed(lambda t: 1784764790 + t, "czas"),
    "epoch in ms": timed(lambda t: 1784764790000 + 1000 * t),
    "micros": timed(lambda t: 5_000_000 + 1_000_000 * t, "micros"),
    "spreadsheet days": timed(lambda t: f"{46225.5 + t / 86400:.10f}"),
    "minutes and seconds": timed(lambda t: f"59:{t:02}.0"),
    "day first": over_midnight("01/02/2026 23:59:{:02}", "02/02/2026 00:00:{:02}"),
    "twelve hours": over_midnight("7/22/2026 11:59:{:02} PM", "7/23/2026 12:00:{:02} AM"),
    "Indonesian clock": over_midnight("22 Agu 2026 23.59.{:02}", "23 Agu 2026 00.00.{:02}"),
    "unpadded clock": over_midnight("2026/7/22 9:59:{}", "2026/7/22 10:0:{}"),
    "ctime": timed(lambda t: f"Wed Jul 22 12:00:{t:02} 2026"),
    "summer time ends": over_midnight(
        "2026-10-25T02:59:{:02}+02:00", "2026-10-25T02:00:{:02}+01:00"
    ),
    "midnight as a date": over_midnight("2026-07-22 23:59:{:02}", "2026-07-23 00:00:{:02}").replace(
        " 00:00:00", ""
    ),
    "newest first under a title": "Nose\ntime,a,b,c\n" + "".join(log(ROW).splitlines(True)[::-1]),
    "line break in a heading": log("{t}000,{a},{b},{c}", '"Time\n(mS)","MQ2\n(ppm)",MQ4,MQ135'),
    "stray quote": plain(last=10) + '"\x01\n' + log(ROW, first=10),
    "colour codes": log("\x1b[0;32m{t},{a},{b},{c}\x1b[0m", f"time,{NAMES}"),
    "full-width digits": plain().replace("419", "\uff14\uff11\uff19\uff0e\uff10"),
    "json with a comma too many": log('{{"t": {t}, "a": {a}, "b": {b}, "c": {c},}}'),
    "torn pairs": log("t={t} MQ2={a} MQ4={b} MQ135={c}") + "t=20 MQ2=468 MQ4=3",
    "an empty time": plain().replace("\n7,", "\n,"),
    "json array": json.dumps(
        [{"t": t, "gas": list(row)} for t, row in zip(TIME, GAS, strict=True)], indent=1
    ),
    "json in a cell": log('12:00:{t:02},"{{""MQ2"":{a},""MQ4"":{b},""MQ135"":{c}}}"'),
    "json under a header": log('{t}000;{{"x": {a}, "y": {b}, "z": {c}}};7', "millis;data;rssi"),
    "json after a time": log('2026-07-22 12:00:{t:02} {{"x": {a}, "y": {b}, "z": {c}}}'),
    "json objects on several lines": log('{{\n "t": {t},\n "gas": [{a}, {b}, {c}]\n}}'),
    "a list inside json": json.dumps(
        {"rig": 2, "feeds": [{"t": t, "gas": list(row)} for t, row in zip(TIME, GAS, strict=True)]}
    ),
    "more messages than rows": plain() + "  Stage 3: Heat = 295°C, Hold = 27 ms\n" * 300,
    "messages with commas": plain() + "stage,3,heat,295,hold,27\n" * 300,
    "spaces and a comma in the time": log("12:00:{t:02},250 {a} {b} {c}", "time MQ2 MQ4 MQ135"),
    "more settings than rows": plain() + "Heat = 295, Hold = 27\n" * 300,
    "messages among spaced rows": log(
        "{t} {a} {b} {c}" + "\nheat at 295 for 27 more" * 5, "t a b c"
    ),
    "tabs and words with spaces": log(
        "2026-07-22 12:00:{t:02}\t{a}\t{b}\t{c}\tcut 1 of 2", "time\tMQ2\tMQ4\tMQ135\tlabel"
    ),
    "commas and words with spaces": log(
        "2026-07-22 12:00:{t:02},Ana,lab,on,{a},{b},{c}", f"time,who,where,pump,{NAMES}"
    ),
    "words under a gas's name": log(ROW + ",no", f"time,{NAMES},Smoke"),
    "json in a json string": log(
        lambda t, a, b, c, **_: json.dumps(
            {
                "host_ns": 1784764790 * 10**9 + t * 10**9,
                "payload": json.dumps({"kind": "mq", "values": [int(a), int(b), int(c)]}),
            }
        )
    ),
    "a list in a json string": log('{{"t": {t}, "line": " [{a}, {b}, {c}]"}}'),
    "pairs in a json string": log('{{"t": {t}, "line": "MQ2={a} MQ4={b} MQ135={c}"}}'),
    "escaped json in a cell": log(r'12:00:{t:02},"{{\"x\": {a}, \"y\": {b}, \"z\": {c}}}"'),
    "a duration beside the clock": log(
        lambda t, a, b, c, **_: f"{t * t % 17}.{t},{t},{a},{b},{c}", f"read time,time,{NAMES}"
    ),
    "nested json": log('{{"time": {t}, "gas": {{"x": {a}, "y": {b}, "z": {c}}}}}') + '{"ms": 2',
}
WITHOUT_TIME = {
    "header": log("{a},{b},{c}", NAMES),
    "no header": log("{a} {b} {c}"),
    "plotter pairs": log("MQ2:{a},MQ4:{b},MQ135:{c}"),
    "index first": log(ROW),
    "index last": log("{a},{b},{c},{t}"),
    "millis first": log(lambda t, a, b, c, **_: f"{903000 + 1000 * t + t % 3},{a},{b},{c}"),
    "pandas with no names": log(ROW, ",0,1,2"),
    "numbers for names": log("{a},{b},{c}", "0,1,2"),
    "sensors by number": log("{a},{b},{c}", "2600,2602,822"),
    "row names from R": log('"{t}",{a},{b},{c}', f'"",{NAMES}'),
    "clock lost by Excel": timed(lambda t: "1.78476E+09"),
    "json lists": json.dumps(GAS.tolist(), indent=1),
    "printed list": log("[{a}, {b}, {c}]"),
    "printed bytes": log("b'{a},{b},{c}\\r\\n'"),
    "printed dictionary": log("{{'x': {a}, 'y': {b}, 'z': {c}}}"),
    "ended by a semicolon": log("{a},{b},{c};"),
    "names in every row": log("MQ2,{a},MQ4,{b},MQ135,{c},Temp,{temp}"),
    "single letters": log("{a},{b},{c},{temp},{rh}", f"{NAMES},T,H"),
    "trailing commas": log("{a},{b},{c},"),
    "torn first line": "8,529\n" + log("{a},{b},{c}"),
    "totals": log("{a},{b},{c}", NAMES) + "Total,6700,11900\n",
}


@pytest.mark.parametrize("path", sorted(LOG_FORMS.glob("[!.]*")), ids=lambda path: path.name)
def test_saved_forms_need_only_a_label(tmp_path, path):
    dataset, _ = import_into(tmp_path, path, "--label", "beef")
    frames = only_frames(dataset)
    assert dataset.channels == ("MQ2", "MQ4", "MQ135")
    assert_array_equal(frames.time_s, TIME)
    assert_array_equal(frames.gas, GAS)
    climate = CLIMATE * np.nan if path.name == "index-and-epoch.csv" else CLIMATE
    assert_array_equal(np.column_stack((frames.temperature, frames.humidity)), climate)


@pytest.mark.parametrize("form", WITH_TIME)
def test_forms_with_a_time(tmp_path, form):
    frames = only_frames(import_text(tmp_path, WITH_TIME[form], "--label", "beef")[0])
    assert_array_equal(frames.gas, GAS)
    assert_array_equal(frames.time_s, TIME)


@pytest.mark.parametrize("form", WITHOUT_TIME)
def test_forms_that_need_a_rate(tmp_path, form):
    dataset, _ = import_text(tmp_path, WITHOUT_TIME[form], "--label", "beef", "--rate", 1)
    assert_array_equal(only_frames(dataset).gas, GAS)
    assert_array_equal(only_frames(dataset).time_s, TIME)


def test_it_prints_columns_rate_and_skipped_rows(tmp_path):
    _, printed = import_into(tmp_path, LOG_FORMS / "terminal-capture.log", "--label", "beef")
    for fact in (
        "gas: MQ2, MQ4, MQ135",
        "time: column 1 (time), in s",
        "temperature: column 5 (temp)",
        "skipped above the table: lines 1, 2, 3, 6",
        "too few or too many cells: line 27",
        "1 Hz",
    ):
        assert fact in printed


def test_a_few_lost_rows_leave_the_other_times_true(tmp_path):
    text = plain(last=5) + ",,,\n" + log(ROW, first=9)
    dataset, printed = import_text(tmp_path, text, "--label", "beef")
    assert only_frames(dataset).time_s.tolist() == [*range(5), *range(9, 20)]
    assert "skipped an empty row: line 7" in printed
    assert "comes late: line 8" in printed


def test_repeated_and_non_ascii_names_stay_apart(tmp_path):
    dataset, _ = import_text(tmp_path, log(ROW, "time,气体,MQ2,MQ2"), "--label", "beef")
    assert dataset.channels == ("气体", "MQ2", "MQ2_2")
    assert_array_equal(only_frames(dataset).gas, GAS)


def test_columns_replace_the_header_and_drop_columns(tmp_path):
    dataset, _ = import_text(tmp_path, plain(), "--label", "x", "--columns", "time_ms,a,-,c")
    assert dataset.channels == ("a", "c")
    assert_array_equal(only_frames(dataset).gas, GAS[:, [0, 2]])
    assert_allclose(only_frames(dataset).time_s, TIME / 1000)


@pytest.mark.parametrize("into_the_second", [0, 1, 3])
def test_frames_that_share_a_timestamp_are_spread(tmp_path, into_the_second):
    text = timed(lambda t: f"12:00:{(t + into_the_second) // 4:02}")
    frames = only_frames(import_text(tmp_path, text, "--label", "beef")[0])
    assert_array_equal(frames.gas, GAS)
    assert_array_equal(frames.time_s, TIME / 4)


def test_one_repeated_timestamp_moves_no_other(tmp_path):
    text = plain(last=10) + log(ROW, first=9)
    frames = only_frames(import_text(tmp_path, text, "--label", "beef")[0])
    assert frames.time_s.tolist() == sorted([*TIME, 9.5])


def test_a_rate_still_reads_a_newest_first_log_upwards(tmp_path):
    dataset, _ = import_into(tmp_path, LOG_FORMS / "newest-first.csv", "--label", "x", "--rate", 2)
    assert_array_equal(only_frames(dataset).gas, GAS)
    assert_array_equal(only_frames(dataset).time_s, TIME / 2)


@pytest.mark.parametrize("cell", ["", "nan", "N/A", "ovf", "inf", "#DIV/0!"])
def test_an_occasional_empty_cell_is_bridged_and_reported(tmp_path, cell):
    text = plain().replace("419,298,", f"419,{cell},")
    dataset, printed = import_text(tmp_path, text, "--label", "beef")
    expected = GAS.copy()
    expected[5, 1] = (GAS[4, 1] + GAS[6, 1]) / 2
    assert_array_equal(only_frames(dataset).gas, expected)
    assert "bridged a missing reading of channel MQ4: line 7" in printed


def test_climate_is_in_celsius_and_error_codes_are_unknown(tmp_path):
    text = log("{t},{a},77,{rh}", "time,MQ2,Temp (°F),RH").replace("61.5", "-999")
    dataset, printed = import_text(tmp_path, text, "--label", "beef")
    assert_array_equal(only_frames(dataset).temperature, np.full(20, 25.0))
    assert np.flatnonzero(np.isnan(only_frames(dataset).humidity)).tolist() == [1]
    assert "impossible humidity as unknown: line 3" in printed


def test_a_decimal_comma_elsewhere_shows_that_points_group_thousands(tmp_path):
    text = log("{t};1.{a};27,5", "waktu;MQ2;suhu")
    dataset, _ = import_text(tmp_path, text, "--label", "beef")
    assert_array_equal(only_frames(dataset).gas[:, 0], 1000 + GAS[:, 0])


def test_a_sensor_may_ramp_or_stay_flat(tmp_path):
    dataset, _ = import_text(tmp_path, log("{t},{t},7", "time,MQ2,MQ4"), "--label", "beef")
    assert dataset.channels == ("MQ2", "MQ4")


@pytest.mark.parametrize(
    "steps", ["000000000000000000000000", "000000100000-00000100000", "0-0100100010010010010010"]
)
def test_a_coarse_converters_channel_may_hold_still_or_creep(tmp_path, steps):
    quiet = 286 + np.cumsum([-1 if step == "-" else int(step) for step in steps])
    text = "".join(f"{value},{400 + (at // 2) ** 2 % 7}\n" for at, value in enumerate(quiet))
    dataset, _ = import_text(tmp_path, text, "--label", "beef", "--rate", 1)
    assert_array_equal(only_frames(dataset).gas[:, 0], quiet)
