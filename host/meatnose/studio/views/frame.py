"""What surrounds every view: the navigation, the data set, the unit's state and the jobs."""

from collections.abc import Callable
from functools import partial

from nicegui import ui

from meatnose.report.office.words import LANGUAGES
from meatnose.studio.parts.page import Page
from meatnose.studio.parts.widgets import Tone, box, button, callout, chip, notice, text
from meatnose.studio.state.studio import Studio
from meatnose.studio.views.choose_folder import choose_folder, open_folder_dialog
from meatnose.studio.views.model import show_model
from meatnose.studio.views.office import show_office
from meatnose.studio.views.record import show_record
from meatnose.studio.views.recordings import show_recordings
from meatnose.studio.views.unit import show_unit
from meatnose.studio.words import Words
from meatnose_firmware import states

_VIEWS: dict[str, tuple[str, Callable[[Page], None]]] = {
    "unit": ("sensors", show_unit),
    "record": ("radio_button_checked", show_record),
    "recordings": ("scatter_plot", show_recordings),
    "model": ("model_training", show_model),
    "office": ("assignment", show_office),
}
_VIEWS_WITH_SIMULATOR = ("unit", "record")
_STATE_TONES: dict[str, Tone] = {states.READY: "good", states.FAULT: "bad"}
_LANGUAGE_NAMES = {"en": "English", "id": "Indonesia"}


def show_studio(studio: Studio, say: Words, view: str) -> None:
    page = Page(studio, say, view if view in _VIEWS else "unit")
    ui.colors(primary="#0f766e", negative="#b42318")
    ui.query("html").props(f"lang={say.language}")
    with box("studio"):
        _sidebar(page)
        with box("workspace"):
            with box("topbar", "header"):
                page.region(lambda: page.view, lambda: text(say(f"view_{page.view}"), tag="h1"))
                _running_jobs(page)
                _unit_state(page)
            page.region(lambda: (page.view, studio.folder), lambda: _view(page), "body")


def _sidebar(page: Page) -> None:
    say, studio = page.say, page.studio
    with box("sidebar"):
        with box("brand"):
            ui.icon("air")
            text("meatnose", "brand-name")
            text("studio", "brand-kind")
        with box("stack", "nav") as navigation:
            entries = {
                name: button(page, say(f"view_{name}"), partial(page.go_to, name), icon, "quiet")
                for name, (icon, _) in _VIEWS.items()
            }

        def mark() -> None:
            for name, entry in entries.items():
                entry.props["aria-current"] = "page" if name == page.view else "false"

        def folder() -> None:
            text(say("data_set"), "small")
            name = studio.path.resolve().name if studio.folder else say("none_chosen")
            button(page, name, lambda: open_folder_dialog(page), "folder_open", "quiet")

        page.watch(navigation, lambda: page.view, mark)
        page.region(lambda: studio.folder, folder, "sidebar-foot")
        with box("languages"):
            for code in LANGUAGES:

                def choose(code: str = code) -> None:
                    ui.navigate.to(f"?view={page.view}&language={code}")

                entry = button(page, _LANGUAGE_NAMES[code], choose, look="quiet")
                entry.props["aria-current"] = str(code == say.language).lower()


def _running_jobs(page: Page) -> None:
    def draw() -> None:
        for job in page.studio.running_jobs():
            with box("waiting").props("role=status"):
                ui.icon("pending_actions" if job.question else "sync", size="18px")
                text(page.say("waiting_for_you" if job.question else f"doing_{job.kind}"))

    page.region(lambda: [(job, bool(job.question)) for job in page.studio.running_jobs()], draw)


def _unit_state(page: Page) -> None:
    station, say = page.station, page.say

    def name() -> str:
        return page.studio.unit_name(status.unit) if (status := station.status) else ""

    def draw() -> None:
        if page.studio.simulation or (station.status and station.status.simulated):
            chip("plain", say("simulated"))
        if station.is_silent:
            chip("caution", say("link_silent"))
        elif station.link == "connected" and (state := station.state):
            chip(_STATE_TONES.get(state, "plain"), f"{name()}: {say.term('state', state)}")
        else:
            chip("bad" if station.link == "lost" else "plain", say(f"link_{station.link}"))

    page.region(lambda: (station.link, station.state, station.is_silent, name()), draw)


def _view(page: Page) -> None:
    studio = page.studio

    def trouble() -> str:
        loaded = studio.contents()
        return loaded.trouble if loaded else ""

    def show_notices(sentences: tuple[str, ...]) -> None:
        with callout("caution", page.say("about_data_set"), sentences), box("actions"):
            button(page, page.say("dismiss"), studio.notices.dismiss, "close")

    with box("view"):
        page.when(trouble, lambda cause: notice("bad", page.say("failed_to_read"), [cause]))
        page.when(lambda: studio.notices.unread, show_notices)
        if studio.folder or page.view == "unit":
            _VIEWS[page.view][1](page)
        else:
            with box("card narrow"):
                choose_folder(page)
    if studio.simulation and page.view in _VIEWS_WITH_SIMULATOR:
        # Windows cannot import the simulator.
        from meatnose.studio.views.simulator import show_simulator

        show_simulator(page, studio.simulation)
