"""One test on one sheet, to go to the laboratory with its sample."""

from collections.abc import Mapping
from datetime import date, datetime
from pathlib import Path
from typing import Any

from meatnose.dataset import Dataset, Frames, Recording, load_dataset
from meatnose.dataset.unit_names import show_unit
from meatnose.field.access import read_journal
from meatnose.field.findings import Findings, gather, summary_json
from meatnose.field.journal import Journal
from meatnose.field.lookup import find_tests, only_test
from meatnose.field.traces import RECORDING_FORM
from meatnose.field.unlabelled import UnlabelledTraces
from meatnose.field.verdicts import Test, VerdictRow
from meatnose.front_end import SILENT, FrontEnd
from meatnose.link.status import Status
from meatnose.report.office.tables import model_name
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
    say = Words(language)
    with read_journal(dataset, front_end) as journal:
        opened = load_dataset(dataset)
        found = find_tests(dataset, journal, opened.recordings, [number], unit, key)
        test = only_test(dataset, found[number])
        identity, trace = str(test.unit), _trace(opened, journal, test)
        name, last_pull = show_unit(dataset, identity), journal.last_pulls().get(identity)
        say = say.of_unit(last_pull[1] if last_pull else None)
        if isinstance(test, VerdictRow):
            findings = gather(journal, key=test.key)
            finds = findings.units[identity].finds
            say = say.about(finds)
            verdict, stored = _verdict(test, finds, say), test.model_dump(mode="json")
            facts = _verdict_facts(test, journal.status_after(test), findings.model_days, say)
        else:
            findings, stored = Findings(), RECORDING_FORM.dump_python(test, mode="json")
            verdict = Callout(say("no_verdict"), [] if test.is_test else [say("was_recorded")])
            facts = _recording_facts(test, say)
    facts["unit"] = identity if name == identity else f"{name} ({identity})"
    facts |= {"specimen": test.specimen, "note": _shortened(test.note)}
    pairs = [(say(key), value) for key, value in facts.items() if value is not None]
    sections = [
        Section(say("verdict"), [verdict]),
        Section(say("sample"), [Facts(pairs)]),
        Section(say("traces"), [_plot(opened, test, *trace, say) if trace else say("no_trace")]),
        Section(say("hand_over"), [Facts([(say(each), "") for each in _TO_FILL_IN])]),
    ]
    title = say("record_title", test=number, unit=name)
    page = render_page(title, say("made", today=date.today()), sections, language, form=True)
    summary = summary_json(findings, {identity: name} if name != identity else {})
    return page, summary | {"test": stored}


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


def _verdict_facts(
    row: VerdictRow, status: Status | None, model_days: Mapping[str, str], say: Words
) -> dict[str, str | None]:
    """An empty fact is a line to write on, and None is left out."""
    unknown, climate = say("unknown"), None
    if row.temperature is not None and row.humidity is not None:
        climate = f"{say.decimal(row.temperature)} °C, {say.decimal(row.humidity)} %"
    confirmed = ", ".join(filter(None, (say.term("result", row.result), row.label)))
    return {
        "place": row.place or "",
        "seller": row.seller or "",
        "time": _time(row.time),
        "unit": None,
        "model": model_name(row.model, model_days, say),
        "model_status": model_status(status, row.trial, say) if row.model else unknown,
        "seconds": say.decimal(row.seconds),
        "climate": climate or unknown,
        "result": confirmed or say("none"),
    }


def _recording_facts(recording: Recording, say: Words) -> dict[str, str | None]:
    return {
        "time": _time(recording.recorded_at and recording.recorded_at.astimezone()),
        "unit": None,
        "recorded_as": recording.label,
        "recording_day": recording.day,
        "standing": say("standing_simulated") if recording.simulated else None,
    }


def _time(moment: datetime | None) -> str:
    return moment.isoformat(" ", "seconds") if moment else ""


def _shortened(note: str | None) -> str | None:
    return f"{note[:_NOTE_LETTERS]}…" if note and len(note) > _NOTE_LETTERS else note


def _trace(dataset: Dataset, journal: Journal, test: Test) -> tuple[Recording, Frames] | None:
    name = test.recording if isinstance(test, VerdictRow) else test.name
    if listed := next((each for each in dataset.recordings if each.name == name), None):
        return listed, dataset.frames(listed)
    return UnlabelledTraces(dataset.path, dataset.channels, journal).find(name)


def _plot(dataset: Dataset, test: Test, trace: Recording, frames: Frames, say: Words) -> Block:
    has_verdict = isinstance(test, VerdictRow) and test.outcome in (DECIDED, UNSURE)
    marks = [0, test.seconds] if isinstance(test, VerdictRow) and has_verdict else [0]
    time_s = frames.time_s - trace.delay_s
    panels = [
        Panel([Series("", time_s, counts)], say.channel(channel), say("axis"), marks=marks)
        for channel, counts in zip(dataset.channels, frames.gas.T, strict=True)
    ]
    caption = say("traces_caption" if has_verdict else "traces_caption_no_verdict")
    return line_plot(caption, panels, columns=4 if len(panels) <= 8 else 6)
