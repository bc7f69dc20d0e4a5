"""What the journal shows: counts by place, seller, unit and model, and each sensor's baseline."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, NamedTuple

from meatnose.dataset.names import spelling_key
from meatnose.evidence.failure import Failure
from meatnose.evidence.judged import JudgedTest, Judgement
from meatnose.evidence.tallies import Tally
from meatnose.field.journal import Journal
from meatnose.field.judging import field_tests, histories_of
from meatnose.link.status import Status, shift_percent
from meatnose.verdict_words import PORK
from meatnose_firmware.condition.wear import RECENT_TESTS
from meatnose_firmware.screening.verdict import FAULT, STOPPED, UNSURE

REGULAR, TRIAL, SIMULATED = STANDINGS = ("regular", "trial", "simulated")


class Kind(NamedTuple):
    """Verdicts of one kind are never added to another's on a page."""

    standing: str
    finds: str  # the screen's word, or "" for a model that names classes

    def rank(self) -> tuple[int, bool, str]:
        return STANDINGS.index(self.standing), self.finds != PORK, self.finds


class Site(NamedTuple):
    """Where and when. The place and seller are spelling keys, and "" if nobody has said."""

    place: str
    seller: str
    day: str  # an ISO date, or "" if the unit's clock was unset
    model: str


class Awaiting(NamedTuple):
    """A sample that needs a strip or a laboratory."""

    time: str
    unit: str
    test: int
    place: str
    seller: str
    kind: Kind
    reason: str | None  # for UNSURE


@dataclass
class Run:
    """One unit's verdicts of one kind by one model."""

    tally: Tally = field(default_factory=Tally)
    confirmed: list[JudgedTest] = field(default_factory=list)  # without the controls


@dataclass
class UnitFindings:
    runs: dict[tuple[Kind, str], Run] = field(default_factory=lambda: defaultdict(Run))
    baselines: dict[str, dict[str, float]] = field(default_factory=dict)  # by channel and day
    # By channel and day: its response in that day's control, in percent against training.
    shifts: dict[str, dict[str, float]] = field(default_factory=dict)
    # The model of each of its last few tests that had no fault, and whether it said UNSURE.
    recent: deque[tuple[str, bool]] = field(default_factory=lambda: deque(maxlen=RECENT_TESTS))
    stopped: int = 0  # by the button or a power cut, before their verdicts
    model: str = ""  # the one that it was last known to hold
    pulled: datetime | None = None
    status: Status | None = None  # at that pull
    failure: Failure | None = None  # one that no check has cleared, whatever `since` is

    @property
    def expires(self) -> date | None:
        return self.status.expires if self.status else None

    @property
    def finds(self) -> str:
        """The word of the last model that gave a verdict."""
        return next((kind.finds for kind, _ in reversed(self.runs)), PORK)

    def current_runs(self) -> list[Run]:
        return [run for (_, model), run in self.runs.items() if model == self.model]


@dataclass
class Findings:
    units: dict[str, UnitFindings] = field(default_factory=lambda: defaultdict(UnitFindings))
    # Controls and stopped tests belong to no site.
    sites: dict[Kind, Counter[tuple[Site, Judgement]]] = field(
        default_factory=lambda: defaultdict(Counter)
    )
    awaiting: list[Awaiting] = field(default_factory=list)  # findings, oldest first
    unsure: list[Awaiting] = field(default_factory=list)  # those with no result, oldest first
    model_days: dict[str, str] = field(default_factory=dict)  # when each came into use
    spellings: dict[str, str] = field(default_factory=dict)  # the commonest, by spelling key
    undated: int = 0  # tests that `since` could not place, and so left out

    def kinds(self) -> list[Kind]:
        found = {kind for unit in self.units.values() for kind, _ in unit.runs}
        return sorted(found, key=Kind.rank)


