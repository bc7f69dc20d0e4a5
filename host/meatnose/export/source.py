"""From a model to one source file."""

import json
from itertools import product
from pathlib import Path
from typing import Any, Literal

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from m2cgen import ast
from m2cgen.interpreters import CInterpreter, PythonInterpreter

from meatnose.errors import MeatnoseError
from meatnose.export.stages import classifier_stages
from meatnose.files.durable import write_atomically
from meatnose.limits import LARGEST_COUNT
from meatnose.model import Model
from meatnose.model.features import STATISTICS, Recipe, window_features
from meatnose.model.parameters import Parameters
from meatnose_codegen.fitted import Classifier
from meatnose_firmware.screening.features import (
    DEVIATION_BITS,
    LOG_FRACTION_BITS,
    LOG_KNEE_BITS,
    LOG_ZERO,
    RESISTANCE_FRACTION_BITS,
    UNCHANGED,
)
from meatnose_firmware.screening.health import RAIL_COUNTS

Language = Literal["python", "c"]

_MARK = "Made by `meatnose export`"
_INTERPRETERS = {"python": PythonInterpreter, "c": CInterpreter}
_COMMENT_SIGNS = {"python": "#", "c": "//"}


def export_model(model: Model, language: Language, out: Path) -> None:
    """An export may replace an export, and nothing else."""
    if out.is_dir():
        raise MeatnoseError(f"{out} is a folder. --out names the file to write.")
    if out.exists() and out.stat().st_size:
        with out.open("rb") as file:
            if _MARK.encode() not in file.read(200):
                raise MeatnoseError(
                    f"{out} is not an earlier export, and would be overwritten. "
                    "Choose another --out."
                )
    source = _source(model, language)
    out.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(out, source.encode("ascii"))


def _source(model: Model, language: Language) -> str:
    card, classifier = model.card, model.parameters.checkpoints[-1].classifier.classifier
    environment = Environment(
        loader=PackageLoader(__package__),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    # Users' text appears only through these, on one line, in quotes and in ASCII.
    environment.filters |= {"quoted": json.dumps, "python_string": ascii, "c_string": _c_string}
    header = environment.get_template("header.txt").render(
        mark=_MARK, card=card, **_feature_facts(model.parameters)
    )
    stages = classifier_stages(classifier)
    return environment.get_template(f"{language}.txt").render(
        header="\n".join(
            f"{_COMMENT_SIGNS[language]} {line}".rstrip() for line in header.splitlines()
        ),
        labels=card.labels,
        feature_count=len(classifier.projection.mean),
        duels=isinstance(classifier, Classifier) and classifier.duels,
        stages=stages,
        functions=[
            _function(language, f"{stage.name}_{index}", value)
            for stage in stages
            for index, value in enumerate(stage.values)
        ],
    )


def _feature_facts(parameters: Parameters) -> dict[str, Any]:
    windows = parameters.checkpoints[-1].classifier.windows
    recipe = windows.recipe.over(windows.rows)
    correction, *_ = recipe.for_firmware(windows.rows)
    statistics = [name for name in STATISTICS if name in recipe.statistics]
    ends = _windows(recipe.windows, windows.rows)
    return {
        "frames": parameters.last_frame,
        "onset": parameters.onset,
        "corrects_residue": bool(parameters.residue),
        "baseline": parameters.baseline_rows,
        "unchanged": UNCHANGED[correction],
        "logarithmic": windows.logarithmic,
        "logarithm": (LOG_ZERO, 1 << LOG_FRACTION_BITS, 1 << LOG_KNEE_BITS),
        "octave": 1 << RESISTANCE_FRACTION_BITS,
        "rail": RAIL_COUNTS,
        "deviation_steps": 1 << DEVIATION_BITS,
        "largest_count": LARGEST_COUNT,
        "features": list(product(ends, parameters.channels, statistics)),
    }


def _windows(count: int, rows: range) -> list[list[int]]:
    """Each window's first and last row, as the features themselves see the row numbers."""
    numbers = np.arange(rows.stop, dtype=np.uint16).reshape(1, -1, 1)
    recipe = Recipe("none", ("minimum", "maximum"), count)
    ends = window_features(numbers, np.zeros((1, 1), np.int64), recipe, rows)
    windows: list[list[int]] = ends.reshape(-1, 2).tolist()
    return windows


def _function(language: Language, name: str, value: ast.Expr) -> str:
    lines = _INTERPRETERS[language](function_name=name).interpret(value).splitlines()
    # The file names the maths library once, at its top.
    return "\n".join(line for line in lines if not line.startswith(("import ", "#include ")))


def _c_string(text: str) -> str:
    # Octal escapes end after three digits. Two question marks could start a trigraph.
    characters = (
        chr(byte) if 32 <= byte < 127 and byte not in b'"\\?' else f"\\{byte:03o}"
        for byte in text.encode()
    )
    return f'"{"".join(characters)}"'
