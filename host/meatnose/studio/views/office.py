"""The Office view: pulling a unit, today's duties, and the report."""

from datetime import date
from urllib.parse import urlencode

from meatnose.agent.pull import Pulled, pull
from meatnose.command_line import command_line
from meatnose.field.access import has_verdicts
from meatnose.report.office.duties import Duties
from meatnose.studio.parts.job_panel import job_panel, unit_button
from meatnose.studio.parts.page import Page
from meatnose.studio.parts.widgets import box, button, card, command, link, notice, text, waiting
from meatnose.studio.state.background import Background, Loaded
from meatnose.studio.state.jobs import Job
from meatnose.studio.views.results import show_results
from meatnose.verdict_words import PORK


def show_office(page: Page) -> None:
    with box("columns uneven"):
        _duties(page)
        _pulling(page)
    show_results(page)


def _pulling(page: Page) -> None:
    say, studio, station = page.say, page.studio, page.station

    def line() -> str:
        return command_line("pull", out=studio.path, port=station.port)

    def start() -> None:
        out = studio.path
        studio.on_unit(Job("pull", line()), lambda unit, job: pull(unit, out, front_end=job))

    def waiting_on_unit() -> str:
        if status := station.status:
            return say("unpulled", unit=studio.unit_name(status.unit), count=status.unpulled)
        return ""

    def state() -> None:
        text(waiting_on_unit() or say("connect_to_pull"), "muted", "p")
        if not waiting_on_unit():
            with box("actions"):
                button(page, say("go_to_unit"), lambda: page.go_to("unit"), "arrow_forward")
        command(page, line())

    def done(job: Job) -> None:
        pulled: Pulled = job.result
        title = say("pulled", verdicts=pulled.verdicts, traces=pulled.recordings)
        notice("caution" if job.notes else "good", title, job.notes)

    with card(say("collect")) as actions:
        with actions:
            unit_button(page, say("pull"), start, "download", is_main=True)
        job_panel(page, "pull", done)
        page.region(waiting_on_unit, state)
        page.region(studio.model, lambda: _paperwork(page))


def _paperwork(page: Page) -> None:
    say, loaded = page.say, page.studio.model()
    finds = (loaded.value.card.finds if loaded and loaded.value else None) or PORK
    with box("actions"):
        for sheet in ("form", "card"):
            query = urlencode({"sheet": sheet, "language": say.language, "finds": finds})
            link(say(f"paperwork_{sheet}"), f"documents/paperwork?{query}", "print")


def _duties(page: Page) -> None:
    say, folder = page.say, page.studio.folder
    assert folder
    loader: Background[Duties | None] = Background()

    def load() -> Duties | None:
        from meatnose.report.office.report import todays_duties

        if not has_verdicts(folder.path):
            return None
        return todays_duties(folder.path, say.language, page.studio.notices)

    def loaded() -> Loaded[Duties | None] | None:
        return loader.get((folder.stamp, date.today()), load)

    def draw() -> None:
        if not (result := loaded()):
            waiting(say("loading"))
        elif result.trouble:
            notice("bad", say("failed_to_read"), [result.trouble])
        elif not (duties := result.value):
            text(say("no_duties_yet"), "muted", "p")
        else:
            _list(page, duties)

    with card(say.office("today")):
        page.region(loaded, draw)


def _list(page: Page, duties: Duties) -> None:
    say = page.say
    if duties.urgent:
        notice("bad", say.office("urgent"), duties.urgent)
    if duties.soon:
        notice("caution", say.office("soon"), duties.soon)
    if not (duties.urgent or duties.soon):
        notice("good", say.office("nothing_to_do"))
    address, name = f"documents/office?language={say.language}", f"report-{date.today()}.html"
    with box("actions"):
        link(say("open_report"), address, "open_in_new")
        link(say("save_report"), address, "download", name)
    command(page, command_line("report", page.studio.path, out=name, language=say.language))
