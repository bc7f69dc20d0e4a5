"""Two laptops, each with a copy of the office's folder."""

import shutil

import pytest

from meatnose.dataset import edit_dataset, load_dataset
from meatnose.field.access import edit_journal
from tests.released.fixtures import FORMAT_1, FORMAT_2, copy_released
from tests.support.cli import refusal, run, run_json
from tests.support.journal import (
    add_recording,
    add_test,
    contents,
    open_table,
    save_table,
    store_pull,
    stored_rows,
)
from tests.support.logs import snapshot

NOTHING = (0, 0, 0)


@pytest.fixture
def ours(tmp_path):
    store_pull(tmp_path / "ours", "aa01", [1, 2])
    run_json("label", tmp_path / "ours", "--test", 1, "--place", "Senen")
    return tmp_path / "ours"


@pytest.fixture
def theirs(ours):
    return shutil.copytree(ours, ours.with_name("theirs"))


@pytest.fixture
def parted(ours, theirs):
    """Each has pulled another unit, named it, and labelled one of its tests."""
    for folder, unit, name in ((ours, "bb02", "Melati"), (theirs, "cc03", "Mawar")):
        store_pull(folder, unit, [1, 2, 3])
        run_json("name", folder, name, "--unit", unit)
        run_json("label", folder, "--test", 3, "--label", "pork")


def merge(other, out):
    done = run_json("merge", *([other] if other else []), "--out", out)
    return done["verdicts"], done["recordings"], done["entries"]


def merge_both_ways(one, other):
    merge(other, one)
    merge(one, other)
    assert contents(one) == contents(other)
    assert merge(other, one) == merge(one, other) == NOTHING
    return run_json("merge", "--out", one)["conflicts"]


def label(folder, test, *options):
    return run_json("label", folder, "--unit", "aa01", "--test", test, *options)


def assert_has_both_days(folder):
    assert len(stored_rows(folder)) == 8
    assert run_json("info", folder).items() >= {"recordings": 8, "labels": {"pork": 2}}.items()
    assert run_json("name", folder)["units"] == {"aa01": None, "bb02": "Melati", "cc03": "Mawar"}


def test_a_merge_brings_all_that_is_new_and_leaves_the_other_alone(ours, theirs, parted):
    before = snapshot(theirs)
    assert merge(theirs, ours) == (3, 3, 2)
    assert snapshot(theirs) == before
    assert_has_both_days(ours)
    assert merge_both_ways(ours, theirs) == []


def test_a_merge_into_a_new_folder_makes_a_copy(ours):
    assert merge(ours, ours.with_name("new")) == (2, 2, 1)
    assert contents(ours.with_name("new")) == contents(ours)


def test_one_folder_copied_over_the_other_loses_nothing(ours, theirs, parted):
    shutil.copytree(theirs, ours, dirs_exist_ok=True)
    assert "Merged in: verdicts 3" in run("info", ours).stderr
    assert_has_both_days(ours)


@pytest.mark.parametrize(
    "mark", [" (Ani's conflicted copy 2027-03-01)", "-LAPTOP", ".sync-conflict-20270301-AB", " 2"]
)
def test_a_sync_tools_conflicted_copies_are_named_until_they_are_merged(ours, theirs, parted, mark):
    add_recording(theirs, "log.csv", 7, None)
    shutil.copytree(theirs / "recordings", ours / "recordings", dirs_exist_ok=True)
    for name in ("journal.sqlite", "index.csv", "verdicts.csv", "units.json"):
        shutil.copy(theirs / name, ours / name.replace(".", f"{mark}."))
    told = run("report", ours, "--out", ours / "report.html")
    assert f"journal{mark}.sqlite" in told.stdout and "meatnose merge --out" in told.stderr

    assert merge(None, ours) == (3, 4, 2)
    assert "conflicted" not in run("info", ours).stderr
    assert merge(theirs, ours) == NOTHING


def test_a_stray_journal_brings_its_verdicts_entries_and_names(ours, theirs, parted):
    stray = shutil.copy(theirs / "journal.sqlite", ours.with_name("from Ani.db"))
    assert merge(stray, ours) == (3, 0, 2)
    assert merge(theirs, ours) == (0, 3, 0)
    assert_has_both_days(ours)


def test_pasted_rows_are_added_and_a_later_merge_completes_them(ours, theirs, parted):
    pasted = [row | {"humidity": "60"} for row in open_table(theirs)[2:]]
    save_table(ours, open_table(ours) + pasted)

    assert (
        "verdicts that the journal lacked, and they have been added: 3" in run("info", ours).stderr
    )
    assert stored_rows(ours)[-1].label == "pork"
    assert merge_both_ways(ours, theirs) == []
    assert_has_both_days(ours)
    assert stored_rows(ours)[-1].baseline == {"s1": 3}


