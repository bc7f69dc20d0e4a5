"""What needs doing today. But for a failure, only the model that a unit holds now counts."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date

from meatnose.evidence.bounds import FALSE_ALARM_BOUND, LEAST_DECIDED
from meatnose.evidence.failure import list_tests
from meatnose.field.findings import Findings, UnitFindings, total
from meatnose.link.status import shift_percent
from meatnose.report.office.baselines import is_outside
from meatnose.report.office.reasons import count_reasons
from meatnose.report.office.upkeep import Upkeep, other_upkeep, urgent_upkeep
from meatnose.report.office.words import Words
from meatnose_firmware import states
from meatnose_firmware.condition.distrust import CONTROL, MISSED
from meatnose_firmware.condition.trial import WARNING_DAYS, WARNING_TESTS
from meatnose_firmware.condition.wear import is_mostly_unsure, moved_most
from meatnose_firmware.screening.control import TRIES
from meatnose_firmware.screening.verdict import FAULT, UNSURE

_PULL_EVERY_DAYS = 7
_ENOUGH_TESTS = 10  # to speak of a share


@dataclass
class Duties:
    urgent: list[str] = field(default_factory=list)
    soon: list[str] = field(default_factory=list)


def list_duties(
    findings: Findings, upkeep: Upkeep, names: dict[str, str], today: date, say: Words
) -> Duties:
    duties, on_trial = Duties(), defaultdict(list)
    for identity, unit in findings.units.items():
        name, its = names.get(identity, identity), say.about(unit.finds).of_unit(unit.status)
        duties.urgent += _urgent(unit, name, today, its)
        duties.soon += [*_wear(unit, name, today, its), *_habits(unit, name, its)]
        # Those have urgent lines of their own.
        if unit.status and unit.status.trial and unit.status.trial not in (CONTROL, MISSED, "age"):
            on_trial[unit.status.trial].append(name)
    waiting = Counter(each.kind for each in findings.awaiting)
    duties.urgent += [
        say.about(kind.finds)(
            "do_confirm", standing=say.term("standing", kind.standing), count=waiting[kind]
        )
        for kind in findings.kinds()
        if waiting[kind]
    ]
    duties.urgent += urgent_upkeep(upkeep, names, today, say)
    duties.soon += other_upkeep(upkeep, names, today, say)
    duties.soon += [
        say("do_trial", unit=", ".join(units), reason=say.trial(reason))
        for reason, units in on_trial.items()
    ]
    sites = (each for counts in findings.sites.values() for each in counts.items())
    if unplaced := sum(count for (site, _), count in sites if not site.place):
        duties.soon.append(say("do_places", count=unplaced))
    return duties


def _urgent(unit: UnitFindings, name: str, today: date, say: Words) -> Iterator[str]:
    status, failure = unit.status, unit.failure
    confirmed = (each for run in unit.current_runs() for each in run.confirmed)
    if failure and failure.tests:
        duty = "do_control" if failure.reason == CONTROL else "do_many_missed"
        tests = list_tests(failure.tests)
        line = say(duty, unit=name, tests=tests, count=len(failure.tests), total=failure.tries)
        yield _with_moved_sensor(line, unit, say)
    elif status and status.trial in (CONTROL, MISSED):
        yield say("do_distrusted", unit=name, reason=say.trial(status.trial))
    recent = [is_unsure for model, is_unsure in unit.recent if model == unit.model]
    if is_mostly_unsure(sum(recent), len(recent)):
        line = say("do_calibrate", unit=name, count=sum(recent), total=len(recent))
        yield _with_moved_sensor(line, unit, say)
    missed = [each.test or 0 for each in confirmed if each.judgement.is_miss]
    if missed and not (failure and failure.reason == MISSED):
        yield say("do_missed", unit=name, tests=list_tests(missed))
    if unit.expires and (unit.expires < today or (status and status.trial == "age")):
        yield say("do_expired", unit=name, day=unit.expires)
    if not status:
        return
    if not status.model or status.mismatch:
        yield say("do_no_model", unit=name)
    elif status.state == states.FAULT:
        sensor = None if status.channel is None else status.channel + 1
        yield say("do_fault", unit=name, reason=say.reason(status.reason, sensor))
    if status.log_problem:
        yield say("do_log", unit=name)


def _with_moved_sensor(line: str, unit: UnitFindings, say: Words) -> str:
    status = unit.status
    if not status or (channel := moved_most(status.shifts)) is None:
        return line
    sensor = say.of_unit(status).channel(status.channels[channel])
    percent = f"{shift_percent(status.shifts[channel] or 0):+.0f}"
    return f"{line} {say('moved_most', sensor=sensor, percent=percent)}"


def _wear(unit: UnitFindings, name: str, today: date, say: Words) -> Iterator[str]:
    if not unit.status or not unit.pulled:
        return
    if unit.expires and 0 <= (unit.expires - today).days < WARNING_DAYS:
        yield say("do_expiring", unit=name, day=unit.expires)
    if (left := unit.status.tests_left) is not None and 0 < left <= WARNING_TESTS:
        yield say("do_tests_left", unit=name, count=left)
    if misses := unit.status.control_misses:
        line = say("do_fresh_controls", unit=name, count=misses, total=TRIES)
        yield _with_moved_sensor(line, unit, say)
    if broken := unit.status.unused_fault:
        yield say("do_unused_fault", unit=name, reason=say.reason(broken[0], broken[1] + 1))
    last_day = max((max(levels) for levels in unit.baselines.values()), default="")
    trained = unit.status.baseline_counts or {}
    drifted = [
        channel
        for channel, levels in unit.baselines.items()
        if last_day in levels and is_outside(levels[last_day], trained.get(channel))
    ]
    if drifted:
        yield say(
            "do_drift", unit=name, day=last_day, channels=", ".join(map(say.channel, drifted))
        )
    if (today - unit.pulled.date()).days > _PULL_EVERY_DAYS:
        yield say("do_pull", unit=name, day=unit.pulled.date())


def _habits(unit: UnitFindings, name: str, say: Words) -> Iterator[str]:
    tally = total(run.tally for run in unit.current_runs())
    undecided = tally.unsure + tally.faults
    if tally.tests >= _ENOUGH_TESTS and tally.tests - undecided < LEAST_DECIDED * tally.tests:
        reason, _ = count_reasons(tally, say, UNSURE, FAULT)[0]
        yield say("do_unsure", unit=name, count=undecided, total=tally.tests, reason=reason)
    # Of all tests, since findings are confirmed far more often than the rest.
    if tally.false_alarms > max(FALSE_ALARM_BOUND * tally.tests, 1):
        yield say("do_false_alarms", unit=name, count=tally.false_alarms, total=tally.tests)
    if tally.passed >= _ENOUGH_TESTS and not tally.missed + tally.cleared:
        yield say("do_spot_check", unit=name, count=tally.passed)
