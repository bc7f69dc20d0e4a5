"""From the firmware's and a model's source to the files that a board runs."""

import functools
import re
from typing import TYPE_CHECKING

from meatnose import resources
from meatnose.image.compiler import Target, compile_modules
from meatnose.image.names import with_short_names
from meatnose_codegen.paging import TABLES_FILE

if TYPE_CHECKING:
    from meatnose.model import Model

MODEL_FILE = "model.mpy"

_ONLY_A_DOCSTRING = re.compile(r'"""[^"]*"""\s*')


def firmware_sources() -> dict[str, str]:
    """By each module's path in the package."""
    package = resources.FIRMWARE_PACKAGE
    return {
        path.relative_to(package).as_posix(): path.read_text("utf-8")
        for path in sorted(package.rglob("*.py"))
    }


def firmware_files(target: Target) -> dict[str, bytes]:
    return dict(_firmware_files(tuple(firmware_sources().items()), target))


@functools.lru_cache(maxsize=1)
def _firmware_files(sources: tuple[tuple[str, str], ...], target: Target) -> dict[str, bytes]:
    # MicroPython takes any folder for a package, and an empty __init__ would only cost heap.
    modules = {
        name: _without_imports_for_types(text)
        for name, text in sources
        if not _ONLY_A_DOCSTRING.fullmatch(text)
    }
    package = resources.FIRMWARE_PACKAGE.name
    compiled = compile_modules(with_short_names(modules), target, package)
    return {f"{package}/{name}": code for name, code in compiled.items()}


def _without_imports_for_types(source: str) -> str:
    """Their names would stay in the heap. The compiler drops dead code, and no line moves."""
    return source.replace("\nTYPE_CHECKING = False\nif TYPE_CHECKING:\n", "\n\nif False:\n")


def model_files(model: "Model", target: Target) -> dict[str, bytes]:
    module, tables = model.program.paged()
    return compile_modules({"model.py": module}, target) | ({TABLES_FILE: tables} if tables else {})
