"""What a model is on one unit, and until when."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from meatnose.dataset.order import Moment
from meatnose.evidence.bounds import DETECTED_SPECIMENS, PANEL_SPECIMENS
from meatnose.evidence.check import latest_check
from meatnose.evidence.failure import Failure, UnitHistory
from meatnose.evidence.judged import JudgedTest
from meatnose.evidence.records import UnitEvidence, UnitStatus, check_began, is_past
from meatnose.evidence.tallies import (
    by_day,
    count_tests,
    day_figures,
    decided_among,
    decided_share,
    field_error,
    of_side,
    wrong_among,
)
from meatnose.evidence.validation import cautious_bound, planned_among
from meatnose_firmware.condition.trial import LIFE_DAYS

SIMULATED = "Its recordings are simulated. Record real specimens on a real unit."


@dataclass(frozen=True)
class Subject:
    """What the rules need to know of the model itself."""

    labels: tuple[str, ...]
    has_sides: bool  # it has clean labels, and so says FOUND or NO ... FOUND
    pork_percent: Mapping[str, int | None]
    is_simulated: bool = False


def is_credible(test: JudgedTest) -> bool:
    """A time that has not come yet was taken from a mistaken clock."""
    return not test.time or test.time < datetime.now(UTC) + timedelta(days=1)


def standing_failure(
    tests: Sequence[JudgedTest], labels: Sequence[str], history: UnitHistory
) -> Failure | None:
    """The unit's failure, unless these held-out tests hold a check that came after it."""
    check = latest_check(planned_among(tests), labels)
    return history.failure_since(Moment(check[0].test, check[0].time) if check else None)


def failure_after(evidence: UnitEvidence, history: UnitHistory) -> Failure | None:
    """A card is written once, so it does not know of a failure that came later."""
    return history.failure_since(check_began(evidence.check_test, evidence.expires))


def unit_evidence(
    tests: Sequence[JudgedTest],
    subject: Subject,
    history: UnitHistory,
    earned: UnitStatus,
    reasons: Sequence[str] = (),
) -> UnitEvidence:
    """The model has the `earned` status, unless it has `reasons`, a failure or its age against it.

    The tests are one unit's, in the order of time.
    """
    planned = planned_among(tests)
    check = latest_check(planned, subject.labels)
    dated = _first_day_of_life(planned, check)
    times = [each.time for each in dated if each.time]
    expires = min(times).date() + timedelta(days=LIFE_DAYS) if times else None
    reasons = list(reasons)
    if subject.is_simulated:
        reasons.insert(0, SIMULATED)
    elif is_past(expires):
        reasons.append(
            f"It expired on {expires}, {LIFE_DAYS} days after its evidence. To renew it, record "
            f"{PANEL_SPECIMENS} fresh specimens of each label and train again. If the sensors "
            "have drifted too far for that, calibrate."
        )
    if failure := standing_failure(tests, subject.labels, history):
        reasons.insert(0, failure.describe())
    misses, false_alarms = (
        cautious_bound(of_side(tests, adulterated)) if subject.has_sides else None
        for adulterated in (True, False)
    )
    return UnitEvidence(
        status="trial" if reasons else earned,
        reasons=reasons,
        expires=expires,
        last_test=next((each.test for each in reversed(dated) if each.test), None),
        # A unit compares only the numbers, which an erased unit uses twice.
        check_test=check[0].test if check and not failure else None,
        tests=count_tests(planned),
        decided=decided_share(planned),
        wrong_bound=cautious_bound(tests),
        miss_bound=misses,
        false_alarm_bound=false_alarms,
        detected_percent=_detected_percent(tests, subject) if earned == "validated" else None,
        days=[day_figures(*each) for each in by_day(planned).items()],
        field=field_error(history.confirmed),
    )


def _first_day_of_life(
    tests: Sequence[JudgedTest], check: Sequence[JudgedTest]
) -> Sequence[JudgedTest]:
    """A model's life runs from the day on which its latest check began, or else its first day."""
    days = by_day([each for each in tests if each.time] or tests)
    return days[str(check[0].day)] if check else next(iter(days.values()), tests)


def _detected_percent(tests: Sequence[JudgedTest], subject: Subject) -> int | None:
    """The smallest share of pork that enough specimens showed, with no miss at it or above it."""

    def share(test: JudgedTest) -> int | None:
        return subject.pork_percent.get(test.judgement.label or "")

    adulterated = of_side(tests, adulterated=True)
    missed_at = max((share(each) or 100 for each in wrong_among(adulterated)), default=0)
    specimens = {(share(each), each.specimen) for each in decided_among(planned_among(adulterated))}
    found = Counter(its_share for its_share, _ in specimens)
    enough = [each for each, count in found.items() if each and count >= DETECTED_SPECIMENS]
    return min((each for each in enough if each > missed_at), default=None)
