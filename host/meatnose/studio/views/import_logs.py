"""Importing a log: first what was understood, and only then the addition."""

import os
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nicegui import events, ui

from meatnose.command_line import command_line, split_list
from meatnose.dataset.unit_names import named_unit
from meatnose.errors import MeatnoseError, explain
from meatnose.files.durable import naming
from meatnose.importing import Account, ImportOptions, import_logs, preview_logs
from meatnose.importing.account import TableAccount
from meatnose.importing.options import SECONDS_IN
from meatnose.studio.parts.dialog import dialog
from meatnose.studio.parts.fields import Form, choice, number_field, text_field, typed
from meatnose.studio.parts.job_panel import job_panel, live_command
from meatnose.studio.parts.page import Page
from meatnose.studio.parts.widgets import (
    box,
    button,
    callout,
    facts,
    icon_button,
    notice,
    row,
    table,
    text,
)
from meatnose.studio.state.jobs import Job

# These are named as the command's options are, since its messages name them.
_TEXTS = ("label", "unit", "columns", "channels", "name_pattern", "sheet_pattern", "encoding")
_CHOICES = {
    "time_unit": tuple(SECONDS_IN),
    "decimal": ("point", "comma"),
    "breaks": ("split", "join"),
    "cycles": ("split", "keep"),
}
_PHASES = ("delay", "sample", "purge")
_NUMBERS = ("rate", "duration", *_PHASES)
_SHOWN_REMARKS = 10
_SHOWN_TABLES = 5
_UPLOADS = "uploaded-logs"


def open_import(page: Page) -> None:
    say = page.say
    blank = dict.fromkeys((*_TEXTS, *_CHOICES, "path"), "") | dict.fromkeys(_NUMBERS)
    form = page.form("import", uploads=(), **blank)

    def look_first() -> None:
        studio = page.studio
        arguments = (_files(page, form), studio.path, _options(page, form))
        studio.compute(Job("preview", _line(page, form)), preview_logs, *arguments)
        studio.jobs.pop("import", None)
        page.form("previewed").update(arguments=arguments)

    with dialog(page, say("import_log"), "wide"):
        _choose_files(page, form)
        with box("fields"):
            text_field(form, "label", say("label_of_all"), "beef").classes("grow")
            for phase in _PHASES:
                number_field(form, phase, say(f"{phase}_seconds"))
        with ui.expansion(say("more_options")).props("dense"), box("grid"):
            for name in _TEXTS[1:]:
                text_field(form, name, "--" + name.replace("_", "-"))
            for name in ("rate", "duration"):
                number_field(form, name, f"--{name}")
            for name, values in _CHOICES.items():
                options = {"": say("automatic")} | {each: each for each in values}
                choice(form, name, "--" + name.replace("_", "-"), options)
        with box("actions"):
            button(page, say("look_first"), look_first, "visibility", "main")
        job_panel(page, "preview", lambda job: _understood(page, job), _short)
        job_panel(
            page, "import", lambda job: notice("good", say("imported", count=len(job.result.added)))
        )
        live_command(page, lambda: _line(page, form))


def _choose_files(page: Page, form: Form) -> None:
    say = page.say

    async def keep(event: events.MultiUploadEventArguments) -> None:
        try:
            folder = Path(tempfile.mkdtemp(dir=page.studio.scratch.name)) / _UPLOADS
            paths = [folder / Path(file.name).name for file in event.files]
            for file, path in zip(event.files, paths, strict=True):
                with naming(path):
                    await file.save(path)
            form["uploads"] = tuple(paths)
        except OSError as error:
            ui.notify(explain(error), type="negative")
        upload.reset()

    def chosen() -> None:
        if not form["uploads"]:
            text_field(form, "path", say("or_path"), "logs/beef.csv").classes("grow")
            return
        text(", ".join(path.name for path in form["uploads"]), "grow")
        icon_button(page, say("forget_files"), lambda: form.update(uploads=()), "close")

    with box("fields"):
        upload = ui.upload(multiple=True, auto_upload=True, on_multi_upload=keep).classes("hidden")
        picker = ui.button(say("choose_files"), icon="upload_file", color=None)
        picker.props("unelevated no-caps").classes("button plain")
        # A browser opens its file chooser only in direct answer to a click.
        picker.on(
            "click", js_handler=f"() => getHtmlElement({upload.id}).querySelector('input').click()"
        )
        page.region(lambda: form["uploads"], chosen)


