"""verdicts.csv is a view: what is typed in it counts, and nothing done to it loses anything."""

import shutil

import pytest

from meatnose.dataset import load_dataset
from meatnose.files.spreadsheet import read_csv
from tests.support.cli import refusal, run, run_json
from tests.support.journal import add_test, open_table, save_table, stored_rows

NOON = 1_798_804_800


def report(path):
    return run("report", path, "--out", path / "report.html")


def type_in(path, row, **cells):
    rows = open_table(path)
    rows[row].update(cells)
    save_table(path, rows)


def test_what_is_typed_reaches_the_journal_and_the_training(pulled):
    type_in(pulled, 0, label="pork25", place="Pasar  Baru ", seller="Bu Sri", note="lab 7")
    type_in(pulled, 1, result=" POSITIF")

    assert run_json("info", pulled)["labels"] == {"pork25": 1}
    first, second, *_ = stored_rows(pulled)
    assert (first.pork_percent, first.place, first.seller) == (25, "Pasar Baru", "Bu Sri")
    assert load_dataset(pulled).trainable()[0].note == "lab 7"
    assert (second.result, second.label, second.pork_percent) == ("positive", None, None)
    assert run_json("label", pulled, "--test", 3, "--result", "neg")["field"] == {
        "confirmed": 3,
        "decided": 3,
        "wrong": 2,
        "adulterated": 2,
        "missed": 1,
        "clean": 1,
        "false_alarms": 1,
    }


def test_a_stale_copy_loses_nothing_and_its_own_typing_counts(pulled):
    run_json("label", pulled, "--test", 1, "--place", "Senen")
    stale = open_table(pulled)
    run_json("label", pulled, "--test", 1, "--place", "Minggu", "--result", "positive")
    add_test(pulled, "aa01", 5, True)
    stale[1]["seller"] = "Pak Ali"
    save_table(pulled, stale)

    assert "older or partial copy. Put back from the journal: verdicts 1" in report(pulled).stderr
    rows = read_csv(pulled / "verdicts.csv")
    assert (len(rows), rows[0]["place"], rows[0]["result"]) == (6, "Minggu", "positive")
    assert rows[1]["seller"] == "Pak Ali"


def without(heading):
    return lambda rows: [{name: row[name] for name in row if name != heading} for row in rows]


def with_cells(**cells):
    return lambda rows: [row | cells for row in rows]


@pytest.mark.parametrize(
    "spoil",
    [
        *map(without, ("adulterated", "key", "unit", "test", "result", "label", "version")),
        with_cells(time="46388.5"),
        with_cells(time="1/2/27 12:00"),
        with_cells(unit="5.34945E+15"),
        with_cells(verdict="PORK FOUND", adulterated="WAHR", outcome="", simulated="yes"),
        with_cells(result="", label="", place=""),
        lambda rows: rows[::-1],
        lambda rows: rows[2:],
        lambda rows: rows + rows,
    ],
)
def test_no_edit_changes_what_a_unit_logged_or_loses_an_entry(tmp_path, spoil):
    for test in (1, 2, 3):
        add_test(tmp_path, "5349451234567890", test, False, time=NOON)
    run_json("label", tmp_path, "--test", 1, "--label", "pork", "--place", "Senen")
    before, table = stored_rows(tmp_path), (tmp_path / "verdicts.csv").read_bytes()
    save_table(tmp_path, spoil(open_table(tmp_path)))

    units = run_json("report", tmp_path, "--out", tmp_path / "report.html")["units"]
    assert {unit: (each["tests"], each["missed"]) for unit, each in units.items()} == {
        "5349451234567890": (3, 1)
    }
    assert stored_rows(tmp_path) == before
    assert (tmp_path / "verdicts.csv").read_bytes() == table


@pytest.mark.parametrize("content", [None, b"", b"PK\x03\x04\xff\xfe", b'unit,test\r\n"aa01,1'])
def test_a_lost_or_ruined_table_comes_back(pulled, content):
    table = pulled / "verdicts.csv"
    before = table.read_bytes()
    table.unlink() if content is None else table.write_bytes(content)

    assert report(pulled).code == 0
    assert table.read_bytes() == before
    kept = [each.read_bytes() for each in pulled.glob("set-aside/*")]
    assert kept == ([] if content is None else [content])


