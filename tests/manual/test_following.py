"""Each page's commands are really run, in order, with a simulated unit on USB and small data."""

import io
import re
import shlex
import shutil
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from meatnose.api import TrainOptions, load_dataset, load_model, train
from meatnose.dataset import AIR
from meatnose.link import ports
from meatnose.simulator.recordings import simulate_dataset
from tests.support.bench import TIMING, bench_at
from tests.support.cli import run
from tests.support.manual import PAGES, commands_of

PAGES_NOT_RUN = {
    "importing.md": "tests/host/importing/test_manual.py runs it, and checks what it prints.",
    "credits.md": "Its recordings are not ours to keep. The tests with real_data import them.",
}
COMMANDS_NOT_RUN = {
    "demo": "It takes a minute, and tests/host/simulator/test_demo.py runs it.",
    "sim": "It needs a terminal and runs until Q, as in tests/host/simulator/test_sim.py.",
    "studio": "It runs until Ctrl-C. tests/browser drives it.",
    "monitor": "It runs until Ctrl-C.",
    "study oens": "No option shortens its search. tests/host/studies/test_oens.py runs it.",
    "doctor --first-run": "It waits for each output in real time. test_sim.py runs it.",
}
# These options are added, so that a command takes seconds and asks nothing.
_QUICK_TRAINING = "--model qda --windows 1"
ADDED = {
    "record --calibration": "--yes --blanks 0",
    "record": "--yes --blanks 1 --specimens 1",
    "test": "--yes",
    "train": _QUICK_TRAINING,
    "calibrate": _QUICK_TRAINING,
    "flash --board NAME": "--no-model",  # A first run comes before any model, wherever it stands.
    "flash --model": "--trial",  # A model of simulated meat is never validated.
    "study floss": "--windows 1 --repeats 1 --trees 5 --jobs 1",
}
# What a page takes its reader to have already, unless its own commands make it.
GIVEN_DATA_SETS = {
    "stall": {"beef": "beef", "pork25": "pork25", "pork": "pork"},
    "pork": {"S000": "beef", "S100": "pork"},
    "wine": {"HQ": "beef", "LQ": "pork"},
}
GIVEN_MODELS = ("market-model", "stall-model")
_NEED_A_UNIT = {"flash", "doctor", "record", "test", "pull"}
_EXAMPLE_IDENTITY = re.compile(r"[0-9][0-9a-f]{3,}")


def entry_for(command, table):
    """The value of the first key that is the command's name and some of its words."""
    for key, value in table.items():
        name, *words = key.split()
        if name == command[0] and set(words) <= set(command):
            return value
    return None


def value_of(command, option):
    return command[command.index(option) + 1] if option in command else None


def runnable(page):
    commands = [] if page.name in PAGES_NOT_RUN else commands_of(page)
    return [each for each in commands if not entry_for(each, COMMANDS_NOT_RUN)]


def simulate(folder, labels, **how):
    how = {"timing": TIMING, "protocol": "bench"} | how
    return simulate_dataset(Path(folder), labels, days=3, specimens=3, **how)


@pytest.fixture
def given_model(made_once):
    def make(folder):
        dataset = simulate(folder / "set", GIVEN_DATA_SETS["stall"])
        train(dataset, folder / "model", TrainOptions(kind="qda", windows=1))

    return lambda: made_once("manual", make) / "model"


class Reader:
    """Puts its own unit's port, identity and test numbers in the place of a page's examples."""

    def __init__(self, bench):
        self.bench, self.days, self.last_test = bench, 0, None
        if bench:
            bench.operator.listeners.append(self._note_test)

    def _note_test(self, line):
        if line.kind == "begin":
            self.last_test = line.fields["test"]

    def adapt(self, command):
        adapted = [*command, *shlex.split(entry_for(command, ADDED) or "")]
        if not self.bench:
            return adapted
        unit = self.bench.unit
        own = {"--port": unit.port, "--board": self.bench.board_file, "--test": self.last_test}
        if _EXAMPLE_IDENTITY.fullmatch(value_of(command, "--unit") or ""):
            own["--unit"] = unit.identity
        for option in own.keys() & set(command):
            adapted[command.index(option) + 1] = own[option]
        if "--test" in command and "--unit" not in command:
            adapted += ["--unit", unit.identity]
        if command[0] == "record" and "--day" not in command:
            self.days += 1
            adapted += ["--day", f"today{self.days}"]
        return adapted

    def follow(self, command):
        if command[0] == "pull":
            self.bench.operator.test("pork")
        with ExitStack() as stack:
            if command[0] in _NEED_A_UNIT:
                stack.enter_context(self.bench.plugged_in())
            result = run(*self.adapt(command))
        assert result.code == 0, f"meatnose {shlex.join(command)}\n{result.stdout}{result.stderr}"
        if command[0] == "record" and "--labels" in command:
            self._record_other_days(value_of(command, "--out"))
        if "--protocol" in command and self.days:
            # The page offers it as a choice to make before the first day, and ours is past.
            self.follow(["flash", "--board", "pico"])

    def _record_other_days(self, folder):
        """A page says to record on several days, which is quicker without the firmware."""
        dataset = load_dataset(folder)
        labels = sorted({each.label for each in dataset.recordings} - {AIR})
        last = dataset.recordings[-1]
        phases_s = (last.delay_s, last.sample_s, last.purge_s)
        timing = (round(1000 * last.period_s), *(round(each / last.period_s) for each in phases_s))
        like_the_last = {"timing": timing, "protocol": last.protocol}
        simulate(folder, labels, unit="another", channels=len(dataset.channels), **like_the_last)


def wiring_of(page):
    """The first board that the page names. `NAME` stands for any."""
    named = [value_of(each, "--board") for each in commands_of(page) if "--board" in each]
    return named[0] if named and named[0] != "NAME" else "pico"


def provide(commands, given_model, identity):
    first_uses = {}
    for command in commands:
        for word in command[1:]:
            first_uses.setdefault(word, command)
    for name, command in first_uses.items():
        if name == value_of(command, "--out") and command[0] in ("record", "train", "calibrate"):
            continue
        if name in GIVEN_DATA_SETS:
            simulate(name, GIVEN_DATA_SETS[name], unit=identity)
        elif name in GIVEN_MODELS:
            shutil.copytree(given_model(), name)


@pytest.mark.slow
@pytest.mark.timeout(900)
@pytest.mark.parametrize("page", list(filter(runnable, PAGES)), ids=lambda page: page.name)
def test_the_page_can_be_followed(page, given_model, tmp_path, monkeypatch):
    commands = runnable(page)
    names = {each[0] for each in commands}
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    with ExitStack() as stack:
        bench = None
        if names & _NEED_A_UNIT:
            model = None if "train" in names else load_model(given_model())
            is_blank = "--board" in commands[0]
            bench = stack.enter_context(
                bench_at(tmp_path / "bench", wiring_of(page), model=model, blank=is_blank)
            )
            monkeypatch.setattr(ports, "find_boards", lambda: {bench.unit.port: "simulated"})
        provide(commands, given_model, bench and bench.unit.identity)
        reader = Reader(bench)
        for command in commands:
            reader.follow(command)
