"""Windows lets no one replace a file that is open, in a spreadsheet or in our own reader."""

import _winapi
import stat
import threading
from contextlib import contextmanager

import pytest

from meatnose.api import load_dataset, load_model
from meatnose.files import held
from meatnose.files.spreadsheet import read_csv
from meatnose.front_end import Cancelled, FrontEnd
from meatnose.simulator.recordings import simulate_dataset
from meatnose.studies.floss.study import Effort
from meatnose.studies.run import study_floss
from tests.support.cli import refusal, run, run_json
from tests.support.journal import add_test, open_table
from tests.support.training import QUICK, TIMING

HELD = "is open in another program, such as a spreadsheet"
_SHARE_READ, _SHARE_NOTHING = 1, 0


@contextmanager
def in_a_spreadsheet(path, sharing=_SHARE_READ):
    """Excel opens a file for writing, and lets others only read it."""
    access = _winapi.GENERIC_READ | _winapi.GENERIC_WRITE
    handle = _winapi.CreateFile(str(path), access, sharing, 0, _winapi.OPEN_EXISTING, 0, 0)
    try:
        yield
    finally:
        _winapi.CloseHandle(handle)


def log(folder, name, level):
    rows = "".join(f"{second},{level + second % 7}\n" for second in range(20))
    (folder / name).write_text(f"time_s,MQ3\n{rows}")
    return folder / name


@pytest.fixture(autouse=True)
def little_patience(monkeypatch):
    monkeypatch.setattr(held, "PATIENCE_S", 0.1)


@pytest.fixture
def imported(tmp_path):
    run_json("import", log(tmp_path, "a.csv", 100), "--label", "beef", "--out", tmp_path / "set")
    return tmp_path / "set"


@pytest.mark.parametrize("sharing", [_SHARE_READ, _SHARE_NOTHING])
def test_import_names_the_open_index_and_works_once_it_is_closed(imported, tmp_path, sharing):
    command = ("import", log(tmp_path, "b.csv", 200), "--label", "pork", "--out", imported)
    with in_a_spreadsheet(imported / "index.csv", sharing):
        assert f"index.csv {HELD}" in refusal(*command)

    assert run_json("info", imported)["labels"] == {"beef": 1}
    assert run_json(*command)["labels"] == {"beef": 1, "pork": 1}
    assert len(list(imported.glob("recordings/*"))) == 2
    assert not list(imported.glob(".*.draft"))


def test_a_log_that_a_terminal_still_writes_is_named(tmp_path):
    file = log(tmp_path, "a.csv", 100)
    with in_a_spreadsheet(file, _SHARE_NOTHING):
        assert f"a.csv {HELD}" in refusal("import", file, "--label", "a", "--out", tmp_path / "set")


def test_label_changes_neither_the_journal_nor_the_open_index(tmp_path):
    add_test(tmp_path, "aa01", 1, True, partial=False)
    command = ("label", tmp_path, "--test", 1, "--label", "pork")
    with in_a_spreadsheet(tmp_path / "index.csv"):
        assert f"index.csv {HELD}" in refusal(*command)

    assert run_json("undo", tmp_path, "--list")["changes"] == []
    run_json(*command)
    assert run_json("info", tmp_path)["labels"] == {"pork": 1}


def test_the_table_of_verdicts_may_stay_open(tmp_path):
    add_test(tmp_path, "aa01", 1, True, partial=False)
    with in_a_spreadsheet(tmp_path / "verdicts.csv"):
        labelled = run("label", tmp_path, "--test", 1, "--place", "Senen")
    assert (labelled.code, "renewed later" in labelled.stderr) == (0, True)

    run_json("info", tmp_path)
    assert open_table(tmp_path)[0]["place"] == "Senen"


def test_a_writer_waits_for_one_of_our_own_readers(imported, tmp_path, monkeypatch):
    reader, refused, sleep = (imported / "index.csv").open(), threading.Event(), held.time.sleep

    def finish_reading(seconds):
        refused.set()
        reader.close()
        sleep(seconds)

    monkeypatch.setattr(held, "PATIENCE_S", 60)
    monkeypatch.setattr(held.time, "sleep", finish_reading)
    added = run_json("import", log(tmp_path, "b.csv", 200), "--label", "pork", "--out", imported)
    assert refused.is_set() and added["recordings"] == 2


def test_a_read_only_index_is_not_said_to_be_open(imported, tmp_path):
    (imported / "index.csv").chmod(stat.S_IREAD)
    message = refusal("import", log(tmp_path, "b.csv", 200), "--label", "pork", "--out", imported)
    assert "index.csv: " in message and HELD not in message


def test_an_open_report_costs_no_training(tmp_path):
    dataset = simulate_dataset(tmp_path / "set", ("beef", "pork"), timing=TIMING).path
    model = tmp_path / "model"
    first = run_json("train", dataset, "--out", model, *QUICK)["identity"]
    with in_a_spreadsheet(model / "report.html"):
        message = refusal("train", dataset, "--out", model, *QUICK, "--sensors", "s1,s2,s3")
    assert f"report.html {HELD}" in message

    second = load_model(model)
    assert second.card.identity != first
    assert second.card.identity in second.report_path.read_text("utf-8")


class Closes(FrontEnd):
    """A person who closes the file when asked to."""

    def __init__(self, file):
        self.file, self.notes = file, []

    def note(self, text):
        if HELD in text:
            self.notes.append(text)
            self.file.close()


def test_a_study_waits_for_its_open_table(tmp_path):
    simulate_dataset(tmp_path / "set", ("beef", "pork"), days=2, channels=2, timing=TIMING)
    arguments = load_dataset(tmp_path / "set"), tmp_path / "study", Effort(1, 1, 5), 1
    study_floss(*arguments)
    table = min((tmp_path / "study").glob("*.csv"))
    rows = read_csv(table)
    table.write_text("an older study")

    person = Closes(table.open())
    study_floss(*arguments, person)
    assert len(person.notes) == 1 and table.name in person.notes[0]
    assert read_csv(table) == rows


def test_the_wait_for_an_open_file_can_be_cancelled(tmp_path):
    class Cancels(FrontEnd):
        def check_cancelled(self):
            raise Cancelled

    file = log(tmp_path, "a.csv", 100)
    with in_a_spreadsheet(file), pytest.raises(Cancelled):
        held.save_once_closed(lambda: file.write_text("new"), Cancels())
