"""The cache folder, in which each part is either whole or absent."""

import hashlib
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from meatnose.errors import MeatnoseError

_LOG_LINES_SHOWN = 30


def cached(name: str, make: Callable[[Path, Path], None]) -> Path:
    """The cache's folder `name`, which `make(folder, scratch)` fills the first time."""
    folder = user_cache_path("meatnose", appauthor=False, ensure_exists=True) / name
    finished = folder / ".finished"
    with FileLock(f"{folder}.lock"):
        if not finished.exists():
            print(f"Installing {folder}", file=sys.stderr)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            with tempfile.TemporaryDirectory() as scratch:
                make(folder, Path(scratch))
            finished.touch()
    return folder


def fingerprint(sources: Path) -> str:
    """Goes into a part's name, so that it is built again when a file in this folder changes."""
    content = b"".join(path.read_bytes() for path in sorted(sources.iterdir()))
    return hashlib.sha256(content).hexdigest()[:8]


def run(*command: str | Path, cwd: Path | None = None, env: Mapping[str, str] | None = None) -> str:
    """Run one step of an installation, which stays quiet unless it fails."""
    try:
        step = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    except FileNotFoundError:
        raise MeatnoseError(f"The emulators need Debian: {command[0]} was not found.") from None
    if step.returncode:
        log = (step.stdout + step.stderr).splitlines()[-_LOG_LINES_SHOWN:]
        raise MeatnoseError("\n".join([f"{command[0]} failed:", *log]))
    return step.stdout
