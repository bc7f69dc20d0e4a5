"""Why a model is not validated on a unit, and what to record next."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from meatnose.evidence.bounds import (
    FALSE_ALARM_BOUND,
    FEWEST_DAYS,
    LEAST_DECIDED,
    MISS_BOUND,
    WRONG_BOUND,
    specimens_needed,
)
from meatnose.model.card import Disturbed, ErrorBound, Shortcut
from meatnose.training.evaluation.disturbances import DESCRIPTIONS
from meatnose.training.inputs.measurements import Measurements
from meatnose.training.outcomes import (
    Outcome,
    by_day,
    day_figures,
    decided_share,
    error_bound,
    side,
)

_INTERLEAVE = "Record every class on every day, in a random order, as `meatnose record` does."
_WARNINGS = {
    "climate": ("Temperature and humidity alone predict the label", _INTERLEAVE),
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
        _INTERLEAVE,
    ),
}


def shortcut_warnings(shortcuts: Sequence[Shortcut]) -> list[str]:
    return [
        f"{_WARNINGS[each.name][0]} {_how_well(each)}. {_WARNINGS[each.name][1]}"
        for each in shortcuts
        if each.found and each.name in _WARNINGS
    ]


def design_faults(
    measured: Measurements,
    outcomes: Sequence[Outcome],
    by_whole_days: bool,
    shortcuts: Sequence[Shortcut],
) -> Iterator[str]:
    clean = measured.selection.clean
    if not measured.schedule.baseline:
        yield (
            "The recordings have no delay phase, so drift cannot be told from odour. "
            "Record clean air before each sample."
        )

    days = by_day(outcomes)
    kinds = ({each.is_clean if clean else each.label for each in own} for own in days.values())
    day_count = sum(len(each) > 1 for each in kinds)
    days_of_specimen = defaultdict(set)
    for day, own in days.items():
        for each in own:
            days_of_specimen[each.specimen].add(day)
    if day_count < FEWEST_DAYS:
        both = "both clean and adulterated specimens" if clean else "more than one class"
        yield (
            f"It takes {FEWEST_DAYS} days on one unit that each hold {both}, with a night between "
            f"them, and this unit has {day_count}. Until then the model may have learnt the day. "
            f"{_INTERLEAVE}"
        )
    elif not by_whole_days:
        yield (
            "Whole days could not be held out. Give every recording its day, and record each "
            "class on more than one day."
        )
    elif reused := sum(len(each) > 1 for each in days_of_specimen.values()):
        yield (
            f"Held-out days were not wholly new: {reused} specimens were also recorded on other "
            "days. Use new specimens each day, and give each a name of its own."
        )

    for shortcut in shortcuts:
        if shortcut.name == "air" and shortcut.found:
            yield (
                f"Clean air alone predicts the label {_how_well(shortcut)}, so the model may have "
                f"learnt when a class was recorded. {_INTERLEAVE}"
            )


def error_faults(measured: Measurements, outcomes: Sequence[Outcome]) -> Iterator[str]:
    groups = [("", list(outcomes), "Wrong verdicts", WRONG_BOUND)]
    if measured.selection.clean:
        groups = [
            ("adulterated ", side(outcomes, is_clean=False), "Misses", MISS_BOUND),
            ("clean ", side(outcomes, is_clean=True), "False alarms", FALSE_ALARM_BOUND),
        ]
    for kind, own, errors, limit in groups:
        if own and decided_share(own) < LEAST_DECIDED:
            yield (
                f"Only {percent(decided_share(own))} of the {kind}recordings were decided, and it "
                f"takes {percent(LEAST_DECIDED)}. {_least_decided(own)}"
            )
        if (bound := error_bound(own)).upper > limit:
            yield (
                f"{errors} could be as high as {percent(bound.upper)} ({bound.failed} of "
                f"{bound.specimens} decided {kind}specimens), and must be within "
                f"{percent(limit)}. {_remedy(measured, kind, bound, limit)}"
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
                "held-out recordings got a wrong verdict. It takes a clear rise from clean air, "
                "and more than one sensor that tells the labels apart by more than strength."
            )


def withheld_faults(withheld: Sequence[str]) -> Iterator[str]:
    if withheld:
        yield (
            f"It never says {' or '.join(withheld)}: on held-out recordings that could not be kept "
            f"from being wrong over {percent(WRONG_BOUND)} of the time. Record more days, and "
            "check the sensors and the labels."
        )


def percent(share: float) -> str:
    return f"{100 * share:.3g} %"


def _least_decided(outcomes: Sequence[Outcome]) -> str:
    labels = sorted({each.label for each in outcomes if each.label})
    hardest = min(
        labels,
        key=lambda label: decided_share([e for e in outcomes if e.label == label]),
        default=None,
    )
    advice = "Record more days" + (f", above all of {hardest!r}." if hardest else ".")
    days = [day_figures(*each) for each in by_day(outcomes).items()]
    if len(days) < 2:
        return advice
    worst = min(days, key=lambda each: each.decided / each.tests)
    return f"The worst day was {worst.day}, with {worst.decided} of {worst.tests}. {advice}"


def _remedy(measured: Measurements, kind: str, bound: ErrorBound, limit: float) -> str:
    if bound.failed > limit * bound.specimens and bound.failed > 2:
        return "More of the same will not mend that: check the sensors and the labels."
    more = specimens_needed(limit, bound.failed) - bound.specimens
    remedy = f"Record at least {more} more {kind}specimens"
    if any(each.specimen is None for each in measured.recordings):
        return f"{remedy}, and name them: unnamed recordings count as one specimen a group."
    return f"{remedy}."


def _how_well(shortcut: Shortcut) -> str:
    return f"{percent(shortcut.accuracy)} of the time, where chance is {percent(shortcut.chance)}"
