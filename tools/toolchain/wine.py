"""Debian's Wine, unpacked into the cache so that it runs on any Debian and needs no root."""

import platform
from pathlib import Path

from meatnose.errors import MeatnoseError
from tools.toolchain.cache import cached, run
from tools.toolchain.debian import Archive

# It holds Wine 10. Wine 8 lacks functions that pyserial and pydantic load.
_RELEASE = "trixie"
# A console program needs none of the libraries for sound, video and windows that Wine depends on.
_PACKAGES = ("wine64", "libwine", "libz-mingw-w64", "libc6", "libgcc-s1", "libunwind8", "liblzma5")
_PATCHELF = ("patchelf", "libstdc++6")
_LIBRARIES = "usr/lib/x86_64-linux-gnu"
_PROGRAMS = "usr/lib/wine"


def wine_programs() -> Path:
    """The folder that holds `wine64` and `wineserver`."""
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        raise MeatnoseError("Wine needs Debian on an x86-64 processor.")
    return cached(f"wine-{_RELEASE}", _install) / _PROGRAMS


def _install(root: Path, scratch: Path) -> None:
    archive = Archive(scratch, _RELEASE, "amd64")
    archive.fetch(*_PACKAGES, *_PATCHELF)
    archive.unpack(root)
    programs, libraries = root / _PROGRAMS, root / _LIBRARIES
    # The package's own `wineserver` is a script that knows only the system's paths.
    (programs / "wineserver64").replace(programs / "wineserver")
    # Away from those paths, the server looks for its code pages one folder further down.
    (root / "usr/share/wine/wine").symlink_to(".")
    _add_zlib(root)

    # Wine starts itself anew for each program, so its files must name their own C library.
    loader = libraries / "ld-linux-x86-64.so.2"
    patchelf = (loader, "--library-path", libraries, root / "usr/bin/patchelf")
    for program in (programs / "wine64", programs / "wineserver"):
        run(*patchelf, "--set-interpreter", loader, program)
        run(*patchelf, "--force-rpath", "--set-rpath", libraries, program)


def _add_zlib(root: Path) -> None:
    """Wine takes a DLL for one of its own by a signature that follows the 64-byte DOS header."""
    dll = bytearray((root / "usr/x86_64-w64-mingw32/lib/zlib1.dll").read_bytes())
    dll[64:96] = b"Wine builtin DLL".ljust(32, b"\0")
    (root / _LIBRARIES / "wine/x86_64-windows/zlib1.dll").write_bytes(dll)
