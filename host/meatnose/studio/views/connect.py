"""Connecting to a unit, and setting a blank board up."""

from collections.abc import Callable
from functools import partial

from nicegui import ui

from meatnose.boards import board_names, load_board
from meatnose.command_line import command_line
from meatnose.errors import MeatnoseError
from meatnose.studio.parts.fields import choice, text_field, typed, when_entered
from meatnose.studio.parts.job_panel import job_panel, live_command
from meatnose.studio.parts.page import Page
from meatnose.studio.parts.widgets import box, button, callout, card, command, empty, text, waiting
from meatnose.studio.state.jobs import Job

_OWN_FILE, _SAME = "own file", "same"
_STEPS = {
    "connect": "usb",
    "record": "radio_button_checked",
    "train": "model_training",
    "test": "verified",
}


def with_unit(page: Page, draw: Callable[[], object]) -> None:
    """Draw a part that needs a unit, or else the way to one."""
    station, say = page.station, page.say

    def either() -> None:
        if station.link == "connected":
            draw()
            return
        with box("card"), empty("usb", say(f"link_{station.link}"), say("connect_first")):
            button(page, say("go_to_unit"), lambda: page.go_to("unit"), "arrow_forward", "main")

    page.region(lambda: (station.link, station.readings), either)


def show_connecting(page: Page) -> None:
    """For every state of the link but `connected`."""
    station, say = page.station, page.say
    if station.link == "none":
        _choose_port(page)
    elif station.link == "connecting":
        with box("card"), box("job"):
            with box("grow"):
                waiting(say("connecting_to", port=station.port))
            button(page, say("cancel"), lambda: station.choose_port(None), "close")
    elif station.link == "handed_over":
        with card(say("link_handed_over")):
            text(say("flashing_advice"), "muted", "p")
            if job := station.job:
                job_panel(page, job.kind)
                command(page, job.command)
    else:
        if station.link == "lost":
            with callout("bad", say("link_lost"), [station.trouble]), box("actions"):
                button(page, say("try_again"), lambda: station.choose_port(station.port), "refresh")
                button(page, say("other_port"), lambda: station.choose_port(None), "usb")
        set_up_board(page)
    if station.link != "lost":
        page.when(lambda: not page.studio.dataset(), lambda _: _first_steps(page))


def _first_steps(page: Page) -> None:
    with card(page.say("first_steps")), box("steps", "ol"):
        for number, (step, icon) in enumerate(_STEPS.items(), 1):
            with box("", "li"):
                ui.icon(icon)
                text(f"{number}. {page.say(f'step_{step}')}", tag="h3")
                text(page.say(f"step_{step}_advice"), "muted", "p")


def _choose_port(page: Page) -> None:
    station, say, studio = page.station, page.say, page.studio
    form = page.form("port", port="")

    def boards() -> dict[str, str]:
        if studio.simulation:
            return {studio.simulation.unit.port: say("simulated_unit")}
        return studio.usb_boards()

    def found() -> None:
        title = say("board_found" if boards() else "plug_in")
        with empty("usb", title, say("connect_advice" if boards() else "plug_in_advice")):
            for port, kind in boards().items():
                words = say("connect_to", port=port, kind=kind)
                button(page, words, partial(station.choose_port, port), "link", "main")

    def connect() -> None:
        if not (port := typed(form, "port")):
            raise MeatnoseError(say("name_a_port"))
        station.choose_port(port)

    with box("card"):
        page.region(boards, found)
        with box("fields centred"):
            field = text_field(form, "port", say("another_port"), "COM3, /dev/ttyACM0")
            when_entered(field, lambda: page.attempt(connect))
            button(page, say("connect"), connect, "link")
        if not studio.simulation:
            text(say("no_hardware"), "muted small centred", "p")


def set_up_board(page: Page) -> None:
    station, say, simulation = page.station, page.say, page.studio.simulation
    options = {name: f"{name}: {load_board(name).description}" for name in board_names()}
    options[_OWN_FILE] = say("own_board_file")
    if station.link == "connected":
        options = {_SAME: say("same_wiring")} | options
    # The wiring decides which pins are driven, so a real board's is never guessed.
    wired = simulation.unit.board.name if simulation else None
    form = {"board": _SAME if _SAME in options else wired if wired in options else "", "file": ""}

    def chosen() -> str | None:
        return {_SAME: None, _OWN_FILE: typed(form, "file")}.get(
            form["board"], form["board"] or None
        )

    def start() -> None:
        if not (name := chosen()) and form["board"] != _SAME:
            raise MeatnoseError(say("name_a_wiring"))
        board = load_board(name) if name else None

        def work(port: str, job: Job) -> object:
            from meatnose.flashing.flash import flash

            return flash(port, board, front_end=job)

        page.studio.on_port(Job("set_up", line()), work)

    def line() -> str:
        return command_line("flash", port=station.port, board=chosen())

    with card(say("set_up_board")):
        text(say("blank_advice" if station.link == "blank" else "set_up_advice"), "muted", "p")
        with box("fields"):
            choice(
                form, "board", say("wiring"), options if form["board"] else {"": ""} | options
            ).classes("grow")
            page.when(
                lambda: form["board"] == _OWN_FILE,
                lambda _: text_field(form, "file", say("board_file"), "my-board.toml"),
            )
            button(page, say("install_firmware"), start, "memory", "main")
        job_panel(page, "set_up")
        live_command(page, line)
