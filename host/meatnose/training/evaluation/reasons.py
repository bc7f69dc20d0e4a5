"""What the tests of shortcuts and disturbances hold against a model, in words."""

from collections.abc import Iterator, Mapping, Sequence

from meatnose.evidence.bounds import FALSE_ALARM_BOUND, MISS_BOUND, WRONG_BOUND, percent
from meatnose.evidence.validation import INTERLEAVE
from meatnose.model.card import Disturbed, Shortcut, Suspect
from meatnose.training.evaluation.disturbances import DESCRIPTIONS

NO_DELAY_PHASE = (
    "The recordings have no delay phase, so drift cannot be told from odour. "
    "Record clean air before each sample."
)
_WARNINGS = {
    "climate": ("Temperature and humidity alone predict the label", INTERLEAVE),
    "length": (
        "The length or rate of a recording alone predicts the label",
        "The model sees neither, but the classes were not all recorded in the same way.",
    ),
    "missing_values": (
        "Missing climate readings alone predict the label",
        "The model does not see them, but the rig changed between classes.",
    ),
    "order": (
        "The classes were recorded apart in time: a recording's place in the order predicts "
        "its label",
        INTERLEAVE,
    ),
}


def shortcut_warnings(shortcuts: Sequence[Shortcut]) -> list[str]:
    return [
        f"{_WARNINGS[each.name][0]} {_how_well(each)}. {_WARNINGS[each.name][1]}"
        for each in shortcuts
        if each.found and each.name in _WARNINGS
    ]


def shortcut_faults(shortcuts: Sequence[Shortcut]) -> Iterator[str]:
    for shortcut in shortcuts:
        if shortcut.name == "air" and shortcut.found:
            yield (
                f"Clean air alone predicts the label {_how_well(shortcut)}, so the model may have "
                f"learnt when a class was recorded. {INTERLEAVE}"
            )


def within_bounds(figures: Disturbed) -> bool:
    if figures.missed is None or figures.false_alarms is None:
        return figures.wrong <= WRONG_BOUND * figures.tries
    return figures.missed <= MISS_BOUND and figures.false_alarms <= FALSE_ALARM_BOUND


def disturbed_faults(disturbed: Mapping[str, Disturbed]) -> Iterator[str]:
    for kind, figures in disturbed.items():
        if not within_bounds(figures):
            yield (
                f"Where {DESCRIPTIONS[kind]}, {figures.wrong} of {figures.tries} copies of "
                "held-out recordings got a wrong verdict. The samples must give a clear rise from "
                "clean air, and at least two sensors must tell the labels apart by the kind of "
                "odour, and not only by its strength."
            )


def withheld_faults(withheld: Sequence[str]) -> Iterator[str]:
    if withheld:
        yield (
            "It decides nothing, and says UNSURE to every sample. On held-out recordings it was "
            "wrong too often, or all its answers rested on one sensor. Record more days, and "
            "check the sensors and the labels."
        )


def suspect_advice(suspects: Sequence[Suspect]) -> Iterator[str]:
    if suspects:
        yield (
            f"First review the suspects, whose labels look wrong ({len(suspects)} on this unit). "
            "Each counts as an error until you relabel it or leave it out with `meatnose review`."
        )


def _how_well(shortcut: Shortcut) -> str:
    return f"{percent(shortcut.accuracy)} of the time, where chance is {percent(shortcut.chance)}"
