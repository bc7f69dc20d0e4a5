"""A model's references for its control -> the integers that a unit adjusts itself by."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from meatnose.errors import MeatnoseError
from meatnose.model.parameters import Parameters, Windows
from meatnose_codegen.emit import Record, Value
from meatnose_codegen.fitted import Floats
from meatnose_firmware.screening.adjustment import STEP, WEIGHT_BITS, along

_LARGEST_WEIGHT = (1 << 14) - 1
_LARGEST_WORD = (1 << 15) - 1


def controls_record(parameters: Parameters, recipe_of: Callable[[Windows], Value]) -> Value:
    """The module's CONTROLS, as screening/interface.pyi types it."""
    if not (controls := parameters.controls):
        return None
    pair = [parameters.labels.index(each) for each in (controls.clean, controls.adulterated)]
    references, midpoint = [], list[int]()
    for reference in controls.references:
        clean, adulterated = np.array(reference.means)[pair]
        weights: tuple[int, ...] = ()
        step = b""
        if reference.discriminants:
            (direction,) = np.diff(np.array(reference.discriminants)[pair], axis=0)
            weights = _weights(direction, adulterated - clean, STEP << WEIGHT_BITS)
            step = (adulterated - clean).clip(-_LARGEST_WORD, _LARGEST_WORD).astype("<i2").tobytes()
        fields: dict[str, Value] = {
            "recipe": recipe_of(reference.windows),
            "start": len(midpoint),
            "stop": len(midpoint) + len(clean),
            "weights": weights,
            "origin": along(weights, clean.tolist()),
            "step": step,
        }
        references.append(Record("Reference", fields))
        midpoint += ((clean + adulterated) // 2).tolist()
    (rise,) = np.diff(np.array(controls.rises)[pair], axis=0)
    # The weather moves all channels alike, so that direction is given the least weight.
    air_direction = np.linalg.solve(np.eye(len(rise)) + 1, rise)
    return Record(
        "Controls",
        {
            "clean": pair[0],
            "adulterated": pair[1],
            "references": tuple(references),
            "midpoint": np.array(midpoint, "<u2").tobytes(),
            "air_weights": _weights(air_direction, rise, STEP),
        },
    )


def with_control_labels(parameters: Parameters, labels: list[str]) -> Parameters:
    """The same model, with these two labels as the samples of its control."""
    if not parameters.controls:
        cause = "was trained before controls adjusted a unit. Train it again"
        cause = cause if parameters.clean else "has no clean labels, so it takes no control"
        raise MeatnoseError(f"This model {cause}.")
    others = (*parameters.clean, *parameters.refused)
    adulterated = [each for each in parameters.labels if each not in others]
    if len(labels) != 2 or labels[0] not in parameters.clean or labels[1] not in adulterated:
        raise MeatnoseError(
            f"--controls takes one clean label ({', '.join(parameters.clean)}) and then one "
            f"adulterated label ({', '.join(adulterated)}), not {', '.join(labels) or 'none'}."
        )
    controls = replace(parameters.controls, clean=labels[0], adulterated=labels[1])
    return parameters.model_copy(update={"controls": controls})


def _weights(direction: Floats, step: Floats, length: int) -> tuple[int, ...]:
    """The direction, scaled so that it gives the step this length."""
    weights = direction * length / (direction @ step or 1)
    return tuple(np.rint(weights).clip(-_LARGEST_WEIGHT, _LARGEST_WEIGHT).astype(int).tolist())
