import base64
import itertools
import tempfile
import zlib
from pathlib import Path

import numpy as np
import pytest

from meatnose_firmware.log import decoding, format
from tests.firmware.unit.bench import board, quick_board, short_protocol
from tests.support.bench import fill_storage
from tests.support.unit_log import log_line

NOON = 1_800_000_000
FILL = """
import sys
from array import array
from meatnose_firmware.log.store import Log
feed = sys.modules["watchdog"].feed
log = Log(6, {trace_bytes}, feed)
row = dict(time=1800000000, boot=365, uptime_s=30000, outcome="unsure", reason="unknown_odour",
    channel=None, predicted="pork25", adulterated=None, elapsed_ms=120000,
    temperature_dc=315, humidity_dpct=805, model="0123456789ab", trial="status", control=None,
    passed=None, adjusted_by=1999, shifts=None,
    finds=None)
values = memoryview(array("H", bytes({trace_bytes})))

def add(verdicts, traces):
    for number in range(max(verdicts, traces)):
        feed()
        row["test"] = log.test = log.test + 1
        assert number >= verdicts or log.add_verdict(row)
        assert number >= traces or log.add_trace(row, values)
        if number < traces or number % 20 == 0:
            log.survey()
"""
NO_LARGE_GAP = """
row["test"] = 1
blocks = [None] * 2000
try:
    for number in range(len(blocks)):
        blocks[number] = bytes(600)
except MemoryError:
    for number in range(0, number, 4):
        blocks[number] = None
saved = log.add_verdict(row)
del blocks
"""


def fill_flash(unit, blocks_left):
    """Another's file takes all but this much of the file system."""
    unit.run(1)
    with tempfile.TemporaryDirectory() as folder:
        fill_storage(unit, Path(folder), blocks_left)
    unit.reach("ready")


def pulled(unit):
    """Every file of the log, read over the link."""
    files, after = {}, ""
    while listing := unit.ask("files", after=after)["files"]:
        for after, size in listing:
            files[after] = b""
            while len(files[after]) < size:
                reply = unit.ask("read", name=after, offset=len(files[after]))
                files[after] += base64.b64decode(reply["data"])
    return files


def test_a_row_holds_the_verdict_and_its_circumstances(switch_on, model):
    unit = switch_on(board(), model)
    unit.reach("ready")
    unit.ask("hello", time=NOON)
    verdict = unit.operator.test("pork")
    [row], [begin] = unit.rows(), unit.sent("begin")
    assert 0 <= row.pop("time") - NOON <= 2
    assert 55 <= row.pop("uptime_s") <= 95
    assert row == {
        "test": 1,
        "boot": 1,
        "outcome": "decided",
        "reason": None,
        "channel": None,
        "predicted": "pork",
        "adulterated": True,
        "elapsed_ms": verdict["elapsed_ms"],
        "temperature_dc": begin["temperature_dc"],
        "humidity_dpct": begin["humidity_dpct"],
        "model": model.module.IDENTITY,
        "trial": "status",
        "control": None,
        "passed": None,
        "adjusted_by": None,
        "shifts": None,
        "finds": None,
    }


@pytest.mark.parametrize("has_clock", [True, False])
def test_only_a_ds3231_carries_the_time_over_a_power_cut(switch_on, has_clock):
    unit = switch_on(quick_board())
    if not has_clock:
        unit.absent.add(0x68)
    unit.operator.test()
    unit.ask("hello", time=NOON)
    unit.power_off()
    unit.run(1000)
    unit.power_on()
    unit.operator.test()
    before, after = unit.rows()
    assert (before["time"], before["boot"], after["boot"]) == (None, 1, 2)
    assert after["time"] == (pytest.approx(NOON + 1002, abs=3) if has_clock else None)


def test_a_unit_with_no_model_keeps_a_whole_trace_of_what_it_measured(switch_on):
    unit = switch_on(board())
    unit.reach("ready")
    unit.ask("watch", on=True)
    assert unit.operator.test("pork")["reason"] == "no_model"
    frames = np.array([frame["counts"] for frame in unit.sent("frame") if frame["number"] >= 0])
    [(header, values)] = unit.traces()
    assert header["timing"] == [100, 200, 1200, 1200]
    assert (header["partial"], header["level"], header["rows"]) == (False, 3, 325)
    despiked = np.median([frames[:-2], frames[1:-1], frames[2:]], axis=0)
    means = despiked[6:].reshape(324, 8, 8).mean(axis=1)
    assert np.array(values).reshape(325, 8)[1:] == pytest.approx(means, abs=0.5)


