"""The studio runs in Windows Python, and the browser on the Linux side."""

import json
import os
import shutil
import signal

from meatnose.api import load_dataset
from meatnose.simulator.recordings import simulate_dataset
from tests.support.bench import TIMING
from tests.support.studio import SMALL_LAPTOP, Person, chromium

_PATIENCE_MS = 240_000


def install_the_firmware(person):
    person.see("The board has no firmware")
    person.choose("Wiring", "A board file of my own")
    person.type("Board file", "my board.toml")
    person.see('--board "my board.toml"')
    person.click("Install the firmware")
    person.see("This unit has no model")
    person.see(" mV")


def record_while_the_index_is_open(person, laptop):
    person.open("Record")
    person.type("Labels", "beef")
    person.type("Pieces of each label", 1)
    person.type("Empty chambers", 0)
    person.see("of the day's 1")
    with laptop.holding("stall\\index.csv"):
        person.click("Start recording")
        person.see("Next: beef, piece 1")
        person.press("Enter")
        person.see("index.csv is open in another program")
    person.see("This day is complete")


def train_and_flash(person):
    person.open("Model")
    person.click("Train")
    person.see("For practice only")
    person.tick("Allow it as a TRIAL")
    person.see("--trial")
    person.click("Flash")
    person.see("The unit now runs model")


def screen_and_pull(person):
    person.open("Unit")
    person.click("Run a test")
    person.page.locator(".verdict-words").wait_for()
    person.open("Office")
    person.click("Pull")
    person.see("New verdicts: 1. New traces: 1.")


def test_from_a_blank_board_to_a_pulled_verdict(laptop, blank):
    stall, errors = laptop.folder / "stall", []
    shutil.copy(blank.board_file, laptop.folder / "my board.toml")
    earlier = simulate_dataset(stall, ("beef", "pork"), timing=TIMING, protocol="bench").recordings
    command = ("studio", "stall", "--port", laptop.port, "--no-browser", "--json")

    with blank.plugged_in(), laptop.start(*command) as studio, chromium() as browser:
        announced = studio.stdout.readline()
        assert announced, studio.stderr.read()
        page = browser.new_page(viewport=SMALL_LAPTOP)
        page.set_default_timeout(_PATIENCE_MS)
        page.on("pageerror", errors.append)
        page.goto(json.loads(announced)["url"])
        person = Person(page)
        install_the_firmware(person)
        record_while_the_index_is_open(person, laptop)
        train_and_flash(person)
        blank.operator.choose("pork")
        screen_and_pull(person)

        os.killpg(studio.pid, signal.SIGINT)  # Wine turns it into Ctrl-C.
        printed = studio.communicate()[1]
    assert (studio.returncode, errors) == (0, [])
    assert "Traceback" not in printed
    assert len(load_dataset(stall).recordings) == len(earlier) + 2
