"""A job as a person follows it: its progress, a way to cancel, and how it ended."""

from collections.abc import Callable

from nicegui import ui

from meatnose.studio.parts.page import Page
from meatnose.studio.parts.widgets import bar, box, button, command, notice, text
from meatnose.studio.state.jobs import Job


def job_key(page: Page, kind: str) -> object:
    job = page.studio.jobs.get(kind)
    return job, job and job.outcome


def job_panel(
    page: Page,
    kind: str,
    show_result: Callable[[Job], object] | None = None,
    reword: Callable[[str], str] = str,
) -> None:
    """Draws the latest job of this kind, if there is one. Its error goes through `reword`."""

    def draw() -> None:
        if not (job := page.studio.jobs.get(kind)):
            return
        if job.is_running:
            _running(page, job)
        elif job.outcome == "failed":
            notice("bad", page.say(f"failed_{kind}"), [reword(job.trouble)])
        elif job.outcome == "cancelled":
            notice("plain", page.say("cancelled"))
        elif show_result:
            show_result(job)

    page.region(lambda: job_key(page, kind), draw)


def _running(page: Page, job: Job) -> None:
    say, title = page.say, page.say(f"doing_{job.kind}")

    def progress() -> None:
        step = job.step
        if job.is_cancelled:
            text(say("stopping"))
        elif step:
            text(f"{title}: {say('of', done=step.done, total=step.total)}")
            bar(step.done / max(step.total, 1), title)
        else:
            text(f"{title}…")
        if job.notes:
            text(job.notes[-1], "muted small")

    with box("job busy"):
        ui.spinner(size="24px")
        page.region(lambda: (job.step, job.is_cancelled, len(job.notes)), progress, "stack grow")
        button(page, say("cancel"), job.cancel, "close")


def live_command(page: Page, line: Callable[[], str]) -> None:
    """The command for a form, kept up to date as the person types."""
    page.region(line, lambda: command(page, line()))


def unit_button(
    page: Page, words: str, action: Callable[[], object], icon: str, is_main: bool = False
) -> None:
    """A button that is off while there is no unit, or while another job has it."""
    station = page.station

    def is_free() -> bool:
        return station.link == "connected" and not station.is_busy

    made = button(page, words, action, icon, "main" if is_main else "plain")
    page.watch(made, is_free, lambda: made.set_enabled(is_free()))
