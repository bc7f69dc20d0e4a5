"""Upgrades a model of format 2, whose odour check measured the distance to a few exemplars.

Its classifiers, views and margins stay as they are. The exemplars give way to the views' own
distance, for which it has no held-out limit, so it is a trial until it is trained again.
"""

from typing import Any

from meatnose.model.card import Card
from meatnose.model.parameters import FORMAT, Parameters

NO_ODOUR_CHECK = "Unknown odours: this model has no views to measure the distance with."
_TRAIN_AGAIN = (
    "It was trained by meatnose 0.2.0, whose margins let wrong verdicts through on some rigs. "
    "Train it again from its data set."
)
# If the classes were truly Gaussian, this share of a known odour's tests would be refused.
_REFUSED_SHARE = 0.01


def upgrade(card: dict[str, Any], stored: dict[str, Any]) -> tuple[Card, Parameters]:
    """It keeps its identity, which its verdicts name."""
    checkpoints = [each | {"odour": _odour_check(each)} for each in stored["checkpoints"]]
    changes = {
        "format": FORMAT,
        "checkpoints": checkpoints,
        "last_checkpoint": len(checkpoints) - 1,
    }
    parameters = Parameters.model_validate(stored | changes)
    skipped = [] if parameters.checkpoints[-1].views else [NO_ODOUR_CHECK]
    changes = {
        "format": FORMAT,
        "status": "provisional" if card["status"] == "validated" else card["status"],
        "reasons": [_TRAIN_AGAIN, *card["reasons"]],
        "skipped_checks": card["skipped_checks"] + skipped,
        "units": {
            unit: evidence | {"status": "trial", "reasons": [_TRAIN_AGAIN, *evidence["reasons"]]}
            for unit, evidence in card["units"].items()
        },
    }
    return Card.model_validate(card | changes), parameters


def _odour_check(checkpoint: dict[str, Any]) -> dict[str, Any]:
    from scipy.special import chdtri

    odour, views = checkpoint["odour"], checkpoint["views"]
    limit = chdtri(len(views["classifier"]["means"][0]), _REFUSED_SHARE) if views else 0
    return {"windows": odour["windows"], "least_response": odour["least_response"], "limit": limit}
