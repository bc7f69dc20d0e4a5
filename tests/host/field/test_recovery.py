"""The journal after a restore, a loss, a full disk or a lock, and in a read-only folder."""

import errno
import shutil
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing

import pytest

from meatnose.dataset import load_dataset
from meatnose.field import access
from meatnose.field.access import edit_journal, read_journal
from meatnose.front_end import Cancelled, FrontEnd
from tests.released.fixtures import FORMAT_1, FORMAT_2, copy_released
from tests.support.cli import refusal, run, run_json
from tests.support.journal import contents, open_table, save_table, store_pull, stored_rows
from tests.support.logs import snapshot


@pytest.fixture
def stall(tmp_path):
    """A day's work, the evening's copy of the journal, and the next day's work."""
    folder = tmp_path / "stall"
    store_pull(folder, "aa01", [1, 2])
    run_json("label", folder, "--test", 1, "--result", "positive")
    shutil.copy(folder / "journal.sqlite", tmp_path / "yesterday.sqlite")
    store_pull(folder, "aa01", [3, 4])
    run_json("name", folder, "Melati")
    run_json("label", folder, "--test", 1, "--result", "negative")
    run_json("label", folder, "--test", 3, "--label", "pork", "--place", "=Senen")
    return folder


def report(folder):
    return run("report", folder, "--out", folder.parent / "report.html")


def entries(folder):
    return [(row.test, row.verdict, row.entries()) for row in stored_rows(folder)]


def test_yesterdays_journal_is_brought_up_to_date(stall):
    before = contents(stall)
    shutil.copy(stall.parent / "yesterday.sqlite", stall / "journal.sqlite")

    assert "Merged in: verdicts 2, entries 3" in report(stall).stderr
    assert contents(stall) == before


@pytest.mark.parametrize("lost", [["journal.sqlite"], ["journal.sqlite", "verdicts.csv"]])
def test_a_deleted_journal_comes_back_whole_and_the_report_says_so(stall, lost):
    before = contents(stall)
    for name in lost:
        (stall / name).unlink()

    assert "journal.sqlite was missing" in report(stall).stderr
    assert "the journal was missing" in (stall.parent / "report.html").read_text("utf-8")
    assert contents(stall) == before


def test_a_damaged_journal_is_mended_as_its_message_says(stall):
    before = contents(stall)
    (stall / "journal.sqlite").write_bytes(b"not a database" * 99)
    assert "Move it out of its folder" in report(stall).stderr
    (stall / "journal.sqlite").unlink()
    assert contents(stall) == before


@pytest.mark.parametrize("has_old_journal", [True, False])
def test_with_no_history_the_table_restores_verdicts_and_entries(stall, has_old_journal):
    before = entries(stall)
    shutil.rmtree(stall / "history")
    (stall / "journal.sqlite").unlink()
    if has_old_journal:
        shutil.copy(stall.parent / "yesterday.sqlite", stall / "journal.sqlite")

    told = report(stall).stderr
    assert "meatnose merge" in told and "NOT TAKEN" not in told
    assert entries(stall) == before


def test_traces_whose_verdicts_are_all_lost_show_as_missing_tests(stall):
    shutil.rmtree(stall / "history")
    for name in ("journal.sqlite", "verdicts.csv"):
        (stall / name).unlink()
    store_pull(stall, "aa01", [5])
    summary = run_json("report", stall, "--out", stall / "report.html")
    assert summary["units"]["aa01"]["absent"] == 4


def test_a_row_whose_key_fits_no_test_makes_no_verdict(stall):
    rows = open_table(stall)
    save_table(stall, [*rows, rows[0] | {"test": "9", "key": "k0123456789abcdef-0"}])
    assert "its key does not fit its unit and test" in report(stall).stderr
    assert len(stored_rows(stall)) == 4


def test_a_history_file_that_is_still_arriving_is_read_later(stall):
    before, (*_, last) = entries(stall), sorted((stall / "history").iterdir())
    whole = last.read_bytes()
    last.write_bytes(whole[:100])
    for name in ("journal.sqlite", "verdicts.csv"):
        (stall / name).unlink()

    assert f"{last.name} is incomplete" in report(stall).stderr
    last.write_bytes(whole)
    assert entries(stall) == before


@pytest.mark.parametrize("module", ["access", "history"])
def test_an_undo_that_took_effect_succeeds_though_a_later_write_fails(stall, monkeypatch, module):
    def fail(path, _):
        raise OSError(errno.ENOSPC, "No space left on device", str(path))

    with monkeypatch.context() as patch:
        patch.setattr(f"meatnose.field.{module}.write_atomically", fail)
        result = run("undo", stall)
    assert result.code == 0 and "No space left on device). Nothing is lost" in result.stderr
    assert [(row.result, row.label) for row in stored_rows(stall)[::2]] == [
        ("negative", None),
        (None, None),
    ]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="It limits the size of files as POSIX does")
