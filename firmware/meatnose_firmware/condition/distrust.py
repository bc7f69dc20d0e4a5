"""What a unit remembers against its models. Neither time nor flashing makes it forget."""

from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from meatnose_firmware.screening.interface import Evidence

    # One of [_FAILED, reason, test], [ERASED, None, the evidence's day, its last test], and
    # [CONTROL, ...], with which release 0.2.0 marked a failed control.
    Mark = list[Any]

# The reasons for a failure.
CONTROL = "control"
MISSED = "missed"
ERASED = "erased"
_FAILED = "failed"
_KEPT_MARKS = const(8)


def failure_in(marks: "list[Mark]") -> "tuple[str, int] | None":
    """The reason for the unit's latest failure, and the number of the test that showed it."""
    return (marks[0][1], marks[0][2]) if marks and marks[0][0] == _FAILED else None


def has_unnumbered_failure(marks: "list[Mark]") -> bool:
    return not failure_in(marks) and any(mark[0] == CONTROL for mark in marks)


def with_failure(marks: "list[Mark]", reason: str, test: int) -> "list[Mark]":
    """Only the latest failure is kept, since a check that clears it clears the others too."""
    known = failure_in(marks)
    if known and known[1] >= test:
        return marks
    return [[_FAILED, reason, test]] + marks[1 if known else 0 :]


def erased_mark(evidence: "Evidence") -> "Mark":
    """The count of tests since this evidence is lost, for every model that rests on it."""
    return [ERASED, None, evidence.day, evidence.last_test]


def with_erasure(marks: "list[Mark]", evidence: "Evidence") -> "list[Mark]":
    mark = erased_mark(evidence)
    # The first mark stays, since it may be the failure.
    return marks if mark in marks else marks[:1] + (marks[1:] + [mark])[-_KEPT_MARKS:]
