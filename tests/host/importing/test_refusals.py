"""Where a file could be misread, import stops, and the option that it names settles it."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tests.support.cli import refusal
from tests.support.logs import GAS, TIME, import_text, log, only_frames, plain, refuse_text, save

NAMES = "MQ2,MQ4,MQ135"
HEADER = f"time,{NAMES}"
BARE = log("{a},{b},{c}", NAMES)
SETTLED = {
    "no time": (BARE, "--rate", "1"),
    "index or seconds": (log("{t},{a},{b},{c}"), "--columns", "time_s,a,b,c"),
    "unnamed millis": (log("9{t:02}000,{a},{b},{c}"), "--columns", "time_ms,a,b,c"),
    "no time unit": (log("{t}000,{a},{b},{c}", HEADER), "--time-unit", "ms"),
    "minutes or hours": (log("05:{t:02},{a},{b},{c}", HEADER), "--time-unit", "s"),
    "class number": (log("{t},{a},{b},{c},2", f"{HEADER},y"), "--columns", "time_s,a,b,c,-"),
    "share of pork": (log("{t},{a},{b},{c},0.25"), "--columns", "time_s,a,b,c,-"),
    "share by an unknown name": (
        log("{t},{a},{b},{c},12.5", f"{HEADER},mix"),
        "--columns",
        "time_s,a,b,c,-",
    ),
    "number of a gas": (log("{t},{a},{b},{c},2", f"{HEADER},Gas"), "--columns", "time_s,a,b,c,-"),
    "set point": (log("{t},{a},{b},{c},250", f"{HEADER},ppm"), "--columns", "time_s,a,b,c,-"),
    "short header": (log("{t},{a},{b},{c}", NAMES), "--columns", "time_s,a,b,c"),
    "unnamed numbers": (log("{t},{a},{b},{c},{rh}", f"{HEADER},"), "--columns", "time_s,a,b,c,-"),
    "counter restarts": (
        log(lambda t, a, b, c, **_: f"{t % 12},{a},{b},{c}", HEADER),
        "--breaks",
        "join",
    ),
    "stuck clock": (log("12:00:00,{a},{b},{c}", HEADER), "--rate", "1"),
    "Windows text": (("Größe °\n" + plain()).encode("cp1252"), "--encoding", "cp1252"),
    "Unicode text": (plain().encode("utf-16"), "--encoding", "utf-16"),
    "serial noise": (b'\xff\x00"\x93\x01\n' + plain().encode(), "--encoding", "latin-1"),
}
HOPELESS = {
    "empty": ("", "it is empty"),
    "header only": (HEADER, "no table of readings"),
    "prose": ("Dear diary,\nthe pork smelled.\n", "no table of readings"),
    "no gas": (log("{t},{temp}", "time,temp"), "no column is a gas channel"),
    "words in a cell": (
        plain().replace("419", "ca. 419"),
        "line 7, column 2 (MQ2) holds 'ca. 419'",
    ),
    "mixed units": (log("{t},{a} mV", "time,MQ2").replace("419 mV", "0.4 V"), "line 7"),
    "bad time": (log("12:00:{t:02},{a}", "time,MQ2").replace("00:05", "x"), "not a time"),
    "gap": (
        plain(last=5) + log("{t},{a},,{c}", first=5, last=11) + log("{t},{a},{b},{c}", first=11),
        "log.csv: channel MQ4 has a gap: 6 readings in a row are missing from line 7",
    ),
    "many gaps": (
        log(lambda t, a, b, **_: f"{t},{a},{b if t % 3 else ''}", "time,MQ2,MQ4"),
        "channel MQ4 has gaps",
    ),
    "empty channel": (log("{t},{a},,{c}", HEADER), "channel MQ4 has a gap"),
    "rows change width": (plain(last=12) + log("{t},{a},{b}", first=12), "line 14"),
    "commas for both": (log("{t},{a},5,{b},5", "time,MQ2,MQ4"), "decimal mark"),
    "columns change": (
        plain(last=10) + log("{t},{b},{a},{c}", "time_s,MQ4,MQ2,MQ135", first=10),
        "line 12 is a second header",
    ),
    "a row a sensor": (log("{t},MQ2,{a}\n{t},MQ4,{b}", "time,sensor,value"), "one sensor's"),
    "side by side": (log("{t},{a},,{t},{b}", "time,MQ2,,time,MQ2"), "second table"),
    "numbers in wrapping": (log("{t},v={a}!,{b},{c}x1"), "not plain numbers"),
    "uneven clock": (
        log(lambda t, a, **_: f"{a},{5000 + 9 * t * t}", "MQ2,czas"),
        "column 2 (czas) counts like a clock",
    ),
    "unknown grouping": (
        log("cow,{a}", "animal,MQ2") + log("pig,{b}"),
        "column 1 (animal) changes part of the way down",
    ),
    "too many channels": (
        log("{t}" + ",{a}" * 65, "time," + ",".join(f"s{n}" for n in range(65))),
        "at most 64",
    ),
    "a recording a row": (log("{a}," * 3000), "at most 64"),
    "endless line": ("1" * 300_000, "25,000 characters"),
    "damaged json": ('[{"t": 0, "a": 1}, {"t": 1', "JSON is damaged"),
}


@pytest.mark.parametrize("case", SETTLED)
def test_the_named_option_settles_it(tmp_path, case):
    text, option, value = SETTLED[case]
    assert option in refuse_text(tmp_path, text, "--label", "beef")
    frames = only_frames(import_text(tmp_path, text, "--label", "beef", option, value)[0])
    assert_array_equal(frames.gas, GAS)
    assert_array_equal(frames.time_s, TIME)


def test_a_column_called_gas_is_taken_for_what_it_holds(tmp_path):
    readings, _ = import_text(tmp_path / "a", log("{t},{a}", "time_s,Gas"), "--label", "beef")
    assert readings.channels == ("Gas",)
    named, _ = import_text(tmp_path / "b", log("{t},{a},{b},{c},smoke", f"{HEADER},Gas"))
    assert [each.label for each in named.recordings] == ["smoke"]
    assert_array_equal(only_frames(named).gas, GAS)


@pytest.mark.parametrize("case", HOPELESS)
def test_the_message_names_file_and_cause(tmp_path, case):
    text, cause = HOPELESS[case]
    message = refuse_text(tmp_path, text, "--label", "beef")
    assert cause in message
    assert "log.csv" in message


@pytest.mark.parametrize(
    ("row", "as_point", "as_comma"),
    [("{t};1.{a}", 1.411, 1411), ("{t}\t1,{a}", 1411, 1.411)],
)
def test_thousands_or_decimals(tmp_path, row, as_point, as_comma):
    text = log(row)
    options = ("--label", "beef", "--columns", "time_s,MQ2")
    assert "--decimal" in refuse_text(tmp_path, text, *options)
    for mark, expected in (("point", as_point), ("comma", as_comma)):
        dataset, _ = import_text(tmp_path / mark, text, *options, "--decimal", mark)
        assert only_frames(dataset).gas[0, 0] == expected


@pytest.mark.parametrize(
    ("text", "timing"),
    [
        (plain() + plain(shift=7), ()),
        (plain() + log("5{t:02},{a},{b},{c}", shift=7), ()),
        (BARE + log("{a},{b},{c}", NAMES, shift=7), ("--rate", 1)),
        (log("{t},{a},{b},{c}") + log("{t},{a},{b},{c}", shift=7), ("--rate", 1)),
    ],
    ids=["reboot", "pause", "header again", "index restarts"],
)
def test_an_interrupted_log_is_split_on_request(tmp_path, text, timing):
    assert "--breaks split" in refuse_text(tmp_path, text, "--label", "beef", *timing)
    dataset, _ = import_text(tmp_path, text, "--label", "beef", *timing, "--breaks", "split")
    first, second = map(dataset.frames, dataset.recordings)
    assert_array_equal(np.stack((first.gas, second.gas)), np.stack((GAS, GAS + 7)))
    assert_allclose(second.time_s, TIME)


@pytest.mark.parametrize(
    "options",
    [
        ("--rate", "0"),
        ("--rate", "nan"),
        ("--duration", "-3"),
        ("--rate", "1", "--duration", "5"),
        ("--phases", "1,2"),
        ("--phases", "1,0,2"),
        ("--phases", "a,b,c"),
        ("--phases", "1,1e308,1"),
        ("--name-pattern", "("),
        ("--name-pattern", "(?P<lable>.)"),
        ("--name-pattern", "(?P<label>zzz)"),
        ("--columns", "a,b"),
        ("--columns", "time_s,a,,c"),
        ("--encoding", "hex"),
        ("--breaks", "yes"),
        ("--label", " "),
    ],
    ids=" ".join,
)
def test_a_bad_option_is_named(tmp_path, options):
    assert options[0] in refuse_text(tmp_path, plain(), "--label", "beef", *options)


def test_a_missing_or_unreadable_file_is_named(tmp_path):
    out = ("--label", "beef", "--out", tmp_path / "set")
    assert "gone.csv does not exist" in refusal("import", tmp_path / "gone.csv", *out)
    assert "Save it as .xlsx" in refusal("import", save(tmp_path / "old.xls", "x"), *out)
    assert "not an Excel workbook" in refusal("import", save(tmp_path / "bad.xlsx", "x"), *out)
