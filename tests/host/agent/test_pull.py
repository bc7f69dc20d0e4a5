import csv
import random
import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from meatnose.agent.pull import pull as pull_unit
from meatnose.boards import Board
from meatnose.dataset import edit_dataset, load_dataset
from meatnose.field.verdicts import in_words
from meatnose.files.spreadsheet import read_csv
from meatnose.link import connection
from meatnose.simulator.disturbance import Disturbance
from meatnose.simulator.recordings import simulate_dataset
from meatnose_firmware.log import decoding
from tests.support.bench import TIMING, bench_at, fill_storage
from tests.support.cli import refusal, run, run_json
from tests.support.models import altered
from tests.support.report_page import ReportPage
from tests.support.unit_log import log_line


@pytest.fixture
def used(screening):
    """A unit with two tests in its log."""
    screening.verdicts = [screening.operator.test(sample) for sample in ("beef", "pork")]
    screening.operator.wait_until_idle()
    return screening


@pytest.fixture
def out(tmp_path):
    return tmp_path / "set"


def pull(bench, out, *options):
    with bench.plugged_in() as port:
        result = run_json("pull", "--port", port, "--out", out, *options)
    return result["verdicts"], result["recordings"]


def overwrite(bench, folder, name, content):
    path = folder / "root" / name.lstrip("/")
    path.parent.mkdir(parents=True)
    path.write_bytes(content)
    bench.unit.install(folder / "root")


def assert_holds(out, log):
    dataset = load_dataset(out)
    traces = [decoding.decode_trace(log[name]) for name in log if decoding.is_trace(name)]
    assert len(dataset.recordings) == len(traces) == len(read_csv(out / "verdicts.csv"))
    for recording, (header, values) in zip(dataset.recordings, traces, strict=True):
        assert (recording.test, recording.haar_level) == (header["test"], 2)
        assert recording.period_s == 2
        assert np.array_equal(dataset.frames(recording).gas.ravel(), values)


def test_verdicts_and_traces_arrive_once_and_then_leave_the_unit(used, out, models):
    log = used.log_files()

    assert pull(used, out, "--keep") == (2, 2)
    assert used.log_files() == log
    assert pull(used, out) == (0, 0)
    assert used.log_files() == {}
    assert pull(used, out) == (0, 0)

    assert_holds(out, log)
    dataset = load_dataset(out)
    assert all(each.simulated and not each.partial for each in dataset.recordings)
    assert dataset.trainable() == []
    for row, verdict in zip(read_csv(out / "verdicts.csv"), used.verdicts, strict=True):
        assert (row["unit"], row["model"]) == (used.unit.identity, models[0].module.IDENTITY)
        assert (int(row["test"]), row["outcome"]) == (verdict["test"], verdict["outcome"])
        assert row["verdict"].endswith("(TRIAL)") and row["time"] == ""


def test_a_test_after_a_connection_has_its_time_and_day(screening, out):
    pull(screening, out)
    screening.operator.test("beef")
    pull(screening, out)

    (recording,) = load_dataset(out).recordings
    assert recording.day == recording.recorded_at.astimezone().date().isoformat()
    assert read_csv(out / "verdicts.csv")[0]["time"].startswith(recording.day)


@pytest.mark.slow
def test_pulled_controls_reproduce_a_verdict_and_count_only_against_a_model(bench, tmp_path):
    unit, out, model = bench.unit, tmp_path / "set", tmp_path / "model"
    unit.set_day("day1")
    simulate_dataset(out, ("beef", "pork"), timing=TIMING, unit=unit.identity)
    choices = ("--model", "lda", "--statistics", "mean", "--windows", 1, "--haar-level", 2)
    before = run_json("train", out, "--out", model, *choices)["units"][unit.identity]
    with bench.plugged_in() as port:
        run_json("flash", "--port", port, "--model", model, "--trial")
    unit.disturbance = Disturbance(sensitivity={2: 0.8, 5: 1.2})
    # The samples' strengths follow the unit's clock, and a flash takes no fixed time on it.
    unit.run(1500 - unit.time_s)
    bench.operator.open_control()
    for sample in ("beef", "pork", "beef"):
        verdict = bench.operator.test(sample)
        unit.run(540)
    assert (verdict["adulterated"], verdict["adjusted_by"]) == (False, 1), verdict["reason"]
    for _ in range(3):
        bench.operator.control("air", "air")
    with bench.plugged_in() as port:
        run_json("pull", "--port", port, "--out", out)

    (again,) = (each for each in run_json("predict", model, out) if each["adjusted"])
    assert again["scores"] == pytest.approx(verdict["scores"], rel=0.01)
    after = run_json("train", out, "--out", model, *choices)["units"][unit.identity]
    assert after["tests"] == before["tests"]
    assert "failed a control (test 4, 5, 6)" in after["reasons"][0]


