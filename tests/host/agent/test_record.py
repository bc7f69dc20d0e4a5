import io
import re
import subprocess
import sys
from collections import Counter
from itertools import count

import numpy as np
import pytest

from meatnose.dataset import edit_dataset, load_dataset
from meatnose.files.spreadsheet import read_csv
from meatnose.link.lines import LineReader
from meatnose.simulator.recordings import simulate_dataset
from tests.support.bench import FRAMES, TIMING, bench_at
from tests.support.cli import refusal, run, run_json

TWO = ("--labels", "beef,pork", "--specimens", 1, "--blanks", 0, "--day", "monday")
ONE = ("--labels", "beef", "--specimens", 1, "--blanks", 0)


def record(bench, out, *options):
    with bench.plugged_in() as port:
        return run_json("record", "--port", port, "--out", out, "--yes", *options)


def frames_sent(unit):
    """What the firmware really sent in each run, by test number."""
    runs = {}
    for line in LineReader().feed(bytes(unit.received)):
        if line.kind == "begin":
            frames = runs[line.fields["test"]] = []
        elif line.kind == "frame" and line.fields["number"] >= 0:
            frames.append(line.fields["counts"])
    return runs


def assert_holds_what_was_sent(out, unit):
    dataset, sent = load_dataset(out), frames_sent(unit)
    for recording in dataset.recordings:
        assert recording.frames == FRAMES
        assert dataset.frames(recording).gas.tolist() == sent[recording.test]


def spoil_frames(unit, spoil, times=1):
    """Pass the line of frame 20 through `spoil`, in the first few runs."""
    runs = count(1)
    unit.tamper = lambda data: re.sub(
        rb"@.... frame 20 .*\n",
        lambda line: spoil(line[0]) if next(runs) <= times else line[0],
        data,
    )


@pytest.mark.parametrize("board", ["pico", "esp32", "esp32-s3", "pico-chamber"])
def test_a_day_is_stored_with_all_that_training_needs(tmp_path, board):
    out = tmp_path / "set"
    with bench_at(tmp_path, board) as bench:
        bench.unit.climate = (27.5, 61.0)
        bench.unit.run(15)
        summary = record(bench, out, "--labels", "beef,pork25", "--specimens", 1, "--day", "mon")
        assert_holds_what_was_sent(out, bench.unit)

    dataset = load_dataset(out)
    assert summary["labels"] == {"air": 1, "beef": 1, "pork25": 1}
    assert dataset.unit_counts
    shares = {each.label: each.pork_percent for each in dataset.recordings}
    assert shares == {"air": None, "beef": 0, "pork25": 25}
    responses = {}
    for each in dataset.recordings:
        assert (each.unit, each.day, each.protocol) == (bench.unit.identity, "mon", "bench")
        assert (each.period_s, each.delay_s, each.sample_s, each.purge_s) == (0.5, 4, 16, 30)
        assert each.simulated and not each.partial
        frames = dataset.frames(each)
        assert (frames.temperature[0], frames.humidity[0]) == pytest.approx((27.5, 61), abs=0.2)
        responses[each.label] = np.ptp(frames.gas, axis=0).max()
    assert responses["air"] < min(responses["beef"], responses["pork25"])


def test_specimens_are_unique_across_days_and_units(bench, tmp_path):
    out = tmp_path / "set"
    record(bench, out, *ONE, "--day", "monday")
    record(bench, out, *ONE, "--day", "tuesday")
    with bench_at(tmp_path / "other") as other:
        assert record(other, out, *ONE, "--day", "monday")["specimens"] == 3


def test_a_day_ends_by_saying_what_is_still_lacking(bench, tmp_path):
    with bench.plugged_in() as port:
        said = run("record", "--port", port, "--out", tmp_path / "set", "--yes", *TWO).stderr
    assert "3 of 4 days, each after a night's break; 36 clean specimens; 73 adulterated" in said


@pytest.mark.slow
def test_a_calibration_takes_its_references_and_then_its_check(bench, tmp_path):
    out = tmp_path / "set"
    assert "nothing to calibrate from" in refusal(
        "record", "--port", "x", "--out", out, "--calibration"
    )
    simulate_dataset(out, ("beef", "pork"), timing=TIMING, unit="first")
    lacking = refusal("record", "--port", "x", "--out", out, "--calibration", "--labels", "beef")
    assert "--labels lacks pork" in lacking

    for day in ("monday", "tuesday"):
        record(bench, out, "--calibration", "--day", day, "--blanks", 0)
    own = [each for each in load_dataset(out).recordings if each.unit == bench.unit.identity]
    assert Counter((each.day, each.purpose) for each in own) == {
        ("monday", "reference"): 6,
        ("tuesday", None): 6,
    }
    options = ("--out", tmp_path / "model", "--model", "qda")
    result = run_json("calibrate", out, *options)
    assert (result["references"], result["check"]["specimens"], result["check"]["wrong"]) == (
        6,
        6,
        0,
    )
    assert (result["status"], result["units"][bench.unit.identity]["status"]) == (
        "simulated",
        "trial",
    )


