"""A model's parameters and card -> the source of the module that a unit runs."""

import math
from dataclasses import asdict
from datetime import date

import numpy as np

from meatnose.evidence.records import UnitEvidence
from meatnose.limits import LARGEST_COUNT
from meatnose.model.card import Card
from meatnose.model.controls import controls_record
from meatnose.model.parameters import Checkpoint, Parameters, Scorer, Windows
from meatnose.model.residue import residue_record
from meatnose.model.running import import_source
from meatnose.verdict_words import names_pork
from meatnose_codegen.emit import Name, Record, Value, emit_module
from meatnose_codegen.fitted import Distributions
from meatnose_codegen.paging import paginate
from meatnose_codegen.quantise import DISTANCE_UNIT, quantise_classifier, quantise_views
from meatnose_codegen.stages import FARTHEST, ZERO, Function, table_bytes
from meatnose_firmware.condition.trial import LIFE_DAYS
from meatnose_firmware.screening import selftest
from meatnose_firmware.screening.fit import INTERFACE

# Scores lie within half of ZERO either way, so no lead is more than this.
_NEVER = ZERO


class Program:
    """The module's integer functions and its constants, as screening/interface.pyi types them."""

    def __init__(self, parameters: Parameters) -> None:
        self._parameters = parameters
        self.functions: dict[str, Function] = {}
        windows = [
            part.windows
            for each in parameters.checkpoints
            for part in (each.classifier, each.views, each.odour)
        ]
        labels, onset = parameters.labels, parameters.onset
        self.constants: dict[str, Value] = {
            "INTERFACE": INTERFACE,
            "KIND": parameters.kind,
            "CHANNELS": parameters.channels,
            "TIMING": tuple(parameters.timing),
            "PROTOCOL": parameters.protocol,
            "LABELS": labels,
            "CLEAN": tuple(n for n, label in enumerate(labels) if label in parameters.clean),
            "REFUSED": tuple(n for n, label in enumerate(labels) if label in parameters.refused),
            "GUESSES": not (parameters.clean or any(map(names_pork, labels))),
            "UNIT_COUNTS": parameters.scale.kind == "counts",
            "HEALTH": tuple(Record("Limits", asdict(each)) for each in parameters.health),
            "TEMPERATURE_DC": parameters.temperature_dc,
            "HUMIDITY_DPCT": parameters.humidity_dpct,
            "BASELINE_COUNTS": parameters.baseline_counts,
            "RESIDUE_PERMILLE": parameters.residue_permille,
            "RESIDUE": residue_record(parameters),
            "CONTROLS": controls_record(parameters, _recipe),
            "HAAR_LEVEL": parameters.haar_level,
            "LAST_FRAME": parameters.last_frame,
            "ONSET": Record("OnsetRule", asdict(onset)) if onset else None,
            "BASELINE_ROWS": parameters.baseline_rows,
            "FEATURE_CAPACITY": max(each.recipe.size(len(parameters.channels)) for each in windows),
            "LAST_CHECKPOINT": parameters.last_checkpoint,
            "CHECKPOINTS": tuple(
                self._checkpoint(*each) for each in enumerate(parameters.checkpoints)
            ),
        }

    @property
    def table_bytes(self) -> int:
        return table_bytes(*self.functions.values())

    def add_evidence(self, card: Card) -> None:
        """What the trial rule and the screen need."""
        self.constants |= {
            "IDENTITY": card.identity,
            "STATUS": card.status,
            "FINDS": card.finds,
            "EVIDENCE": tuple(_evidence(*each) for each in card.units.items()),
        }

    def add_self_test(self) -> None:
        """A typical recording, and a swing between the rails that tries the clamps."""
        module, channels = import_source(self.source()), range(len(self._parameters.channels))
        rails = tuple(tuple(LARGEST_COUNT * ((at + n) % 2) for n in channels) for at in range(3))
        outlines = (np.array(each, "<u2").tobytes() for each in (self._parameters.outline, rails))
        self.constants["SELF_TEST"] = tuple(
            Record("SelfTest", {"knots": knots, "digest": selftest.digest(module, knots)})
            for knots in outlines
        )

    def source(self) -> str:
        return emit_module(self.functions, self.constants)

    def paged(self) -> tuple[str, bytes | None]:
        """The source for a unit, and the file of its tables if they are worth one."""
        pages = paginate(self.functions)
        return emit_module(self.functions, self.constants, pages), pages.file if pages else None

    def _checkpoint(self, index: int, checkpoint: Checkpoint) -> Record:
        classifier, views, odour = checkpoint.classifier, checkpoint.views, checkpoint.odour
        assert isinstance(views.classifier, Distributions)
        fields: dict[str, Value] = {
            "rows": classifier.windows.stop_row,
            "classifier": self._scorer(
                f"score_{index}", classifier, quantise_classifier(classifier.classifier)
            ),
            "views": self._scorer(f"views_{index}", views, quantise_views(views.classifier)),
        }
        check: dict[str, Value] = {
            "recipe": _recipe(odour.windows),
            "least_response": odour.least_response,
            # A distance stops growing at FARTHEST, and such a sample must not pass.
            "limit": min(math.ceil(odour.limit * DISTANCE_UNIT), FARTHEST - 1),
        }
        return Record("Checkpoint", fields | {"odour": Record("OdourCheck", check)})

    def _scorer(self, name: str, scorer: Scorer, function: Function) -> Record:
        margins = tuple(
            _NEVER if margin is None else min(math.floor(margin * function.unit), _NEVER)
            for margin in scorer.margins
        )
        score = self._named(name, function)
        return Record(
            "Scorer", {"recipe": _recipe(scorer.windows), "score": score, "margins": margins}
        )

    def _named(self, name: str, function: Function) -> Name:
        self.functions[name] = function
        return Name(name)


def _evidence(unit: str, evidence: UnitEvidence) -> Record:
    expires = evidence.expires
    bounds = (evidence.wrong_bound, evidence.miss_bound, evidence.false_alarm_bound)
    fields: dict[str, Value] = {
        "unit": unit,
        "status": evidence.status,
        "day": (expires - date(1970, 1, 1)).days - LIFE_DAYS if expires else None,
        "last_test": evidence.last_test or 0,
        "check_test": evidence.check_test or 0,
        "detected_percent": evidence.detected_percent,
        "figures": (
            evidence.tests,
            round(1000 * evidence.decided),
            *(round(1000 * each.upper) if each else None for each in bounds),
        ),
    }
    return Record("Evidence", fields)


def _recipe(windows: Windows) -> Value:
    """A plain tuple, since MicroPython keeps equal ones only once. See interface.pyi."""
    return (*windows.recipe.for_firmware(windows.rows), int(windows.logarithmic))
