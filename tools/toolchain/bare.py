"""A MicroPython for each of the ESP32s' instruction sets, and the qemu that runs it."""

import os
import shutil
import sysconfig
from pathlib import Path

from tools.toolchain.cache import cached, fingerprint, run
from tools.toolchain.debian import MICROPYTHON_RELEASE, Archive, host_release

# By mpy-cross's name for each: qemu's program, and its options.
_EMULATORS = {
    "xtensawin": ("qemu-xtensa-static", "-cpu", "dc233c"),
    "rv32imc": ("qemu-riscv32-static",),
}

_PORT = Path(__file__).with_name("bare_port")
_COMPILERS = ("gcc-xtensa-lx106", "gcc-riscv64-unknown-elf")
_OTHER_PACKAGES = (
    "binutils-xtensa-lx106",
    "binutils-riscv64-unknown-elf",
    "picolibc-xtensa-lx106-elf",
    "qemu-user-static",
)


def bare_micropython(architecture: str) -> list[str]:
    """The command that runs script.py in the current folder, and imports from there."""
    folder = cached(f"micropython-bare-{fingerprint(_PORT)}", _build)
    qemu, *options = _EMULATORS[architecture]
    return [str(folder / qemu), *options, str(folder / architecture)]


def _build(folder: Path, scratch: Path) -> None:
    root, source = scratch / "debian", scratch / "micropython"
    archive = Archive(scratch / "host-archive", host_release())
    archive.fetch_with_dependencies(*_COMPILERS)
    archive.fetch(*_COMPILERS, *_OTHER_PACKAGES)
    archive.unpack(root)
    Archive(scratch / "source-archive", MICROPYTHON_RELEASE).unpack_source("micropython", source)
    libraries = root / "usr/lib" / sysconfig.get_config_var("MULTIARCH")
    for architecture, (qemu, *_) in _EMULATORS.items():
        build = scratch / architecture
        run(
            *("make", "-C", _PORT, f"-j{os.cpu_count()}", f"ARCHITECTURE={architecture}"),
            *(f"MICROPYTHON={source}", f"DEBIAN={root}", f"BUILD={build}"),
            env={**os.environ, "LD_LIBRARY_PATH": str(libraries)},
        )
        shutil.copy(build / "micropython", folder / architecture)
        shutil.copy(root / "usr/bin" / qemu, folder)
