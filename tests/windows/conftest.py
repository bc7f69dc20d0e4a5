"""meatnose.exe runs under Wine, and a simulated unit on the Linux side is one of its COM ports."""

import json
import subprocess
from contextlib import contextmanager

import pytest

from tests.support.bench import bench_at
from tools.toolchain.windows import windows, windows_path

_HOLDER = "import sys; file = open(sys.argv[1]); print(flush=True); sys.stdin.read()"


class Laptop:
    """Commands run in `folder`, so their paths can be relative."""

    def __init__(self, folder, port):
        self.folder, self.port, self._windows = folder, port, windows()

    @contextmanager
    def plugged_into(self, bench):
        link = self._windows.devices / self.port.lower()
        link.unlink(missing_ok=True)
        link.symlink_to(bench.unit.port)
        try:
            yield bench
        finally:
            link.unlink()

    @contextmanager
    def start(self, *arguments, program="meatnose.exe"):
        """Both of its outputs come as `stdout`, unless the arguments ask for JSON."""
        settings = {"WIN_PD_OVERRIDE_LOCAL_APPDATA": windows_path(self.folder / "settings")}
        with subprocess.Popen(
            self._windows.command(program, *map(str, arguments)),
            env=self._windows.environment | settings,
            cwd=self.folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE if "--json" in arguments else subprocess.STDOUT,
            encoding="cp1252",
            start_new_session=True,
        ) as process:
            try:
                yield process
            finally:
                process.kill()

    def run_json(self, *arguments):
        with self.start(*arguments, "--json") as process:
            printed, errors = process.communicate()
        assert process.returncode == 0, errors
        return json.loads(printed)

    def refusal(self, *arguments):
        with self.start(*arguments) as process:
            printed = process.communicate()[0]
        assert process.returncode == 1 and "Traceback" not in printed, printed
        return printed

    @contextmanager
    def holding(self, path):
        """Another Windows program has this file open meanwhile, as a spreadsheet would."""
        with self.start("-Sc", _HOLDER, path, program=self._windows.python) as holder:
            assert holder.stdout.readline() == "\n"
            yield
            holder.communicate()


@pytest.fixture
def laptop(tmp_path, worker_id):
    folder = tmp_path / "Andr\xe9's laptop"
    folder.mkdir()
    # Each worker has its own port, above those that Wine gives to this computer's.
    number = 0 if worker_id == "master" else int(worker_id.removeprefix("gw"))
    return Laptop(folder, f"COM{100 + number}")


@pytest.fixture
def blank(laptop, tmp_path):
    with bench_at(tmp_path / "bench", blank=True) as bench, laptop.plugged_into(bench):
        yield bench


@pytest.fixture
def bench(blank):
    """A unit with the firmware and no model."""
    blank.unit.provision()
    blank.operator.wait_until_idle()
    return blank
