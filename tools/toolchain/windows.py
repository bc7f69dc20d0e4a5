"""Windows Python with this checkout installed in it, under Wine."""

import asyncio
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import rattler
from filelock import FileLock

from tools.toolchain.cache import cached, run
from tools.toolchain.wine import wine_programs

_PROJECT = Path(__file__).parents[2]
_CORRECTIONS = Path(__file__).parent / "under_wine/sitecustomize.py"
_PYTHON = "3.11"
_FOR_TESTS = ("hypothesis", "pytest", "pytest-timeout", "pytest-xdist")
_SERVER_LINGERS_S = 15
# They would offer to download Mono and Gecko, add to the desktop's menus, and debug a crash.
_UNWANTED = "mscoree,mshtml,winemenubuilder.exe,winedbg.exe"
# Python comes with this C library. Wine's lacks the complex functions that NumPy calls.
_MICROSOFTS_OWN = "ucrtbase"


@dataclass(frozen=True)
class Windows:
    folder: Path

    @property
    def python(self) -> Path:
        return self.folder / "python/python.exe"

    @property
    def scripts(self) -> Path:
        return self.folder / "python/Scripts"

    @property
    def devices(self) -> Path:
        """A link called com5 in this folder is the port COM5."""
        return self.folder / "prefix/dosdevices"

    @property
    def environment(self) -> dict[str, str]:
        return os.environ | {
            "WINEPREFIX": str(self.folder / "prefix"),
            "WINEPATH": windows_path(self.scripts),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": f"{_UNWANTED}=;{_MICROSOFTS_OWN}=native,builtin",
            # Wine gives its programs the code page 1252 for this locale, and keeps any file name.
            "LC_ALL": "C.UTF-8",
        }

    def command(self, *arguments: str | Path) -> list[str]:
        return [str(each) for each in (wine_programs() / "wine64", *arguments)]

    def start(self) -> None:
        """Start Wine's services by themselves, or they would hold the first program's pipes."""
        server = [str(wine_programs() / "wineserver"), f"--persistent={_SERVER_LINGERS_S}"]
        quiet = subprocess.DEVNULL
        # The first fails if a server is running already.
        for command in (server, self.command("cmd", "/c", "exit")):
            subprocess.run(command, env=self.environment, stdin=quiet, stdout=quiet, stderr=quiet)


def windows_path(path: Path) -> str:
    """Wine shows this computer's files as drive Z."""
    return "Z:" + str(path.absolute()).replace("/", "\\")


def windows() -> Windows:
    """Installed if need be, and started."""
    wine_programs()
    system = Windows(cached(f"windows-python-{_PYTHON}", _install))
    # The project is installed again for another checkout, and when one of these files changes.
    stamp = system.folder / "project"
    sources = (_PROJECT / "pyproject.toml", _CORRECTIONS)
    project = b"".join(bytes(path) + path.read_bytes() for path in sources)
    with FileLock(f"{stamp}.lock"):
        system.start()
        if not stamp.exists() or stamp.read_bytes() != project:
            _install_project(system)
            stamp.write_bytes(project)
    return system


def _install(folder: Path, _scratch: Path) -> None:
    (folder / "prefix").mkdir()
    asyncio.run(_install_python(Windows(folder).python.parent))


def _install_project(system: Windows) -> None:
    """Windows' own pip chooses the wheels, as it does for a user."""
    (pip,) = system.python.parent.glob("Lib/ensurepip/_bundled/pip-*.whl")
    install = (windows_path(pip / "pip"), "install", "--no-compile", "--editable", ".")
    run(*system.command(system.python, *install, *_FOR_TESTS), cwd=_PROJECT, env=system.environment)
    shutil.copy(_CORRECTIONS, system.python.parent / "Lib/site-packages")


async def _install_python(folder: Path) -> None:
    platform = rattler.Platform("win-64")
    records = await rattler.solve(
        ["conda-forge"], [f"python {_PYTHON}.*"], platforms=[platform, "noarch"]
    )
    await rattler.install(records, folder, platform=platform, show_progress=False)
