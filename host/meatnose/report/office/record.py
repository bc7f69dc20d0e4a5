"""One test on one sheet, to go to the laboratory with its sample."""

from datetime import date
from pathlib import Path
from typing import Any

from meatnose.dataset import load_dataset
from meatnose.dataset.unit_names import show_unit
from meatnose.field.access import read_journal
from meatnose.field.findings import gather, summary_json
from meatnose.field.journal import Journal
from meatnose.field.label import only_row, tests_of_one_unit
from meatnose.field.unlabelled import UnlabelledTraces
from meatnose.field.verdicts import VerdictRow
from meatnose.front_end import SILENT, FrontEnd
from meatnose.link.status import Status
from meatnose.report.office.units import model_status
from meatnose.report.office.words import Words
from meatnose.report.page import Block, Callout, Facts, Section, Tone, render_page
from meatnose.report.plots import Panel, Series, line_plot
from meatnose_firmware.screening.verdict import DECIDED, UNSURE

_NOTE_LETTERS = 150  # so that it stays one sheet
_TO_FILL_IN = ("inspector", "signature", "seal", "received", "reference", "lab_result")


def laboratory_record(
    dataset: Path,
    number: int,
    unit: str | None,
    key: str | None,
    language: str = "en",
    front_end: FrontEnd = SILENT,
) -> tuple[str, dict[str, Any]]:
    """The page, and for a program the figures of a report on this test alone."""
    with read_journal(dataset, front_end) as journal:
        numbered = journal.rows(test=number)
        row = only_row(dataset, tests_of_one_unit(dataset, numbered, number, unit, key))
        status = journal.status_after(row)
        findings = gather(journal, key=row.key)
        traces = _traces(dataset, journal, row, Words(language))
    finds = findings.units[row.unit].finds
    say = Words(language).about(finds)
    name = show_unit(dataset, row.unit)
    sections = [
        Section(say("verdict"), [_verdict(row, finds, say)]),
        Section(say("sample"), [_facts(row, name, status, say)]),
        Section(say("traces"), [traces]),
        Section(say("hand_over"), [Facts([(say(each), "") for each in _TO_FILL_IN])]),
    ]
    title = say("record_title", test=row.test, unit=name)
    page = render_page(title, say("made", today=date.today()), sections, language, form=True)
    summary = summary_json(findings, {row.unit: name} if name != row.unit else {})
    return page, summary | {"test": row.model_dump(mode="json")}


def _verdict(row: VerdictRow, finds: str, say: Words) -> Callout:
    words = say.verdict(row.outcome, row.adulterated, row.predicted)
    if row.reason:
        words += f": {say.reason(row.reason, row.channel)}"
    cautions = {
        "about_simulated": row.simulated,
        "about_trial": row.trial,
        "is_control": row.control,
    }
    lines = [say(key) for key, applies in cautions.items() if applies]
    tone: Tone = "bad" if row.adulterated else "plain" if row.outcome == DECIDED else "caution"
    title = f"{words} ({say('trial_mark')})" if row.trial else words
    return Callout(title, [*lines, say.screening([finds])], tone)


def _facts(row: VerdictRow, name: str, status: Status | None, say: Words) -> Facts:
    unknown, climate = say("unknown"), None
    if row.temperature is not None and row.humidity is not None:
        climate = f"{say.decimal(row.temperature)} °C, {say.decimal(row.humidity)} %"
    confirmed = ", ".join(filter(None, (say.term("result", row.result), row.label)))
    facts = {
        "place": row.place or "",
        "seller": row.seller or "",
        "time": row.time.isoformat(" ", "seconds") if row.time else "",
        "unit": row.unit if name == row.unit else f"{name} ({row.unit})",
        "model": row.model or say("none"),
        "model_status": model_status(status, row.trial, say) if row.model else unknown,
        "seconds": say.decimal(row.seconds),
        "climate": climate or unknown,
        "result": confirmed or say("none"),
        "specimen": row.specimen,
        "note": row.note and row.note[:_NOTE_LETTERS] + "…" * (len(row.note) > _NOTE_LETTERS),
    }
    return Facts([(say(key), value) for key, value in facts.items() if value is not None])


def _traces(path: Path, journal: Journal, row: VerdictRow, say: Words) -> Block:
    dataset = load_dataset(path)
    trace = next((each for each in dataset.recordings if each.name == row.recording), None)
    if trace:
        frames = dataset.frames(trace)
    elif waiting := UnlabelledTraces(path, dataset.channels, journal).find(row.recording):
        trace, frames = waiting
    else:
        return say("no_trace")
    marks = [0, row.seconds] if row.outcome in (DECIDED, UNSURE) else [0]
    time_s = frames.time_s - trace.delay_s
    panels = [
        Panel([Series("", time_s, counts)], channel, say("axis"), marks=marks)
        for channel, counts in zip(dataset.channels, frames.gas.T, strict=True)
    ]
    return line_plot(say("traces_caption"), panels, columns=4 if len(panels) <= 8 else 6)
