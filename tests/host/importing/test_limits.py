"""Too much is refused as soon as a count shows it, and a long file of many recordings is not."""

import json
from functools import partial

import openpyxl
import pytest

from meatnose import limits
from meatnose.errors import MeatnoseError
from meatnose.importing import ImportOptions
from meatnose.importing.table import read_table
from meatnose.importing.text_log import read_text_log
from meatnose.importing.workbook import read_workbook
from tests.support.cli import refusal
from tests.support.logs import import_into, refuse_text, save, workbook_of

LIMIT = 2100
UNREADABLE = "x" * 50_000 + "\n"


def readings(count):
    return [(400 + row * row % 37, 280 + row * row % 41) for row in range(count)]


def lines(template, header="", title=""):
    def write(recordings, after):
        texts = [header]
        for name, count in recordings:
            texts.append(title.format(name))
            texts += [template.format(name, a, b) + "\n" for a, b in readings(count)]
        return "log.txt", "".join(texts) + UNREADABLE * after

    return write


def json_array(recordings, after):
    items = [
        {"MQ2": a, "MQ4": b, "label": name}
        for name, count in recordings
        for a, b in readings(count)
    ]
    return "log.json", json.dumps(items) + "damage" * after


def workbook(titled):
    def write(recordings, after):
        rows = [] if titled else [["MQ2", "MQ4", "label"]]
        for name, count in recordings:
            rows += [[name]] * titled
            rows += [[a, b] if titled else [a, b, name] for a, b in readings(count)]
        return "log.xlsx", workbook_of(rows + [["MQ4", "MQ2", "time"]] * after)

    return write


FORMS = {
    "label column": lines("{1},{2},{0}", "MQ2,MQ4,label\n"),
    "no header": lines("{0};{1};{2}"),
    "quoted comma": lines('"raw, {0}",{1},{2}', "label,MQ2,MQ4\n"),
    "spaces and units": lines("{1} mV {2} mV {0}"),
    "terminal stamps": lines("12:00:00.250 -> {0},{1},{2}"),
    "titles": lines("{1},{2}", title="{0}\n"),
    "named values": lines("MQ2: {1} MQ21: {2} label: {0}"),
    "a value a line": lines("label={0} MQ2={1}\nMQ4={2}"),
    "json lines": lines('{{"label": "cut {0}", "gas": [{1}, {2}], "temp": 27}}'),
    "json array": json_array,
    "workbook": workbook(titled=False),
    "workbook with titles": workbook(titled=True),
}


@pytest.fixture
def low_limit(monkeypatch):
    monkeypatch.setattr(limits, "RECORDING_FRAMES", LIMIT)


@pytest.mark.parametrize("form", FORMS)
def test_reading_stops_soon_after_the_frame_limit(tmp_path, low_limit, form):
    name, content = FORMS[form]([("beef", 20), ("pork", 5 * LIMIT)], after=True)
    log = save(tmp_path / name, content)
    assert "at most 2,100 frames" in refusal("import", log, "--rate=1", "--out", tmp_path / "set")


@pytest.mark.parametrize("form", FORMS)
def test_the_limit_is_for_each_recording(tmp_path, low_limit, form):
    name, content = FORMS[form]([("beef", LIMIT), ("pork", 20)], after=False)
    dataset, _ = import_into(tmp_path, save(tmp_path / name, content), "--rate=1")
    assert [each.frames for each in dataset.recordings] == [LIMIT, 20]


def test_a_numbered_recording_column_parts_the_frames(tmp_path, low_limit):
    _, text = lines("{1},{0},{2}", "MQ2,run,MQ4\n")([(1, LIMIT), (2, 20)], after=False)
    dataset, _ = import_into(tmp_path, save(tmp_path / "log.csv", text), "--rate=1", "--label=x")
    assert [each.frames for each in dataset.recordings] == [LIMIT, 20]


def test_breaks_may_part_the_frames(tmp_path, low_limit):
    text = "time_s,MQ2\n" + "".join(f"{row % LIMIT},{row % 7}\n" for row in range(LIMIT + 20))
    assert "--breaks split" in refuse_text(tmp_path, text, "--label=x")
    dataset, _ = import_into(tmp_path, tmp_path / "log.csv", "--label=x", "--breaks=split")
    assert [each.frames for each in dataset.recordings] == [LIMIT, 20]


def test_a_short_file_is_held_to_the_limit_too(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "RECORDING_FRAMES", 19)
    _, text = FORMS["label column"]([("beef", 19), ("pork", 20)], after=False)
    assert "at most 19 frames" in refuse_text(tmp_path, text, "--rate=1")


def test_messages_under_a_title_do_not_part_the_frames(tmp_path, low_limit):
    _, text = lines("{1},{2}\nSensor is warming up...", title="{0}\n")([("beef", 5 * LIMIT)], True)
    assert "at most 2,100 frames" in refuse_text(tmp_path, text, "--rate=1")