@pytest.mark.parametrize("most_bytes", [500, 5000, 30_000, 60_000, 10**6])
def test_on_a_full_disk_an_undo_does_all_or_nothing(stall, most_bytes):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))

    command = [sys.executable, "-B", "-m", "meatnose", "undo", stall]
    done = subprocess.run(command, preexec_fn=limit, capture_output=True, text=True, check=False)
    assert "Traceback" not in done.stderr
    label = None if done.returncode == 0 else "pork"
    assert (stored_rows(stall)[2].label, load_dataset(stall).recordings[2].label) == (label, label)


def test_a_commit_that_fails_puts_the_index_back(stall, monkeypatch):
    from meatnose.field.journal import database

    def query(self, statement, *values):
        if statement == "COMMIT" and not load_dataset(stall).trainable():
            raise database.UnwritableJournalError("The disk is full.")
        return real(self, statement, *values)

    before, real = contents(stall), database.Database.query
    with monkeypatch.context() as patch:
        patch.setattr(database.Database, "query", query)
        assert "disk is full" in refusal("undo", stall)
    assert contents(stall) == before


def test_an_undo_that_was_killed_after_the_index_is_finished_by_the_next(stall):
    rows = open_table(stall, "index.csv")
    rows[2] |= {"label": "", "pork_percent": ""}
    save_table(stall, rows, "index.csv")
    run_json("undo", stall)
    assert stored_rows(stall)[2].label is None


class Watcher(FrontEnd):
    def __init__(self, act):
        self.notes, self.check_cancelled = [], act

    def note(self, text):
        self.notes.append(text)


@pytest.mark.parametrize("opening", [read_journal, edit_journal])
def test_a_locked_journal_is_waited_for_aloud_and_the_wait_can_be_cancelled(stall, opening):
    def cancel():
        raise Cancelled

    with closing(sqlite3.connect(stall / "journal.sqlite", isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(Cancelled), opening(stall, Watcher(cancel)):
            pass
        with opening(stall, patient := Watcher(other.rollback)):
            assert "which another program has locked" in patient.notes[0]


def test_a_journal_that_stays_locked_gives_its_remedy(stall, monkeypatch):
    monkeypatch.setattr("meatnose.field.journal.database._LONGEST_WAIT_S", 0)
    with closing(sqlite3.connect(stall / "journal.sqlite", isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert "Close the program that has it open" in refusal("info", stall)


def test_a_reader_leaves_a_journal_that_a_writer_is_creating(tmp_path, monkeypatch):
    folder, is_waiting, counts = copy_released("dataset", tmp_path), threading.Event(), []

    def read():
        with read_journal(folder, Watcher(is_waiting.set)) as journal:
            counts.append(len(journal.rows()))

    def catch_up_beside_a_reader(*arguments):
        monkeypatch.undo()
        reader.start()
        assert is_waiting.wait(60) and (folder / "journal.sqlite").exists()
        return access.catch_up(*arguments)

    reader = threading.Thread(target=read)
    monkeypatch.setattr(access, "catch_up", catch_up_beside_a_reader)
    with edit_journal(folder):
        pass
    reader.join()
    assert counts == [6] and (folder / "journal.sqlite").stat().st_size


@pytest.mark.parametrize("release", [FORMAT_1, FORMAT_2, None])
def test_a_read_only_folder_is_read_with_what_was_typed_in_it(stall, monkeypatch, release):
    def refuse(path, *_):
        raise OSError(errno.EROFS, "Read-only file system", str(path))

    folder = copy_released("dataset", stall.parent, release) if release else stall
    rows = open_table(folder)
    save_table(folder, [row | {"place": "Minggu"} for row in rows])
    # The tests may run as root, whom no permission stops.
    monkeypatch.setattr(access, "lock_dataset", refuse)
    before = snapshot(folder)

    assert run_json("info", folder)["recordings"]
    assert [*run_json("report", folder, "--out", stall.parent / "a.html")["places"]] == ["Minggu"]
    assert snapshot(folder) == before


def test_reading_a_journal_of_version_1_changes_nothing(tmp_path):
    folder = copy_released("dataset", tmp_path, FORMAT_2)
    before = snapshot(folder)
    assert report(folder).code == 0 and snapshot(folder) == before