def _files(page: Page, form: Form) -> list[Path]:
    if not (form["uploads"] or typed(form, "path")):
        raise MeatnoseError(page.say("choose_files_first"))
    return list(form["uploads"]) or [Path(form["path"].strip().strip('"')).expanduser()]


def _phases(form: Form) -> list[float] | None:
    given = [form[phase] for phase in _PHASES]
    return [each or 0 for each in given] if any(given) else None


def _options(page: Page, form: Form) -> ImportOptions:
    given: dict[str, Any] = {name: form[name] for name in (*_TEXTS, *_CHOICES) if typed(form, name)}
    given |= {name: split_list(given.get(name)) for name in ("columns", "channels")}
    if "unit" in given:
        given["unit"] = named_unit(page.studio.path, given["unit"])
    return ImportOptions(
        rate_hz=form["rate"], duration_s=form["duration"], phases_s=_phases(form), **given
    )


def _line(page: Page, form: Form) -> str:
    files = [path.name for path in form["uploads"]] or [typed(form, "path") or "FILE"]
    phases = _phases(form)
    return command_line(
        "import",
        *files,
        out=page.studio.path,
        phases=phases and ",".join(f"{each:g}" for each in phases),
        rate=form["rate"],
        duration=form["duration"],
        **{name: typed(form, name) for name in (*_TEXTS, *_CHOICES)},
    )


def _understood(page: Page, preview: Job) -> None:
    say, studio = page.say, page.studio
    account: Account = preview.result

    def add() -> None:
        # What is added is what was looked at, whatever has been typed since.
        arguments = page.form("previewed")["arguments"]
        studio.compute(Job("import", preview.command), import_logs, *arguments)
        studio.jobs.pop("preview", None)

    counts = Counter(each.label or say("no_label") for each in account.added)
    sentences = (
        [", ".join(f"{label}: {count}" for label, count in counts.items())] if counts else []
    )
    if known := sum(len(each.known) for each in account.tables):
        sentences.append(say("already_there", count=known))
    with callout("plain", say("understood", count=len(account.added)), sentences), box("actions"):
        button(page, say("add_to_data_set"), add, "add", "main", enabled=bool(account.added))
    if remarks := list(_remarks(page, account)):
        more = len(remarks) - _SHOWN_REMARKS
        rest = [say("more_remarks", count=more)] if more > 0 else []
        notice("caution", say("remarks"), [*remarks[:_SHOWN_REMARKS], *rest])
    # Tables that were read alike are shown once.
    kinds = {(tuple(each.columns), each.timing): each for each in reversed(account.tables)}
    for each in list(reversed(kinds.values()))[:_SHOWN_TABLES]:
        _table(page, each)


def _remarks(page: Page, account: Account) -> Iterator[str]:
    say = page.say
    for place, reason in account.left_out.items():
        yield f"{_short(place)}: {say('left_out')}, {reason}"
    for each in account.tables:
        for remark in each.remarks:
            lines = say("on_lines", count=remark.count, lines=", ".join(map(str, remark.lines)))
            yield f"{_short(each.place)}: {remark.text} {lines}"
        yield from (f"{added.name}: {say('partial')}" for added in each.added if added.partial)


def _table(page: Page, account: TableAccount) -> None:
    say = page.say
    text(_short(account.place), tag="h3")
    facts([(say("time"), account.timing), (say("label"), account.labelling)])
    with table([say("column"), say("heading"), say("read_as"), ""]):
        for column in account.columns:
            row(str(column.number), column.name, say.term("role", column.role), column.detail)


def _short(place: str) -> str:
    """An uploaded file lies in a temporary folder, which would only confuse."""
    return place.rpartition(f"{_UPLOADS}{os.sep}")[2]
