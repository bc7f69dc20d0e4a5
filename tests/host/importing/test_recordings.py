"""Labels, order, workbooks, folders, and adding to a data set."""

from datetime import datetime, timedelta

import openpyxl
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tests.support.cli import refusal, run_json
from tests.support.logs import (
    CLEAN,
    CLIMATE,
    GAS,
    HEADER,
    LOG_FORMS,
    TIME,
    import_into,
    import_text,
    log,
    only_frames,
    plain,
    refuse_text,
    save,
    snapshot,
    workbook_of,
)

NAMES = "MQ2,MQ4,MQ135"
BEEF_THEN_PORK = {
    "label first": log("beef,{a},{b},{c}") + log("pork,{a},{b},{c}", shift=7),
    "label last": log("{a},{b},{c},beef", f"{NAMES},Kelas") + log("{a},{b},{c},pork", shift=7),
    "tabs and a date": log("2026-07-22 12:00:{t:02}\t{a}\t{b}\t{c}\tbeef")
    + log("2026-07-22 12:01:{t:02}\t{a}\t{b}\t{c}\tpork", shift=7),
    "unknown heading": log("{a},{b},{c},beef", f"{NAMES},mięso") + log("{a},{b},{c},pork", shift=7),
    "written once": log("beef,{a},{b},{c}", f"label,{NAMES}", last=1)
    + log(",{a},{b},{c}", first=1)
    + log("pork,{a},{b},{c}", shift=7, last=1)
    + log(",{a},{b},{c}", shift=7, first=1),
    "titles": log("{a},{b},{c}", "beef") + log("{a},{b},{c}", "pork", shift=7),
    "titles and headers": log("{a},{b},{c}", "beef,,", NAMES)
    + log("{a},{b},{c}", "", "pork,,", NAMES, shift=7),
    "ruled titles": log("{a},{b},{c}", "--- beef ---") + log("{a},{b},{c}", "== pork ==", shift=7),
    "an empty label cell": log("{a},{b},{c},beef").replace("beef", "", 1)
    + log("{a},{b},{c},pork", shift=7),
    "stated": log("{a} {b} {c}", "Rig 2", "Label: beef")
    + log("{a} {b} {c}", "Label: pork", shift=7),
}


def labels(dataset):
    return [recording.label for recording in dataset.recordings]


@pytest.mark.parametrize("form", BEEF_THEN_PORK)
def test_labels_in_the_file(tmp_path, form):
    text = BEEF_THEN_PORK[form]
    dataset, _ = import_text(tmp_path, text, "--rate", 1)
    assert labels(dataset) == ["beef", "pork"]
    assert_array_equal([dataset.frames(each).gas for each in dataset.recordings], [GAS, GAS + 7])


@pytest.mark.parametrize("form", ["label last", "titles", "an empty label cell"])
def test_one_label_option_never_merges_classes(tmp_path, form):
    assert "'pork'" in refuse_text(tmp_path, BEEF_THEN_PORK[form], "--rate", 1, "--label", "beef")


def test_a_title_may_give_the_shares(tmp_path):
    titles = ["Sapi 75% Babi 25%", "beef 50 % / pork 50 %", "25% pork"]
    text = "".join(log("{a},{b},{c}", f"# {title}", shift=at) for at, title in enumerate(titles))
    assert labels(import_text(tmp_path, text, "--rate", 1)[0]) == titles


@pytest.mark.parametrize("title", ["90:10", "minced beef with a little pork"])
def test_an_unclear_title_never_joins_the_class_above(tmp_path, title):
    text = log("{a},{b},{c}", "beef") + log("{a},{b},{c}", title, shift=7)
    assert "line 22 may be the title" in refuse_text(tmp_path, text, "--rate", 1)
    stated = text.replace(title, f"Label: {title}")
    assert labels(import_text(tmp_path, stated, "--rate", 1)[0]) == ["beef", title]


@pytest.mark.parametrize(("after", "frames"), [("beef", [19]), ("pork", [5, 14])])
def test_a_label_on_one_row_costs_only_that_row(tmp_path, after, frames):
    text = log("beef,{t},{a}", "label,time,MQ2", last=6).replace("beef,5", "beeef,5")
    dataset, printed = import_text(tmp_path, text + log(after + ",{t},{a}", first=6))
    assert [each.frames for each in dataset.recordings] == frames
    assert set(labels(dataset)) == {"beef", after}
    assert "a recording by itself: line 7" in printed