def test_a_cell_that_makes_no_sense_is_named_and_kept_until_it_is_mended(pulled):
    type_in(pulled, 0, result="maybe", place="Senen")
    first = report(pulled)
    (copy,) = pulled.glob("set-aside/*")

    assert "NOT TAKEN IN. Row 2: A result is positive or negative, not 'maybe'" in first.stderr
    assert stored_rows(pulled)[0].place == "Senen"
    assert copy.name in report(pulled).stdout
    (pulled / "verdicts.csv").write_bytes(copy.read_bytes().replace(b"maybe", b"pos"))
    copy.unlink()
    assert "not taken in" not in report(pulled).stdout
    assert stored_rows(pulled)[0].result == "positive"


def test_a_row_may_be_added_by_a_units_name_and_a_tests_number(pulled):
    run_json("name", pulled, "Melati", "--unit", "bb")
    added = [{"unit": "melati", "test": 4, "place": "Senen"}, {"test": 4, "place": "Minggu"}]
    save_table(pulled, open_table(pulled) + added)

    assert "Row 8: Several tests have the number 4" in report(pulled).stderr
    assert [row.place for row in stored_rows(pulled)] == [None] * 4 + ["Senen"]


def test_a_users_own_numbers_stay_numbers_and_no_text_runs(pulled):
    own = {"price": "120000", "kg": "-1,5", "bought": "2027-01-02", "code": "'007"}
    type_in(pulled, 0, **own, sum="=1+1", place="=cmd|x", seller="007", note="@SUM(A1)")
    add_test(pulled, "aa01", 5, True)

    row = open_table(pulled)[0]
    assert row.items() >= own.items()
    texts = [row[name] for name in ("sum", "place", "seller", "note")]
    assert texts == ["'=1+1", "'=cmd|x", "'007", "'@SUM(A1)"]
    assert stored_rows(pulled)[0].seller == "007"


def test_a_contradiction_is_shown_and_can_be_undone(pulled):
    run_json("label", pulled, "--test", 1, "--label", "pork")
    type_in(pulled, 0, result="negative")

    told = report(pulled).stderr
    assert "Test 1 of unit aa01: label was pork until now" in told and "--change 2" in told
    assert (stored_rows(pulled)[0].result, load_dataset(pulled).trainable()) == ("negative", [])
    assert "changed again since change 1" in refusal("undo", pulled, "--change", 1)
    assert len(run_json("undo", pulled, "--list")["changes"]) == 2
    run_json("undo", pulled)
    assert (stored_rows(pulled)[0].result, open_table(pulled)[0]["label"]) == (None, "pork")
    assert load_dataset(pulled).trainable()[0].pork_percent == 100


@pytest.mark.parametrize("typed", ["Beef", " beef ", "\uff42eef", "be ef", "beef\u200b"])
@pytest.mark.parametrize("table", ["verdicts.csv", "index.csv"])
def test_another_spelling_is_never_a_new_class(pulled, table, typed):
    run_json("label", pulled, "--test", 1, "--label", "beef")
    rows = open_table(pulled, table)
    rows[1]["label"] = typed
    save_table(pulled, rows, table)

    assert run_json("info", pulled)["labels"] == {"beef": 2}


def test_a_rounded_identity_in_the_index_is_no_second_unit(pulled):
    save_table(pulled, with_cells(unit="5,34945E+15")(open_table(pulled, "index.csv")), "index.csv")
    assert "rounded the unit's identity to 5,34945E+15" in refusal("info", pulled)


def test_with_no_history_a_lost_journal_starts_again_from_the_table(pulled):
    add_test(pulled, "aa01", 5, False, time=NOON, finds="SPOILAGE", control="clean")
    run_json("label", pulled, "--test", 2, "--result", "positive", "--place", "=Senen")
    before = [row.model_dump(exclude={"revision", "baseline"}) for row in stored_rows(pulled)]
    shutil.rmtree(pulled / "history")
    (pulled / "journal.sqlite").unlink()

    assert [
        row.model_dump(exclude={"revision", "baseline"}) for row in stored_rows(pulled)
    ] == before


def test_what_people_look_for_and_type_comes_first(pulled):
    assert [*open_table(pulled)[0]][:10] == [
        *("unit_name", "test", "verdict", "place", "seller", "result"),
        *("label", "pork_percent", "specimen", "note"),
    ]
