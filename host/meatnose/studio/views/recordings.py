"""The Recordings view: a list with the suspects first, a map of the odours, and traces overlaid."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from nicegui import ui

from meatnose.command_line import command_line
from meatnose.dataset import Dataset, Recording
from meatnose.studio.parts.changes import show_changes
from meatnose.studio.parts.fields import Form, choice, switch
from meatnose.studio.parts.looks import FAINT, Look, line_legend, looks_of, marked
from meatnose.studio.parts.overlay import overlay
from meatnose.studio.parts.page import Page
from meatnose.studio.parts.widgets import (
    box,
    button,
    card,
    chip,
    command,
    empty,
    notice,
    pager,
    row,
    table,
    text,
    waiting,
)
from meatnose.studio.state.pictures import spread
from meatnose.studio.views.import_logs import open_import
from meatnose.studio.views.odour_map import show_map
from meatnose.studio.views.recording import (
    open_recording,
    short_name,
    suspects_of,
)

_ALL = ""
_PAGE_ROWS = 8
_MOST_CURVES = 24
_UNTICKED_CURVES = 12


def show_recordings(page: Page) -> None:
    studio = page.studio
    page.region(lambda: (studio.contents(), studio.suspects()), lambda: _browse(page))
    show_changes(page, "review")


def _browse(page: Page) -> None:
    say, dataset, loaded = page.say, page.studio.dataset(), page.studio.contents()
    if not loaded:
        waiting(say("loading"))
    elif dataset and dataset.recordings:
        _show(page, dataset)
    elif not loaded.trouble:
        with box("card"), empty("scatter_plot", say("no_recordings"), say("no_recordings_advice")):
            button(page, say("go_to_record"), lambda: page.go_to("record"), "arrow_forward", "main")
            button(page, say("import_log"), lambda: open_import(page), "upload_file")


def _show(page: Page, dataset: Dataset) -> None:
    say, recordings = page.say, dataset.recordings
    form = page.form("recordings", label=_ALL, day=_ALL, unit=_ALL, page=0, ticked=(), change=True)
    suspects = suspects_of(page, dataset)
    looks = looks_of({each.label for each in recordings if each.label})
    # The latest come first, after the suspects.
    ordered = sorted(recordings, key=lambda each: each.name in suspects)[::-1]

    def filters() -> tuple[str, str, str]:
        return form["label"], form["day"], form["unit"]

    def chosen() -> list[Recording]:
        label, day, unit = filters()
        return [
            each
            for each in ordered
            if label in (_ALL, each.label) and day in (_ALL, each.day) and unit in (_ALL, each.unit)
        ]

    with box("fields"):
        for field in ("label", "day", "unit"):
            values = sorted({getattr(each, field) for each in recordings} - {None})
            show: Callable[[str], str] = page.studio.unit_name if field == "unit" else str
            options = {_ALL: say("all")} | {each: show(each) for each in values}
            choice(form, field, say(field), options).on_value_change(lambda: form.update(page=0))
        box("grow")
        button(page, say("import_log"), lambda: open_import(page), "upload_file")
    if suspects:
        notice("caution", say("suspects", count=len(suspects)), [say("suspects_advice")])
    with box("columns"):
        page.region(
            lambda: (filters(), form["page"]), lambda: _list(page, form, chosen(), looks, suspects)
        )
        page.region(filters, lambda: show_map(page, dataset, chosen(), looks, suspects))
    with card(say("traces")) as actions:
        with actions:
            switch(form, "change", say("from_baseline"))
        page.region(
            lambda: (filters(), form["ticked"], form["change"]),
            lambda: _traces(page, dataset, form, chosen(), looks),
        )
    command(page, command_line("info", dataset.path))


def _list(
    page: Page,
    form: Form,
    chosen: Sequence[Recording],
    looks: Mapping[str, Look],
    suspects: Mapping[str, str],
) -> None:
    say = page.say

    def tick(recording: Recording) -> None:
        def toggle() -> None:
            form["ticked"] = tuple({*form["ticked"]} ^ {recording.name})

        made = ui.checkbox(value=recording.name in form["ticked"], on_change=toggle).props("dense")
        made.props["aria-label"] = say("overlay_it", name=recording.name)

    def name(recording: Recording) -> None:
        opener = partial(open_recording, page, recording.name)
        button(page, short_name(page, recording), opener, look="quiet").classes("in-table")

    def remark(recording: Recording) -> None:
        if recording.name in suspects:
            chip("caution", say("looks_like", label=suspects[recording.name]))
        elif recording.left_out:
            chip("plain", say("left_out"))
        elif recording.partial or recording.purpose:
            text(
                say("partial")
                if recording.partial
                else say.term("purpose", recording.purpose or ""),
                "muted",
            )

    with card(say("count_recordings", count=len(chosen))) as actions:
        with actions:
            shown = pager(page, form, len(chosen), _PAGE_ROWS)
        with table(["", say("recording"), say("label"), say("day"), ""]):
            for each in (chosen[place] for place in shown):
                label = partial(marked, each.label, looks[each.label]) if each.label else ""
                row(
                    partial(tick, each),
                    partial(name, each),
                    label,
                    each.day or "",
                    partial(remark, each),
                )


def _traces(
    page: Page, dataset: Dataset, form: Form, chosen: Sequence[Recording], looks: Mapping[str, Look]
) -> None:
    say = page.say
    shown = [each for each in dataset.recordings if each.name in form["ticked"]][:_MOST_CURVES]
    caption = say("ticked_traces", count=len(shown))
    if not shown:
        by_label = defaultdict(list)
        for each in [each for each in chosen if each.label] or chosen:
            by_label[each.label].append(each)
        most = max(_UNTICKED_CURVES // max(len(by_label), 1), 1)
        shown = spread(
            [each for alike in by_label.values() for each in spread(alike, most)], _MOST_CURVES
        )
        caption = say("some_traces", count=len(shown))
    if not shown:
        text(say("no_match"), "muted", "p")
        return
    line_legend(
        {label: looks[label] for label in looks if any(each.label == label for each in shown)}
    )
    overlay(page, dataset, shown, lambda each: looks.get(each.label or "", FAINT), form["change"])
    text(f"{caption} {say('in_millivolts') if dataset.unit_counts else ''}", "muted small", "p")
