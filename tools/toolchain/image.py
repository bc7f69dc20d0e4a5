"""MicroPython for the Pico: the user's own image, or one built from Debian's packages."""

import os
import shutil
import struct
import sysconfig
from pathlib import Path

import mpy_cross

from meatnose.errors import MeatnoseError
from tools.toolchain.cache import cached, fingerprint, run
from tools.toolchain.debian import MICROPYTHON_RELEASE, Archive, host_release

IMAGE_VARIABLE = "MEATNOSE_PICO_IMAGE"

_ESP32_HEAP = Path(__file__).with_name("esp32_heap")
_FLASH_ADDRESS = 0x10000000
FLASH_BYTES = 2 << 20
_UF2_BLOCK = struct.Struct("<8s6I476s4x")
_UF2_MAGIC = b"UF2\nWQ]\x9e"
_UF2_RP2040_FAMILY = 0xE48BFF56
_BOOT_STAGE = struct.Struct("<252sI")

# Debian's source leaves out mbedtls and micropython-lib. The firmware on a Pico needs neither.
_REMOVALS = {
    "CMakeLists.txt": (
        "set(MICROPY_SSL_MBEDTLS ON)",
        "mbedtls/mbedtls_port.c",
        "target_link_libraries(${MICROPY_TARGET} micropy_lib_mbedtls)",
    ),
    "mpconfigport.h": (
        "#define MICROPY_SSL_MBEDTLS ",
        "#define MICROPY_PY_HASHLIB_SHA1 ",
        "#define MICROPY_PY_CRYPTOLIB ",
    ),
    "boards/manifest.py": ("require(",),
}


def pico_image() -> bytes:
    """What a Pico's flash starts with once MicroPython is installed."""
    own = os.environ.get(IMAGE_VARIABLE)
    if own:
        return read_image(Path(own))
    return _built_image("stock")


def esp32_heap_image() -> bytes:
    """The same, but with a heap that starts small and grows in pieces, as an ESP32's does."""
    return _built_image("esp32-heap")


def _built_image(name: str) -> bytes:
    folder = cached(f"micropython-pico-{MICROPYTHON_RELEASE}-{fingerprint(_ESP32_HEAP)}", _build)
    return read_image(folder / f"{name}.bin")


def read_image(path: Path) -> bytes:
    """A UF2 or raw image, as raw bytes."""
    try:
        with path.open("rb") as file:
            # UF2 takes twice the room of what it holds.
            image = file.read(2 * FLASH_BYTES + 1)
    except OSError as error:
        raise MeatnoseError(f"Cannot read the Pico image {path}: {error.strerror}.") from None
    if image.startswith(_UF2_MAGIC):
        image = _from_uf2(image, path)
    if len(image) > FLASH_BYTES:
        raise MeatnoseError(f"{path} does not fit the Pico's 2 MiB of flash.")
    if not _boots(image):
        raise MeatnoseError(f"{path} is not a UF2 or bin image that an RP2040 would boot.")
    return image


def _from_uf2(blocks: bytes, path: Path) -> bytes:
    if len(blocks) % _UF2_BLOCK.size:
        raise MeatnoseError(f"{path} is cut short, or too large for a Pico.")
    image = bytearray()
    for magic, _, address, size, _, count, family, data in _UF2_BLOCK.iter_unpack(blocks):
        start = address - _FLASH_ADDRESS
        if magic != _UF2_MAGIC or family != _UF2_RP2040_FAMILY or not 0 <= start < FLASH_BYTES:
            raise MeatnoseError(f"{path} is damaged, or for another chip than the RP2040.")
        if count * _UF2_BLOCK.size > len(blocks):
            raise MeatnoseError(f"{path} is cut short.")
        image = image.ljust(start + size, b"\xff")
        image[start : start + size] = data[:size]
    return bytes(image)


def _boots(image: bytes) -> bool:
    """The boot ROM's own check: a CRC-32 of the second stage (RP2040 datasheet, 2.8.1.3.1)."""
    if len(image) <= _BOOT_STAGE.size:
        return False
    stage, expected = _BOOT_STAGE.unpack_from(image)
    crc = 0xFFFFFFFF
    for byte in stage:
        crc ^= byte << 24
        for _ in range(8):
            crc = crc << 1 ^ (0x104C11DB7 if crc >> 31 else 0)
    return bool(crc == expected)


def _build(folder: Path, scratch: Path) -> None:
    environment = _unpack_compiler(scratch)
    source = _unpack_sources(scratch)
    port = source / "ports/rp2"
    for name, board in (("stock", port / "boards/RPI_PICO"), ("esp32-heap", _ESP32_HEAP)):
        build = scratch / name
        run(
            *("cmake", "-S", port, "-B", build, f"-DMICROPY_BOARD_DIR={board}"),
            *("-DPICO_NO_PICOTOOL=1", "-DPICO_BUILD_DOCS=0"),
            "-DFETCHCONTENT_FULLY_DISCONNECTED=ON",
            env=environment,
        )
        run("make", "-C", build, f"-j{os.cpu_count()}", "firmware", env=environment)
        shutil.copy(build / "firmware.bin", folder / f"{name}.bin")


def _unpack_compiler(scratch: Path) -> dict[str, str]:
    """Unpack the ARM compiler and cmake, and return the environment in which they run."""
    root = scratch / "compiler"
    archive = Archive(scratch / "host-archive", host_release())
    archive.fetch_with_dependencies("gcc-arm-none-eabi", "cmake")
    archive.fetch("gcc-arm-none-eabi", "binutils-arm-none-eabi", "libnewlib-arm-none-eabi")
    archive.fetch("libnewlib-dev", "libstdc++-arm-none-eabi-dev")
    archive.unpack(root)
    # The packages' own scripts would have made these two links.
    target = root / "usr/lib/arm-none-eabi"
    (target / "lib").symlink_to("newlib")
    (target / "include").symlink_to(root / "usr/include/newlib")
    # The linker asks for libstdc++ and takes nothing from it, so its 300 MB are not fetched.
    (target / "lib/libstdc++.a").write_bytes(b"!<arch>\n")
    return {
        **os.environ,
        "PATH": f"{root / 'usr/bin'}:{os.environ['PATH']}",
        "LD_LIBRARY_PATH": str(root / "usr/lib" / sysconfig.get_config_var("MULTIARCH")),
        "MICROPY_MPYCROSS": mpy_cross.mpy_cross,
    }


def _unpack_sources(scratch: Path) -> Path:
    source = scratch / "micropython"
    archive = Archive(scratch / "source-archive", MICROPYTHON_RELEASE)
    archive.unpack_source("micropython", source)
    archive.fetch("pico-sdk-source", "tinyusb-source")
    archive.unpack(scratch / "libraries")
    for library in ("pico-sdk", "tinyusb"):
        (source / "lib" / library).rmdir()
        (source / "lib" / library).symlink_to(scratch / "libraries/usr/src" / library)
    for library in ("micropython", "python-stdlib", "python-ecosys"):
        (source / "lib/micropython-lib" / library).mkdir()
    (source / "lib/micropython-lib/README.md").touch()
    for name, starts in _REMOVALS.items():
        file = source / "ports/rp2" / name
        lines = file.read_text().splitlines(keepends=True)
        file.write_text("".join(line for line in lines if not line.lstrip().startswith(starts)))
    with (source / "ports/rp2/boards/RPI_PICO/mpconfigboard.h").open("a") as settings:
        settings.write("#define MICROPY_SSL_MBEDTLS (0)\n#define MICROPY_PY_SSL (0)\n")
    return source