def test_corrections_and_undos_carry_over_with_no_conflict(ours, theirs):
    label(theirs, 1, "--place", "Minggu")
    label(ours, 1, "--seller", "Bu Sri")
    label(ours, 2, "--label", "beef")
    assert merge_both_ways(ours, theirs) == []
    run_json("undo", ours)

    assert merge_both_ways(theirs, ours) == []
    first, second = stored_rows(theirs)
    assert (first.place, first.seller, second.label) == ("Minggu", "Bu Sri", None)
    assert load_dataset(theirs).trainable() == []


def test_a_bare_undo_takes_back_ones_own_entry_and_not_a_merged_one(ours, theirs):
    label(theirs, 2, "--place", "Minggu")
    merge(theirs, ours)
    run_json("undo", ours)
    assert [row.place for row in stored_rows(ours)] == [None, "Minggu"]


@pytest.mark.parametrize(
    ("earlier", "later", "shown"),
    [
        (("--result", "positive"), ("--result", "negative"), ("result", "negative", "positive")),
        (("--label", "pork"), ("--label", "beef"), ("label", "beef", "pork")),
        (("--label", "pork"), ("--result", "negative"), ("label", None, "pork")),
    ],
)
@pytest.mark.parametrize("accepts", [True, False])
def test_a_conflict_is_shown_until_someone_ends_it(ours, theirs, earlier, later, shown, accepts):
    label(ours, 2, *earlier)
    label(theirs, 2, *later)

    (conflict,) = merge_both_ways(ours, theirs)
    assert (conflict["test"], *map(conflict.get, ("field", "kept", "overruled"))) == (2, *shown)
    assert getattr(stored_rows(ours)[1], shown[0]) == shown[1]
    assert f"but one copy had {shown[2]}" in run("merge", theirs, "--out", ours).stdout
    assert "disagree on: 1" in run("report", ours, "--out", ours / "report.html").stdout
    run_json("merge", "--out", ours, "--accept") if accepts else label(ours, 2, *later)
    assert merge_both_ways(theirs, ours) == []
    assert getattr(stored_rows(theirs)[1], shown[0]) == shown[1]


def test_what_is_typed_in_the_other_table_comes_along_once(ours, theirs):
    save_table(theirs, [row | {"seller": "Bu Sri", "kg": "2"} for row in open_table(theirs)])
    assert (merge(theirs, ours), merge(theirs, ours)) == ((0, 0, 2), NOTHING)
    assert merge_both_ways(ours, theirs) == []
    assert [(row["seller"], row["kg"]) for row in open_table(ours)] == [("Bu Sri", "2")] * 2


def test_a_units_tests_stay_in_order_whichever_laptop_pulled_them(ours, theirs):
    for folder, test in ((theirs, 3), (ours, 4), (theirs, 5)):
        store_pull(folder, "aa01", [test])
    merge_both_ways(ours, theirs)
    assert [row.test for row in stored_rows(ours)] == [1, 2, 3, 4, 5]


def test_recordings_are_told_apart_by_their_readings_and_not_their_names(ours, theirs):
    add_recording(ours, "log.csv", 7, "beef", specimen="log.csv")
    add_recording(theirs, "log.csv", 8, "pork", specimen="log.csv")
    add_recording(ours, "one name", 9, "beef")
    add_recording(theirs, "another", 9, "beef")
    store_pull(ours, "aa01", [3], life=0)
    store_pull(theirs, "aa01", [3], life=1)

    assert merge_both_ways(ours, theirs) == []
    dataset = load_dataset(ours)
    readings = {each.name: dataset.frames(each).gas[0, 0] for each in dataset.recordings}
    assert sorted(readings.values()) == [1, 2, 3, 7, 8, 9, 1003]
    assert len({each.specimen for each in dataset.recordings if each.specimen}) == 6
    assert all(readings[row.recording] == row.uptime_s for row in stored_rows(ours))


def test_any_field_of_any_recording_is_merged_and_can_be_undone(ours, theirs):
    for folder in (ours, theirs):
        add_recording(folder, "log.csv", 7, "beef")
    with edit_journal(theirs) as editor:
        for recording in editor.index.dataset.recordings[1:]:
            editor.enter(recording, {"label": "pork", "day": "Monday"}, replace=True)
    rows = open_table(ours, "index.csv")
    save_table(ours, [row | {"protocol": "by hand", "jar": "J4"} for row in rows], "index.csv")

    assert merge_both_ways(ours, theirs) == []
    shown = [(r["label"], r["day"], r["protocol"], r["jar"]) for r in open_table(ours, "index.csv")]
    assert shown[1:] == [("pork", "Monday", "by hand", "J4")] * 2
    assert stored_rows(ours)[1].label == "pork"
    run_json("undo", theirs)
    merge(theirs, ours)
    assert load_dataset(ours).recordings[2].label == "beef"


