"""Reviewing and importing, with no unit."""

from playwright.sync_api import expect

from meatnose.dataset import is_dataset, load_dataset
from meatnose.simulator.recordings import simulate_dataset
from tests.support.bench import TIMING
from tests.support.journal import add_test
from tests.support.logs import plain

VIEWS = ("Unit", "Record", "Recordings", "Model", "Office")
MARKUP = "<img src=x onerror=alert(1)>{{7*7}}`${a}`\"'</script>"


def test_with_nothing_it_says_what_to_do_and_then_previews_an_import(open_studio, tmp_path):
    person = open_studio()
    person.see("Plug a unit in")
    person.open("Recordings")
    person.see("Choose a folder for your recordings")
    person.type("Folder", "my logs")
    person.press("Enter")
    person.see("There are no recordings yet")

    log = tmp_path / "monday.csv"
    log.write_text("no readings here", "utf-8")
    person.click("Import a log")
    person.type("Or the path of a file or a folder", log)
    person.type("Label, if the logs have none", "beef")
    person.see("--label beef")
    person.click("See what is understood")
    person.see("no table of readings was found")

    log.write_text(plain(), "utf-8")
    with person.page.expect_file_chooser() as chooser:
        person.click("Choose files")
    chooser.value.set_files(log)
    person.see("meatnose import monday.csv --out 'my logs' --label beef")
    person.click("See what is understood")
    person.see("Recordings that would be added: 1")
    person.see("Gas sensor")
    assert not is_dataset(tmp_path / "my logs")

    person.click("Add to the data set")
    person.see("Recordings added: 1")
    assert [each.label for each in load_dataset(tmp_path / "my logs").recordings] == ["beef"]
    person.press("Escape")
    person.button("monday").wait_for()


def test_filters_the_map_and_leaving_out(open_studio, tmp_path):
    dataset = simulate_dataset(tmp_path / "stall", ("beef", "pork"), timing=TIMING)
    person = open_studio("stall")
    person.open("Recordings")
    person.see("Recordings: 24")
    person.choose("Label", "pork")
    person.choose("Day", "day2")
    person.see("Recordings: 4")
    for row in (0, 1):
        person.page.get_by_role("checkbox", name="Overlay").nth(row).click()
    person.see("The recordings that you ticked: 2.")
    expect(person.page.locator(".trace canvas")).to_have_count(8)

    points = person.page.locator('.map path[fill-opacity="0.8"]')
    expect(points).to_have_count(4)
    points.last.click(force=True)
    opened = next(e for e in dataset.recordings if (e.label, e.day) == ("pork", "day2"))
    expect(person.page.get_by_role("dialog")).to_contain_text(opened.name)
    person.click("Leave out")
    person.see("Left out")
    assert opened.name not in {e.name for e in load_dataset(tmp_path / "stall").trainable()}
    person.click("Undo")
    person.see("Undone")
    assert load_dataset(tmp_path / "stall").recordings == dataset.recordings


def test_text_stays_text_and_fits_a_small_laptop_in_both_languages(open_studio, tmp_path):
    labels = {MARKUP: "beef", "very-long" * 20: "pork"}
    simulate_dataset(tmp_path / "{{7*7}}<b>", labels, timing=TIMING, unit="aa01")
    add_test(tmp_path / "{{7*7}}<b>", "aa01", 900, True)
    person = open_studio("{{7*7}}<b>", locale="id-ID")
    page = person.page
    page.set_viewport_size({"width": 1024, "height": 640})
    expect(page.locator("html")).to_have_attribute("lang", "id")

    person.open("Kantor")
    person.type("Tempat untuk uji 900", MARKUP)
    person.press("Enter")
    person.see(f"Uji 900, Tempat: “{MARKUP}”")
    person.click("English")
    page.get_by_role("heading", name="Office").wait_for()
    expect(person.field("Place of test 900")).to_have_value(MARKUP)
    assert not person.follow("Open the report").locator("img[src=x]").count()

    person.open("Model")
    person.click("Train")
    person.see("Verdicts, by label")
    for view in VIEWS:
        person.open(view)
        if view in ("Recordings", "Model"):
            person.see(MARKUP)
        person.see_no("Loading…")
        assert not page.locator("img[src=x], .studio script, .studio b").count()
        assert page.locator(".view").evaluate("view => view.scrollWidth <= view.clientWidth"), view
    person.button("{{7*7}}<b>").wait_for()


def test_a_recording_can_be_opened_by_the_keyboard_alone(open_studio, tmp_path):
    simulate_dataset(tmp_path / "stall", ("beef", "pork"), timing=TIMING)
    person = open_studio("stall")

    def tab_to(name):
        target = person.page.get_by_role("button", name=name, exact=True).first
        target.wait_for()
        for _ in range(40):
            if target.evaluate("button => button === document.activeElement"):
                return
            person.press("Tab")
        raise AssertionError(f"Tab never reaches {name}")

    tab_to("Recordings")
    person.press("Enter")
    tab_to("Next page")
    person.press("Enter")
    person.see("9 to 16 of 24")
    expect(person.button("Next page")).to_be_focused()
    tab_to("Test 16")
    person.press("Enter")
    expect(person.page.get_by_role("dialog")).to_contain_text("Test 16")
    person.press("Escape")
    expect(person.button("Test 16")).to_be_focused()
