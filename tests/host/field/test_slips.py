"""Slips in a spreadsheet that would put an entry on the wrong test, or a wrong one on a test."""

import os

import pytest

from tests.support.cli import run, run_json
from tests.support.journal import open_table, save_table, store_pull, stored_rows


@pytest.fixture
def two_units(tmp_path):
    """Both have the tests 1 and 2."""
    for unit, name in (("aa01", "Melati"), ("bb02", "Mawar")):
        store_pull(tmp_path, unit, [1, 2])
        run_json("name", tmp_path, name, "--unit", unit)
    return tmp_path


def notes(path):
    """Those of the next command, which takes the table in."""
    return run("info", path).stderr


def results(path):
    return [row.result for row in stored_rows(path)]


@pytest.mark.parametrize("keeps_key", [True, False])
@pytest.mark.parametrize(
    "changed", [{"unit": "bb02"}, {"unit_name": "Mawar"}, {"unit_name": "Dahlia"}, {"unit": "cc"}]
)
def test_a_copied_row_with_another_unit_lands_on_no_test(two_units, changed, keeps_key):
    rows = open_table(two_units)
    copy = rows[1] | changed | {"result": "positive"} | ({} if keeps_key else {"key": ""})
    save_table(two_units, [*rows, copy])

    assert "NOT TAKEN IN. Row 6" in notes(two_units)
    assert results(two_units) == [None] * 4


@pytest.mark.parametrize("left_out", [["key"], ["unit", "boot", "uptime_s", "recording", "key"]])
def test_a_sort_that_leaves_columns_out_moves_no_entry(two_units, left_out):
    run_json("label", two_units, "--test", 1, "--unit", "Mawar", "--place", "Senen")
    rows = open_table(two_units)
    rows[1]["result"] = "positive"
    moved = rows[2:] + rows[:2]
    kept = [{heading: row[heading] for heading in left_out} for row in rows]
    save_table(two_units, [row | cells for row, cells in zip(moved, kept, strict=True)])

    assert "NOT TAKEN IN. Row 5: It says unit" in notes(two_units)
    assert results(two_units) == [None] * 4
    assert [row.place for row in stored_rows(two_units)] == [None, None, "Senen", None]


def test_a_sort_cannot_swap_two_tests_with_one_number_of_an_erased_unit(tmp_path):
    for life in (0, 1):
        store_pull(tmp_path, "aa01", [1], life)
    first, second = open_table(tmp_path)
    save_table(tmp_path, [second | {"key": first["key"], "result": "negative"}])

    assert "as another test 1 does" in notes(tmp_path)
    assert results(tmp_path) == [None, None]


def test_two_rows_of_one_test_that_differ_are_both_refused(two_units):
    rows = open_table(two_units)
    save_table(two_units, [rows[0] | {"result": "pos"}, *rows[1:], rows[0] | {"result": "neg"}])

    assert "has the rows 2 and 6, which differ" in notes(two_units)
    assert results(two_units) == [None] * 4


def test_a_sheet_from_before_a_unit_was_renamed_still_counts(two_units):
    rows = open_table(two_units)
    run_json("name", two_units, "Anggrek", "--unit", "Melati")
    save_table(two_units, [rows[0] | {"result": "positive"}, *rows[1:]])

    assert results(two_units) == ["positive", None, None, None]


@pytest.mark.parametrize("at_first", [None, "positive"])
@pytest.mark.parametrize("types_more", [False, True])
def test_a_cell_in_an_open_sheet_can_go_back_to_what_it_was(two_units, at_first, types_more):
    if at_first:
        run_json("label", two_units, "--test", 1, "--unit", "Melati", "--result", at_first)
    sheet = open_table(two_units)
    for number, result in enumerate(("positive", "negative", "positive", "negative")):
        sheet[0]["result"] = result
        if types_more:
            sheet[number]["place"] = "Senen"
        save_table(two_units, sheet)
        assert results(two_units)[0] == result


def test_a_label_in_an_open_sheet_can_go_back_too(two_units):
    sheet = open_table(two_units)
    for label, percent in (("pork", 100), ("beef", 0), ("pork", 100)):
        save_table(two_units, [sheet[0] | {"label": label}, *sheet[1:]])
        first = stored_rows(two_units)[0]
        assert (first.label, first.pork_percent) == (label, percent)


def test_an_undone_entry_stays_undone_when_the_open_sheet_is_saved_again(two_units):
    sheet = open_table(two_units)
    sheet[0]["result"] = "positive"
    save_table(two_units, sheet)
    run_json("undo", two_units)
    save_table(two_units, sheet)

    assert "result stays empty" in notes(two_units)


def test_a_second_persons_copy_of_the_sheet_takes_no_correction_back(two_units):
    run_json("label", two_units, "--test", 1, "--unit", "Melati", "--result", "positive")
    hers, his = open_table(two_units), open_table(two_units)
    hers[0]["result"], his[1]["place"] = "negative", "Senen"
    for sheet in (hers, his):
        save_table(two_units, sheet)
        told = notes(two_units)

    assert "result stays negative, which is newer than the table's positive" in told
    assert (results(two_units)[0], stored_rows(two_units)[1].place) == ("negative", "Senen")


def test_an_older_save_of_the_same_sheet_takes_no_correction_back(two_units):
    sheet = open_table(two_units)
    for result in ("positive", "negative"):
        save_table(two_units, [sheet[0] | {"result": result}, *sheet[1:]])
        notes(two_units)
    save_table(two_units, [sheet[0] | {"result": "positive"}, *sheet[1:]])
    os.utime(two_units / "verdicts.csv", (10**9, 10**9))  # A copied file keeps its time.

    assert results(two_units)[0] == "negative"


@pytest.mark.parametrize(("numbers", "typed_in"), [(range(25, 30), 0), (range(21, 26), 4)])
def test_labels_that_autofill_has_counted_are_not_taken_in(tmp_path, numbers, typed_in):
    store_pull(tmp_path, "aa01", range(1, 6))
    rows = zip(open_table(tmp_path), numbers, strict=True)
    save_table(tmp_path, [row | {"label": f"pork{n}", "place": "Senen"} for row, n in rows])

    assert notes(tmp_path).count("counts on from pork25, as a spreadsheet's autofill") == 4
    assert run_json("info", tmp_path)["labels"] == {"pork25": 1}
    assert stored_rows(tmp_path)[typed_in].label == "pork25"
    assert {row.place for row in stored_rows(tmp_path)} == {"Senen"}


def test_autofill_is_seen_below_an_earlier_label_and_known_labels_pass(tmp_path):
    store_pull(tmp_path, "aa01", range(1, 5))
    for test, label in ((1, "pork1"), (4, "pork2")):
        run_json("label", tmp_path, "--test", test, "--label", label)
    rows = open_table(tmp_path)
    for at in range(3):
        rows[at] |= {"label": f"pork{at + 1}", "seller": f"Stall {at + 7}"}
    save_table(tmp_path, rows)

    assert "the seller counts from Stall 7 to Stall 9" in notes(tmp_path)
    assert [row.label for row in stored_rows(tmp_path)] == ["pork1", "pork2", None, "pork2"]


@pytest.mark.parametrize(
    ("shown", "fits"), [("1,200", True), ("1.200", True), ("1200.00", True), ("120", False)]
)
def test_a_tests_number_may_be_formatted_but_not_changed(tmp_path, shown, fits):
    store_pull(tmp_path, "aa01", [1200])
    save_table(tmp_path, [open_table(tmp_path)[0] | {"test": shown, "result": "positive"}])
    assert results(tmp_path) == ["positive" if fits else None]