def gather(journal: Journal, since: date | None = None, key: str | None = None) -> Findings:
    """Of the verdicts from a day on, or of the one with this key."""
    findings, first_day = Findings(), since.isoformat() if since else ""
    spellings: Counter[str | None] = Counter()
    names_classes, confirmed = journal.models_that_name_classes(), []
    for judged, time, simulated, trial, finds, place, seller in field_tests(journal, key):
        case, unit, model = judged.judgement, judged.unit, judged.model or ""
        own, is_confirmed = findings.units[unit], case.is_confirmed
        if is_confirmed:
            confirmed.append(judged)
        own.model = model or own.model
        if case.is_test and case.outcome != FAULT:
            own.recent.append((model, case.outcome == UNSURE))
        if time < first_day:
            findings.undated += case.is_test and not time
            continue
        if case.outcome == STOPPED:
            own.stopped += 1
            continue
        kind = Kind(
            SIMULATED if simulated else TRIAL if trial else REGULAR,
            "" if model in names_classes else finds or (PORK if model else own.finds),
        )
        run = own.runs[kind, model]
        run.tally[case] += 1
        if case.is_test:
            if is_confirmed:
                run.confirmed.append(judged)
            spellings[place] += 1
            spellings[seller] += 1
            site = Site(spelling_key(place or ""), spelling_key(seller or ""), time[:10], model)
            findings.sites[kind][site, case] += 1
            is_open = case.outcome == UNSURE and kind.finds and case.side is None and not case.label
            if is_open or case.awaits_result:
                test = Awaiting(time, unit, judged.test or 0, *site[:2], kind, case.reason)
                (findings.unsure if is_open else findings.awaiting).append(test)
    for waiting in (findings.awaiting, findings.unsure):
        waiting.sort(key=lambda test: test[:3])
    findings.model_days = journal.first_days_of_models()
    for text, _ in spellings.most_common():
        findings.spellings.setdefault(spelling_key(text or ""), text or "")
    for unit, (pulled, status) in journal.last_pulls().items():
        if not key or unit in findings.units:
            own = findings.units[unit]
            own.pulled, own.status, own.model = pulled, status, status.model or ""
    histories = histories_of(confirmed, journal)
    for unit, own in findings.units.items():
        if unit in histories:
            own.failure = histories[unit].failure_since(own.status.check if own.status else None)
        own.baselines = _baselines(journal, unit, first_day)
        own.shifts = _shifts(journal, unit, first_day, own.status.channels if own.status else ())
    return findings


def by_site(findings: Findings, kind: Kind, *fields: str) -> dict[tuple[str, ...], Tally]:
    """Tallies by some of a site's fields."""
    positions = [Site._fields.index(name) for name in fields]
    tallies: dict[tuple[str, ...], Tally] = defaultdict(Tally)
    for (site, case), count in findings.sites.get(kind, Counter()).items():
        tallies[tuple([site[at] for at in positions])][case] += count
    return tallies


def total(tallies: Iterable[Tally]) -> Tally:
    summed = Tally()
    for tally in tallies:
        summed.update(tally)
    return summed


def summary_json(findings: Findings, names: dict[str, str]) -> dict[str, Any]:
    """Its top level counts every verdict. `kinds` and each unit's `models` keep them apart."""
    places = {kind: by_site(findings, kind, "place") for kind in findings.kinds()}

    def summary(kinds: Iterable[Kind]) -> dict[str, Any]:
        summed: dict[str, Tally] = defaultdict(Tally)
        for kind in kinds:
            for (place,), tally in places[kind].items():
                summed[findings.spellings[place]].update(tally)
        return _counts(total(summed.values())) | {
            "places": {place: _counts(tally) for place, tally in sorted(summed.items()) if place},
            "unplaced": summed[""].tests,
        }

    return summary(places) | {
        "units": {unit: _unit_json(own, names.get(unit)) for unit, own in findings.units.items()},
        "kinds": [_kind_json(kind) | summary([kind]) for kind in places],
        "undated": findings.undated,
        "follow_up": {
            name: [{"unit": each.unit, "test": each.test} for each in tests]
            for name, tests in (("found", findings.awaiting), ("unsure", findings.unsure))
        },
    }


def _unit_json(unit: UnitFindings, name: str | None) -> dict[str, Any]:
    return _counts(total(run.tally for run in unit.runs.values())) | {
        "name": name,
        "expires": unit.expires and unit.expires.isoformat(),
        "tests_left": unit.status.tests_left if unit.status else None,
        "controls": sum(run.tally.controls for run in unit.runs.values()),
        "stopped": unit.stopped,
        "models": [
            {"model": model or None} | _kind_json(kind) | _counts(run.tally)
            for (kind, model), run in unit.runs.items()
        ],
    }


def _kind_json(kind: Kind) -> dict[str, Any]:
    return {"standing": kind.standing, "finds": kind.finds or None}


def _counts(tally: Tally) -> dict[str, Any]:
    names = ("tests", "found", "unsure", "faults", "confirmed", "missed", "false_alarms")
    return {name: getattr(tally, name) for name in (*names, "awaiting")}


def _baselines(journal: Journal, unit: str, first_day: str) -> dict[str, dict[str, float]]:
    """Each day's lowest, since what is left of a sample raises the others."""
    lowest: dict[str, dict[str, float]] = defaultdict(dict)
    for day, tests in journal.baselines_by_day(unit, first_day):
        for channel in tests[-1]:
            lowest[channel][day] = min(each[channel] for each in tests if channel in each)
    return lowest


def _shifts(
    journal: Journal, unit: str, first_day: str, channels: Sequence[str]
) -> dict[str, dict[str, float]]:
    percents: dict[str, dict[str, float]] = defaultdict(dict)
    for day, shifts in journal.shifts_by_day(unit, first_day).items():
        for channel, shift in zip(channels, shifts, strict=False):
            if shift is not None:
                percents[channel][day] = shift_percent(shift)
    return percents
