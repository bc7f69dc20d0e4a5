"""A model's tests on recordings that it had not seen, and what they show on each unit."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from meatnose.dataset.folds import Fold, Groups, held_out_folds, held_out_groups
from meatnose.errors import MeatnoseError
from meatnose.evidence.judged import UNNAMED_UNIT, JudgedTest
from meatnose.evidence.standing import is_credible
from meatnose.evidence.validation import day_faults, error_faults
from meatnose.model.card import Shortcut
from meatnose.training.evaluation import card_figures, reasons
from meatnose.training.evaluation.held_out import DisturbedTest, HeldOutModel, HeldOutTest
from meatnose.training.inputs.measurements import Measurements


@dataclass(frozen=True)
class CrossValidation:
    measured: Measurements
    groups: Groups
    fold_count: int
    tests: list[HeldOutTest]  # in the order of time
    disturbed_tests: list[DisturbedTest]
    shortcuts: list[Shortcut]
    stranger_tests: list[HeldOutTest]  # of the labels to refuse, which are not among `tests`

    @cached_property
    def judged(self) -> list[JudgedTest]:
        return card_figures.judged_tests(self.measured, self.groups, self.tests)

    @property
    def units(self) -> list[str]:
        return sorted({each.unit for each in self.judged})

    def tests_on(self, unit: str) -> list[JudgedTest]:
        return [each for each in self.judged if each.unit == unit and is_credible(each)]

    def faults_on(self, unit: str) -> Iterator[str]:
        """Why this unit's tests do not validate the model there."""
        measured, tests = self.measured, self.tests_on(unit)
        has_sides = bool(measured.selection.clean)
        if not measured.schedule.baseline:
            yield reasons.NO_DELAY_PHASE
        yield from day_faults(tests, has_sides, self.groups.by == "day")
        yield from reasons.shortcut_faults(self.shortcuts)
        yield from error_faults(
            tests, has_sides, all(each.specimen for each in measured.recordings)
        )
        own = [
            test
            for test in self.disturbed_tests
            if (measured.recordings[test.row].unit or UNNAMED_UNIT) == unit
        ]
        yield from reasons.disturbed_faults(card_figures.disturbed_figures(measured, own))

    def warnings(self) -> list[str]:
        warnings = reasons.shortcut_warnings(self.shortcuts)
        if times := [each.time for each in self.judged if each.time and not is_credible(each)]:
            warnings.append(
                f"{len(times)} recordings are dated as late as {max(times).date()}, which has not "
                "come yet, so they are no evidence. Put this computer's clock right, or their "
                "recorded_at in index.csv."
            )
        for label, figures in card_figures.stranger_figures(self.stranger_tests).items():
            if passed := figures.recordings - figures.refused:
                warnings.append(
                    f"{passed} of {figures.recordings} held-out recordings of {label!r} got a "
                    "verdict, and should have been refused. Record more of it, at varied strengths."
                )
        return warnings


def plan_folds(measured: Measurements) -> tuple[Groups, list[Fold]]:
    groups = held_out_groups(measured.recordings, measured.selection.clean)
    folds = held_out_folds(measured.classes, groups)
    whole_classes = (measured.classes[known][measured.is_whole[known]] for known, _ in folds)
    if not all(measured.can_learn(classes) for classes in whole_classes):
        raise MeatnoseError(
            f"Too few recordings: with one {groups.by} held out, too little is left to learn "
            f"from. Record more of each class, in another {groups.by}."
        )
    return groups, folds


def assess(
    measured: Measurements,
    groups: Groups,
    models: Iterator[HeldOutModel],
    shortcuts: list[Shortcut],
) -> CrossValidation:
    tests: list[HeldOutTest] = []
    disturbed_tests: list[DisturbedTest] = []
    count = 0
    for model in models:
        tests += model.tests()
        disturbed_tests += model.disturbed_tests()
        count += 1
    places = {row: place for place, row in enumerate(measured.time_order)}
    tests.sort(key=lambda test: places[test.row])
    strangers = [test for test in tests if measured.is_stranger[test.row]]
    tests = [test for test in tests if not measured.is_stranger[test.row]]
    return CrossValidation(measured, groups, count, tests, disturbed_tests, shortcuts, strangers)
