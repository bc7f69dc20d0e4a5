"""Judged tests that a test writes down itself, for the rules of evidence."""

from datetime import UTC, datetime, timedelta
from itertools import count

from meatnose.evidence.judged import JudgedTest, Judgement
from meatnose.evidence.standing import Subject

SHARES = {"beef": 0, "pork25": 25, "pork": 100}
SUBJECT = Subject(tuple(SHARES), True, SHARES)
FIRST_MORNING = datetime.now(UTC).replace(hour=8, minute=0) - timedelta(days=30)


class Unit:
    """Numbers its tests, and dates them from thirty days ago on."""

    def __init__(self):
        self._numbers = count(1)

    def test(self, day, label, answer="right", control=False, **fields):
        """`answer` is "right", "wrong" or "unsure"."""
        number, side = next(self._numbers), SHARES[label] > 0
        said = {"right": side, "wrong": not side, "unsure": None}[answer]
        outcome, reason = ("unsure", "margin") if said is None else ("decided", None)
        judgement = Judgement(outcome, reason, None, said, None, label, side, control)
        time = FIRST_MORNING + timedelta(days=day - 1, seconds=number)
        return JudgedTest(judgement, "aa", number, time, f"day{day}", number)._replace(**fields)

    def day(self, day, specimens=3, answer="right", **fields):
        return [
            self.test(day, label, answer, **fields) for _ in range(specimens) for label in SHARES
        ]

    def days(self, count=4, specimens=10):
        return [each for day in range(1, count + 1) for each in self.day(day, specimens)]

    def field(self, day, answers, label="pork", model="m1", **fields):
        return [
            self.test(day, label, answer, is_planned=False, model=model, **fields)
            for answer in answers
        ]
