"""Runs the installer's functions on a board, through mpremote's command line."""

import json
import queue
import subprocess
import sys
import tempfile
import threading
import time
from base64 import b64encode
from binascii import crc32
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from meatnose.errors import MeatnoseError
from meatnose.files.durable import write_scratch
from meatnose.link.connection import LinkLostError

# mpremote itself waits for ever on a link that has gone quiet.
SILENCE_S = 30.0
_RESTART_S = 3
_INSTALLER = Path(__file__).parent / "on_board" / "installer.py"
_REPORT = "meatnose:"
_STEP_DONE = "step done"
# The board compiles each step in its heap.
_STEP_BYTES = 4096
_PIECE_BYTES = 1024
# A file of the owner's, such as json.py, would be imported in place of the built-in module. The
# owner's program, or an earlier release's boot.py, may have imported it already.
_BUILT_IN_MODULES_ONLY = """import sys
sys.path[:] = ['.frozen']
for name in [name for name in sys.modules if hasattr(sys.modules[name], '__file__')]:
    del sys.modules[name]
"""
# A Pico that is reset while BOOTSEL is down starts its boot loader. This waits up to 20 s.
_AWAIT_BOOTSEL = """import rp2
for _ in range(1000):
    if not rp2.bootsel_button():
        break
    time.sleep_ms(20)
"""


class StorageFullError(MeatnoseError):
    """The board has no room for what was sent."""


def call(function: str, *arguments: object) -> str:
    """A call of one of the installer's functions. The arguments stay data, whatever they hold."""
    return f"{function}({', '.join(map(repr, arguments))})"


def upload(path: str, content: bytes) -> list[str]:
    pieces = (content[at : at + _PIECE_BYTES] for at in range(0, len(content), _PIECE_BYTES))
    return [call("begin", path), *(call("write", b64encode(each)) for each in pieces), "finish()"]


def group_into_steps(calls: Iterable[str]) -> list[str]:
    steps = [""]
    for each in calls:
        if len(steps[-1]) + len(each) > _STEP_BYTES:
            steps.append("")
        steps[-1] += each + "\n"
    return steps


def run_on_board(
    port: str, steps: Sequence[str], on_step: Callable[[], None] = lambda: None
) -> dict[str, Any]:
    """Stop the firmware, run the steps in a fresh interpreter, and return what they reported."""
    scripts = [_INSTALLER.read_text(encoding="utf-8")]
    scripts += [f"{step}\n{call('report', _STEP_DONE, n)}\n" for n, step in enumerate(steps, 1)]
    reports: dict[str, Any] = {}
    crc = 0
    with tempfile.TemporaryDirectory() as folder:
        arguments = []
        for number, script in enumerate(scripts):
            path = Path(folder, f"{number}.py")
            write_scratch(path, with_checksum(script.encode()))
            arguments += ["run", str(path), "+"]
        for line in _output_once_awake(port, arguments):
            if line.startswith(_REPORT):
                stated, _, text = line.removeprefix(_REPORT).partition(" ")
                crc = crc32(text.encode(), crc)
                if stated != f"{crc:08x}":
                    raise link_lost(port, "an answer was damaged")
                report = json.loads(text)
                reports |= report
                if _STEP_DONE in report:
                    on_step()
    if reports.pop(_STEP_DONE, None) != len(steps):
        raise link_lost(port, "an answer was lost")
    return reports


def restart(port: str, *, await_bootsel: bool = False) -> None:
    # The pause lets mpremote finish before the port goes.
    script = f"{_BUILT_IN_MODULES_ONLY}import machine, time\ntime.sleep_ms(100)\n"
    script += f"{_AWAIT_BOOTSEL if await_bootsel else ''}machine.reset()\n"
    # The port may vanish under mpremote as the board resets. Whether it runs is asked afterwards.
    with suppress(MeatnoseError):
        list(_output(port, ["resume", "exec", "--no-follow", script]))


def with_checksum(script: bytes) -> bytes:
    """The REPL has no checksum, and one changed letter could remove the wrong folder."""
    return (
        f"{_BUILT_IN_MODULES_ONLY}import binascii\nscript = {script!r}\n"
        f"if binascii.crc32(script) != {crc32(script)}: raise ValueError('a damaged step')\n"
        "exec(script)\n"
    ).encode()


def _output_once_awake(port: str, arguments: Sequence[str]) -> Iterator[str]:
    try:
        yield from _output(port, arguments)
    except LinkLostError as error:
        if "could not enter raw repl" not in str(error):
            raise
        # An ESP32 DevKit may restart when its port is opened, and miss the first Ctrl-C.
        yield from _output(port, ["sleep", str(_RESTART_S), *arguments])


def _output(port: str, arguments: Sequence[str]) -> Iterator[str]:
    command = [sys.executable, "-Pu", "-m", "mpremote", "connect", f"port:{port}", *arguments]
    lines: queue.Queue[str | None] = queue.Queue()
    seen = ["mpremote failed"]
    with subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        threading.Thread(target=_forward, args=(process.stdout, lines), daemon=True).start()
        try:
            while (line := _next_line(lines)) is not None:
                if line:
                    seen.append(line)
                    yield line
            failed = process.wait()
        except queue.Empty:
            raise link_lost(port, "it stopped answering") from None
        finally:
            process.kill()
    if not failed:
        return
    if seen[-1] == "OSError: 28" or "ENOSPC" in seen[-1]:
        raise StorageFullError("The board's storage is full.")
    if any(line.startswith('File "<stdin>"') for line in seen):
        raise MeatnoseError(f"The board on {port} reported {seen[-1]}. Run this command again.")
    raise link_lost(port, seen[-1])


def _next_line(lines: "queue.Queue[str | None]") -> str | None:
    # In short waits, since Ctrl-C does not end a wait on Windows.
    began_s = time.monotonic()
    while time.monotonic() - began_s < SILENCE_S:
        with suppress(queue.Empty):
            return lines.get(timeout=0.2)
    raise queue.Empty


def _forward(output: IO[str], lines: "queue.Queue[str | None]") -> None:
    with suppress(ValueError):  # The pipe is closed once mpremote has been stopped.
        for line in output:
            lines.put(line.strip())
    lines.put(None)


def link_lost(port: str, cause: str) -> LinkLostError:
    return LinkLostError(
        f"The link to the board on {port} failed ({cause}). Check the cable, and that the board "
        "has MicroPython, then run this command again. A unit keeps a whole version meanwhile."
    )
