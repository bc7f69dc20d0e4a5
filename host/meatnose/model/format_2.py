"""Upgrades a model of format 2, whose odour check measured the distance to a few exemplars.

Its classifiers, views and margins stay as they are. The exemplars give way to the views' own
distance, for which it has no held-out limit, so it is a trial until it is trained again.
"""

from typing import Any

import numpy as np
from pydantic import TypeAdapter

from meatnose.model.card import Card
from meatnose.model.exemplars import enclosing_views
from meatnose.model.parameters import FORMAT, Parameters, Windows
from meatnose_codegen.fitted import Projection

_TRAIN_AGAIN = (
    "It was trained by meatnose 0.2.0, whose margins let wrong verdicts through on some rigs. "
    "Train it again from its data set."
)
# If the classes were truly Gaussian, this share of a known odour's tests would be refused.
_REFUSED_SHARE = 0.01


def upgrade(card: dict[str, Any], stored: dict[str, Any]) -> tuple[Card, Parameters]:
    """It keeps its identity, which its verdicts name."""
    checkpoints = [_checkpoint(each, stored) for each in stored["checkpoints"]]
    changes = {
        "format": FORMAT,
        "checkpoints": checkpoints,
        "last_checkpoint": len(checkpoints) - 1,
    }
    parameters = Parameters.model_validate(stored | changes)
    changes = {
        "format": FORMAT,
        "status": "provisional" if card["status"] == "validated" else card["status"],
        "reasons": [_TRAIN_AGAIN, *card["reasons"]],
        "units": {
            unit: evidence | {"status": "trial", "reasons": [_TRAIN_AGAIN, *evidence["reasons"]]}
            for unit, evidence in card["units"].items()
        },
    }
    return Card.model_validate(card | changes), parameters


def _checkpoint(checkpoint: dict[str, Any], model: dict[str, Any]) -> dict[str, Any]:
    from scipy.special import chdtri

    odour, views = checkpoint["odour"], checkpoint["views"]
    if views:
        limit = chdtri(len(views["classifier"]["means"][0]), _REFUSED_SHARE)
    else:
        # A model of one channel had no views.
        distance, limits = odour["distances"][0], odour["limits"][0]
        views, limit = enclosing_views(
            TypeAdapter(Windows).validate_python(odour["windows"]),
            TypeAdapter(Projection).validate_python(distance["projection"]),
            np.array(distance["points"]),
            max(limits) * max(distance["scales"]),
            (len(model["labels"]), len(limits), len(model["channels"])),
        )
    return checkpoint | {"views": views, "odour": odour | {"limit": limit}}
