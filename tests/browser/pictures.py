"""Renews the manual's pictures of the studio: python -m tests.browser.pictures"""

import io
import os
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from PIL import Image

from meatnose.model import load_model
from meatnose.simulator.operator import Operator
from meatnose.simulator.recordings import simulate_dataset
from meatnose.simulator.unit import SimulatedUnit
from tests.support.cli import run_json
from tests.support.studio import Person, chromium, running_studio

IMAGES = Path(__file__).resolve().parents[2] / "docs" / "images"
LABELS = ("beef", "chicken", "pork25", "pork50", "pork")
DAYS = 4


def prepare():
    """A data set with one wrong label, its model, and a unit that has made a few tests."""
    with SimulatedUnit(Path("stall-unit"), preheated=True) as unit:
        dataset = simulate_dataset(
            Path("stall"),
            LABELS,
            days=DAYS,
            specimens=6,
            air_blanks=1,
            unit=unit.identity,
            first_morning=datetime.now(UTC) - timedelta(days=DAYS + 1),
        )
        swapped = [each for each in dataset.recordings if each.label == "pork50"][9]
        run_json("review", "stall", "--recording", swapped.name, "--label", "beef")
        run_json("name", "stall", "Melati")
        run_json("train", "stall", "--out", "stall-model")
        unit.provision(load_model("stall-model"))
        unit.set_day(f"day{DAYS}")
        operator = Operator(unit)
        with operator.in_background():
            run_json("test", "--control", "--yes", "--port", unit.port)
        for sample in ("beef", "pork25", "chicken"):
            operator.test(sample)
        operator.wait_until_idle()


def save(person, name):
    person.see_no("Loading…")
    person.page.mouse.move(0, 0)
    person.page.evaluate("document.activeElement.blur()")
    person.page.wait_for_timeout(1500)
    picture = Image.open(io.BytesIO(person.page.screenshot())).convert("RGB")
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=3, dither=Image.Dither.NONE).save(
        IMAGES / f"studio-{name}.png", optimize=True
    )


def take(person):
    person.set_speed(1000)
    person.see("Melati: Ready")
    person.open("Recordings")
    person.page.locator(".map [fill-opacity]").first.wait_for()
    save(person, "recordings")
    person.open("Model")
    save(person, "model")

    person.open("Unit")
    person.set_speed(3)
    person.choose("Sample for the next test", "pork25")
    person.click("Run a test")
    person.page.locator(".verdict").wait_for()
    person.page.wait_for_timeout(8000)
    save(person, "unit")
    person.set_speed(1000)

    person.open("Office")
    person.click("Pull")
    person.see("New verdicts")
    places = person.page.get_by_label("Place of test")
    for row in (2, 3, 4):
        places.nth(row).fill("Pasar Baru")
        person.press("Enter")
    person.button("Undo").wait_for()
    person.page.reload()
    places.first.wait_for()
    save(person, "office")

    person.open("Record")
    person.type("Day", f"day{DAYS}")
    person.type("Empty chambers", 0)
    person.see("--blanks 0")
    person.set_speed(10)
    person.click("Start recording")
    person.click("Start")
    person.see("Clearing the air")
    save(person, "record")


def main():
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        os.chdir(folder)
        os.environ["XDG_CONFIG_HOME"] = folder
        prepare()
        with running_studio("stall", "--simulate") as studio:
            page = browser.new_page(
                viewport={"width": 1280, "height": 800}, reduced_motion="reduce"
            )
            page.set_default_timeout(120_000)
            page.goto(studio.url)
            take(Person(page))


if __name__ == "__main__":
    main()
