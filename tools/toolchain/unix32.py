"""Debian's 32-bit unix MicroPythons, whose integers, viper words and ticks are a board's."""

import platform
import shlex
import shutil
from pathlib import Path

from meatnose.errors import MeatnoseError
from tools.toolchain.cache import cached, run
from tools.toolchain.debian import MICROPYTHON_RELEASE, Archive, host_release


def micropython_32_bit() -> Path:
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        raise MeatnoseError("The 32-bit MicroPython needs Debian on an x86-64 processor.")
    return cached(f"micropython-i386-{MICROPYTHON_RELEASE}", _install) / "micropython"


def micropython_arm() -> Path:
    """It runs under qemu, and imports the Thumb-2 machine code that a Pico 2 is given."""
    return cached(f"micropython-armhf-{MICROPYTHON_RELEASE}", _install_arm) / "micropython"


def _install(folder: Path, scratch: Path) -> None:
    _unpack(folder, scratch, "i386")
    _write_launcher(folder, folder / "usr/lib/i386-linux-gnu/ld-linux.so.2")


def _install_arm(folder: Path, scratch: Path) -> None:
    _unpack(folder, scratch / "arm-archive", "armhf")
    archive = Archive(scratch / "host-archive", host_release())
    archive.fetch("qemu-user-static")
    archive.unpack(scratch / "qemu")
    qemu = Path(shutil.copy(scratch / "qemu/usr/bin/qemu-arm-static", folder))
    _write_launcher(folder, folder / "usr/lib/arm-linux-gnueabihf/ld-linux-armhf.so.3", qemu)


def _unpack(folder: Path, scratch: Path, architecture: str) -> None:
    archive = Archive(scratch, MICROPYTHON_RELEASE, architecture)
    archive.fetch_with_dependencies("micropython")
    archive.unpack(folder)


def _write_launcher(folder: Path, loader: Path, *emulator: Path) -> None:
    command = [*emulator, loader, "--library-path", loader.parent, folder / "usr/bin/micropython"]
    launcher = folder / "micropython"
    launcher.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, command))} "$@"\n')
    launcher.chmod(0o755)
    run(launcher, "-c", "pass")
