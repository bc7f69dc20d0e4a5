"""Held-out tests -> the figures on a model's card."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from meatnose.dataset.folds import Groups, Mask
from meatnose.dataset.specimens import specimen_of
from meatnose.evidence.judged import UNNAMED_UNIT, JudgedTest
from meatnose.evidence.tallies import error_bound, of_side
from meatnose.model.card import (
    CheckpointFigures,
    Disturbed,
    Exposed,
    HeldOut,
    LabelFigures,
    Strangers,
)
from meatnose.training.evaluation.held_out import DisturbedTest, HeldOutTest
from meatnose.training.evaluation.odd_sensors import odd_sensors
from meatnose.training.inputs.measurements import Measurements


def judged_tests(
    measured: Measurements, groups: Groups, tests: Sequence[HeldOutTest]
) -> list[JudgedTest]:
    """Recordings that name no specimen may all be of one, so each group of them counts once."""
    judged, odd = [], odd_sensors(measured)
    for test in tests:
        each = measured.recordings[test.row]
        group = (each.day,) if groups.by == "specimen" else int(groups.numbers[test.row])
        judged.append(
            JudgedTest(
                judgement=test.judgement,
                unit=each.unit or UNNAMED_UNIT,
                test=each.test,
                time=each.recorded_at,
                day=each.day,
                specimen=specimen_of(each, unnamed=group),
                is_planned=each.is_planned,
                odd_sensors=odd.get((each.unit, each.day), ()),
            )
        )
    return judged


def held_out_figures(
    measured: Measurements, groups: Groups, fold_count: int, tests: Sequence[HeldOutTest]
) -> HeldOut:
    controls = sum(test.judgement.is_control for test in tests)
    tests = [test for test in tests if not test.judgement.is_control]
    selection, judged = measured.selection, judged_tests(measured, groups, tests)
    decided, wrong = _decided_and_wrong(tests)
    seconds = np.array([test.seconds for test in tests])
    labels = np.array([each.judgement.label for each in judged], dtype=object)
    is_clean = np.isin(labels, selection.clean)
    # A test that stopped at its verdict cannot be made to answer at a later checkpoint.
    is_whole = measured.is_whole[[test.row for test in tests]]
    forced = np.array([test.forced for test in tests], dtype=object)[is_whole]
    floating_point = np.array([test.floating_point for test in tests], dtype=object)[is_whole]
    truth = labels[is_whole]

    def label_figures(label: str) -> LabelFigures:
        own = labels == label
        answers = Counter(forced[truth == label, -1])
        return LabelFigures(
            label=label,
            recordings=own.sum(),
            decided=decided[own].sum(),
            wrong=wrong[own].sum(),
            bound=error_bound(each for each in judged if each.judgement.label == label),
            forced={each: answers[each] for each in selection.labels},
        )

    def checkpoint_figures(index: int) -> CheckpointFigures:
        # An onset that comes late takes its checkpoints with it.
        is_last = index == forced.shape[1] - 1
        by_now = is_last | (seconds <= measured.schedule.seconds(index))
        return CheckpointFigures(
            seconds=measured.schedule.seconds(index),
            forced_error=np.mean(forced[:, index] != truth),
            decided=np.mean(decided & by_now),
            wrong=np.mean(wrong & by_now),
        )

    reasons = (test.judgement.reason for test in tests)
    sides = bool(selection.clean)
    return HeldOut(
        grouped_by=groups.by,
        folds=fold_count,
        controls=controls,
        accuracy=np.mean(forced[:, -1] == truth),
        decided=decided.mean(),
        wrong=wrong.sum() / max(decided.sum(), 1),
        missed=wrong[~is_clean].mean() if sides else None,
        false_alarms=wrong[is_clean].mean() if sides else None,
        median_seconds=np.median(seconds),
        wrong_bound=error_bound(judged),
        miss_bound=error_bound(of_side(judged, adulterated=True)) if sides else None,
        false_alarm_bound=error_bound(of_side(judged, adulterated=False)) if sides else None,
        undecided=dict(Counter(filter(None, reasons)).most_common()),
        integer_agreement=np.mean(forced[:, -1] == floating_point),
        labels=[label_figures(label) for label in selection.judged_labels],
        checkpoints=[checkpoint_figures(index) for index in range(forced.shape[1])],
    )


def disturbed_figures(
    measured: Measurements, tests: Sequence[DisturbedTest]
) -> dict[str, Disturbed]:
    def figures(own: Sequence[DisturbedTest]) -> Disturbed:
        decided, wrong = _decided_and_wrong(own)
        is_clean = measured.class_is_clean[measured.classes[[test.row for test in own]]]
        missed, false_alarms = (
            wrong[among].sum() / max(among.sum(), 1) if measured.selection.clean else None
            for among in (~is_clean, is_clean)
        )
        return Disturbed(
            tries=len(own),
            decided=decided.sum(),
            wrong=wrong.sum(),
            missed=missed,
            false_alarms=false_alarms,
        )

    kinds = dict.fromkeys(test.kind for test in tests)
    return {kind: figures([test for test in tests if test.kind == kind]) for kind in kinds}


def exposed_figures(measured: Measurements, tests: Sequence[HeldOutTest]) -> Exposed | None:
    channels = len(measured.selection.channels)
    exposed = [test.exposed_channels for test in tests if measured.is_whole[test.row]]
    return Exposed(cases=channels * len(exposed), exposed=sum(exposed)) if channels > 1 else None


def stranger_figures(tests: Sequence[HeldOutTest]) -> dict[str, Strangers]:
    counts = Counter(str(test.judgement.label) for test in tests)
    refused = Counter(test.judgement.label for test in tests if not test.judgement.is_decided)
    return {
        label: Strangers(recordings=count, refused=refused[label])
        for label, count in sorted(counts.items())
    }


def _decided_and_wrong(tests: Sequence[HeldOutTest | DisturbedTest]) -> tuple[Mask, Mask]:
    decided = np.array([test.judgement.is_decided for test in tests], dtype=bool)
    return decided, np.array([test.judgement.is_wrong for test in tests], dtype=bool)
