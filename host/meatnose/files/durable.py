"""Writes that a kill or a power cut leaves whole or undone."""

import os
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from meatnose.files.held import move_into_place

_INCOMING = ".incoming"


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Have an error name this path. That of a full disk names none by itself."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error


def write_scratch(path: Path, content: bytes) -> None:
    """For a file that need not outlast a power cut."""
    with naming(path):
        path.write_bytes(content)


def _sync(descriptor: int) -> None:
    """On macOS, fsync leaves the data in the drive's cache (Apple's fsync(2))."""
    if sys.platform == "darwin":
        import fcntl

        # Some file systems, such as a network's, refuse this request.
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def write_durably(path: Path, content: bytes) -> None:
    with naming(path), path.open("wb") as file:
        file.write(content)
        file.flush()
        _sync(file.fileno())


def sync_folder(folder: Path) -> None:
    """Make new names in a folder last. On Windows, NTFS keeps a journal of names instead."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            with naming(folder):
                _sync(descriptor)
        finally:
            os.close(descriptor)


def write_atomically(path: Path, content: bytes) -> None:
    draft = path.with_name(f".{path.name}.{os.getpid()}.draft")
    try:
        with naming(path):
            write_durably(draft, content)
        move_into_place(draft, path)
    finally:
        draft.unlink(missing_ok=True)
    sync_folder(path.parent)


def replace_together(folder: Path, contents: Mapping[str, bytes]) -> None:
    """Replace all of these files or none, and leave the folder's others alone.

    One rename commits them. Whoever reads the folder calls `finish_replacing` first.
    """
    folder.mkdir(parents=True, exist_ok=True)
    finish_replacing(folder)
    draft = folder / f"{_INCOMING}.unfinished"
    shutil.rmtree(draft, ignore_errors=True)
    try:
        with naming(folder):
            draft.mkdir()
            for name, content in contents.items():
                write_durably(draft / name, content)
            sync_folder(draft)
            move_into_place(draft, folder / _INCOMING)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    sync_folder(folder)
    finish_replacing(folder)


def finish_replacing(folder: Path) -> None:
    """Move committed files into place. That needs no room, and two may do it at once."""
    incoming = folder / _INCOMING
    if incoming.is_dir():
        for file in sorted(incoming.glob("*")):
            with suppress(FileNotFoundError):
                move_into_place(file, folder / file.name)
        sync_folder(folder)
        with suppress(FileNotFoundError):
            incoming.rmdir()


def remove_drafts(folder: Path) -> None:
    """Clear up after killed writes. No other writer may be at work in the folder."""
    for draft in folder.glob(".*.draft"):
        draft.unlink()
