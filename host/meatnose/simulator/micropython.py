"""Finds the unix port of MicroPython that the simulator runs, and installs one if need be."""

import asyncio
import functools
import shutil
import subprocess
import sys
from pathlib import Path

import platformdirs
from filelock import FileLock

from meatnose.errors import MeatnoseError
from meatnose.front_end import SILENT, FrontEnd
from meatnose.image.compiler import Target

OLDEST_VERSION = (1, 23)
INSTALLED_VERSION = "1.29.0"

# Distributions ship builds that are too old, or that leave out littlefs or the frame buffer.
_SUITABLE = f"""
import framebuf, sys, vfs
assert vfs.VfsLfs2 and sys.implementation.version >= {OLDEST_VERSION}
"""


@functools.cache
def find_micropython(front_end: FrontEnd = SILENT) -> Path:
    """The MicroPython on PATH if it is suitable, else conda-forge's in the user's cache."""
    if sys.platform == "win32":
        refuse_windows()
    on_path = shutil.which("micropython")
    if on_path and _runs(Path(on_path), _SUITABLE):
        return Path(on_path).absolute()

    prefix = platformdirs.user_cache_path("meatnose") / f"micropython-{INSTALLED_VERSION}"
    prefix.parent.mkdir(parents=True, exist_ok=True)
    cached = prefix / "bin" / "micropython"
    with FileLock(f"{prefix}.lock"):
        if not _runs(cached, _SUITABLE):
            front_end.note(
                f"Installing MicroPython {INSTALLED_VERSION} from conda-forge into {prefix}"
            )
            _install(prefix)
            if not _runs(cached, _SUITABLE):
                raise _unavailable(f"{cached} does not run on this computer")
    return cached


def refuse_windows() -> None:
    raise MeatnoseError(
        "The simulator needs the unix port of MicroPython, which does not run on Windows. "
        "Run this command under WSL, Linux or macOS."
    )


@functools.cache
def target_of(micropython: Path) -> Target:
    command = [str(micropython), "-c", "import sys; print(sys.implementation._mpy)"]
    return Target.reported(int(subprocess.check_output(command, stdin=subprocess.DEVNULL)))


def _runs(micropython: Path, program: str) -> bool:
    try:
        subprocess.run(
            [micropython, "-c", program],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=30,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return False
    return True


def _install(prefix: Path) -> None:
    # Slow to import, and needed once.
    import rattler

    async def solve_and_install() -> None:
        records = await rattler.solve(
            ["conda-forge"],
            [f"micropython =={INSTALLED_VERSION}"],
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(records, target_prefix=prefix, show_progress=False)

    # What an interrupted installation left behind would pass for complete.
    shutil.rmtree(prefix, ignore_errors=True)
    try:
        asyncio.run(solve_and_install())
    except Exception as error:  # rattler's errors share no narrower base class
        raise _unavailable(f"conda-forge's could not be installed ({error})") from error


def _unavailable(cause: str) -> MeatnoseError:
    oldest = ".".join(map(str, OLDEST_VERSION))
    return MeatnoseError(
        f"The simulator needs MicroPython, and {cause}. Check the network, or put the unix port "
        f"of MicroPython {oldest} or later on PATH as `micropython`."
    )
