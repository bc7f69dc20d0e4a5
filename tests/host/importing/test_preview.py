"""A preview gives the account that the import will give, and changes nothing."""

import pytest

from meatnose.errors import MeatnoseError
from meatnose.front_end import Cancelled, FrontEnd
from meatnose.importing import ImportOptions, import_logs, preview_logs
from tests.support.cli import run, run_json
from tests.support.logs import LOG_FORMS, import_text, plain, save, snapshot

CAPTURE = LOG_FORMS / "terminal-capture.log"
BEEF = ImportOptions(label="beef")


def test_a_preview_says_what_was_understood_and_creates_nothing(tmp_path, capsys):
    (table,) = preview_logs([CAPTURE], tmp_path / "new" / "set", BEEF).tables
    assert [(each.name, each.role) for each in table.columns] == [
        *(("time", "time"), ("MQ2", "gas"), ("MQ4", "gas"), ("MQ135", "gas")),
        *(("temp", "temperature"), ("humidity", "humidity")),
    ]
    assert [(each.label, each.frames, each.period_s) for each in table.added] == [("beef", 20, 1)]
    assert [each.lines for each in table.remarks] == [[1, 2, 3, 6], [5], [27]]
    assert not list(tmp_path.iterdir())
    assert capsys.readouterr() == ("", "")


def test_the_import_gives_the_previews_account(tmp_path):
    dataset, _ = import_text(tmp_path, plain(), "--label=beef")
    for name, shift in (("known.csv", 0), ("log.csv", 7), ("photo.jpg", 9)):
        save(tmp_path / "logs" / name, plain(shift=shift))
    before = snapshot(tmp_path)
    account = preview_logs([tmp_path / "logs"], dataset.path, BEEF)
    assert snapshot(tmp_path) == before
    assert [each.name for each in account.added] == ["logs/log"]
    assert (account.tables[0].known, len(account.left_out)) == (["log"], 1)
    assert import_logs([tmp_path / "logs"], dataset.path, BEEF) == account


def test_a_preview_gives_the_imports_error(tmp_path):
    dataset, _ = import_text(tmp_path, plain().replace("MQ4", "MQ9"), "--label=beef")
    with pytest.raises(MeatnoseError, match="its channels are MQ2, MQ4"):
        preview_logs([CAPTURE], dataset.path, BEEF)


def test_a_cancelled_import_adds_nothing(tmp_path):
    class Cancelling(FrontEnd):
        def check_cancelled(self):
            raise Cancelled

    with pytest.raises(Cancelled):
        import_logs([CAPTURE], tmp_path / "set", BEEF, Cancelling())
    assert not list(tmp_path.iterdir())


def test_the_command_previews_too(tmp_path):
    command = ("import", CAPTURE, "--label=beef", "--out", tmp_path / "set", "--preview")
    assert "It would add 1 recording at a rate of 1 Hz." in run(*command).stdout
    assert run_json(*command)["tables"][0]["added"][0]["frames"] == 20
    assert not list(tmp_path.iterdir())
