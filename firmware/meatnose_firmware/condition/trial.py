"""When a model's verdicts count only as a trial. The unit and `flash` both ask here."""

from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from meatnose_firmware.screening.interface import Evidence, Model

# Sensors drift, so a model wears out.
LIFE_DAYS = const(90)
LIFE_TESTS = const(2000)
WARNING_DAYS = const(14)
WARNING_TESTS = const(200)
# The one reason for a trial that leaves the model's status as it is.
CONTROL_DUE = "control_due"


def evidence_on(model: "Model", unit: str) -> "Evidence | None":
    for evidence in model.EVIDENCE:
        if evidence.unit == unit:
            return evidence
    return None


def trial_reason(
    model: "Model",
    unit: str,
    day: int | None,
    test: int | None,
    failure: "tuple[str, int] | None" = None,
) -> str | None:
    """Why test number `test`, on this unit and this day since 1970, would be a trial.

    `failure` is the reason for the unit's latest failure, and the number of its test.
    """
    evidence = evidence_on(model, unit)
    if failure and not (evidence and evidence.check_test > failure[1]):
        return failure[0]
    if evidence and days_left(evidence, day) == 0 and model.STATUS != "simulated":
        return "age"
    if all(each.status == "trial" for each in ((evidence,) if evidence else model.EVIDENCE)):
        return "status"
    if model.CLEAN and not model.CONTROLS:
        return "no_controls"
    if not model.UNIT_COUNTS:
        return "counts"
    if not evidence:
        return "unit"
    # A day's grace, for a computer in the wrong time zone.
    if day is not None and evidence.day is not None and day < evidence.day - 1:
        return "clock"
    if test is None:
        return None
    if test <= evidence.last_test:
        return "erased"
    return "tests" if tests_left(evidence, test) == 0 else None


def days_left(evidence: "Evidence", day: int | None) -> int | None:
    """The days of the model's life from `day` on, once they are few enough for a warning."""
    if day is None or evidence.day is None:
        return None
    return _if_few(evidence.day + LIFE_DAYS + 1 - day, WARNING_DAYS)


def tests_left(evidence: "Evidence", test: int) -> int | None:
    """The tests of the model's life from `test` on, once they are few enough for a warning."""
    return _if_few(evidence.last_test + LIFE_TESTS + 1 - test, WARNING_TESTS)


def _if_few(left: int, few: int) -> int | None:
    return max(left, 0) if left <= few else None