def test_a_label_changed_by_hand_in_one_index_is_a_conflict(ours, theirs):
    for folder, name in ((ours, "beef"), (theirs, "goat")):
        add_recording(folder, "log.csv", 7, name)
    (conflict,) = merge_both_ways(ours, theirs)
    assert {conflict["kept"], conflict["overruled"]} == {"beef", "goat"}


def test_a_new_name_wins_and_no_two_units_end_with_one_name(ours, theirs, parted):
    merge_both_ways(ours, theirs)
    run_json("name", theirs, "Dahlia", "--unit", "Melati")
    run_json("name", ours, "Dahlia", "--unit", "aa01")

    assert merge_both_ways(ours, theirs) == []
    assert [*run_json("name", ours)["units"].values()] == ["Dahlia", "Dahlia (bb02)", "Mawar"]


def test_traces_wait_outside_a_full_index_and_join_it_with_a_label(ours, theirs, monkeypatch):
    monkeypatch.setattr("meatnose.field.unlabelled.MOST_UNLABELLED", 2)
    store_pull(theirs, "aa01", [3, 4])
    assert merge(theirs, ours) == (2, 2, 0)
    assert len(load_dataset(ours).recordings) == 2
    label(theirs, 4, "--label", "beef")

    merge_both_ways(ours, theirs)
    assert run_json("info", ours)["labels"] == {"beef": 1}
    label(ours, 3, "--label", "pork")
    assert run_json("info", ours)["recordings"] == 4


def test_a_damaged_recording_is_named_and_all_the_rest_is_merged(ours, theirs):
    store_pull(theirs, "aa01", [3, 4])
    (file,) = theirs.glob("recordings/*test-3_*")
    whole = file.read_bytes()
    file.write_bytes(whole[:-20])

    assert f"{file.name} is damaged" in refusal("merge", theirs, "--out", ours)
    assert (len(stored_rows(ours)), run_json("info", ours)["recordings"]) == (4, 3)
    file.write_bytes(whole)
    assert merge(theirs, ours) == (0, 1, 0)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("nowhere", "does not exist"),
        ("", "is not a data set"),
        ("photo.jpg", "is not a journal"),
        ("empty.sqlite", "is not a journal"),
        ("rig", "has the channels s1"),
    ],
)
def test_what_is_no_copy_is_refused(ours, tmp_path, name, cause):
    (tmp_path / "photo.jpg").write_bytes(b"\xff\xd8" * 999)
    (tmp_path / "empty.sqlite").touch()
    with edit_dataset(tmp_path / "rig", ["MQ2"]):
        pass
    before = contents(ours)
    assert cause in refusal("merge", tmp_path / name, "--out", ours)
    assert contents(ours) == before


@pytest.mark.parametrize("release", [FORMAT_1, FORMAT_2])
def test_two_copies_from_an_earlier_release_merge_whole(tmp_path, release):
    one, other = (copy_released("dataset", tmp_path / name, release) for name in "ab")
    row = stored_rows(one)[3]
    assert merge(other, one) == NOTHING
    run_json("label", other, "--test", row.test, "--key", row.key, "--seller", "Pak Ali")

    assert merge_both_ways(one, other) == []
    assert stored_rows(one)[3].seller == "Pak Ali"
    merge(copy_released("dataset", tmp_path, release), tmp_path / "new")
    assert [each.entries() for each in stored_rows(tmp_path / "new")] == [
        each.entries() for each in stored_rows(tmp_path / "dataset")
    ]


def test_an_index_under_any_name_is_not_taken_for_a_table(ours, theirs):
    add_recording(theirs, "log.csv", 7, "beef")
    renamed = shutil.copy(theirs / "index.csv", theirs / "Copy of the list.csv")
    assert merge(renamed, ours) == (0, 1, 0)


def test_a_recording_that_one_copy_left_out_is_left_out_in_both_until_it_is_put_back(ours, theirs):
    run_json("review", theirs, "--test", 2, "--leave-out")
    merge_both_ways(ours, theirs)
    assert [each.left_out for each in load_dataset(ours).recordings] == [False, True]
    run_json("review", ours, "--test", 2, "--put-back")
    assert merge_both_ways(theirs, ours) == []
    assert not any(each.left_out for each in load_dataset(theirs).recordings)


def test_what_a_control_logged_is_merged(ours, theirs):
    add_test(theirs, "aa01", 3, None, control="adulterated", passed=True, shifts=[-12])
    add_test(theirs, "aa01", 4, False, adjusted_by=2)
    merge_both_ways(ours, theirs)
    control, adjusted = stored_rows(ours)[2:]
    assert (control.passed, [*control.shifts], adjusted.adjusted_by) == (True, [-12], 2)
