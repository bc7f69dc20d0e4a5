"""Findings by place and seller over time."""

from collections import Counter
from datetime import date, timedelta

from meatnose.evidence.tallies import Tally
from meatnose.field.findings import REGULAR, Findings, Kind, by_site, total
from meatnose.report.office.tables import MOST_ROWS, Row, capped_table, model_name, site_name
from meatnose.report.office.words import Words
from meatnose.report.page import Block, Callout, Cell, Headlines, Section, Table

_MOST_PERIODS = 8  # that fit across a sheet
_MOST_OPEN_ROWS = 40  # past which the table by model opens only on request
_COUNTS = ("tests", "found", "adulterated", "false_alarms", "awaiting")


def findings_section(findings: Findings, kind: Kind, say: Words) -> Section:
    say, standing = say.about(kind.finds), kind.standing
    places = by_site(findings, kind, "place")
    everything = total(places.values())
    blocks: list[Block] = []
    if standing != REGULAR:
        blocks.append(Callout(say(f"about_{standing}"), tone="caution"))
    if not kind.finds:
        title = say("classes", standing=say.term("standing", standing))
        return Section(title, blocks + _classes(findings, places, say))
    counts = (*_COUNTS, "unsure")
    blocks.append(Headlines([(str(getattr(everything, name)), say(name)) for name in counts]))

    sellers = by_site(findings, kind, "place", "seller")
    suspects = {
        key: each for key, each in sellers.items() if key[1] and (each.found or each.adulterated)
    }
    for caption, tallies in (("by_place", places), ("by_seller", suspects)):
        if tallies:
            blocks += _over_time(findings, kind, say(caption), tallies, say)
    blocks += _by_model(findings, kind, say)
    return Section(say(f"findings_{standing}"), blocks)


def _by_model(findings: Findings, kind: Kind, say: Words) -> list[Block]:
    tallies = by_site(findings, kind, "place", "model")
    if len({model for _, model in tallies}) < 2:
        return []

    def row_of(key: tuple[str, ...]) -> Row:
        names = site_name(findings, key[0], say), model_name(key[1], findings.model_days, say)
        return [*names, *_counts(tallies[key])]

    headings, is_long = ("place", "model", *_COUNTS), len(tallies) > _MOST_OPEN_ROWS
    return capped_table(say("by_model"), headings, sorted(tallies), row_of, say, is_long)


def _classes(findings: Findings, places: dict[tuple[str, ...], Tally], say: Words) -> list[Block]:
    """Such a model looks for no pork, so a count of findings would pass for an all-clear."""
    named: Counter[tuple[str, str]] = Counter()
    for (place,), tally in places.items():
        for case, count in tally.items():
            verdict = say.verdict(case.outcome, case.said, case.predicted)
            named[site_name(findings, place, say), verdict] += count
    caption, headings = say("by_place"), ("place", "verdict", "tests")
    return capped_table(caption, headings, sorted(named), lambda key: [*key, named[key]], say)


def _over_time(
    findings: Findings,
    kind: Kind,
    caption: str,
    tallies: dict[tuple[str, ...], Tally],
    say: Words,
) -> list[Block]:
    """A table of totals and one of periods, with the worst first. The keys are as a site's."""
    fields = ("place", "seller")[: len(next(iter(tallies)))]
    keys = sorted(tallies, key=lambda key: (-_weight(tallies[key]), key))
    sites = findings.sites[kind]
    step, period_of = _periods({site.day for site, _ in sites}, say)
    tests, found = ({key: Counter[str]() for key in keys[:MOST_ROWS]} for _ in range(2))
    for (site, case), count in sites.items():
        if (key := site[: len(fields)]) in tests:
            tests[key][period_of[site.day]] += count
            found[key][period_of[site.day]] += count if case.said else 0
    periods = list(dict.fromkeys(period_of.values()))

    def names(key: tuple[str, ...]) -> list[str]:
        return [site_name(findings, each, say) for each in key]

    def totals(key: tuple[str, ...]) -> Row:
        return [*names(key), *_counts(tallies[key])]

    history: list[Row] = [
        [*names(key), *(_share(found[key][each], tests[key][each]) for each in periods)]
        for key in tests
    ]
    return [
        *capped_table(caption, (*fields, *_COUNTS), keys, totals, say),
        Table(say(step, of=say(f"of_{fields[-1]}")), [*map(say, fields), *periods], history),
    ]


def _periods(days: set[str], say: Words) -> tuple[str, dict[str, str]]:
    """The finest steps that fit, and each day's heading, in order."""
    dates = sorted(date.fromisoformat(day) for day in days if day)
    steps = {
        "over_days": dates,
        "over_weeks": [day - timedelta(days=day.weekday()) for day in dates],
        "over_months": [day.replace(day=1) for day in dates],
    }
    step = next((step for step in steps if len(set(steps[step])) <= _MOST_PERIODS), "over_months")
    shown = sorted(set(steps[step]))[-_MOST_PERIODS:]

    def heading(start: date) -> str:
        if start not in shown:
            return say("earlier")
        month = f"{say.month(start)} {start.year}"
        return month if step == "over_months" else f"{start.day}\N{NO-BREAK SPACE}{month}"

    period_of = {str(day): heading(start) for day, start in zip(dates, steps[step], strict=True)}
    return step, period_of | ({"": say("no_time")} if "" in days else {})


def _weight(tally: Tally) -> int:
    """The tests in which pork was confirmed, or may yet be."""
    return int(tally.adulterated + tally.awaiting)


def _counts(tally: Tally) -> list[int]:
    return [getattr(tally, name) for name in _COUNTS]


def _share(found: int, tests: int) -> Cell:
    if not tests:
        return Cell(None, "")
    shade = 0.25 + 0.6 * found / tests if found else 0
    return Cell(found / tests, f"{found} / {tests}", shade, "bad", bold=bool(found))
