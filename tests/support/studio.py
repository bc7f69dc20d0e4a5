"""Starts `meatnose studio` as a user does, and a browser to look at it."""

import json
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager

SMALL_LAPTOP = {"width": 1280, "height": 720}
_QUIET_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def running_studio(*arguments, program=(sys.executable, "-m", "meatnose"), **how):
    """Yields the process, with its address as `url`. It must end cleanly at Ctrl-C."""
    command = [*program, "studio", *map(str, arguments), "--no-browser", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **how) as studio:
        try:
            studio.url = json.loads(studio.stdout.readline())["url"]
            yield studio
            studio.send_signal(signal.SIGINT)
            assert studio.wait(60) == 0
        finally:
            studio.kill()


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    path = shutil.which("chromium") or shutil.which("chromium-browser")
    assert path, "Chromium is not on PATH. On Debian, `make test-studio` installs it."
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=_QUIET_FLAGS)
        yield browser
        browser.close()


class Person:
    """Finds everything by the words and roles that a screen reader would."""

    def __init__(self, page):
        self.page = page

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True).last

    def click(self, name):
        self.button(name).click()

    def open(self, view):
        self.page.get_by_role("navigation").get_by_role("button", name=view, exact=True).click()
        self.page.get_by_role("heading", name=view, exact=True, level=1).wait_for()

    def see(self, words):
        found = self.page.get_by_text(words).first
        found.wait_for()
        return found

    def see_no(self, words):
        self.page.get_by_text(words).first.wait_for(state="detached")

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def type(self, label, words):
        self.field(label).fill(str(words))

    def choose(self, label, option):
        self.field(label).click()
        self.page.get_by_role("option", name=option, exact=True).click()
        self.page.get_by_role("listbox").wait_for(state="detached")

    def tick(self, label):
        self.page.get_by_role("checkbox", name=label).click()

    def press(self, key):
        self.page.keyboard.press(key)

    def set_speed(self, factor):
        self.choose("Speed", f"{factor} \N{MULTIPLICATION SIGN}")

    def follow(self, link):
        """The page that a link opens in a new tab."""
        with self.page.context.expect_page() as opened:
            self.page.get_by_role("link", name=link, exact=True).click()
        opened.value.wait_for_load_state()
        return opened.value
