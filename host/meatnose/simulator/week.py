"""A simulated week at the markets: tests by the button, `pull`, paper forms, and the report."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import product
from pathlib import Path

from meatnose.agent.pull import pull
from meatnose.dataset.unit_names import name_unit
from meatnose.field.access import edit_journal
from meatnose.field.shares import known_pork_percent
from meatnose.field.verdicts import NEGATIVE, POSITIVE, Entries
from meatnose.files.durable import write_atomically
from meatnose.link.connection import connect
from meatnose.link.lines import encode
from meatnose.model import Model
from meatnose.report.office.report import office_report
from meatnose.simulator import samples
from meatnose.simulator.disturbance import Disturbance
from meatnose.simulator.individual import TYPICAL, Individual
from meatnose.simulator.operator import Operator
from meatnose.simulator.unit import SimulatedUnit
from meatnose_firmware.screening.control import TRIES

DAYS = 7
_MARKETS = ("North market", "Harbour market", "Hill market")
_STALLS = 2
# What two of the stalls sell as beef.
_ADULTERATED = {("Harbour market", "Stall 2"): "pork50", ("Hill market", "Stall 1"): "pork"}
_OPENING = time(7)


@dataclass(frozen=True)
class Member:
    """One of the office's units."""

    name: str
    model: Model
    identity: str | None = None  # of the unit that the model has evidence on
    individual: Individual = TYPICAL
    daily_loss: float = 0  # the share of its gain that its third sensor loses each day


def simulate_week(fleet: Sequence[Member], folder: Path, on_day: Callable[[], None]) -> Path:
    """Each unit works for the seven days up to yesterday. Returns the path of the report."""
    report, forms = folder / "report.html", {}
    with tempfile.TemporaryDirectory() as states:
        for (number, member), day in product(enumerate(fleet), range(DAYS)):
            with _switched_on(member, Path(states, member.name), day) as operator:
                unit = operator.unit
                make_control(operator, member.model)
                place = _MARKETS[(number + day) % len(_MARKETS)]
                test, form = _visit(operator, place, f"Stall {day % _STALLS + 1}", DAYS - day)
                forms[unit.identity, test] = form
                if day == DAYS - 1:
                    with operator.in_background(), connect(unit.port) as connection:
                        pull(connection, folder)
                    name_unit(folder, unit.identity, member.name)
            on_day()
    with edit_journal(folder) as editor:
        for (identity, test), form in forms.items():
            (row,) = editor.journal.rows(unit=identity, test=test)
            editor.enter(row, form)
    write_atomically(report, office_report(folder)[0].encode())
    return report


def set_morning(operator: Operator, day: date) -> None:
    """A night is skipped by setting the unit's clock, as a host does."""
    operator.wait_until_idle()
    morning_s = int(datetime.combine(day, _OPENING).timestamp())
    operator.unit.send(encode(day.toordinal() % 1000, "hello", {"time": morning_s}))
    operator.unit.run(1)


def make_control(operator: Operator, model: Model) -> bool:
    """Whether it passed. One that does not is tried again, until the unit has failed."""
    assert model.card.control_labels
    for _ in range(TRIES):
        ending = operator.control(*model.card.control_labels)
        if not ending or ending["passed"] or ending["failed"]:
            break
    return bool(ending and ending["passed"])


def _visit(operator: Operator, place: str, seller: str, days_ago: int) -> tuple[int, Entries]:
    """A test's number and its paper form.

    Strips are tried on the findings and on some of the rest. The last two days' are to come.
    """
    sample = _ADULTERATED.get((place, seller), "beef")
    verdict = operator.test(sample, f"{place} {seller} {days_ago}")
    form: Entries = {"place": place, "seller": seller}
    is_picked = samples.draw(0, "strip", place, days_ago).random() < 0.6
    if (verdict["adulterated"] or is_picked) and days_ago > 2:
        form["result"] = POSITIVE if known_pork_percent(sample) else NEGATIVE
    return verdict["test"], form


@contextmanager
def _switched_on(member: Member, state: Path, day: int) -> Iterator[Operator]:
    """Its sensors are clean and warm already, which spares the simulation a quarter of an hour."""
    with SimulatedUnit(state, preheated=True) as unit:
        unit.identity, unit.individual = (
            member.identity or unit.identity,
            member.individual.aged(day),
        )
        unit.set_day(f"market day {DAYS - day}")
        unit.disturbance = Disturbance(gain={2: 1 - member.daily_loss * day})
        if not day:
            unit.provision(member.model, unit.board.model_copy(update={"warm_up_s": 0}))
        operator = Operator(unit)
        set_morning(operator, date.today() - timedelta(DAYS - day))
        yield operator
