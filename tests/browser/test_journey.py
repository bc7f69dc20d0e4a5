"""From a blank simulated board to the office's report, all in the browser."""

import json

import pytest
from playwright.sync_api import expect

from meatnose.dataset import load_dataset
from meatnose.files.spreadsheet import read_csv
from tests.support.bench import quick_board_file
from tests.support.cli import run_json


def set_the_board_up(person, board_file):
    person.see("The board has no firmware")
    person.choose("Wiring", "A board file of my own")
    person.type("Board file", board_file)
    person.see(f"--board {board_file}")
    person.click("Install the firmware")
    person.see("This unit has no model")
    expect(person.page.locator(".trace-head").nth(4)).to_contain_text("MQ-135")
    person.see(" mV")
    person.set_speed(1000)
    person.see(": Ready")


def record_the_first_day_by_its_prompts(person):
    person.open("Record")
    person.type("Labels", "beef, pork")
    person.type("Day", "monday")
    person.type("Pieces of each label", 5)
    person.type("Empty chambers", 1)
    person.see("of the day's 11")
    person.set_speed(1)
    person.click("Start recording")

    person.see("Next: the empty chamber")
    person.press("Enter")
    person.see("Measuring clean air")
    person.press("r")
    person.see("Once more: the empty chamber")
    person.see("The recording was stopped on the unit.")
    person.press("Enter")
    person.see("Measuring clean air")
    # The job goes on without the page.
    person.page.reload()
    person.see("Recording 1 of 11: the empty chamber")
    person.set_speed(1000)
    person.page.get_by_role("heading", level=1).click()
    for place, key in ((2, "Enter"), (3, "r"), (2, "Enter"), (3, "q")):
        person.page.locator(".prompt.asks", has_text=f"Recording {place} of 11").wait_for()
        person.press(key)
    person.see("The recordings are saved")
    expect(person.page.locator(".figure-value").first).to_have_text("9")


def record_unattended(person, day, count):
    person.type("Day", day)
    expect(person.page.locator(".figure-value").first).to_have_text(str(count))
    person.see(f"--day {day}")
    person.click("Start recording")
    person.see("This day is complete")


def last_row(stall):
    return max(read_csv(stall / "verdicts.csv"), key=lambda row: int(row["test"]))


def train(person):
    person.open("Model")
    person.click("Train")
    # The last model stays on show until the job is done.
    person.button("Cancel").wait_for()
    person.button("Cancel").wait_for(state="detached")
    person.see("For practice only")


@pytest.mark.timeout(900)
def test_from_a_blank_board_to_a_report(open_studio, tmp_path):
    stall, board_file = tmp_path / "stall", quick_board_file(tmp_path, waits=True)
    person = open_studio("stall", "--simulate", "--board", board_file)
    set_the_board_up(person, board_file)

    record_the_first_day_by_its_prompts(person)
    person.tick("Do not wait for me")
    person.see("--yes")
    record_unattended(person, "monday", 9)
    for day in ("tuesday", "wednesday"):
        record_unattended(person, day, 11)
    expect(person.page.locator(".need").first).to_contain_text("3 of 4")
    recordings = load_dataset(stall).trainable()
    assert (len(recordings), len(load_dataset(stall).recordings)) == (33, 34)

    # A command works on the same folder meanwhile, and gives one piece of pork the wrong label.
    swapped = next(each for each in recordings if (each.label, each.day) == ("pork", "tuesday"))
    run_json("review", stall, "--test", swapped.test, "--label", "beef")
    train(person)
    person.click("Review the suspects: 1")
    expect(person.page.locator("tbody tr").first).to_contain_text("Like pork")
    person.click(f"Test {swapped.test}")
    person.see("This is labelled beef, but it looks like pork")
    person.click("Relabel")
    person.see_no("Labels that look wrong")
    person.click("Undo")
    person.see("Labels that look wrong: 1")
    person.click(f"Test {swapped.test}")
    person.see("This is labelled beef, but it looks like pork")
    person.click("Relabel")
    person.see_no("Labels that look wrong")
    assert swapped in load_dataset(stall).recordings

    train(person)
    card = json.loads((tmp_path / "stall-model/card.json").read_text("utf-8"))
    assert card["suspects"] == []
    assert card["identity"] in person.follow("Open the report").content()
    person.click("Flash")
    person.see("was not installed")
    person.tick("Allow it as a TRIAL")
    person.see("--model stall-model --trial")
    person.click("Flash")
    person.see(f"The unit now runs model {card['identity']}")

    person.open("Unit")
    person.click("Run the control")
    for label in ("beef", "pork"):
        person.see(f"Have fresh {label} ready")
        person.click("Start")
    person.see("CONTROL PASSED")
    person.choose("Sample for the next test", "pork")
    person.click("Run a test")
    verdict = person.page.locator(".verdict-words > div")
    expect(verdict).to_have_text(["PORK FOUND", "TRIAL"])
    person.see("Confirm with a test strip")

    person.open("Office")
    person.click("Pull")
    person.see("New verdicts: 3.")
    test = int(last_row(stall)["test"])
    person.type(f"Place of test {test}", "Pasar Senen")
    person.press("Tab")
    person.see("Place: “Pasar Senen”")
    person.choose(f"Strip or laboratory of test {test}", "positive")
    person.see("Strip or laboratory: “positive”")
    row = last_row(stall)
    assert (row["place"], row["result"]) == ("Pasar Senen", "positive")
    person.click("Undo")
    person.see("Undone")
    expect(person.page.locator(".entries .q-select").last).not_to_contain_text("positive")
    assert not last_row(stall)["result"]

    assert "Pasar Senen" in person.follow("Open the report").content()
    assert "PORK FOUND" in person.follow(f"Open the record of test {test}").content()
    assert "PORK FOUND" in person.follow("Operator's card").content()
    with person.page.expect_download() as download:
        person.page.get_by_role("link", name="Save the report").click()
    assert "Pasar Senen" in download.value.path().read_text("utf-8")

    # The verdict is still on show, until a new recording begins.
    person.open("Unit")
    verdict.first.wait_for()
    person.open("Record")
    person.type("Day", "friday")
    person.see("--day friday")
    person.click("Start recording")
    person.see("Recording 2 of 11")
    person.open("Unit")
    person.see("The last minute")
    expect(verdict).to_have_count(0)