def test_the_same_command_adds_nothing_and_more_specimens_add_the_rest(bench, tmp_path):
    out = tmp_path / "set"
    assert record(bench, out, *TWO)["recordings"] == 2
    assert record(bench, out, *TWO)["recordings"] == 2
    assert record(bench, out, *TWO, "--specimens", 2)["labels"] == {"beef": 2, "pork": 2}


@pytest.mark.parametrize(
    ("spoil", "runs"),
    [
        pytest.param(lambda line: line.replace(b" 20 ", b" 20 1", 1), 2, id="corrupt"),
        pytest.param(lambda line: b"", 2, id="missing"),
        pytest.param(lambda line: line[:-9], 2, id="cut short"),
        pytest.param(lambda line: line * 3, 1, id="repeated"),
        pytest.param(lambda line: b"\xfe\x00chatter\r\n" + line, 1, id="chatter"),
    ],
)
def test_bad_lines_are_never_stored(bench, tmp_path, spoil, runs):
    spoil_frames(bench.unit, spoil)

    assert record(bench, tmp_path / "set", *ONE)["recordings"] == 1

    assert len(frames_sent(bench.unit)) == runs
    assert_holds_what_was_sent(tmp_path / "set", bench.unit)


@pytest.mark.parametrize("lost", [b"begin", b"end", b"frame %d" % (FRAMES - 1)])
def test_a_run_that_lost_its_first_or_last_line_is_taken_again(bench, tmp_path, lost):
    runs = count()
    bench.unit.tamper = lambda data: re.sub(
        rb"@.... %s .*\n" % lost, lambda line: line[0] if next(runs) else b"", data
    )

    record(bench, tmp_path / "set", *ONE)

    assert [each.test for each in load_dataset(tmp_path / "set").recordings] == [2]


def test_a_link_that_always_loses_frames_ends_with_a_message(bench, tmp_path):
    spoil_frames(bench.unit, lambda line: b"", times=99)
    with bench.plugged_in() as port:
        message = refusal("record", "--port", port, "--out", tmp_path / "set", "--yes", *ONE)

    assert "Frames were lost" in message and "3 tries" in message
    assert load_dataset(tmp_path / "set").recordings == ()


def test_a_sensor_that_fails_is_named_and_its_recording_is_not_kept(bench, tmp_path):
    unplug = bench.upon(b" frame 15 ", lambda: bench.unit.break_sensor(2, "unplugged"), count=2)
    with unplug, bench.plugged_in() as port:
        message = refusal("record", "--port", port, "--out", tmp_path / "set", "--yes", *TWO)

    assert "Sensor 3 (s3) gives no signal" in message
    assert len(load_dataset(tmp_path / "set").recordings) == 1


def test_a_unit_that_restarts_in_a_recording_takes_it_again(bench, tmp_path):
    with bench.upon(b" frame 15 ", bench.unit.crash):
        assert record(bench, tmp_path / "set", *ONE)["recordings"] == 1

    assert_holds_what_was_sent(tmp_path / "set", bench.unit)


STEPS = [(b" begin ", 1, 0), (b" frame 50 ", 2, 1), (b" end ", 2, 1)]


@pytest.mark.parametrize(("marker", "nth", "finished"), STEPS)
def test_a_killed_day_keeps_what_was_finished_and_resumes(bench, tmp_path, marker, nth, finished):
    out = tmp_path / "set"
    bench.kill_during(("record", "--out", out, "--yes", *TWO), marker, count=nth)
    assert run_json("info", out)["recordings"] >= finished

    assert record(bench, out, *TWO)["labels"] == {"beef": 1, "pork": 1}
    assert_holds_what_was_sent(out, bench.unit)


@pytest.mark.parametrize(("marker", "nth", "finished"), STEPS[:2])
def test_a_cut_link_keeps_what_was_finished_and_resumes(
    bench, tmp_path, cutting_link, marker, nth, finished
):
    out = tmp_path / "set"
    with cutting_link(bench, marker, count=nth) as port:
        message = refusal("record", "--port", port, "--out", out, "--yes", *TWO)
    assert "stopped answering" in message
    assert run_json("info", out)["recordings"] == finished

    assert record(bench, out, *TWO)["labels"] == {"beef": 1, "pork": 1}
    assert_holds_what_was_sent(out, bench.unit)


