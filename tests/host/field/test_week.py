"""A week of three simulated units, from the button to the page. The test keeps its own books."""

import math
from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
import pytest
from scipy.stats import beta

from meatnose.field.access import read_journal
from meatnose.simulator.disturbance import Disturbance
from meatnose.simulator.week import set_morning
from meatnose_firmware.log import decoding
from tests.support.bench import bench_at
from tests.support.cli import run_json
from tests.support.journal import open_table, save_table
from tests.support.models import altered, evidence
from tests.support.office_page import OfficePage
from tests.support.report_page import ReportPage

TODAY = date.today()
DAYS = [TODAY - timedelta(7 - day) for day in range(7)]
NAMES = ("Anggrek", "Kenanga", "Melati")
PLACES = ("Pasar Baru", "<b>Senen</b>", "=Minggu")
SAMPLES = ("beef", "pork", "beef", "air", "pork")
EVIDENCE_AGES = (10, 85, 20)
REASONS = {
    "unknown_odour": "unknown odour",
    "baseline": "clean air reads odd",
    "no_response": "sample not sensed",
    "views": "sensors disagree",
    "margin": "too close to call",
    "onset": "odour not on time",
    "climate": "climate off range",
}


@dataclass
class Visit:
    name: str
    test: int
    day: date
    place: str
    seller: str
    outcome: str
    reason: str | None
    said: bool | None
    strip: bool | None


def count(visits, **wanted):
    return sum(all(getattr(each, key) == wanted[key] for key in wanted) for each in visits)


def sniff(bench, sample, wait_s=900):
    bench.unit.run(wait_s)  # The bench's unit does not wait for its sensors to recover.
    return bench.operator.test(sample)


def work(bench, number, name):
    """Some strips contradict the unit, as they would where it was wrong."""
    operator, unit = bench.operator, bench.unit
    to_contradict = [set(), {False, True}, {False}][number]
    for index, day in enumerate(DAYS):
        set_morning(operator, day)
        if (name, index) == ("Anggrek", 1):
            operator.open_control()
            # A control that is left for ten minutes cancels itself.
            assert [sniff(bench, each, 400)["passed"] for each in ("beef", "pork")] == [None, True]
            operator.wait_until_idle()
            operator.press()
            unit.run(1)
            unit.press(1.5)
        if (name, index) == ("Melati", 6):
            unit.disturbance = Disturbance(gain={2: 0.3})
        turn = number + index
        verdict = sniff(bench, SAMPLES[turn % len(SAMPLES)])
        said = verdict["adulterated"]
        is_due = index > 5 or (said and name == "Anggrek")
        strip = None if is_due else bool(said) != (said in to_contradict)
        to_contradict.discard(said)
        place, seller = PLACES[turn % len(PLACES)], f"00{index % 2}"
        outcome, reason = verdict["outcome"], verdict["reason"]
        yield Visit(name, verdict["test"], day, place, seller, outcome, reason, said, strip)
    operator.wait_until_idle()


def clean_air(bench):
    """The third sensor's level in the last test, from the unit's own file."""
    files = bench.log_files()
    header, values = decoding.decode_trace(files[max(filter(decoding.is_trace, files))])
    rows = np.reshape(values, (header["rows"], -1))
    return round(np.median(rows[: header["timing"][1] >> header["level"], 2]))


@pytest.fixture
def week(tmp_path, models):
    office, visits, units = tmp_path / "office", [], {}
    for number, (name, age) in enumerate(zip(NAMES, EVIDENCE_AGES, strict=True)):
        with bench_at(tmp_path / name, blank=True) as bench:
            identity, model = bench.unit.identity, models[number % 2]
            day = (TODAY - date(1970, 1, 1)).days - age
            bench.unit.provision(altered(model, **evidence(identity, day=day)))
            visits += work(bench, number, name)
            units[name] = identity, model.card.identity, clean_air(bench)
            with bench.plugged_in() as port:
                run_json("pull", "--port", port, "--out", office)
        run_json("name", office, name, "--unit", identity)

    rows, forms = open_table(office), {(each.name, str(each.test)): each for each in visits}
    for row in rows:
        if form := forms.get((row["unit_name"], row["test"])):
            result = {True: "Positif", False: "negative ", None: ""}[form.strip]
            row.update(place=form.place, seller=form.seller, result=result)
        row.update(unit="5.34945E+15", time="1/2/27 7:00", seconds=row["seconds"].replace(".", ","))
        del row["adulterated"]
    save_table(office, rows[::-1], delimiter=";")
    return office, visits, units


def totals(visits, **wanted):
    refuted, waiting = ({"said": True, "strip": strip} for strip in (False, None))
    kinds = ({}, {"said": True}, {"strip": True}, refuted, waiting)
    return [count(visits, **wanted, **kind) for kind in kinds]


def history(visits, **wanted):
    tests = ((count(visits, **wanted, day=day), day) for day in DAYS)
    return [f"{count(visits, **wanted, day=day, said=True)} / {n}" * bool(n) for n, day in tests]


def errors(visits, name, strip):
    wrong, right = (count(visits, name=name, strip=strip, said=each) for each in (not strip, strip))
    if not wrong + right:
        return ["\N{EN DASH}"] * 2
    bound = beta.ppf(0.95, wrong + 1, right) if right else 1
    return [f"{wrong} of {wrong + right}", f"{math.ceil(round(100 * bound, 6))} %"]