def test_a_test_with_a_fault_leaves_a_partial_trace(screening, out):
    with screening.upon(b'"sample"', lambda: screening.unit.break_sensor(4, "unplugged")):
        screening.operator.test("pork")
    pull(screening, out)

    (row,) = read_csv(out / "verdicts.csv")
    assert (row["outcome"], row["reason"], row["channel"]) == ("fault", "dead", "5")
    assert load_dataset(out).recordings[0].partial


def test_a_pull_waits_for_a_test_that_is_under_way(screening, out):
    screening.operator.press()
    screening.unit.run(1)
    with screening.operator.in_background(speed=25):
        result = run_json("pull", "--port", screening.unit.port, "--out", out)

    assert (result["verdicts"], result["recordings"]) == (1, 1)


def test_two_units_pull_into_one_folder_at_once(used, out, tmp_path, models):
    def pull_from(port):
        with connection.connect(port) as unit:
            pull_unit(unit, out)

    with bench_at(tmp_path / "other", model=models[1], seed=1) as other:
        other.operator.test("pork")
        with used.plugged_in() as first, other.plugged_in() as second, ThreadPoolExecutor() as pool:
            list(pool.map(pull_from, (first, second)))

    tests = {(used.unit.identity, 1), (used.unit.identity, 2), (other.unit.identity, 1)}
    assert {(row["unit"], int(row["test"])) for row in read_csv(out / "verdicts.csv")} == tests
    assert {(each.unit, each.test) for each in load_dataset(out).recordings} == tests
    assert run_json("info", out)["recordings"] == 3


@pytest.mark.parametrize(
    ("channels", "unit_counts", "cause"), [(8, False, "imported values"), (3, True, "channels")]
)
def test_another_kind_of_data_set_frees_nothing(used, out, channels, unit_counts, cause):
    with edit_dataset(out, used.unit.board.channel_names[:channels], unit_counts):
        log = used.log_files()
    with used.plugged_in() as port:
        assert cause in refusal("pull", "--port", port, "--out", out)

    assert used.log_files() == log