def test_prompts_start_retake_skip_and_stop(bench, tmp_path, monkeypatch):
    spoil_frames(bench.unit, lambda line: b"")
    monkeypatch.setattr("sys.stdin", io.StringIO("\n\nwhat?\ns\nq\n"))
    with bench.plugged_in() as port:
        result = run("record", "--port", port, "--out", tmp_path / "set", "--labels", "beef,pork")

    assert result.code == 0
    assert "13 x beef (0 % pork)" in result.stderr and "25 x pork (100 % pork)" in result.stderr
    assert "Enter retakes the empty chamber" in result.stderr
    assert "[3/43] Next is" in result.stderr
    assert [each.label for each in load_dataset(tmp_path / "set").recordings] == ["air"]


def test_prompts_with_no_one_to_answer_say_so(bench, tmp_path, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO())
    with bench.plugged_in() as port:
        assert "--yes" in refusal("record", "--port", port, "--out", tmp_path / "set", *ONE)


def test_an_unknown_label_gets_no_share_until_one_is_stated(bench, tmp_path):
    out, options = tmp_path / "set", ("--labels", "porky", "--specimens", 1, "--blanks", 0)
    with bench.plugged_in() as port:
        command = ("record", "--port", port, "--out", out, "--yes", *options)
        assert "NOT KNOWN" in run(*command, "--day", "a").stderr
        assert load_dataset(out).recordings[0].pork_percent is None

        run_json(*command, "--day", "b", "--pork", "porky=30")
        run_json(*command, "--day", "c")
        assert [each.pork_percent for each in load_dataset(out).recordings] == [30] * 3

        assert "both 30 % and 40 %" in refusal(*command, "--pork", "porky=40")
        assert "differ only in case" in refusal(*command, "--labels", "Porky")


def test_hostile_labels_stay_text(bench, tmp_path):
    labels = ["=cmd|' /C calc'!A0", "../../up", '\\"*0000 >>> [red]🐷' + '"' * 150]
    options = ("--specimens", 1, "--blanks", 0, "--day", "@day/" + "\\" * 60)

    summary = record(bench, tmp_path / "set", "--labels", ",".join(labels), *options)

    assert Counter(summary["labels"]) == Counter(labels)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["bench", "set"]
    assert {row["label"] for row in read_csv(tmp_path / "set/index.csv")} == set(labels)
    assert not re.search(r'(^|,)"?[=@]', (tmp_path / "set/index.csv").read_text("utf-8"), re.M)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--labels", "beef,"), "cannot be empty"),
        (("--labels", "beef,beef"), "twice"),
        (("--labels", "be\x03ef"), "not text"),
        (("--labels", "x" * 201), "at most 200"),
        (("--labels", ",".join(map(str, range(65)))), "at most 64"),
        (("--labels", "beef", "--pork", "beef"), "LABEL=PERCENT"),
        (("--labels", "mix", "--pork", "mix=101"), "LABEL=PERCENT"),
        (("--labels", "beef", "--pork", "mix=5"), "not in --labels"),
    ],
)
def test_bad_options_are_refused_before_the_port_is_opened(tmp_path, options, cause):
    assert cause in refusal("record", "--port", tmp_path / "no", "--out", tmp_path / "s", *options)


def test_a_data_set_of_imported_values_is_refused_before_any_recording(bench, tmp_path):
    with edit_dataset(tmp_path / "set", bench.unit.board.channel_names):
        pass
    with bench.plugged_in() as port:
        message = refusal("record", "--port", port, "--out", tmp_path / "set", "--yes", *ONE)

    assert "imported values" in message
    assert frames_sent(bench.unit) == {}


def test_a_data_set_of_another_protocol_is_refused_before_any_recording(bench, tmp_path):
    simulate_dataset(tmp_path / "set", ["beef"], days=1, specimens=1, timing=(500, 8, 20, 60))
    with bench.plugged_in() as port:
        message = refusal("record", "--port", port, "--out", tmp_path / "set", "--yes", *ONE)

    assert "another protocol" in message
    assert frames_sent(bench.unit) == {}


@pytest.mark.slow
def test_two_units_record_into_one_data_set_at_once(bench, tmp_path):
    out = tmp_path / "set"
    command = [sys.executable, "-m", "meatnose", "record", "--out", out, "--yes", *TWO, "--port"]
    with bench_at(tmp_path / "other") as other, bench.plugged_in(), other.plugged_in():
        hosts = [
            subprocess.Popen([*map(str, command), each.unit.port, "--specimens", "4"])
            for each in (bench, other)
        ]
        assert [host.wait() for host in hosts] == [0, 0]

    assert run_json("info", out)["labels"] == {"beef": 8, "pork": 8}