@pytest.mark.slow
def test_a_power_cut_at_any_flash_operation_of_a_test_loses_nothing_that_was_saved(switch_on):
    # Its trace takes two blocks.
    unit = switch_on(quick_board(protocol=short_protocol(2, 30, 2)))
    for operation in itertools.count(1):
        unit.reach("ready")
        ends = len(unit.sent("end"))
        unit.cut_power_at_flash_operation(operation)
        unit.start_test()
        unit.run_until(lambda ends=ends: not unit.powered or len(unit.sent("end")) > ends, step_s=1)
        if unit.powered:
            break
        unit.power_on()
    assert operation > 8

    logged = [row["test"] for row in unit.rows()]
    begun = [begin["test"] for begin in unit.sent("begin")]
    assert len(logged) > 2
    assert logged == list(range(1, logged[-1] + 1))
    assert begun == sorted(set(begun))
    assert {verdict["test"] for verdict in unit.sent("verdict")} <= {
        row["test"] for row in unit.rows() if row["outcome"] != "stopped"
    }
    assert unit.traces()[-1][0]["test"] == logged[-1]


def test_only_a_test_that_a_power_cut_ended_gets_a_row_for_it(switch_on):
    unit = switch_on(quick_board())
    unit.operator.test()
    unit.ask("release", through_test=1)
    for start in (
        lambda: None,
        lambda: unit.ask("record", label="beef", specimen="1", day="day1"),
        unit.start_test,
        lambda: None,
    ):
        start()
        unit.run(3)
        unit.power_cycle()
        unit.run(3)
    rows = [(row["test"], row["outcome"], row["reason"]) for row in unit.rows()]
    assert rows == [(3, "stopped", "restart")]


def test_a_power_cut_while_releasing_never_takes_a_later_test(switch_on):
    unit = switch_on(quick_board())
    for _ in range(4):
        unit.operator.test()
    for operation in itertools.count(1):
        unit.reach("ready")
        unit.cut_power_at_flash_operation(min(operation, 2))
        unit.request("release", through_test=3)
        unit.run(3)
        if unit.powered:
            break
        unit.power_on()
        assert unit.rows()[-1]["test"] == unit.traces()[-1][0]["test"] == 4
    assert operation > 1
    assert [header["test"] for header, _ in unit.traces()] == [4]


@pytest.mark.slow
def test_pulling_changes_nothing_and_releasing_frees_the_room_but_not_the_numbers(switch_on):
    unit = switch_on(quick_board())
    unit.reach("ready")
    empty = unit.ask("status")
    for _ in range(55):
        unit.operator.test()
    stored = unit.log_files()
    del stored["counters"]
    assert pulled(unit) == stored
    assert len(stored) == 55 + 2
    assert unit.ask("status")["unpulled"] == 55
    assert "error" in unit.ask("read", name="../unit.json", offset=0)

    unit.ask("release", through_test=55)
    after = unit.ask("status")
    assert (after["unpulled"], list(unit.log_files())) == (0, ["counters"])
    assert after["traces_free"] >= empty["traces_free"] - 2
    unit.power_cycle()
    assert unit.operator.test()["test"] == 56


def test_traces_give_way_to_verdicts_and_the_screen_says_so(switch_on):
    unit = switch_on(quick_board())
    fill_flash(unit, blocks_left=84)
    unit.run(1)
    assert unit.shows("Traces that still fit")
    for _ in range(10):
        unit.operator.test()
    unit.run(1)
    assert unit.shows("Trace not kept")
    unit.run_until(lambda: unit.shows("Traces are no longer saved"), timeout_s=10)
    assert len(unit.rows()) == 10 > len(unit.traces()) > 0
    assert unit.ask("status")["verdicts_free"] >= 2000 - 10


