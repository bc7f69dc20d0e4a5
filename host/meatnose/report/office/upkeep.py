"""What the data set itself needs: tests that it lacks, conflicts, and files that await a person."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from meatnose.dataset import load_dataset
from meatnose.field.access import not_taken_in
from meatnose.field.catching_up import REBUILT
from meatnose.field.changes import Conflict
from meatnose.field.gaps import Gap, find_gaps, list_numbers
from meatnose.field.journal import Journal
from meatnose.field.strays import unmerged_strays
from meatnose.report.office.words import Words

# A loss may have no remedy, so after this long it is no longer a duty. The unit's facts keep it.
_REMINDER_DAYS = 7


@dataclass
class Upkeep:
    gaps: dict[str, list[Gap]] = field(default_factory=dict)  # by unit
    conflicts: list[Conflict] = field(default_factory=list)
    not_taken: list[str] = field(default_factory=list)
    strays: list[str] = field(default_factory=list)
    rebuilt: date | None = None  # the day on which the journal was last found missing


def read_upkeep(dataset: Path, journal: Journal) -> Upkeep:
    recordings, rebuilt = load_dataset(dataset).recordings, journal.fact(REBUILT)
    return Upkeep(
        gaps={unit: find_gaps(journal, unit, recordings) for unit in journal.units()},
        conflicts=journal.conflicts(),
        not_taken=not_taken_in(dataset),
        strays=[each.name for each in unmerged_strays(dataset, journal)],
        rebuilt=date.fromisoformat(rebuilt) if rebuilt else None,
    )


def urgent_upkeep(upkeep: Upkeep, names: dict[str, str], today: date, say: Words) -> Iterator[str]:
    yield from _gaps(upkeep, names, today, say, unsaved=True)
    yield from (say("do_not_taken", file=file) for file in upkeep.not_taken)
    if upkeep.strays:
        yield say("do_strays", files=", ".join(upkeep.strays))
    if upkeep.conflicts:
        yield say("do_conflicts", count=len(upkeep.conflicts))


def other_upkeep(upkeep: Upkeep, names: dict[str, str], today: date, say: Words) -> Iterator[str]:
    yield from _gaps(upkeep, names, today, say, unsaved=False)
    if _is_recent(upkeep.rebuilt, today):
        yield say("do_rebuilt", day=upkeep.rebuilt)


def _gaps(
    upkeep: Upkeep, names: dict[str, str], today: date, say: Words, unsaved: bool
) -> Iterator[str]:
    for unit, gaps in upkeep.gaps.items():
        if recent := [g for g in gaps if g.is_unsaved == unsaved and _is_recent(g.noticed, today)]:
            yield say(
                "do_unsaved" if unsaved else "do_absent",
                unit=names.get(unit, unit),
                count=sum(gap.size for gap in recent),
                tests=list_numbers(recent),
            )


def _is_recent(day: date | None, today: date) -> bool:
    return day is not None and (today - day).days <= _REMINDER_DAYS
