"""What a model is on one unit, and until when."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from meatnose.evidence.bounds import PANEL_SPECIMENS
from meatnose.model.card import UnitEvidence, UnitStatus, is_past
from meatnose.training.inputs.selection import Selection
from meatnose.training.outcomes import (
    Outcome,
    by_day,
    day_figures,
    decided_share,
    detected_percent,
    error_bound,
    side,
    specimens_by_label,
)
from meatnose_firmware.condition.trial import LIFE_DAYS

SIMULATED = "Its recordings are simulated. Record real specimens on a real unit."


def is_credible(outcome: Outcome) -> bool:
    """A time that has not come yet was taken from a mistaken clock."""
    return not outcome.time or outcome.time < datetime.now(UTC) + timedelta(days=1)


def unit_evidence(
    outcomes: Sequence[Outcome], selection: Selection, earned: UnitStatus, reasons: Sequence[str]
) -> UnitEvidence:
    """`earned` holds unless there are `reasons` against it, or its time is over."""
    dated = _renewing_day(outcomes, selection.labels)
    times = [each.time for each in dated if each.time]
    expires = min(times).date() + timedelta(days=LIFE_DAYS) if times else None
    reasons = list(reasons)
    if any(each.simulated for each in selection.recordings):
        reasons.insert(0, SIMULATED)
    elif is_past(expires):
        reasons.append(
            f"It expired on {expires}, {LIFE_DAYS} days after its evidence. To renew it, record "
            f"{PANEL_SPECIMENS} fresh specimens of each label and train again. If the sensors "
            "have drifted too far for that, calibrate."
        )
    sides = bool(selection.clean)
    return UnitEvidence(
        status="trial" if reasons else earned,
        reasons=reasons,
        expires=expires,
        last_test=next((each.test for each in reversed(dated) if each.test), None),
        tests=len(outcomes),
        decided=decided_share(outcomes),
        wrong_bound=error_bound(outcomes),
        miss_bound=error_bound(side(outcomes, is_clean=False)) if sides else None,
        false_alarm_bound=error_bound(side(outcomes, is_clean=True)) if sides else None,
        detected_percent=detected_percent(outcomes, selection) if earned == "validated" else None,
        days=[day_figures(*each) for each in by_day(outcomes).items()],
    )


def _renewing_day(outcomes: Sequence[Outcome], labels: Sequence[str]) -> Sequence[Outcome]:
    """The latest day from which the days that passed still hold a whole panel, else the first."""
    days = by_day(outcomes)
    if any(each.time for each in outcomes):
        days = by_day(each for each in outcomes if each.time)
    panel: list[Outcome] = []
    for day, own in reversed(days.items()):
        if day_figures(day, own).passed:
            panel += own
            counts = specimens_by_label(panel)
            if all(counts[label] >= PANEL_SPECIMENS for label in labels):
                return own
    return next(iter(days.values()), outcomes)
