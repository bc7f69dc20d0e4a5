import csv
from concurrent.futures import ThreadPoolExecutor

import pytest

from meatnose.dataset import load_dataset
from meatnose.field.label import label_test
from meatnose.files.spreadsheet import read_csv
from tests.support.cli import refusal, run, run_json
from tests.support.journal import TESTS, add_test, stored_rows


def label(dataset, test, name, *options):
    return run_json("label", dataset, "--test", test, "--label", name, *options)


def test_a_labelled_trace_joins_training_and_can_be_corrected(pulled):
    label(pulled, 1, "beef", "--note", "strip", "--specimen", "lot 4")
    assert label(pulled, 1, "beef")["replaced"] is None
    assert "label was beef until" in run("label", pulled, "--test", 1, "--label", "pork").stderr
    corrected = label(pulled, 1, "pork25")
    assert (corrected["lacking"], corrected["replaced"]) == (3, "pork")

    (recording,) = load_dataset(pulled).trainable()
    assert (recording.label, recording.pork_percent) == ("pork25", 25)
    assert (recording.note, recording.specimen) == ("strip", "lot 4")
    assert read_csv(pulled / "verdicts.csv")[0]["label"] == "pork25"


def test_the_error_in_the_field_counts_tests_with_no_trace_too(pulled):
    label(pulled, 1, "pork")
    label(pulled, 2, "pork10")
    label(pulled, 4, "beef", "--unit", "bb02")
    assert not label(pulled, 4, "beef", "--unit", "AA")["trains"]

    assert label(pulled, 3, "beef")["field"] == {
        "confirmed": 4,
        "decided": 3,
        "wrong": 2,
        "adulterated": 2,
        "missed": 1,
        "clean": 2,
        "false_alarms": 1,
    }
    shown = run("label", pulled, "--test", 3, "--label", "beef").stdout
    assert "its trace was not kept" in shown and "1 of 2 adulterated" in shown


def test_a_result_with_no_share_of_pork_judges_nothing(pulled):
    result = run("label", pulled, "--test", 2, "--label", "suspect")
    assert "NOT KNOWN" in result.stderr and "in the field" not in result.stdout

    assert label(pulled, 2, "suspect", "--pork", 10)["field"]["missed"] == 1
    assert label(pulled, 2, "suspect", "--pork", 5)["pork_percent"] == 5
    assert label(pulled, 1, "suspect")["pork_percent"] == 5


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--test", 9, "--label", "beef"), "no test 9"),
        (("--test", 4, "--label", "beef"), "aa01, bb02. Choose one with --unit"),
        (("--test", 1, "--label", "beef", "--unit", "bb02"), "no test 1 of unit bb02"),
        (("--test", 1, "--label", " "), "cannot be empty"),
        (("--test", 1, "--label", "Air"), "differ only in case"),
        (("--test", 1, "--label", "beef", "--pork", 10), "both 0 % and 10 %"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(pulled, options, cause):
    before = {path: path.read_bytes() for path in pulled.glob("*.csv")}

    assert cause in refusal("label", pulled, *options)
    assert {path: path.read_bytes() for path in pulled.glob("*.csv")} == before


def test_hostile_labels_and_notes_stay_text(pulled):
    name, note = '=HYPERLINK("x")[bold]', '@SUM(A1)\r\n+1,"2";\t🐷'
    label(pulled, 1, name, "--note", note, "--pork", 50)
    label(pulled, 2, "-1", "--pork", 0)

    recording, row = load_dataset(pulled).recordings[0], read_csv(pulled / "verdicts.csv")[0]
    assert (recording.label, recording.note) == (row["label"], row["note"]) == (name, note)
    for table in pulled.glob("*.csv"):
        with table.open(encoding="utf-8-sig", newline="") as file:
            assert not any(
                cell.startswith(tuple("=+-@")) for row in csv.reader(file) for cell in row
            )


def test_results_entered_at_the_same_time_are_all_kept(pulled):
    with ThreadPoolExecutor(len(TESTS)) as pool:
        list(pool.map(lambda each: label_test(pulled, each[1], each[0], {"label": "beef"}), TESTS))

    assert [row["label"] for row in read_csv(pulled / "verdicts.csv")] == ["beef"] * 5
    assert [each.label for each in load_dataset(pulled).recordings] == ["beef"] * 4


def test_a_range_enters_each_sample_of_one_unit_and_is_undone_together(pulled):
    add_test(pulled, "aa01", 5, False, control="clean")
    add_test(pulled, "aa01", 7, True)
    done = run_json("label", pulled, "--test", "2-9", "--unit", "aa", "--place", "Senen")

    assert [each["test"] for each in done["tests"]] == [2, 3, 4, 7]
    assert done["passed_over"] == [5, 6, 8, 9]
    placed = [(row.unit, row.test) for row in stored_rows(pulled) if row.place]
    assert placed == [("aa01", test) for test in (2, 3, 4, 7)]
    shown = run("label", pulled, "--test", "1,3", "--seller", "Bu Sri").stdout
    assert "--change 5 --through 6" in shown
    run_json("undo", pulled, "--change", 5, "--through", 6)
    assert not any(row.seller for row in stored_rows(pulled))


@pytest.mark.parametrize(
    ("tests", "cause"),
    [
        ("1-4", "Several units have a test from 1 to 4"),
        ("142-50", "runs backwards"),
        ("1-99999999999", "at most 10,000"),
        ("1..3", "a range such as 140-152"),
        ("20-30", "no test from 20 to 30"),
    ],
)
def test_a_mistaken_range_changes_nothing(pulled, tests, cause):
    assert cause in refusal("label", pulled, "--test", tests, "--place", "Senen")
    assert not any(row.place for row in stored_rows(pulled))