def test_a_label_that_changes_on_every_row_is_refused(tmp_path):
    text = log("cut {t},{t},{a}", "label,time,MQ2")
    assert "20 recordings, the first on line 2, have only one row" in refuse_text(tmp_path, text)


def test_a_label_has_one_spelling(tmp_path):
    import_text(tmp_path, plain(), "--label", "pa\u0302te\u0301  fin")
    import_text(tmp_path, plain(shift=1), "--label", "pâté fin")
    dataset, _ = import_text(tmp_path, plain(shift=2), "--label", "Air")
    assert labels(dataset) == ["pâté fin", "pâté fin", "air"]
    other = save(tmp_path / "other.csv", plain(shift=3))
    assert "only in case" in refusal("import", other, "--label=Pâté fin", "--out", dataset.path)


def test_labels_may_be_words_or_numbers(tmp_path):
    text = log("beef,{a}", "label,MQ2") + log("25,{b}") + log("50%,{c}")
    dataset, _ = import_text(tmp_path, text, "--rate", 1)
    assert labels(dataset) == ["beef", "25", "50%"]
    assert_array_equal([dataset.frames(each).gas[:, 0] for each in dataset.recordings], GAS.T)


def test_invisible_differences_make_no_second_label(tmp_path):
    text = log("pâté fin,{a}", "label,MQ2", last=10)
    text += log("pa\u0302te\u0301\xa0fin\u200b,{a}", first=10)
    assert labels(import_text(tmp_path, text, "--rate", 1)[0]) == ["pâté fin"]


def test_a_recording_needs_a_label(tmp_path):
    assert "--label" in refuse_text(tmp_path, (LOG_FORMS / "preamble.csv").read_bytes())


@pytest.mark.parametrize("label", ["NA", "001", "1.0", "=1+1", "../x", "daging 牛", "None"])
def test_labels_stay_text(tmp_path, label):
    text = log(f"{label},{label},{{t}},{{a}}", "recording,label,time_s,MQ2")
    (recording,) = import_text(tmp_path, text)[0].recordings
    assert (recording.name, recording.label) == (label, label)


def test_one_file_holds_many_recordings(tmp_path):
    text = log(
        "r1,beef,cow 1,mon,{t},{a}\nr2,pork,pig 1,tue,{t},{b}",
        "recording,label,specimen,day,time_s,MQ2",
    )
    dataset, _ = import_text(tmp_path, text, "--phases", "2,10,8")
    found = [(r.name, r.label, r.specimen, r.day, r.frames, r.delay_s) for r in dataset.recordings]
    assert found == [("r1", "beef", "cow 1", "mon", 20, 2), ("r2", "pork", "pig 1", "tue", 20, 2)]
    assert_array_equal(dataset.frames(dataset.recordings[1]).gas[:, 0], GAS[:, 1])


def test_a_label_cannot_change_within_a_recording(tmp_path):
    text = log("1,beef,{t},{a}", "recording,label,time_s,MQ2").replace("beef,9", "pork,9")
    assert "line 11" in refuse_text(tmp_path, text)


def test_a_recording_that_ends_in_its_sample_phase_does_not_train(tmp_path):
    dataset, printed = import_text(tmp_path, plain(), "--label", "beef", "--phases", "10,80,90")
    assert dataset.trainable() == []
    assert "ends before its sample phase does" in printed


def test_duration_spreads_each_recording(tmp_path):
    text = log("beef,{a}", "label,MQ2") + log("pork,{a}", last=10)
    dataset, _ = import_text(tmp_path, text, "--duration", 120)
    assert [(each.period_s, each.sample_s) for each in dataset.recordings] == [(6, 120), (12, 120)]


def test_numbered_files_go_in_natural_order_and_others_as_given(tmp_path):
    names = ["pork_1", "pork_10", "pork_2", "beef_10", "beef_9"]
    files = [save(tmp_path / f"{name}.csv", plain(shift=at)) for at, name in enumerate(names)]
    dataset, _ = import_into(tmp_path, *files, "--name-pattern", r"(?P<specimen>(?P<label>.+)_\d+)")
    order = ["pork_1", "pork_2", "pork_10", "beef_9", "beef_10"]
    assert [(each.name, each.specimen) for each in dataset.recordings] == [(n, n) for n in order]


