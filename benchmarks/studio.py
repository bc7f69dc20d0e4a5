"""Times the studio in Chromium, on Linux: its start, its live traces, its jobs, a large data set.

python -m benchmarks.studio [start live large jobs hour]

`hour` plays an hour's frames in a few minutes. `whole-hour` takes the hour.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from playwright.sync_api import Locator, Page, sync_playwright

from benchmarks import office
from benchmarks.commands import LABELS
from benchmarks.pico.figure import Figure
from meatnose.agent.levels import COUNTS_A_MILLIVOLT
from meatnose.boards import load_board, parse_board
from meatnose.dataset.index import make_entry, write_index
from meatnose.dataset.store import INDEX_FILE, RECORDINGS_FOLDER
from meatnose.link.connection import connect
from meatnose.link.lines import Line
from meatnose.simulator.operator import Operator
from meatnose.simulator.recordings import simulate_dataset
from meatnose.simulator.unit import SimulatedUnit

LARGE_RECORDINGS = 10_000
WATCHED_S = 30
HOUR_FRAMES = 36_000
# Before each of the browser's paintings, it notes the newest frame that all the charts hold.
_NOTE_PAINTINGS = """() => {
  const charts = [...document.querySelectorAll(".nicegui-uplot")]
    .map(each => getElement(each).chart);
  window.drawn = () => charts.map(chart => chart.data[1]);
  window.paintings = [];
  const note = () => {
    paintings.push([Date.now() / 1000, drawn().map(levels => levels.at(-1))]);
    requestAnimationFrame(note);
  };
  note();
}"""

# A job's name, the button that starts it, and how to wait for its result.
Step = tuple[str, Locator, Callable[[], object]]


class Studio(NamedTuple):
    url: str
    pid: int

    def _facts(self) -> list[str]:
        return Path(f"/proc/{self.pid}/stat").read_text("utf-8").rpartition(")")[2].split()

    def cpu_s(self) -> float:
        return sum(map(int, self._facts()[11:13])) / os.sysconf("SC_CLK_TCK")

    def memory_mb(self) -> float:
        return int(self._facts()[21]) * os.sysconf("SC_PAGE_SIZE") / 1e6


@contextmanager
def running(*arguments: object) -> Iterator[Studio]:
    command = [sys.executable, "-m", "meatnose", "studio", "--no-browser", "--json"]
    with subprocess.Popen([*command, *map(str, arguments)], stdout=subprocess.PIPE) as process:
        assert process.stdout
        try:
            yield Studio(json.loads(process.stdout.readline())["url"], process.pid)
        finally:
            process.terminate()


@contextmanager
def browser_page() -> Iterator[Page]:
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.set_default_timeout(120_000)
        yield page
        browser.close()


@contextmanager
def streaming_unit(folder: Path) -> Iterator[tuple[Operator, dict[tuple[int, ...], float]]]:
    """A unit of 8 channels with very long runs, and the time at which it sent each frame."""
    stored = load_board("pico").model_dump()
    stored.update(warm_up_s=0, settle=False)
    stored["protocol"]["purge"]["seconds"] = 1200
    with SimulatedUnit(folder / "unit", parse_board(stored, "benchmark"), preheated=True) as unit:
        unit.provision()
        operator, sent = Operator(unit), {}

        def note(line: Line) -> None:
            if line.kind == "frame" and line.fields["number"] >= 0:
                sent[tuple(line.fields["counts"])] = time.time()
            unit.forget_history()

        operator.listeners.append(note)
        operator.wait_until_idle()
        yield operator, sent


def start_run(page: Page, studio: Studio, operator: Operator) -> None:
    page.goto(studio.url)
    page.locator(".trace-value", has_text="mV").first.wait_for()
    operator.press()
    page.get_by_text("Measuring").first.wait_for()


def start(folder: Path) -> Iterator[Figure]:
    for name, options in (("", ()), (", with --simulate", ("--simulate",))):
        costs = []
        for _ in range(3):
            began = time.perf_counter()
            with running(folder / "new", *options) as studio:
                urllib.request.urlopen(studio.url).read()
                costs.append((time.perf_counter() - began, studio.cpu_s()))
        wall_s, cpu_s = np.median(costs, axis=0)
        yield Figure(f"First page served{name}", wall_s, "s", 3, note=f"{cpu_s:.2f} s of CPU")


def live(folder: Path) -> Iterator[Figure]:
    simulate_dataset(folder / "set", days=8, specimens=25)
    with (
        streaming_unit(folder) as (operator, sent),
        operator.in_background(speed=1),
        running(folder / "set", "--port", operator.unit.port) as studio,
        browser_page() as page,
    ):
        start_run(page, studio, operator)
        yield from watch(page, studio, sent, "Live")
        page.get_by_role("button", name="Model", exact=True).click()
        page.get_by_role("button", name="Train", exact=True).click()
        page.get_by_role("button", name="Unit", exact=True).click()
        yield from watch(page, studio, sent, "During training", until_gone="Training")


def watch(
    page: Page,
    studio: Studio,
    sent: dict[tuple[int, ...], float],
    name: str,
    until_gone: str = "",
) -> Iterator[Figure]:
    def as_counts(levels: list[float]) -> tuple[int, ...]:
        return tuple(round(level * COUNTS_A_MILLIVOLT) for level in levels)

    page.locator(".trace canvas").nth(7).wait_for()
    page.evaluate(_NOTE_PAINTINGS)
    began, cpu_s = time.time(), studio.cpu_s()
    while time.time() < began + WATCHED_S and page.get_by_text(until_gone or "Sensors").count():
        time.sleep(1)
    ended, cpu_s = time.time(), studio.cpu_s() - cpu_s
    time.sleep(1)
    paintings, channels = page.evaluate("[paintings, drawn()]")

    frames = {counts: at for counts, at in dict(sent).items() if began <= at <= ended}
    shown = [(at, sent.get(as_counts(levels), 0)) for at, levels in paintings]
    late_s = [
        next((at for at, newest in shown if newest >= due), np.inf) - due for due in frames.values()
    ]
    missing = frames.keys() - {as_counts(levels) for levels in np.transpose(channels).tolist()}
    load = f"the server took {cpu_s / (ended - began):.0%} of a core"
    yield Figure(f"{name}: frames missing", len(missing), f"of {len(frames)}", 0, note=load)
    median = f"the median is {np.median(late_s):.2f} s"
    yield Figure(f"{name}: the latest frame", max(late_s), "s late", 0.3, note=median)


def large(folder: Path) -> Iterator[Figure]:
    """Its recordings are of full length. Their files are links to those of a small set."""
    small = simulate_dataset(folder / "large", days=5, specimens=4)
    entries = []
    for number in range(LARGE_RECORDINGS):
        source = small.recordings[number % len(small.recordings)]
        file = f"copy-{number}-{small.files[source.name].name}"
        (small.path / RECORDINGS_FOLDER / file).hardlink_to(small.files[source.name])
        copy = replace(source, name=f"copy {number}", test=number, day=f"day{number // 100}")
        entries.append(make_entry(number + 1, copy, file, {}))
    write_index(small.path / INDEX_FILE, entries)

    with running(small.path) as studio, browser_page() as page:
        began, cpu_s = time.perf_counter(), studio.cpu_s()
        page.goto(f"{studio.url}?view=recordings")
        for name, sign, target in (
            ("the page and its list", ".in-table", 2),
            ("and its traces", ".trace canvas", None),
            ("and its map", ".map [fill-opacity]", None),
        ):
            page.locator(sign).first.wait_for()
            cost = f"{studio.cpu_s() - cpu_s:.2f} s of the server's CPU"
            seconds = time.perf_counter() - began
            yield Figure(
                f"{LARGE_RECORDINGS:,} recordings: {name}", seconds, "s", target, note=cost
            )


def jobs(folder: Path) -> Iterator[Figure]:
    """From the click to the result, with a first model's 160 recordings and an office's year."""
    with (
        streaming_unit(folder) as (operator, _),
        operator.in_background(),
        connect(operator.unit.port) as connection,
    ):
        status = connection.status()
    for size, factor in (("usual", 1), ("ten times", 10)):
        days = simulate_dataset(folder / size / "days", LABELS, days=4, specimens=10 * factor)
        office.fill(folder / size / "office", status, 5, 4000 * factor)
        for path, steps in (
            (days.path, _train),
            (folder / size / "new", partial(_import, days.path / RECORDINGS_FOLDER)),
            (folder / size / "office", _report),
        ):
            with running(path) as studio, browser_page() as page:
                page.goto(studio.url)
                for name, button, awaited in steps(page):
                    began = time.perf_counter()
                    button.click()
                    awaited()
                    yield Figure(f"{name}, {size}", time.perf_counter() - began, "s")


def _button(page: Page, name: str) -> Locator:
    return page.get_by_role("button", name=name, exact=True).last


def _train(page: Page) -> Iterator[Step]:
    _button(page, "Model").click()
    yield "Train", _button(page, "Train"), page.get_by_text("For practice only").wait_for


def _import(logs: Path, page: Page) -> Iterator[Step]:
    _button(page, "Recordings").click()
    _button(page, "Import a log").click()
    page.get_by_label("Or the path of a file or a folder").fill(str(logs))
    page.get_by_label("Label, if the logs have none").fill("beef")
    page.get_by_text("--label beef").wait_for()
    for name, sign in (
        ("See what is understood", "Recordings that would be added"),
        ("Add to the data set", "Recordings added"),
    ):
        yield name, _button(page, name), page.get_by_text(sign).first.wait_for


def _report(page: Page) -> Iterator[Step]:
    yield "Today's duties", _button(page, "Office"), page.get_by_text("Act now").first.wait_for
    link = page.get_by_role("link", name="Save the report")
    yield "Save the report", link, lambda: page.wait_for_event("download").path()


def hour(folder: Path, speed: float = 6) -> Iterator[Figure]:
    with (
        streaming_unit(folder) as (operator, sent),
        operator.in_background(speed),
        running("--port", operator.unit.port) as studio,
        browser_page() as page,
    ):
        tools = page.context.new_cdp_session(page)

        def sizes_after(frame_count: int) -> tuple[float, float, float]:
            while len(sent) < frame_count:
                if not operator.is_busy:
                    operator.press()
                page.wait_for_timeout(1000)
            tools.send("HeapProfiler.collectGarbage")
            heap_mb = tools.send("Runtime.getHeapUsage")["usedSize"] / 1e6
            return studio.memory_mb(), heap_mb, tools.send("Memory.getDOMCounters")["nodes"]

        start_run(page, studio, operator)
        sizes = [sizes_after(HOUR_FRAMES * tenths // 10) for tenths in (1, 5, 10)]
    # Buffers and caches fill during the first half. A leak would go on in the second.
    kinds = (("the server", "MB", 2), ("the page's heap", "MB", 2), ("the page", "nodes", 20))
    for (name, unit, most), first, half, last in zip(kinds, *sizes, strict=True):
        note = f"{first:.1f} after 6 minutes, {half:.1f} after 30 and {last:.1f} after 60"
        yield Figure(f"An hour's second half grows {name} by", last - half, unit, most, note=note)


PARTS: dict[str, Callable[[Path], Iterator[Figure]]] = {
    "start": start,
    "live": live,
    "large": large,
    "jobs": jobs,
    "hour": hour,
}


def main() -> None:
    missed = False
    parts = PARTS | {"whole-hour": lambda folder: hour(folder, speed=1)}
    for name in sys.argv[1:] or PARTS:
        with tempfile.TemporaryDirectory() as folder:
            for figure in parts[name](Path(folder)):
                missed |= figure.missed
                remarks = filter(
                    None, (figure.target, figure.note, "MISSED" if figure.missed else "")
                )
                measured = f"{figure.name}: {figure.value:.3g} {figure.unit}"
                print(measured, *remarks, sep="; ", flush=True)
    sys.exit(missed)


if __name__ == "__main__":
    main()
