"""Starts the firmware and the model that /unit.json names. docs/link.md describes the layout."""

import gc
import sys

# A file of the owner's, such as json.py, would be imported in place of the built-in module.
OWNERS_PATH, sys.path[:] = sys.path[:], [".frozen"]

import json
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from meatnose_firmware.screening.interface import Model


def load_model(folder: str) -> "Model | None":
    """The model module, or None: a unit with no model can still record and be pulled."""
    sys.path.insert(0, folder)
    try:
        return __import__("model")
    except Exception as error:
        sys.print_exception(error)
        return None


def move_packages(folder: str) -> None:
    """Say where the firmware's further modules are to be found."""
    modules: Any = sys.modules
    for name in modules:
        if name.startswith("meatnose_firmware") and hasattr(modules[name], "__path__"):
            modules[name].__path__ = "/".join([folder] + name.split(".")[1:])


def start() -> None:
    with open("/unit.json") as file:
        unit = json.load(file)
    if unit["format"] != 1:
        raise ValueError("unit.json has the unknown format %s" % unit["format"])
    config, firmware, model = unit["config"], unit["firmware"], unit["model"]
    del unit, file

    # The model's constants need the largest blocks, so it loads while the heap is in one piece.
    gc.collect()
    module = load_model(model["folder"]) if model else None
    sys.path.insert(0, firmware["folder"])
    folder, version = firmware["folder"] + "/meatnose_firmware", firmware["version"]
    del firmware, model
    # Each module keeps its path in the heap, where relative ones take 2 kB less.
    __import__("meatnose_firmware")
    os.chdir(folder)
    try:
        move_packages(".")
        from meatnose_firmware.app import run

        run(config, module, version)
    finally:
        os.chdir("/")
        move_packages(folder)


try:
    start()
finally:
    sys.path.extend(folder for folder in OWNERS_PATH if folder != ".frozen")