def test_a_folder_with_a_sub_folder_for_each_label(tmp_path):
    for shift, name in enumerate(["beef/10.csv", "beef/2.CSV", "pork/2.csv"]):
        save(tmp_path / name, plain(shift=shift))
    for litter in ("README.txt", "beef/photo.jpg", "beef/._2.csv", "pork/~$open.xlsx"):
        save(tmp_path / litter, b"\xff")
    for _ in range(2):  # The second time, the data set itself is in the folder.
        dataset, printed = import_into(tmp_path, tmp_path)
        assert [each.name for each in dataset.recordings] == ["2", "10", "pork/2"]
        assert labels(dataset) == ["beef", "beef", "pork"]
        assert "photo.jpg: left out" in printed


def test_a_nameless_word_does_not_overrule_the_folder(tmp_path):
    save(tmp_path / "logs/beef/1.csv", log("{a},{b},{c},OK"))
    command = (tmp_path / "logs", "--rate", 1)
    assert "says 'OK', but the folder says 'beef'" in refusal(
        "import", *command, "--out", tmp_path / "set"
    )
    assert labels(import_into(tmp_path, *command, "--columns=a,b,c,-")[0]) == ["beef"]


def test_deeper_folders_need_a_pattern(tmp_path):
    save(tmp_path / "logs/mon/beef/1.csv", plain())
    assert "--name-pattern" in refusal("import", tmp_path / "logs", "--out", tmp_path / "set")
    pattern = r"logs/(?P<day>\w+)/(?P<label>\w+)/"
    (recording,) = import_into(tmp_path, tmp_path / "logs", "--name-pattern", pattern)[0].recordings
    assert (recording.day, recording.label) == ("mon", "beef")


@pytest.fixture
def workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Measured by the second shift"])
    start = datetime(2026, 7, 22, 23, 59, 50)
    times = {
        "beef 1": lambda t: t,
        "beef 2": lambda t: start + timedelta(seconds=t),
        "pork 1": lambda t: (start + timedelta(seconds=t)).time(),
        "pork 2": lambda t: timedelta(seconds=t),
    }
    for number, (title, time) in enumerate(times.items(), start=1):
        sheet = book.create_sheet(title)
        sheet.append(["time", *HEADER[1:]])
        for t, *gas, temperature, humidity in CLEAN.tolist():
            volts = [round(number + value / 1000, 3) for value in gas]
            sheet.append([time(t), *volts, str(temperature).replace(".", ","), humidity / 100])
            sheet.cell(sheet.max_row, 6).number_format = "0.0%"
    book.copy_worksheet(sheet).sheet_state = "hidden"
    book.save(tmp_path / "day.xlsx")
    return tmp_path / "day.xlsx"


def test_a_workbook_holds_a_recording_on_each_sheet(tmp_path, workbook):
    dataset, printed = import_into(tmp_path, workbook, "--label", "meat")
    assert len(dataset.recordings) == 4
    assert "sheet 'Sheet': left out" in printed
    for number, frames in enumerate(map(dataset.frames, dataset.recordings), start=1):
        assert_array_equal(frames.time_s, TIME)
        assert_allclose(frames.gas, number + GAS / 1000)
        assert_allclose([frames.temperature, frames.humidity], CLIMATE.T)


def test_a_sheet_with_a_title_and_a_label_column(tmp_path):
    rows = [[None, label, *row] for label in ("beef", "pork") for row in CLEAN.tolist()]
    book = workbook_of([[None, "Run 3"], [], [None, "Kelas", *HEADER], *rows])
    dataset, _ = import_into(tmp_path, save(tmp_path / "day.xlsx", book))
    assert labels(dataset) == ["beef", "pork"]
    assert_array_equal([dataset.frames(each).gas for each in dataset.recordings], [GAS, GAS])


def test_a_pattern_picks_and_labels_sheets(tmp_path, workbook):
    dataset, _ = import_into(tmp_path, workbook, "--sheet-pattern", r"(?P<label>\w+) 1")
    assert labels(dataset) == ["beef", "pork"]


