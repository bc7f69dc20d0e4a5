"""What controls and confirmed tests say of a model on a unit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from meatnose.dataset.days import NIGHT
from meatnose.evidence.bounds import misses_exceed_bound
from meatnose.field.verdicts import VerdictRow
from meatnose.training.evidence import is_credible
from meatnose.training.inputs.selection import Selection
from meatnose.training.outcomes import Outcome
from meatnose_firmware.screening.verdict import DECIDED, UNSURE


@dataclass(frozen=True)
class FieldResults:
    """A verdict counts only for the very model that gave it."""

    confirmed: Sequence[VerdictRow]

    def added_to(
        self, outcomes: Sequence[Outcome], unit: str, identity: str, selection: Selection
    ) -> list[Outcome]:
        """In the order of time. A test whose trace was judged already does not count twice."""
        # By name too, since an erased unit uses its numbers again.
        numbers = {each.test for each in outcomes}
        judged = {each.name for each in selection.recordings if each.test in numbers}
        rows = [row for row in self._of(unit, identity) if row.recording not in judged]
        added = [each for row in rows if (each := _outcome(row, selection)) and is_credible(each)]
        if not added:
            return list(outcomes)
        merged = [each for each in outcomes if not each.time]
        for each in sorted((e for e in (*outcomes, *added) if e.time), key=lambda e: e.time or 0):
            last = merged[-1] if merged else each
            same_sitting = each.time and last.time and each.time - last.time < NIGHT
            merged.append(replace(each, day=last.day) if same_sitting and each in added else each)
        return merged

    def faults_on(self, unit: str, identity: str) -> Iterator[str]:
        rows = [row for row in self._of(unit, identity) if row.adulterated is not None]
        wrong = [row for row in rows if row.is_adulterated == (not row.adulterated)]
        remedy = "Check the sensors with `meatnose doctor`, and calibrate with new references."
        if failed := [str(row.test) for row in wrong if row.control]:
            yield f"It failed a control, in test {', '.join(failed)}. {remedy}"
        missed = [str(row.test) for row in wrong if row.is_adulterated]
        tries = sum(bool(row.is_adulterated) for row in rows)
        if misses_exceed_bound(len(missed), tries):
            yield (
                f"It missed {len(missed)} of {tries} confirmed findings, in test "
                f"{', '.join(missed)}, which its bounds cannot explain. {remedy}"
            )

    def _of(self, unit: str, identity: str) -> list[VerdictRow]:
        return [row for row in self.confirmed if (row.unit, row.model) == (unit, identity)]


def _outcome(row: VerdictRow, selection: Selection) -> Outcome | None:
    """None for a test that cannot be judged, or has no time to tell its day by."""
    label = row.label if row.label in selection.labels else None
    is_clean = label in selection.clean if label else row.is_adulterated is False
    is_known = label or (selection.clean and row.is_adulterated is not None)
    if not (is_known and row.time and row.outcome in (DECIDED, UNSURE)):
        return None
    day, decided = row.time.date().isoformat(), row.outcome == DECIDED
    wrong = row.adulterated == is_clean if selection.clean else row.predicted != label
    # A control may be the same piece all day.
    specimen = row.specimen or ((day, row.control) if row.control else row.test)
    return Outcome(
        row.unit,
        day,
        row.time,
        row.test,
        (label, specimen),
        label,
        is_clean,
        decided,
        decided and wrong,
    )
