"""The evidence as a model's card stores it. docs/models.md describes each field."""

import datetime
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from meatnose.dataset.order import Moment
from meatnose_firmware.condition.trial import LIFE_DAYS

UnitStatus = Literal["validated", "calibrated", "trial"]


def is_past(day: datetime.date | None) -> bool:
    """Days are counted in UTC, as on a unit."""
    return day is not None and day < datetime.datetime.now(datetime.UTC).date()


def check_began(check_test: int | None, expires: datetime.date | None) -> Moment | None:
    """When a model's latest check began. Its life is counted from that day."""
    if not check_test:
        return None
    if not expires:
        return Moment(check_test, None)
    day = expires - datetime.timedelta(days=LIFE_DAYS)
    return Moment(check_test, datetime.datetime.combine(day, datetime.time(), datetime.UTC))


class ErrorBound(BaseModel, frozen=True):
    """It counts decided specimens. One wrong recording fails its specimen."""

    failed: int
    specimens: int
    upper: float  # one-sided 95 % Clopper-Pearson bound on the share that fails


class DayFigures(BaseModel, frozen=True):
    day: str
    date: datetime.date | None
    tests: int
    decided: int
    wrong: int
    passed: bool  # no verdict was wrong, and enough tests were decided
    undecided: dict[str, int] = {}  # reason: tests, the commonest first
    odd_sensors: list[str] = []  # how sensors differed from the other days


@dataclass(frozen=True)
class FieldError:
    """The counts of one unit's confirmed tests, under all of its models."""

    confirmed: int
    decided: int
    wrong: int
    adulterated: int
    missed: int
    clean: int
    false_alarms: int


class UnitEvidence(BaseModel, frozen=True):
    """What one unit's own tests showed, on specimens that the model had not seen."""

    status: UnitStatus
    reasons: list[str]  # why it is a trial, and what to do
    expires: datetime.date | None  # its last day; None where the recordings have no times
    last_test: int | None  # the unit's count of tests at its evidence
    check_test: int | None = None  # the first test of the latest check that passed
    tests: int = 0
    decided: float = 0
    wrong_bound: ErrorBound | None = None
    miss_bound: ErrorBound | None = None
    false_alarm_bound: ErrorBound | None = None
    detected_percent: int | None = None
    days: list[DayFigures] = []
    field: FieldError | None = None

    @property
    def has_expired(self) -> bool:
        return is_past(self.expires)


class Check(BaseModel, frozen=True):
    """The counts are of specimens."""

    specimens: int
    controls: int = 0  # those of the specimens that adjusted the unit, and so got no verdict
    decided: int
    wrong: int
    passed: bool
