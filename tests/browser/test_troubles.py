"""What goes wrong at a bench. Each gives a message, and loses nothing."""

import resource
import shutil
import sqlite3
from contextlib import closing, contextmanager
from dataclasses import replace

from playwright.sync_api import expect

from meatnose.dataset import load_dataset
from meatnose.files.spreadsheet import read_csv
from meatnose.model import load_model
from meatnose.model.folder import save_model
from meatnose.model.parameters import short_hash
from meatnose.simulator.recordings import simulate_dataset
from tests.released.fixtures import FORMAT_2, copy_released
from tests.support.bench import TIMING, bench_at, hurried
from tests.support.cli import run_json
from tests.support.journal import add_test


@contextmanager
def plugged_in(folder, hurry=False):
    """As with USB, the port goes away with the unit, and comes back under the same name."""
    port = folder / "port"
    with (
        bench_at(folder / "bench") as bench,
        hurried(bench.unit) if hurry else bench.plugged_in() as device,
    ):
        port.symlink_to(device)
        try:
            yield bench.unit, port
        finally:
            port.unlink()


def start_recording(person):
    person.open("Record")
    person.type("Labels", "beef")
    person.type("Pieces of each label", 3)
    person.type("Empty chambers", 0)
    person.see("of the day's 3")
    person.click("Start recording")
    person.see("Next: beef, piece 1")


def test_a_pulled_cable_stops_the_day_which_goes_on_once_it_is_back(open_studio, tmp_path):
    with plugged_in(tmp_path) as (_, port):
        person = open_studio("stall", "--port", port)
        start_recording(person)
        person.press("Enter")
        person.see("Next: beef, piece 2")
    person.see("Every finished recording is saved")
    person.see("Check the cable")
    assert len(load_dataset(tmp_path / "stall").recordings) == 1

    with plugged_in(tmp_path) as (_, port):
        person.click("Start recording")
        person.see("Next: beef, piece 2")


def test_a_recording_is_kept_in_hand_while_the_disk_is_full(open_studio, tmp_path):
    with plugged_in(tmp_path) as (_, port):
        person = open_studio("stall", "--port", port)
        start_recording(person)
        # A limit on the size of files fails a write as a full disk does.
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.prlimit(person.studio.pid, resource.RLIMIT_FSIZE, (20, limits[1]))
        person.press("Enter")
        person.see("The recording cannot be saved")
        person.see("File too large")
        assert not load_dataset(tmp_path / "stall").recordings

        resource.prlimit(person.studio.pid, resource.RLIMIT_FSIZE, limits)
        person.press("Enter")
        person.see("Next: beef, piece 2")
    assert [each.test for each in load_dataset(tmp_path / "stall").recordings] == [1]


def test_an_entry_waits_for_a_held_journal_and_a_refused_one_is_named(open_studio, tmp_path):
    add_test(tmp_path / "stall", "aa01", 1, True, False)
    person = open_studio("stall")
    person.open("Office")
    person.type("Seller of test 1", "Bu Sri")
    with closing(sqlite3.connect(tmp_path / "stall/journal.sqlite")) as other:
        other.execute("BEGIN IMMEDIATE")
        person.press("Enter")
        person.see("which another program has locked")
    person.button("Undo").wait_for()
    assert read_csv(tmp_path / "stall/verdicts.csv")[0]["seller"] == "Bu Sri"

    person.type("Label of test 1", "AIR")
    person.type("Place of test 1", "Senen")
    person.see("Not saved: Test 1, Label: “AIR”")
    person.press("Enter")
    person.see("Place: “Senen”")
    person.see("Not saved: Test 1, Label: “AIR”")
    person.see("differ only in case")


def test_training_outlives_its_tab_and_can_be_cancelled(open_studio, tmp_path):
    simulate_dataset(tmp_path / "stall", timing=TIMING)
    person = open_studio("stall")
    person.open("Model")
    person.click("Train")
    person.click("Cancel")
    person.see("The job was cancelled")
    assert not (tmp_path / "stall-model").exists()

    person.click("Train")
    person.button("Cancel").wait_for()
    closed, person.page = person.page, person.page.context.new_page()
    closed.close()
    person.page.goto(f"{person.studio.url}?view=model")
    person.see("For practice only")

    (tmp_path / "stall-model/card.json").write_text("{", "utf-8")
    person.see("card.json is damaged")
    shutil.rmtree(tmp_path / "stall/recordings")
    person.click("Train")
    person.see("No new model was made")
    person.open("Recordings")
    person.see("is missing")


def test_a_broken_sensor_is_named_and_a_wrong_port_is_explained(open_studio, tmp_path):
    with plugged_in(tmp_path, hurry=True) as (unit, port):
        unit.break_sensor(2, "unplugged")
        person = open_studio("--port", tmp_path / "no-port")
        person.see("there is no such port")
        person.click("Choose another port")
        person.type("Another port", port)
        person.press("Enter")
        person.click("Check the unit")
        person.see("Sensor 3 (s3) gives no signal")
        expect(person.page.get_by_role("row", name="MQ-6")).to_contain_text("no signal")
        expect(person.page.get_by_role("row", name="MQ-9")).to_contain_text("Sound")
        unit.bus_stuck = True
        person.see("A converter does not answer")
        person.click("Disconnect")
        person.see("No unit is connected")


def test_a_model_is_no_longer_called_fit_once_its_unit_has_failed(open_studio, tmp_path):
    model = load_model(copy_released("models/qda", tmp_path, FORMAT_2))
    ((unit, evidence),) = model.card.units.items()
    ageless = {
        unit: evidence.model_copy(update={"status": "validated", "reasons": [], "expires": None})
    }
    identity = short_hash(model.parameters.as_text())
    card = model.card.model_copy(
        update={"identity": identity, "status": "validated", "reasons": [], "units": ageless}
    )
    save_model(replace(model, path=tmp_path / "stall-model", card=card), "")
    person = open_studio("stall")
    person.open("Model")
    person.see(f"Fit to use on {unit}")

    for test in (901, 902, 903):
        add_test(tmp_path / "stall", unit, test, False, model=card.identity)
        run_json("label", tmp_path / "stall", "--test", test, "--result", "positive")
    person.see("missed 3 of 3")
    person.see("Not fit to use yet")
    expect(person.page.locator(".callout code").first).to_have_text("meatnose doctor")
