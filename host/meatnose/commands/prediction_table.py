"""What `predict` and `replay` print."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict

from meatnose.commands import console
from meatnose.model.prediction import Prediction
from meatnose_firmware.screening.verdict import DECIDED, FAULT, UNSURE


def print_predictions(predictions: Sequence[Prediction], as_json: bool = False) -> None:
    if as_json:
        console.print_json(
            [
                {key: value for key, value in asdict(each).items() if key != "finds"}
                for each in predictions
            ]
        )
        return
    console.print_table(
        ("Recording", "Label", "Verdict", "Best label", "Seconds"),
        (
            (each.recording, each.label, each.verdict, each.predicted, f"{each.seconds:g}")
            for each in predictions
        ),
    )
    outcomes = Counter(each.outcome for each in predictions if not each.control)
    counts = ", ".join(f"{outcomes[name]} {name}" for name in (DECIDED, UNSURE, FAULT))
    print(f"\n{outcomes.total()} recordings: {counts}.")
    if controls := [each.passed for each in predictions if each.passed is not None]:
        print(f"{sum(controls)} of {len(controls)} controls passed.")
    if trials := sum(bool(each.trial) for each in predictions):
        print(f"{trials} verdicts are a TRIAL, for want of a control that passed.")