def test_the_same_readings_are_added_once(tmp_path):
    clean = LOG_FORMS / "clean.csv"
    import_into(tmp_path, clean, clean, "--label", "beef")
    before = snapshot(tmp_path)
    dataset, printed = import_into(tmp_path, clean, LOG_FORMS / "millis.tsv", "--label", "beef")
    assert len(dataset.recordings) == 1
    assert "2 already there" in printed
    again = ("import", clean, "--out", tmp_path / "set", "--label")
    assert "the label 'beef'" in refusal(*again, "pork")
    assert "other times" in refusal(*again, "beef", "--rate", 2)
    assert "other phases" in refusal(*again, "beef", "--phases", "5,10,5")
    assert snapshot(tmp_path) == before


def test_channels_are_matched_by_name(tmp_path):
    import_text(tmp_path, plain(), "--label", "beef")
    turned = log("{c},{t},{a},{b}", "mq135,time,mq2,mq4", shift=7)
    dataset, _ = import_text(tmp_path, turned, "--label", "pork")
    assert_array_equal(dataset.frames(dataset.recordings[1]).gas, GAS + 7)


def test_a_failed_import_changes_nothing(tmp_path):
    good = save(tmp_path / "a.csv", plain(shift=1))
    bad = save(tmp_path / "b.csv", plain(shift=2).replace("MQ4", "MQ9"))
    command = ("import", good, bad, "--label", "pork", "--out")
    assert "b.csv: its channels are MQ2, MQ9, MQ135" in refusal(*command, tmp_path / "new" / "set")
    assert not (tmp_path / "new").exists()
    dataset, _ = import_text(tmp_path, plain(), "--label", "beef")
    before = snapshot(tmp_path)
    refusal(*command, dataset.path)
    assert snapshot(tmp_path) == before
    assert_array_equal(only_frames(dataset).gas, GAS)


def test_nothing_is_added_to_a_damaged_data_set(tmp_path):
    dataset, _ = import_text(tmp_path, plain(shift=1), "--label", "beef")
    dataset.files["log"].unlink()
    before = snapshot(tmp_path)
    message = refusal("import", LOG_FORMS / "clean.csv", "--label", "pork", "--out", dataset.path)
    assert "is missing" in message
    assert snapshot(tmp_path) == before


def test_import_and_info_give_the_same_json(tmp_path):
    summary = run_json("import", LOG_FORMS / "clean.csv", "--label", "beef", "--out", tmp_path)
    assert summary == run_json("info", tmp_path)
    assert (summary["recordings"], summary["frames"], summary["duration_s"]) == (1, 20, 20)
    assert (summary["channels"], summary["labels"]) == (HEADER[1:4], {"beef": 1})
    assert list(summary["means"].values()) == pytest.approx(GAS.mean(axis=0))


def test_the_rig_is_named_by_an_option_or_a_pattern(tmp_path):
    import_text(tmp_path, plain(), "--label=beef", "--unit", " bench 1")
    other = save(tmp_path / "rig2_pork.csv", plain(shift=7))
    dataset, _ = import_into(tmp_path, other, r"--name-pattern=(?P<unit>.+)_(?P<label>\w+)")
    assert [each.unit for each in dataset.recordings] == ["bench 1", "rig2"]
    again = ("import", other, "--label=pork", "--unit=rig3", "--out", dataset.path)
    assert "with the unit 'rig2'" in refusal(*again)


@pytest.mark.parametrize(("whole", "short"), [(3, "beef3"), (0, "beef0, beef1, beef2, beef3")])
def test_training_says_that_short_recordings_cost_it_a_class(tmp_path, whole, short):
    text = f"run,label,{NAMES}\n"
    for run in range(4):
        text += log(f"beef{run},beef,{{a}},{{b}},{{c}}", last=20 if run < whole else 3, shift=run)
    for run in range(6):
        text += log(f"pork{run},pork,{{a}},{{b}},{{c}}", shift=50 + run)
    dataset, _ = import_text(tmp_path, text, "--rate=1")
    message = refusal("train", dataset.path, "--out", tmp_path / "model")
    assert f"'beef' has {whole}. " in message
    assert f"left out as much shorter than the rest: {short}." in message