def test_a_full_disk_frees_nothing(used, out, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    log = used.log_files()
    with monkeypatch.context() as patch, used.plugged_in() as port:
        patch.setattr("meatnose.dataset.editor.write_durably", fail)
        assert "No space" in refusal("pull", "--port", port, "--out", out)

    assert used.log_files() == log
    assert pull(used, out)[1] == 2
    assert_holds(out, log)


STEPS = [(b" files ", 1), (b" read ", 3), (b" release ", 1)]


@pytest.mark.parametrize(("marker", "count"), STEPS)
def test_a_killed_pull_loses_nothing(used, out, marker, count):
    log = used.log_files()
    used.kill_during(("pull", "--out", out), marker, count=count, from_host=True)
    run_json("info", out)

    pull(used, out)
    assert_holds(out, log)
    assert used.log_files() == {}


@pytest.mark.parametrize(("marker", "count"), STEPS)
def test_a_cut_link_loses_nothing(used, out, cutting_link, marker, count):
    log = used.log_files()
    with cutting_link(used, marker, count=count, from_host=True) as port:
        assert "stopped answering" in refusal("pull", "--port", port, "--out", out)
    run_json("info", out)

    pull(used, out)
    assert_holds(out, log)
    assert used.log_files() == {}


def test_a_bad_line_delays_a_pull_and_changes_nothing(used, out, monkeypatch):
    monkeypatch.setattr(connection, "_RETRY_S", 0.3)
    log, chance = used.log_files(), random.Random(4)
    spoilers = [lambda line: line, lambda line: line * 2, lambda line: b"", bytes.swapcase]
    used.unit.tamper = lambda data: re.sub(
        rb"@.*\n", lambda line: chance.choice(spoilers)(line[0]), data
    )

    assert pull(used, out) == (2, 2)
    assert_holds(out, log)


@pytest.mark.parametrize(("suffix", "pulled"), [(".rows", (1, 2)), (".trace", (2, 1))])
def test_damage_in_the_log_is_set_aside_and_the_rest_pulled(used, out, tmp_path, suffix, pulled):
    name = f"/log/00000001{suffix}"
    damaged = bytearray(used.log_files()[name])
    damaged[-20] ^= 1
    overwrite(used, tmp_path, name, damaged)

    assert pull(used, out) == pulled
    assert [path.read_bytes() for path in (out / "damaged").iterdir()] == [damaged]


@pytest.mark.parametrize("suffix", [".rows", ".trace"])
def test_a_log_of_a_later_release_is_refused_and_kept(used, out, tmp_path, suffix):
    overwrite(used, tmp_path, f"/log/00000001{suffix}", log_line([9, 0, {}]))
    log = used.log_files()
    with used.plugged_in() as port:
        assert "format 9" in refusal("pull", "--port", port, "--out", out)

    assert used.log_files() == log


def test_an_erased_unit_that_counts_from_one_again_loses_no_test(used, out):
    pull(used, out)
    used.unit.execute("import os; os.remove('/log/counters')")
    used.unit.power_cycle()
    used.unit.run(30)
    assert used.operator.test("pork")["test"] == 1

    assert pull(used, out, "--keep") == (1, 1)
    assert pull(used, out) == (0, 0)
    assert len({row["recording"] for row in read_csv(out / "verdicts.csv")}) == 3


def test_traces_of_an_earlier_wiring_get_a_data_set_of_their_own(used, out):
    board = used.unit.board.model_dump()
    used.unit.provision(None, Board.model_validate(board | {"channels": board["channels"][:4]}))

    assert pull(used, out) == (2, 2)
    (other,) = (out / "other-channels").iterdir()
    assert (len(load_dataset(other).recordings), load_dataset(out).recordings) == (2, ())


def test_a_table_saved_from_a_spreadsheet_keeps_its_edits(used, out):
    pull(used, out)
    with (out / "verdicts.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    with (out / "verdicts.csv").open("w", encoding="utf-8", newline="") as file:
        edited = ([*(cell.replace(".", ",") for cell in row), "Bu Sri"] for row in reversed(rows))
        csv.writer(file, delimiter=";").writerows([[*header, "stall"], *edited])
    used.operator.test("beef")

    assert pull(used, out) == (1, 1)
    table = read_csv(out / "verdicts.csv")
    assert [(row["test"], row["stall"]) for row in table] == [
        ("1", "Bu Sri"),
        ("2", "Bu Sri"),
        ("3", ""),
    ]
    assert table[0]["temperature"] == rows[0][header.index("temperature")]


def test_traces_that_would_crowd_the_index_wait_until_they_are_labelled(used, out, monkeypatch):
    monkeypatch.setattr("meatnose.field.unlabelled.MOST_UNLABELLED", 1)
    log = used.log_files()
    assert pull(used, out, "--keep") == (2, 2)
    assert pull(used, out) == (0, 0)

    run_json("label", out, "--test", 2, "--note", "strip")
    run_json("report", out, "--test", 2, "--out", out / "test.html")
    assert "MQ-138 (sensor 8)" in ReportPage(out / "test.html").plot_text
    assert [each.test for each in load_dataset(out).recordings] == [1]
    assert run_json("label", out, "--test", 2, "--label", "pork")["recording"]
    assert load_dataset(out).trainable()[0].note == "strip"
    assert_holds(out, log)


def test_a_models_own_word_is_pulled_with_its_verdicts(screening, out, models):
    screening.unit.provision(altered(models[0], FINDS="SPOILAGE"))
    assert in_words(screening.operator.test("pork")) == "SPOILAGE FOUND (TRIAL)"
    pull(screening, out)

    (row,) = read_csv(out / "verdicts.csv")
    assert (row["verdict"], row["finds"]) == ("SPOILAGE FOUND (TRIAL)", "SPOILAGE")


@pytest.mark.slow
def test_a_pull_and_the_report_name_the_tests_that_a_full_log_left_unsaved(used, out, tmp_path):
    fill_storage(used.unit, tmp_path, free_blocks=2)
    numbers = [used.operator.test("beef")["test"] for _ in range(2)]
    used.operator.wait_until_idle()
    with used.plugged_in() as port:
        assert used.log_files()
        told = run("pull", "--port", port, "--out", out).stderr
    saved = {int(row["test"]) for row in read_csv(out / "verdicts.csv")}

    assert not saved.intersection(numbers)
    assert f"NOT SAVED: 2 (test {numbers[0]}-{numbers[1]})" in told
    assert "tests went unsaved: 2" in run("report", out, "--out", out / "report.html").stdout
