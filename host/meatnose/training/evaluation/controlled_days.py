"""Gives each held-out day its control, from that day's own specimens, as a unit would have."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from meatnose.dataset.folds import Indices
from meatnose.evidence.judged import Judgement
from meatnose.model.inputs import Inputs
from meatnose.model.running import new_adjustment, play_control
from meatnose.training.inputs.measurements import Measurements
from meatnose_firmware.condition.trial import CONTROL_DUE
from meatnose_firmware.screening.adjustment import Adjustment
from meatnose_firmware.screening.control import TRIES
from meatnose_firmware.screening.verdict import MEASURED, UNSURE

if TYPE_CHECKING:
    from meatnose_firmware.screening.interface import Model as Module


@dataclass
class ControlledDays:
    """Each is by row. A day that has no specimens to spare for a control is judged without one."""

    adjustments: dict[int, Adjustment] = field(default_factory=dict)
    samples: set[int] = field(default_factory=set)  # every recording of a control's specimens
    on_trial: set[int] = field(default_factory=set)  # no control of its day passed

    def adjustment_of(self, row: int) -> Adjustment | None:
        """A copy, so that no test bears on the next, in whichever order they are judged."""
        return copy(self.adjustments.get(row))

    def as_counted(self, judgement: Judgement, row: int) -> Judgement:
        """A control's sample gets no verdict. A trial's verdict counts only if it is wrong."""
        if row in self.samples:
            return judgement._replace(outcome=UNSURE, reason=MEASURED, said=None, is_control=True)
        if row in self.on_trial and not judgement.is_wrong:
            return judgement._replace(outcome=UNSURE, reason=CONTROL_DUE, said=None)
        return judgement


def control_days(module: "Module", measured: Measurements, rows: Indices) -> ControlledDays:
    """The specimens of a control that does not pass stay among the tests."""
    days = ControlledDays()
    if not (controls := module.CONTROLS):
        return days
    labels = [module.LABELS[each] for each in (controls.clean, controls.adulterated)]
    for own in _whole_days(measured, rows):
        pairs = list(zip(*(_spare(measured, own, label) for label in labels), strict=False))
        for pair in pairs[:TRIES]:
            adjustment = new_adjustment(module)
            samples = (Inputs(measured.counts[row], measured.climates[row]) for row in pair)
            if play_control(module, adjustment, samples)[1]:
                used = measured.specimens[list(pair)]
                days.samples |= {row for row in own if measured.specimens[row] in used}
                days.adjustments |= dict.fromkeys(own, adjustment)
                break
        else:
            days.on_trial |= set(own if pairs else ())
    return days


def _whole_days(measured: Measurements, rows: Indices) -> Iterator[list[int]]:
    """Each unit's days that are held out whole, in the order of time."""
    days, held_out = defaultdict(list), set(rows.tolist())
    for row in measured.time_order:
        if (recording := measured.recordings[row]).day:
            days[recording.unit, recording.day].append(row)
    return (own for own in days.values() if held_out.issuperset(own))


def _spare(measured: Measurements, rows: Sequence[int], label: str) -> list[int]:
    """The first whole recording of each specimen, unless the label would have none left to test."""
    firsts: dict[int, int] = {}
    for row in rows:
        if measured.is_whole[row] and measured.recordings[row].label == label:
            firsts.setdefault(measured.specimens[row], row)
    return list(firsts.values()) if len(firsts) > 1 else []