def test_reading_stops_where_a_workbooks_messages_could_be_titles(tmp_path, low_limit):
    rows = [["beef"], *(row for a, b in readings(6000) for row in ([a, b], ["Warming up..."]))]
    log = save(tmp_path / "log.xlsx", workbook_of([*rows, ["MQ4", "MQ2", "time"]]))
    assert "at most 2,100 frames" in refusal("import", log, "--rate=1", "--out", tmp_path / "set")


def test_too_many_recordings_are_refused(tmp_path):
    count = limits.DATASET_RECORDINGS + 1
    text = "recording,MQ2\n" + "".join(f"{number},411\n" for number in range(count))
    assert "at most 100,000" in refuse_text(tmp_path, text, "--label=x", "--rate=1")


@pytest.mark.parametrize("form", ["label column", "titles", "named values", "workbook"])
def test_recordings_that_only_a_label_parts_are_counted_too(tmp_path, monkeypatch, form):
    monkeypatch.setattr(limits, "DATASET_RECORDINGS", 4)
    recordings = [(("beef", "pork")[number % 2], 20 + number) for number in range(5)]
    name, content = FORMS[form](recordings, after=False)
    log = save(tmp_path / name, content)
    assert "at most 4" in refusal("import", log, "--rate=1", "--out", tmp_path / "set")

    save(log, FORMS[form](recordings[:4], after=False)[1])
    assert len(import_into(tmp_path, log, "--rate=1")[0].recordings) == 4


@pytest.mark.parametrize(("header", "count"), [("MQ{}", 65), ("", 100)])
def test_too_many_channels_are_refused_before_the_rest_is_read(tmp_path, header, count):
    names = ",".join(header.format(number) for number in range(count))
    rows = "".join(",".join([str(a)] * count) + "\n" for a, _ in readings(500))
    message = refuse_text(tmp_path, f"{names}\n{rows}{UNREADABLE}", "--label=x", "--rate=1")
    assert "at most 64" in message


def test_an_index_does_not_count_as_a_channel(tmp_path):
    rows = [f"{row}{f',{a}' * 64}" for row, (a, _) in enumerate(readings(20))]
    wide = "".join(f"{row},{row[-3:]}\n" for row in rows)
    assert "65 or more gas channels" in refuse_text(tmp_path, wide, "--label=x", "--rate=1")
    legal = save(tmp_path / "legal.csv", "\n".join(rows))
    assert len(import_into(tmp_path, legal, "--label=x", "--rate=1")[0].channels) == 64


def test_a_huge_file_is_refused_by_its_size(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(1_000_000_001)
    assert "at most 1,000 MB" in refusal("import", file.name, "--out", tmp_path / "set")


@pytest.mark.parametrize("form", ["named values", "json lines", "workbook"])
def test_a_slow_form_is_refused_by_a_count_of_its_rows(tmp_path, monkeypatch, form):
    monkeypatch.setattr(limits, "RECORDING_FRAMES", 4000)
    name, content = FORMS[form]([("beef", 4001)], after=False)
    read = read_workbook if form == "workbook" else partial(read_text_log, encoding="utf-8")
    for sheet in read(save(tmp_path / name, content)):
        with pytest.raises(MeatnoseError, match="at most 4,000 frames"):
            read_table(sheet, ImportOptions())
        assert len(list(sheet.rows)) > 2000


def test_a_workbook_that_overstates_its_size_is_read(tmp_path, low_limit):
    book = openpyxl.Workbook()
    for row in [("MQ2", "MQ4"), *readings(LIMIT)]:
        book.active.append(row)
    for row in range(LIMIT + 2, LIMIT + 200):
        book.active.cell(row, 2).number_format = "0.00"
    book.save(tmp_path / "log.xlsx")
    dataset, _ = import_into(tmp_path, tmp_path / "log.xlsx", "--label=x", "--rate=1")
    assert dataset.recordings[0].frames == LIMIT


@pytest.mark.parametrize("form", ["named values", "json lines", "workbook"])
@pytest.mark.parametrize("labels", [("beef", "pork", "beef"), ("c1", "c2", "c3")])
def test_the_count_never_adds_up_several_recordings(tmp_path, low_limit, form, labels):
    name, content = FORMS[form](list(zip(labels, (1400, 2, 1400), strict=True)), after=False)
    assert len(import_into(tmp_path, save(tmp_path / name, content), "--rate=1")[0].recordings) == 3


def test_a_table_with_too_many_channels_can_give_some(tmp_path):
    rows = "".join(",".join([str(a)] * 70) + "\n" for a, _ in readings(20))
    log = save(tmp_path / "log.csv", ",".join(f"MQ{at}" for at in range(70)) + "\n" + rows)
    dataset, _ = import_into(tmp_path, log, "--label=x", "--rate=1", "--channels=3-4")
    assert dataset.channels == ("MQ2", "MQ3")