@pytest.mark.slow
def test_a_full_log_warns_then_overwrites_nothing_until_it_is_released(switch_on):
    unit = switch_on(quick_board(protocol=short_protocol(0, 0.5, 0)))
    fill_flash(unit, blocks_left=8)
    unit.run(1)
    assert unit.shows("Log is full in")
    promised = unit.ask("status")["verdicts_free"]
    while unit.ask("status")["verdicts_free"]:
        unit.operator.test()
    rows = unit.rows()
    assert len(rows) == len(unit.sent("verdict")) >= promised > 0

    unit.operator.test()
    assert unit.shows("NOT SAVED")
    unit.run_until(lambda: unit.shows("Log full: nothing is saved"), timeout_s=10)
    assert unit.rows() == rows
    unit.ask("release", through_test=rows[-1]["test"])
    number = unit.operator.test()["test"]
    assert [row["test"] for row in unit.rows()] == [number] == [len(rows) + 2]


@pytest.mark.slow
@pytest.mark.parametrize("order", ["add(50, 50); add(1950, 0)", "add(1950, 0); add(50, 50)"])
def test_a_pico_holds_2000_verdicts_and_50_traces(switch_on, model, order):
    unit = switch_on(board(), model, flash_bytes=1408 * 1024)
    unit.stop_for_imports()
    unit.execute(FILL.format(trace_bytes=5200) + order, timeout_s=1000)
    assert (len(unit.rows()), len(unit.traces())) == (2000, 50)
    unit.power_cycle()
    assert unit.operator.test("pork")["test"] == 2001
    assert unit.ask("status")["unpulled"] == 2001


def test_a_row_for_whose_file_the_heap_has_no_room_is_not_saved(switch_on):
    unit = switch_on(quick_board())
    unit.stop_for_imports()
    unit.execute(FILL.format(trace_bytes=16) + NO_LARGE_GAP)
    assert unit.execute("print(saved)") == "False\n"
    assert unit.rows() == []


def test_numbers_go_on_from_the_rows_when_the_counters_are_damaged(switch_on):
    unit = switch_on(quick_board())
    for _ in range(2):
        unit.operator.test()
    unit.execute("with open('/log/counters', 'w') as file: file.write('rubbish')")
    unit.power_cycle()
    assert unit.operator.test()["test"] == 3


def test_a_later_releases_log_is_left_as_it_is(switch_on):
    unit = switch_on(quick_board())
    unit.operator.test()
    unit.execute(f"with open('/log/counters', 'wb') as file: file.write({log_line([9, 'new'])})")
    before = unit.log_files()
    unit.power_cycle()
    unit.operator.test()
    assert unit.shows("NOT SAVED")
    assert "format 9" in unit.ask("status")["log_problem"]
    assert "format 9" in unit.ask("release", through_test=9)["error"]
    assert unit.log_files() == before


def test_an_update_that_is_taken_back_leaves_a_log_of_format_1(switch_on):
    unit = switch_on(quick_board())
    unit.reach("ready")
    [counters] = unit.log_files().values()
    assert counters[9:].startswith(b"[1,")


def test_rows_of_every_format_open_alike():
    before = [7, None, 2, 95, "decided", None, None, "babi 🐖"]
    after = [True, 30000, 281, 661, "ab", None]
    stored = log_line([1, *before, False, *after]) + log_line([2, *before, *after, None, None])
    row = dict(zip(format.ROW_FIELDS, [*before, *after, *[None] * 5], strict=True))
    assert decoding.decode_rows(stored + format.encode_row(row)) == ([row] * 3, 0)
    assert (row["predicted"], row["adulterated"], row["humidity_dpct"]) == ("babi 🐖", True, 661)
    assert format.encode_row(row)[9:].startswith(b"[3,")
    words = b"\x01\x00\x00\x01"
    header, values = decoding.decode_trace(log_line([1, zlib.crc32(words), {"test": 7}]) + words)
    assert (header, list(values)) == ({"test": 7}, [1, 256])
    with pytest.raises(decoding.NewerLogError, match="format 4"):
        decoding.decode_rows(log_line([4, 7]))


def test_any_damaged_byte_is_noticed():
    row = dict.fromkeys(format.ROW_FIELDS, 1)
    values = memoryview(bytes(range(16)))
    rows = format.encode_row(row)
    trace = format.encode_trace_header({"test": 1}, values) + values
    for at, flip in itertools.product(range(len(rows)), (1, 0x20, 0x80)):
        assert decoding.decode_rows(flipped(rows, at, flip))[0] == []
    for at, flip in itertools.product(range(len(trace)), (1, 0x20, 0x80)):
        with pytest.raises(decoding.LogFormatError):
            decoding.decode_trace(flipped(trace, at, flip))


def flipped(data, at, bits):
    return data[:at] + bytes([data[at] ^ bits]) + data[at + 1 :]
