"""The office's report: what needs doing, where pork was found, and how each unit is faring."""

from dataclasses import asdict
from datetime import date
from pathlib import Path
from typing import Any

from meatnose.dataset.unit_names import unit_names
from meatnose.field.access import read_journal
from meatnose.field.findings import Findings, gather, summary_json
from meatnose.front_end import SILENT, FrontEnd
from meatnose.report.office.duties import Duties, list_duties
from meatnose.report.office.follow_up import follow_up_section
from meatnose.report.office.places import findings_section
from meatnose.report.office.units import units_section
from meatnose.report.office.upkeep import Upkeep, read_upkeep
from meatnose.report.office.words import Words
from meatnose.report.page import Block, Callout, Section, render_page


def office_report(
    dataset: Path, since: date | None = None, language: str = "en", front_end: FrontEnd = SILENT
) -> tuple[str, dict[str, Any]]:
    """The page, and its figures for a program."""
    say, today = Words(language), date.today()
    findings, upkeep, names = _read(dataset, since, front_end)
    duties = list_duties(findings, upkeep, names, today, say)
    sections = [_duties_section(duties, findings, say)]
    if findings.units:
        sections.append(follow_up_section(findings, names, say))
    sections += [
        findings_section(findings, kind, say) for kind in findings.kinds() if kind in findings.sites
    ]
    if findings.units:
        sections.append(units_section(findings, upkeep.gaps, names, today, say))
    title = say("title", name=dataset.resolve().name)
    page = render_page(title, _subtitle(findings, since, today, say), sections, language)
    summary = summary_json(findings, names)
    for identity, unit in summary["units"].items():
        gaps = upkeep.gaps.get(identity, ())
        unit["unsaved"] = sum(gap.size for gap in gaps if gap.is_unsaved)
        unit["absent"] = sum(gap.size for gap in gaps if not gap.is_unsaved)
    conflicts = [each.as_json() for each in upkeep.conflicts]
    return page, summary | {"conflicts": conflicts, "to_do": asdict(duties)}


def todays_duties(dataset: Path, language: str = "en", front_end: FrontEnd = SILENT) -> Duties:
    """The report's first part, without the work of drawing the page."""
    return list_duties(*_read(dataset, None, front_end), date.today(), Words(language))


def _read(
    dataset: Path, since: date | None, front_end: FrontEnd
) -> tuple[Findings, Upkeep, dict[str, str]]:
    with read_journal(dataset, front_end) as journal:
        findings, upkeep = gather(journal, since), read_upkeep(dataset, journal)
    names = unit_names(dataset)
    findings.units = dict(sorted(findings.units.items(), key=lambda of: names.get(of[0], of[0])))
    return findings, upkeep, names


def _duties_section(duties: Duties, findings: Findings, say: Words) -> Section:
    blocks: list[Block] = []
    if duties.urgent:
        blocks.append(Callout(say("urgent"), duties.urgent, "bad"))
    if duties.soon:
        blocks.append(Callout(say("soon"), duties.soon, "caution"))
    if not findings.sites:
        blocks.append(say("no_tests"))
    return Section(say("today"), blocks or [Callout(say("nothing_to_do"), tone="good")])


def _subtitle(findings: Findings, since: date | None, today: date, say: Words) -> str:
    sentences = [say("made", today=today)]
    if days := {site.day for sites in findings.sites.values() for site, _ in sites} - {""}:
        sentences.append(say("period", first=min(days), last=max(days)))
    if since:
        sentences.append(say("since", since=since))
    if findings.undated:
        sentences.append(say("undated", count=findings.undated))
    return " ".join([*sentences, say.screening(kind.finds for kind in findings.kinds())])
