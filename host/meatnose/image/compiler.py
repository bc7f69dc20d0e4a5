"""Compiles modules with the mpy-cross that suits a board."""

import subprocess
import tempfile
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import mpy_cross
from mpy_cross import versions

from meatnose import viper
from meatnose.errors import MeatnoseError
from meatnose.files.durable import write_scratch

# In the order of py/persistentcode.h. The first is a MicroPython with no native code.
_ARCHITECTURES = (
    None, "x86", "x64", "armv6", "armv6m", "armv7m", "armv7em", "armv7emsp", "armv7emdp",
    "xtensa", "xtensawin", "rv32imc",
)  # fmt: skip
_OLDEST_FORMAT = (6, 3)
# So that the board's memory limits a model, and not the compiler's 2 MB.
_ROOMY_HEAP = ("-X", "heapsize=64M")


@dataclass(frozen=True)
class Target:
    """What a MicroPython can import."""

    mpy_format: tuple[int, int]
    architecture: str | None

    @classmethod
    def reported(cls, mpy: int) -> "Target":
        """The target of a MicroPython whose `sys.implementation._mpy` has this value."""
        mpy_format, architecture = (mpy & 0xFF, mpy >> 8 & 3), mpy >> 10 & 15
        if mpy_format < _OLDEST_FORMAT:
            raise MeatnoseError(
                "This board's MicroPython is too old. Install version 1.23 or later from "
                "micropython.org/download."
            )
        known = architecture < len(_ARCHITECTURES)
        return cls(mpy_format, _ARCHITECTURES[architecture] if known else None)


def compile_modules(
    sources: Mapping[str, str], target: Target, package: str | None = None
) -> dict[str, bytes]:
    """Each `name.py` as `name.mpy`.

    Within a `package`, a traceback gives the module's dotted name in place of its file's, since
    the heap holds that name anyway.
    """
    program = _find_mpy_cross(target)
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(4) as pool:

        def compile_one(number: int, name: str) -> tuple[str, bytes]:
            source = Path(folder, f"{number}.py")
            text = sources[name] if target.architecture else viper.as_bytecode(sources[name])
            write_scratch(source, text.encode())
            options = [f"-march={target.architecture}"] if target.architecture else []
            module = f"{package}.{name.removesuffix('.py').replace('/', '.')}"
            options += ["-s", module if package else name]
            done = subprocess.run([program, *_ROOMY_HEAP, *options, source], capture_output=True)
            if done.returncode:
                cause = done.stderr.decode(errors="replace").strip()
                raise MeatnoseError(f"mpy-cross cannot compile {name}: {cause}")
            return name.removesuffix(".py") + ".mpy", source.with_suffix(".mpy").read_bytes()

        return dict(pool.map(compile_one, range(len(sources)), sources))


def _find_mpy_cross(target: Target) -> str:
    wanted = "{}.{}".format(*target.mpy_format)
    formats = [mpy_format for _, mpy_format in versions.__versions__]
    # Every format since 1.23's is 6.3, so the newest program serves all boards so far.
    if wanted != formats[0]:
        raise MeatnoseError(
            f"This board's MicroPython imports .mpy format {wanted}, and the installed mpy-cross "
            f"writes {formats[0]}. Install the mpy-cross of the board's MicroPython version."
        )
    mpy_cross.fix_perms()
    return str(mpy_cross.mpy_cross)
