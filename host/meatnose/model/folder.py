"""A model's folder: its parameters, its card, its report, and its module for people to read."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from meatnose.dataset import Dataset, Recording
from meatnose.errors import MeatnoseError
from meatnose.files.durable import finish_replacing, replace_together
from meatnose.model import format_1, format_2
from meatnose.model.card import Card
from meatnose.model.inputs import Inputs, inputs_for
from meatnose.model.module import Program
from meatnose.model.parameters import FORMAT, Parameters, short_hash
from meatnose.model.running import import_source

if TYPE_CHECKING:
    from meatnose_firmware.screening.interface import Model as Module

PARAMETERS = "model.json"
CARD = "card.json"
MODULE = "model.py"
REPORT = "report.html"


# Its arrays cannot be compared with ==, so a model equals only itself.
@dataclass(frozen=True, eq=False)
class Model:
    path: Path
    card: Card
    parameters: Parameters

    @cached_property
    def program(self) -> Program:
        program = Program(self.parameters)
        program.add_evidence(self.card)
        program.add_self_test()
        return program

    @cached_property
    def module(self) -> "Module":
        """Generated afresh. The folder's model.py is never run."""
        return import_source(self.program.source())

    @property
    def report_path(self) -> Path:
        return self.path / REPORT

    def inputs(self, dataset: Dataset, recording: Recording) -> Inputs:
        return inputs_for(self.parameters, dataset, recording)


def load_model(path: Path | str) -> Model:
    """Nothing in the folder is executed. A model of an older format is upgraded in memory."""
    path = Path(path)
    finish_replacing(path)
    if not (path / CARD).is_file():
        cause = f"it has no {CARD}" if path.is_dir() else "there is no such folder"
        raise MeatnoseError(f"{path} is not a model: {cause}. `meatnose train` makes one.")
    with _reading(path / CARD) as text:
        stored = json.loads(text)
        if stored["format"] > FORMAT:
            raise MeatnoseError(
                f"{path} has model format {stored['format']}, and this meatnose reads up to "
                f"format {FORMAT}. Upgrade meatnose."
            )
        card, parameters = _READERS[stored["format"]](path, stored)
    return Model(path, card, parameters)


def check_destination(path: Path) -> None:
    """A model may replace a model, and nothing else."""
    if path.exists() and not path.is_dir():
        raise MeatnoseError(f"{path} is a file. A model needs a folder.")
    finish_replacing(path)
    if not (path / CARD).exists():
        for name in (PARAMETERS, MODULE, REPORT):
            if (path / name).exists():
                raise MeatnoseError(
                    f"{path} is not a model, and its {name} would be overwritten. "
                    "Choose another --out."
                )


def save_model(model: Model, report: str) -> None:
    """The folder then holds the whole new model, or, if this fails, the whole old one."""
    card = model.card.model_dump(mode="json")
    contents = {
        PARAMETERS: model.parameters.as_text(),
        MODULE: model.program.source(),
        REPORT: report,
        CARD: json.dumps(card | {"checksum": _checksum(card)}, indent=2, ensure_ascii=False) + "\n",
    }
    had_model = (model.path / CARD).exists()
    replace_together(model.path, {name: text.encode() for name, text in contents.items()})
    if had_model:
        (model.path / format_1.CLASSIFIER).unlink(missing_ok=True)


def _read_format_3(path: Path, stored: dict[str, Any]) -> tuple[Card, Parameters]:
    with _reading_parameters(path, stored) as text:
        return Card.model_validate(stored), Parameters.model_validate_json(text)


def _read_format_2(path: Path, stored: dict[str, Any]) -> tuple[Card, Parameters]:
    with _reading_parameters(path, stored) as text:
        return format_2.upgrade(stored, json.loads(text))


@contextmanager
def _reading_parameters(path: Path, card: dict[str, Any]) -> Iterator[str]:
    # The card's status lifts the trial, so a slip in an editor must not pass.
    if card.pop("checksum") != _checksum(card):
        raise ValueError("the checksum is wrong")
    with _reading(path / PARAMETERS) as text:
        if short_hash(text) != card["identity"]:
            raise ValueError("the identity is wrong")
        yield text


def _read_format_1(path: Path, stored: dict[str, Any]) -> tuple[Card, Parameters]:
    with _reading(path / format_1.CLASSIFIER) as text:
        classifier = format_1.parse_classifier(text, stored["identity"])
    with _reading(path / MODULE) as text:
        module = format_1.parse_module(text, stored["identity"])
    return format_1.upgrade(stored, module, classifier)


_READERS: dict[int, Callable[[Path, dict[str, Any]], tuple[Card, Parameters]]] = {
    1: _read_format_1,
    2: _read_format_2,
    3: _read_format_3,
}


def _checksum(card: dict[str, Any]) -> str:
    return short_hash(json.dumps(card, sort_keys=True))


@contextmanager
def _reading(path: Path) -> Iterator[str]:
    try:
        yield path.read_text(encoding="utf-8-sig")
    except (ValueError, LookupError, TypeError, SyntaxError) as error:
        raise MeatnoseError(
            f"{path} is damaged, or was changed after training. Train it again."
        ) from error
