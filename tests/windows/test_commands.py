import shutil
from contextlib import ExitStack

from meatnose.api import load_dataset, load_model, predict
from meatnose.files.spreadsheet import read_csv
from meatnose.simulator.recordings import simulate_dataset
from tests.support.bench import TIMING
from tests.support.training import QUICK

HELD = "index.csv is open in another program"
ONE_BEEF = ("--out", "stall", "--labels", "beef", "--specimens", 1, "--blanks", 0, "--yes")


def read_until(process, text):
    printed = ""
    while text not in printed:
        line = process.stdout.readline()
        assert line, printed
        printed += line
    return printed


def test_from_a_blank_board_to_the_offices_report(laptop, blank):
    port, stall = ("--port", laptop.port), laptop.folder / "stall"
    shutil.copy(blank.board_file, laptop.folder / "board.toml")
    simulate_dataset(laptop.folder / "days", ("beef", "pork"), timing=TIMING, air_blanks=1)
    identity = laptop.run_json("train", "days", "--out", "model", *QUICK)["identity"]

    with blank.plugged_in():
        options = ("--board", "board.toml", "--model", "model", "--trial")
        assert laptop.run_json("flash", *port, *options)["model"] == identity
    blank.unit.set_day("day1")
    # This board has no countdown, and cold sensors would give UNSURE.
    blank.unit.run(900)
    with blank.plugged_in():
        blank.operator.choose("pork")
        assert laptop.run_json("test", *port, "--yes")["adulterated"]
        assert laptop.run_json("record", *port, *ONE_BEEF)["labels"] == {"beef": 1}
        pulled = laptop.run_json("pull", *port, "--out", "stall")
    assert (pulled["verdicts"], pulled["recordings"], blank.log_files()) == (1, 1, {})
    assert laptop.run_json("report", "stall", "--out", "today.html")["found"] == 1

    # What Windows wrote opens on Linux, and means the same there.
    rows = predict(load_model(laptop.folder / "model"), load_dataset(stall))
    assert rows[-1].verdict == "PORK FOUND"


def test_a_recording_waits_for_the_spreadsheet_and_keeps_what_was_saved_in_it(laptop, bench):
    record, index = ("record", "--port", laptop.port, *ONE_BEEF), laptop.folder / "stall/index.csv"
    with bench.plugged_in():
        laptop.run_json(*record, "--day", "monday")
        with ExitStack() as spreadsheet:
            spreadsheet.enter_context(laptop.holding("stall\\index.csv"))
            with laptop.start(*record, "--day", "tuesday") as recording:
                read_until(recording, HELD)
                index.write_bytes(index.read_bytes().replace(b",beef,", b",veal,"))
                spreadsheet.close()
                printed = recording.communicate()[0]

    assert recording.returncode == 0, printed
    rows = [(row["day"], row["label"], row["test"]) for row in read_csv(index)]
    assert rows == [("monday", "veal", "1"), ("tuesday", "beef", "2")]


def test_pull_leaves_the_log_on_the_unit_while_the_index_is_open(laptop, bench):
    pull = ("pull", "--port", laptop.port, "--out", "stall")
    bench.operator.test()
    with bench.plugged_in():
        laptop.run_json(*pull)
    bench.operator.test()
    bench.operator.wait_until_idle()
    log = bench.log_files()

    with bench.plugged_in():
        with laptop.holding("stall\\index.csv"):
            assert HELD in laptop.refusal(*pull)
        assert log and bench.log_files() == log
        pulled = laptop.run_json(*pull)
    assert (pulled["verdicts"], pulled["recordings"]) == (1, 1)
    assert len(load_dataset(laptop.folder / "stall").recordings) == 2
