"""Choosing the data set's folder."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from meatnose.dataset import is_dataset
from meatnose.errors import MeatnoseError
from meatnose.studio.parts.dialog import dialog
from meatnose.studio.parts.fields import text_field, typed, when_entered
from meatnose.studio.parts.page import Page
from meatnose.studio.parts.widgets import box, button, text


def open_folder_dialog(page: Page) -> None:
    before = page.studio.folder
    with dialog(page, page.say("data_set"), closes_when=lambda: page.studio.folder is not before):
        choose_folder(page)


def choose_folder(page: Page) -> None:
    say, studio = page.say, page.studio
    form = {"path": str(studio.path) if studio.folder else "stall"}

    def open_typed() -> None:
        if not (path := typed(form, "path")):
            raise MeatnoseError(say("name_a_folder"))
        studio.open_dataset(Path(path).expanduser())

    text(say("choose_folder"), tag="h3")
    text(say("choose_folder_advice", folder=Path.cwd()), "muted", "p")
    with box("fields"):
        field = text_field(form, "path", say("folder")).classes("grow")
        when_entered(field, lambda: page.attempt(open_typed))
        button(page, say("open_or_create"), open_typed, "folder_open", "main")
    if found := sorted(_nearby_data_sets()):
        text(say("found_here"), "muted small")
        with box("actions"):
            for path in found:
                button(page, str(path), partial(studio.open_dataset, path), "folder")


def _nearby_data_sets() -> Iterator[Path]:
    for path in Path().glob("*"):
        with suppress(OSError):  # Some folders are not ours to read.
            if is_dataset(path):
                yield path
