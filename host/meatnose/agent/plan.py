"""What to record on a day, in which order, and what is still lacking after it."""

import math
import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from meatnose.dataset import AIR, Recording
from meatnose.dataset.days import with_true_days
from meatnose.dataset.specimens import specimen_of
from meatnose.evidence import bounds

# With three days, one that is unlike the other two often leaves too few verdicts decided.
PLANNED_DAYS = 4
_SPECIMENS_A_BLANK = 8


@dataclass(frozen=True)
class Turn:
    label: str
    piece: int  # counts the day's specimens of this label, from 1
    name: str = field(compare=False)  # of its recording, which a retake changes
    specimen: str


@dataclass(frozen=True)
class Need:
    what: str  # such as "days" or "clean specimens"
    have: int
    wanted: int

    @property
    def lacking(self) -> int:
        return max(0, self.wanted - self.have)


def specimens_for_validation(shares: Mapping[str, int | None]) -> dict[str, int]:
    """How many of each label to record a day. The fewest days are enough if all goes well."""

    def a_day(decided: float) -> int:
        return math.ceil(decided / bounds.LEAST_DECIDED / bounds.FEWEST_DAYS)

    return {
        label: max(a_day(needed / len(labels)), a_day(bounds.DETECTED_SPECIMENS))
        for labels, needed in _sides(shares).values()
        for label in labels
    }


def blanks_for(specimen_count: int) -> int:
    return math.ceil(specimen_count / _SPECIMENS_A_BLANK)


def deal(counts: Mapping[str, int], unit: str, day: str, in_step: bool = False) -> list[Turn]:
    """A random order that spreads each label over the whole day, so that drift favours none.

    A day gives every unit the same order, every time. Units `in_step` share their specimens too.
    """
    places = {}
    for label, count in counts.items():
        chance = random.Random(repr((day, label)))
        for piece in range(1, count + 1):
            name = f"{day} {unit} {label} {piece}"
            turn = Turn(label, piece, name, f"{day} {label} {piece}" if in_step else name)
            # The day opens with a blank, which shows that the chamber is clean.
            places[turn] = 0 if (label, piece) == (AIR, 1) else (piece - chance.random()) / count
    return sorted(places, key=places.__getitem__)


def needs(own: Sequence[Recording], shares: Mapping[str, int | None]) -> list[Need]:
    """What a validated model takes of one unit's recordings, by count. The days come first."""
    sides = _sides(shares)
    side_of = {label: name for name, (labels, _) in sides.items() for label in labels}
    own = [each for each in with_true_days(own) if each.label in side_of and each.is_planned]
    kinds = {(each.day, side_of[str(each.label)] if len(sides) > 1 else each.label) for each in own}
    days = sum(count > 1 for day, count in Counter(day for day, _ in kinds).items() if day)
    specimens = Counter(side_of[str(label)] for label, _ in set(map(specimen_of, own)))
    return [Need("days", days, PLANNED_DAYS)] + [
        Need(f"{name}specimens", specimens[name], math.ceil(decided / bounds.LEAST_DECIDED))
        for name, (_, decided) in sides.items()
    ]


def still_lacking(own: Sequence[Recording], shares: Mapping[str, int | None]) -> str:
    """Only `train` can tell what the recordings show."""
    days, *specimens = needs(own, shares)
    lacking = [f"{each.lacking} {each.what}" for each in specimens if each.lacking]
    if days.lacking:
        lacking.insert(0, f"{days.lacking} of {days.wanted} days, each after a night's break")
    if not lacking:
        return "That is enough to train on. `meatnose train` says if it takes more."
    may_do = days.have >= bounds.FEWEST_DAYS
    try_now = " `meatnose train` may find that enough already." if may_do else ""
    return f"Still lacking for a validated model on this unit: {'; '.join(lacking)}.{try_now}"


def _sides(shares: Mapping[str, int | None]) -> dict[str, tuple[list[str], int]]:
    """The labels that share a bound, and how many decided specimens it takes."""
    clean = [label for label, share in shares.items() if share == 0]
    others = [label for label in shares if label not in (*clean, AIR)]
    sides = {
        "clean ": (clean, bounds.specimens_needed(bounds.FALSE_ALARM_BOUND)),
        "adulterated " if clean else "": (others, bounds.specimens_needed(bounds.MISS_BOUND)),
    }
    return {name: side for name, side in sides.items() if side[0]}