def dated(model):
    return f"{model} (since {DAYS[0]})"


def assert_rows(table, rows):
    assert sorted(table[1:]) == sorted([*map(str, row)] for row in rows)


@pytest.mark.slow
def test_every_number_on_the_page_is_what_happened(week):
    office, visits, units = week
    page = OfficePage(office)
    assert count(visits, said=False, strip=True) and count(visits, said=True, strip=False)
    assert count(visits, outcome="unsure") and count(visits, said=True, strip=None)

    section = "Pork found in simulation"
    assert page.figures == {section: [*totals(visits), count(visits, outcome="unsure")]}
    places, places_by_day, sellers, sellers_by_day, models = page.tables[section]
    assert_rows(places, [[each, *totals(visits, place=each)] for each in PLACES])
    assert places_by_day[0][1:] == [f"{day.day} {day:%b %Y}" for day in DAYS]
    assert_rows(places_by_day, [[each, *history(visits, place=each)] for each in PLACES])
    suspects = {(each.place, each.seller) for each in visits if each.said or each.strip}
    assert_rows(sellers, [[p, s, *totals(visits, place=p, seller=s)] for p, s in suspects])
    assert_rows(sellers_by_day, [[p, s, *history(visits, place=p, seller=s)] for p, s in suspects])
    judged = {}
    for each in visits:
        judged.setdefault((each.place, dated(units[each.name][1])), []).append(each)
    assert_rows(models, [[*key, *totals(own)] for key, own in judged.items()])

    rows = []
    for name, age in zip(NAMES, EVIDENCE_AGES, strict=True):
        identity, model = units[name][0], dated(units[name][1])
        own, is_first = [each for each in visits if each.name == name], name == "Anggrek"
        figures = {
            "tests": 7,
            "found": count(own, said=True),
            "unsure": count(own, outcome="unsure"),
            "confirmed": 7 - count(own, strip=None),
        }
        rows.append([name, model, *figures.values()])
        rows[-1] += errors(own, name, True) + errors(own, name, False)
        last_day = str(TODAY + timedelta(90 - age))
        figures |= {"missed": count(own, said=False, strip=True), "expires": last_day}
        figures |= {"false_alarms": count(own, said=True, strip=False)}
        assert page.json["units"][identity].items() >= figures.items()
        assert page.facts[name].pop("Last pulled").startswith(str(TODAY))
        assert page.facts[name] == {
            "Identity": identity,
            "Model": model,
            "Model's status": "validated",
            "Model's last day": f"{last_day} (days left: {91 - age})",
            "Tests left at that pull": str(2000 - own[-1].test),
            "Tests stopped early": str(int(is_first)),
        }
        reasons = Counter(REASONS[each.reason] for each in own if each.outcome == "unsure")
        unsure = ", ".join(f"{text}: {number}" for text, number in reasons.most_common())
        controls = "1 passed, 0 did not" if is_first else "none"
        assert_rows(
            page.tables[name][0], [[model, "simulated", unsure or "none", "none", controls]]
        )
    assert_rows(page.tables["Units"][0], rows)

    waiting = [each for each in visits if each.said and each.strip is None]
    listed, unsure = page.tables["Samples that await a result"]
    assert_rows(
        [[time[:10], *rest] for time, *rest in listed],
        [[each.day, each.name, each.test, each.place, each.seller] for each in waiting],
    )
    assert_rows(
        [row[1:3] for row in unsure],
        [[v.name, v.test] for v in visits if v.outcome == "unsure" and v.strip is None],
    )
    assert page.json["tests"] == 21
    assert {name: [each["tests"], each["found"]] for name, each in page.json["places"].items()} == {
        place: totals(visits, place=place)[:2] for place in PLACES
    }

    duties = "\n".join(page.lines["To do today"])
    assert f"await a strip or a laboratory: {len(waiting)}." in duties
    for each in visits:
        is_miss = each.said is False and each.strip is True
        named = (line for line in duties.splitlines() if line.startswith(f"{each.name} missed"))
        assert any(f"(test {each.test})" in line for line in named) == is_miss
    assert f"Kenanga: its model's last day is {TODAY + timedelta(5)}." in duties
    assert f"{DAYS[-1]} its clean air read outside the trained range on MQ-6 (sensor 3)." in duties

    shown = ReportPage(page.path)
    assert str(units["Melati"][2]) in shown.plot_text and not shown.links
    with read_journal(office) as journal:
        for identity, _, level in units.values():
            assert journal.rows(unit=identity)[-1].baseline["s3"] == level

    test = waiting[0]
    record = OfficePage(office, "--test", test.test, "--unit", test.name)
    assert record.lines["Verdict"][0] == "PORK FOUND (TRIAL)"  # That day had no control.
    assert "This is screening only" in record.lines["Verdict"][-1]
    facts = record.facts["The test"]
    assert (facts["Place"], facts["Seller"]) == (test.place, test.seller)
    assert facts["Time"][:10] == str(test.day)
    assert facts["Model's status"] == "on trial: that day's control had not passed"
    assert facts["Unit"] == f"{test.name} ({units[test.name][0]})"
    assert {"MQ-2 (sensor 1)", "MQ-138 (sensor 8)"} <= set(ReportPage(record.path).plot_text)
