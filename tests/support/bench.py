"""A simulated unit on the technician's bench, with a protocol short enough for tests."""

import os
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from pathlib import PurePosixPath

import pytest

from meatnose import resources
from meatnose.boards import load_board
from meatnose.simulator.operator import Operator
from meatnose.simulator.unit import SimulatedUnit

TIMING = (500, 8, 32, 60)
FRAMES = sum(TIMING[1:])
# An idle unit reads once a second, which a test need not wait for.
_WATCHED_SPEED = 10
_PROTOCOL = """
[protocol]
name = "bench"
period_ms = 500
operator = {operator}
delay = {{ seconds = 4, outputs = {air} }}
sample = {{ seconds = 16, outputs = {sample} }}
purge = {{ seconds = 30, outputs = {air} }}
"""


def quick_board_file(folder, name="pico", waits=False):
    """With `waits`, the unit warms up, settles and recovers as a real one does."""
    text = (resources.BOARDS / f"{name}.toml").read_text(encoding="utf-8")
    built_in = load_board(name).protocol
    text = text.replace(
        f'protocol = "{built_in.name}"', "" if waits else "warm_up_s = 0\nsettle = false"
    )
    path = folder / f"quick-{name}.toml"
    outputs = {"air": list(built_in.delay.outputs), "sample": list(built_in.sample.outputs)}
    path.write_text(text + _PROTOCOL.format(operator=str(built_in.operator).lower(), **outputs))
    return path


class Bench:
    def __init__(self, unit, board_file):
        self.unit = unit
        self.board_file = board_file
        self.operator = Operator(unit)

    @contextmanager
    def plugged_in(self):
        """Yields the port, and keeps the unit running meanwhile."""
        self.unit.cable_connected = True
        with self.operator.in_background(watched_speed=_WATCHED_SPEED):
            yield self.unit.port

    def log_files(self):
        files = self.unit.files()
        return {name: files[name] for name in files if name.endswith((".rows", ".trace"))}

    @contextmanager
    def upon(self, marker, action, *, count=1, from_host=False):
        """Act once, as the marker crosses the wire for the `count`-th time."""
        heard, acted = bytearray(), []

        def listen(data):
            heard.extend(data)
            if data and not acted and heard.count(marker) >= count:
                acted.append(True)
                action()

        listeners = self.unit.input_listeners if from_host else self.unit.listeners
        listeners.append(listen)
        try:
            yield
        finally:
            listeners.remove(listen)
        assert acted, f"{marker} never crossed the wire"

    def kill_during(self, arguments, marker, **when):
        """Run a command in a process of its own, and kill it and its mpremote at the marker."""
        command = [sys.executable, "-m", "meatnose", *map(str, arguments), "--port", self.unit.port]
        with subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as host:

            def kill():
                with suppress(ProcessLookupError):
                    os.killpg(host.pid, signal.SIGKILL)

            try:
                with self.upon(marker, kill, **when), self.plugged_in():
                    errors = host.communicate(timeout=120)[1]
                    assert host.returncode == -signal.SIGKILL, errors.decode()
            finally:
                kill()


@contextmanager
def hurried(unit):
    """An idle unit reads once a second, which a test need not wait for."""
    stop = threading.Event()

    def run_unit():
        while not stop.wait(0.02):
            unit.run(0.5)

    thread = threading.Thread(target=run_unit)
    thread.start()
    try:
        yield unit.port
    finally:
        stop.set()
        thread.join()


def blocks_counted_twice(unit):
    """MicroPython's `statvfs` leaves these out of the free ones: two for each folder."""
    folders = {folder for path in unit.files() for folder in PurePosixPath(path).parents}
    return 2 * (len(folders) - 1)


def fill_storage(unit, folder, free_blocks):
    """Leave about this many blocks of 4 kB free, and restart."""
    blocks = int(unit.execute("import os; print(os.statvfs('/')[3])")) - free_blocks
    blocks += blocks_counted_twice(unit)
    (folder / "filler").mkdir()
    (folder / "filler/filler").write_bytes(bytes(4088 * blocks))
    unit.install(folder / "filler")


@contextmanager
def another_firmware(folder):
    """Meanwhile, this process installs a package, boot.py and main.py that are not today's."""
    other = shutil.copytree(resources.FIRMWARE_START_FILES, folder / "firmware")
    for name in ("boot.py", "main.py", "meatnose_firmware/app.py"):
        (other / name).write_text((other / name).read_text() + "\nRELEASE = b'another'\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(resources, "FIRMWARE_START_FILES", other)
        patch.setattr(resources, "FIRMWARE_PACKAGE", other / "meatnose_firmware")
        yield


@contextmanager
def bench_at(folder, name="pico", *, model=None, blank=False, seed=0):
    folder.mkdir(exist_ok=True)
    board_file = quick_board_file(folder, name)
    board = load_board(board_file)
    with SimulatedUnit(folder / "unit", board, preheated=True, seed=seed) as unit:
        bench = Bench(unit, board_file)
        if not blank:
            unit.provision(model)
            bench.operator.wait_until_idle()
        yield bench
