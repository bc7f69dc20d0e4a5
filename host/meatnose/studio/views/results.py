"""A day's tests in a table, in which places, sellers and results are entered."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

from nicegui import ui

from meatnose.command_line import command_line
from meatnose.field.access import has_verdicts, read_journal
from meatnose.field.label import label_test
from meatnose.field.typed_text import parse_entry
from meatnose.field.verdicts import NEGATIVE, POSITIVE, VerdictRow
from meatnose.front_end import FrontEnd
from meatnose.studio.parts.changes import show_changes
from meatnose.studio.parts.fields import Form, choice, when_entered
from meatnose.studio.parts.page import Page
from meatnose.studio.parts.verdicts import headline, is_trial
from meatnose.studio.parts.widgets import (
    box,
    card,
    chip,
    empty,
    link,
    notice,
    pager,
    row,
    table,
    text,
    waiting,
)
from meatnose.studio.state.background import Background, Loaded
from meatnose.studio.state.jobs import Job

_PAGE_ROWS = 20
_UNDATED = ""
_TYPED = ("place", "seller", "label", "note")


@dataclass(frozen=True)
class _Day:
    days: list[str]  # all that have tests, the latest first
    day: str
    rows: dict[str, VerdictRow]  # by key


def _load(path: Path, wanted: str | None, front_end: FrontEnd) -> _Day | None:
    if not has_verdicts(path):
        return None
    with read_journal(path, front_end) as journal:
        days = sorted(journal.days(), reverse=True)
        if journal.rows_of_day(None):
            days.append(_UNDATED)
        if not days:
            return None
        day = wanted if wanted is not None and wanted in days else days[0]
        return _Day(days, day, {each.key: each for each in journal.rows_of_day(day or None)})


def show_results(page: Page) -> None:
    say, folder = page.say, page.studio.folder
    assert folder
    form: Form = {"day": None, "page": 0}
    loader: Background[_Day | None] = Background()

    def loaded() -> Loaded[_Day | None] | None:
        wanted = form["day"]
        return loader.get(
            (folder.stamp, wanted), lambda: _load(folder.path, wanted, page.studio.notices)
        )

    def shape() -> object:
        """Entries change only their own cells, so that the cursor stays where it is."""
        result = loaded()
        day = result and result.value
        return result and (
            result.trouble,
            day and (day.days, day.day, list(day.rows)),
            form["page"],
        )

    def latest(row: VerdictRow) -> VerdictRow:
        result = loaded()
        return result.value.rows.get(row.key, row) if result and result.value else row

    def draw() -> None:
        if not (result := loaded()):
            waiting(say("loading"))
        elif result.trouble:
            notice("bad", say("failed_to_read"), [result.trouble])
        elif not (day := result.value):
            with empty("table_rows", say("no_tests"), say("no_tests_advice")):
                pass
        else:
            with box("fields"):
                days = {each: each or say("no_date") for each in day.days}
                choice({"day": day.day}, "day", say("day"), days).on_value_change(
                    lambda event: form.update(day=event.value, page=0)
                )
                text(say("results_advice"), "muted small grow")
                shown = pager(page, form, len(day.rows), _PAGE_ROWS)
            headings = ["unit", "test", "time", "verdict", "result", *_TYPED, "record"]
            with box("entries"), table([say(each) for each in headings]):
                for each in list(day.rows.values())[shown.start : shown.stop]:
                    _row(page, each, partial(latest, each))

    with card(say("days_results")):
        page.region(shape, draw)
        show_changes(page, "entry")


def _row(page: Page, test: VerdictRow, latest: Callable[[], VerdictRow]) -> None:
    say, name = page.say, page.studio.unit_name(test.unit)

    def verdict() -> None:
        fields = dict(test)
        tone, words = headline(say, fields)
        chip(tone, f"{words} ({say.office('trial_mark')})" if is_trial(fields) else words)

    def record() -> None:
        query = urlencode(
            {"test": test.test, "unit": test.unit, "key": test.key, "language": say.language}
        )
        address = f"documents/test?{query}"
        with box("actions tight"):
            for key, icon, file in (
                ("open_record", "open_in_new", None),
                ("save_record", "download", f"test-{test.test}.html"),
            ):
                made = link("", address, icon, file).classes("icon-only quiet", remove="plain")
                made.props["aria-label"] = made.props["title"] = say(key, test=test.test)

    cells = [partial(_entry, page, test, latest, field) for field in ("result", *_TYPED)]
    row(name, str(test.test), f"{test.time:%H:%M}" if test.time else "", verdict, *cells, record)


def _entry(page: Page, test: VerdictRow, latest: Callable[[], VerdictRow], field: str) -> None:
    say, studio = page.say, page.studio
    # What the journal holds, or is about to.
    sent = {"text": ""}

    def stored() -> str:
        return str(getattr(latest(), field) or "")

    def save() -> None:
        typed, path = cell.value or "", studio.path
        if typed == sent["text"]:
            return
        sent["text"] = typed
        line = command_line("label", path, test=test.test, unit=test.unit, **{field: typed})

        def work(job: Job) -> int | None:
            try:
                entries = {field: parse_entry(field, typed)}
                return label_test(
                    path, test.test, test.unit, entries, test.key, front_end=job
                ).change
            except Exception:
                sent["text"] = stored()
                raise

        studio.changes.make(
            Job("entry", line), say("entry_of", field=say(field), test=test.test, text=typed), work
        )

    def show_stored() -> None:
        # An undo or a command may have changed it. What is being typed is left alone.
        if (cell.value or "") == sent["text"]:
            cell.value = sent["text"] = stored()

    cell: ui.select | ui.input
    if field == "result":
        options = {each: say.office(f"result_{each}") for each in (POSITIVE, NEGATIVE)}
        cell = ui.select({"": "\N{EN DASH}"} | options, value="", on_change=save).props(
            "options-dense"
        )
    else:
        cell = ui.input()
        when_entered(cell, save)
        when_entered(cell, save, "blur")
    cell.props("dense outlined hide-bottom-space")
    cell.props["aria-label"] = say("field_of_test", field=say(field), test=test.test)
    page.watch(cell, stored, show_stored)
