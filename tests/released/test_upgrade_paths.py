"""Each stored format can gain a version. These tests invent one, and open the released files."""

import json
import os
from dataclasses import replace

import pytest

from meatnose.boards import files as board_files
from meatnose.boards import load_board
from meatnose.dataset import edit_dataset, load_dataset, store
from meatnose.errors import MeatnoseError
from meatnose.field.journal import schema
from meatnose.files.spreadsheet import read_csv
from meatnose.flashing import survey
from meatnose.image import layout
from meatnose.simulator import state as simulator_state
from meatnose.simulator.unit import SimulatedUnit
from tests.released.fixtures import FORMAT_1, copy_released
from tests.support.cli import refusal, run_json
from tests.support.journal import labelled_rows
from tests.support.logs import snapshot


@pytest.fixture
def add_version(monkeypatch):
    def add(stored_format, upgrade):
        monkeypatch.setattr(stored_format, "upgrades", [*stored_format.upgrades, upgrade])

    return add


def with_a_note_column(document):
    """As if `note` were new, so that what the released index has there is the user's own."""
    return document | {"index": document["index"].with_column("note", "upgraded")}


def notes(dataset):
    return {each.note for each in load_dataset(dataset).recordings}


def relabel(dataset):
    with edit_dataset(dataset) as editor:
        editor.update(replace(editor.dataset.recordings[0], label="mutton"))


def test_a_data_set_gains_a_column_and_is_rewritten_only_by_a_change(dataset, add_version):
    before, summary = snapshot(dataset), run_json("info", dataset)
    add_version(store.FORMAT, with_a_note_column)

    assert run_json("info", dataset) == summary
    assert notes(dataset) == {"upgraded"}
    with edit_dataset(dataset):
        pass
    assert snapshot(dataset) == before

    relabel(dataset)
    assert json.loads((dataset / "dataset.json").read_text())["version"] == store.FORMAT.version
    assert snapshot(dataset).keys() == before.keys()
    released, rows = read_csv(FORMAT_1 / "dataset/index.csv"), read_csv(dataset / "index.csv")
    assert [(row["own note"], row["freezer"]) for row in rows] == [
        (row["note"], row["freezer"]) for row in released
    ]
    assert notes(dataset) == {"upgraded"}


def test_a_column_that_an_upgrade_adds_is_not_lost(dataset, add_version):
    index = dataset / "index.csv"
    index.write_bytes(index.read_bytes().replace(b",note,", b",remark,"))
    assert "has lost its column 'note'" in refusal("info", dataset)
    add_version(store.FORMAT, with_a_note_column)
    assert notes(dataset) == {"upgraded"}


@pytest.mark.parametrize("renames", [0, 1, 2])
def test_an_upgrade_that_is_cut_short_leaves_one_whole_version(dataset, add_version, renames):
    add_version(store.FORMAT, with_a_note_column)
    rename, allowed = os.replace, [True] * renames

    def rename_until_cut(source, target):
        if not allowed:
            raise KeyboardInterrupt
        allowed.pop()
        rename(source, target)

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("pathlib.Path.replace", rename_until_cut)
        relabel(dataset)
    assert (load_dataset(dataset).recordings[0].label == "mutton") == (renames == 2)
    assert notes(dataset) == {"upgraded"}

    relabel(dataset)
    first = read_csv(dataset / "index.csv")[0]
    assert [heading for heading in first if "note" in heading] == ["note", "own note"]
    assert first["label"] == "mutton"
    assert not list(dataset.glob(".index*"))


def test_a_reader_that_meets_an_upgrade_does_not_upgrade_twice(dataset, add_version, monkeypatch):
    add_version(store.FORMAT, with_a_note_column)
    read_sheet = store.read_sheet

    def let_a_writer_in_first(*arguments):
        monkeypatch.setattr(store, "read_sheet", read_sheet)
        relabel(dataset)
        return read_sheet(*arguments)

    monkeypatch.setattr(store, "read_sheet", let_a_writer_in_first)
    entry = next(iter(store.read_contents(dataset).entries.values()))
    assert entry.user_cells.keys() == {"freezer", "own note"}


def test_a_journal_is_upgraded_once(dataset):
    def later(document):
        document["database"].query("UPDATE verdicts SET seconds = seconds + 4")
        return document

    run_json("label", dataset, "--test", 7, "--label", "beef")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(schema.FORMAT, "upgrades", [*schema.FORMAT.upgrades, later])
        for _ in range(2):
            assert [row.seconds for row in labelled_rows(dataset)] == [8, 12, 8, 12]
    assert "Upgrade meatnose" in refusal("label", dataset, "--test", 7, "--label", "pork")


def in_indonesian(board):
    return board | {"language": "id"}


def test_a_board_is_upgraded_wherever_it_is_kept(state, add_version):
    add_version(board_files.FORMAT, in_indonesian)
    board = load_board(FORMAT_1 / "boards/short.toml")
    assert (board.language, board.format) == ("id", board_files.FORMAT.version)

    with SimulatedUnit(state) as unit:
        assert unit.board == board


def test_a_simulators_state_is_upgraded(state, add_version):
    add_version(simulator_state.FORMAT, lambda old: old | {"day": old["day"] + ", upgraded"})
    for _ in range(2):
        SimulatedUnit(state).close()
    stored = json.loads((state / "simulator.json").read_text())
    assert (stored["day"], stored["format"]) == ("day6, upgraded", simulator_state.FORMAT.version)


@pytest.mark.slow
def test_flash_upgrades_what_a_unit_holds(released, add_version):
    assert survey.UNIT_FORMAT.version == layout.FORMAT
    add_version(board_files.FORMAT, in_indonesian)
    add_version(survey.UNIT_FORMAT, lambda old: old | {"model": None, "previous_model": None})

    with released.plugged_in() as port:
        assert run_json("flash", "--port", port)["model"] is None

    config = json.loads(released.unit.files()[layout.UNIT_FILE])["config"]
    assert (config["name"], config["language"]) == ("short", "id")


def test_the_board_of_a_later_release_is_not_replaced_by_a_guess(released, tmp_path):
    folder = json.loads(released.unit.files()[layout.UNIT_FILE])["board"]["folder"]
    later = tmp_path / "root" / folder[1:] / layout.BOARD_FILE
    later.parent.mkdir(parents=True)
    later.write_text('{"format": 99}')
    released.unit.install(tmp_path / "root")
    with released.plugged_in() as port:
        assert "Upgrade meatnose" in refusal("flash", "--port", port, "--no-model")


def test_the_board_in_a_later_releases_state_is_refused_and_left_alone(tmp_path):
    state = copy_released("unit", tmp_path)
    stored = json.loads((state / "simulator.json").read_text())
    stored["board"]["format"] = 99
    (state / "simulator.json").write_text(json.dumps(stored))
    before = snapshot(state)
    with pytest.raises(MeatnoseError, match="Upgrade meatnose"):
        SimulatedUnit(state)
    assert snapshot(state) == before
