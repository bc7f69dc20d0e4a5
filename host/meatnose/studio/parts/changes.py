"""The latest change to a data set with a way to undo it, and any that could not be saved."""

from functools import partial

from nicegui import ui

from meatnose.command_line import command_line
from meatnose.field.label import undo_changes
from meatnose.studio.parts.page import Page
from meatnose.studio.parts.widgets import (
    ICONS,
    box,
    button,
    callout,
    command,
    icon_button,
    notice,
    text,
    waiting,
)
from meatnose.studio.state.changes import Change
from meatnose.studio.state.jobs import Job


def show_changes(page: Page, kind: str) -> None:
    say, changes = page.say, page.studio.changes

    def shown() -> list[tuple[Change, str, int]]:
        """A failure stays until it is dealt with, even if later changes were saved."""
        own = [each for each in changes.listed if each.job.kind == kind]
        return [
            (each, each.job.outcome, len(each.job.notes))
            for each in own
            if each.job.trouble or each is own[-1]
        ]

    def undo(change: Change, number: int) -> None:
        path, line = page.studio.path, command_line("undo", page.studio.path, change=number)

        def work(job: Job) -> None:
            undo_changes(path, number, None, job)

        changes.make(Job(kind, line), say("undone", change=change.words), work)

    def draw() -> None:
        for change, outcome, _ in shown():
            job = change.job
            if outcome == "running":
                # Its note says what it waits for, if another program has the data set.
                with box("saved plain"):
                    waiting(" ".join([say("saving"), *job.notes]))
            elif outcome == "failed":
                with (
                    callout("bad", say("not_saved_change", change=change.words), [job.trouble]),
                    box("actions"),
                ):
                    button(page, say("try_again"), partial(changes.retry, change), "refresh")
                    button(page, say("dismiss"), partial(changes.forget, change), "close")
            elif outcome == "done":
                if job.notes:
                    notice("caution", say("remarks"), job.notes)
                with box("saved good").props("role=status"):
                    ui.icon(ICONS["good"])
                    text(change.words, "callout-title")
                    command(page, job.command)
                    if number := job.result:
                        button(page, say("undo"), partial(undo, change, number), "undo")
                    icon_button(page, say("dismiss"), partial(changes.forget, change), "close")

    page.region(shown, draw, "changes")
