"""The Unit view: the sensors live, a test with its verdict, and the doctor's findings."""

from functools import partial

import numpy as np

from meatnose.agent.doctor import Checkup, examine
from meatnose.command_line import command_line
from meatnose.link.status import Status
from meatnose.studio.parts.dialog import dialog
from meatnose.studio.parts.job_panel import job_panel, unit_button
from meatnose.studio.parts.looks import BOLD
from meatnose.studio.parts.page import Page
from meatnose.studio.parts.traces import SMALLEST_SPAN_MV, TimeAxis, Traces
from meatnose.studio.parts.widgets import (
    box,
    card,
    chip,
    command,
    facts,
    notice,
    row,
    table,
    text,
)
from meatnose.studio.state.jobs import Job
from meatnose.studio.state.readings import WINDOW_S, Readings
from meatnose.studio.views.connect import set_up_board, show_connecting
from meatnose.studio.views.testing import show_test


def show_unit(page: Page) -> None:
    station = page.station

    def draw() -> None:
        status, readings = station.status, station.readings
        if station.link != "connected" or not status or not readings:
            show_connecting(page)
            return
        if station.trouble:
            notice("caution", page.say("clock_differs"), [station.trouble])
        _flashing_failure(page)
        show_test(page)
        _live(page, status, readings)
        with box("columns"):
            _doctor(page)
            _about(page)

    page.region(lambda: (station.link, station.readings, station.trouble), draw)


def _flashing_failure(page: Page) -> None:
    job = page.studio.jobs.get("set_up")
    if job and job.outcome == "failed":
        notice("bad", page.say("failed_set_up"), [job.trouble])


def _live(page: Page, status: Status, readings: Readings) -> None:
    say = page.say
    with card(say("live")) as actions:
        with actions:
            text(say("live_caption"), "muted small")
        axis = TimeAxis(WINDOW_S, scrolls=True)
        traces = Traces(page.station.sensors, status.channels, [BOLD], axis, SMALLEST_SPAN_MV)

        def update() -> None:
            seconds, levels = readings.recent()
            if len(seconds):
                traces.show(seconds, levels[:, np.newaxis])
                traces.show_values([f"{level:.0f} mV" for level in levels[:, -1]])

        page.watch(traces.element, lambda: readings.count, update)
        command(page, command_line("monitor", port=page.station.port))


def _doctor(page: Page) -> None:
    say, station = page.say, page.station
    line = command_line("doctor", port=station.port)

    def start() -> None:
        page.studio.on_unit(Job("doctor", line), examine)

    with card(say("doctor")) as actions:
        with actions:
            unit_button(page, say("check_unit"), start, "health_and_safety")
        text(say("doctor_advice"), "muted", "p")
        job_panel(page, "doctor", lambda job: _findings(page, job.result))
        command(page, line)


def _findings(page: Page, checkup: Checkup) -> None:
    say, status = page.say, page.station.status
    if not status or not checkup.status or checkup.status.unit != status.unit:
        return  # Another unit has been plugged in since.
    if checkup.problems:
        notice("bad", say("problems"), checkup.problems)
    else:
        notice("good", say("no_problem"))
    if checkup.remarks:
        notice("plain", say("remarks"), checkup.remarks)
    if checkup.sensors:
        with table([say("sensor"), say("level_mv"), say("noise_mv"), say("health")]):
            for name, sensor in zip(page.station.sensors, checkup.sensors, strict=False):
                if sensor.fault:
                    health = partial(chip, "bad", say.office.reason(sensor.fault, None))
                elif sensor.level:
                    health = partial(chip, "caution", say.term("level", sensor.level))
                else:
                    health = partial(chip, "good", say("sound"))
                row(name, say.number(sensor.level_mv, 1), say.number(sensor.noise_mv, 2), health)


def _about(page: Page) -> None:
    say, station = page.say, page.station

    def pairs() -> list[tuple[str, str]]:
        if not (status := station.status):
            return []
        model, climate, battery = say("no_model_on_unit"), say("unknown"), say("unknown")
        if status.model:
            model = f"{status.model}, {say.term('standing', status.status_here or 'mismatch')}"
        if status.temperature_dc is not None and status.humidity_dpct is not None:
            temperature = say.number(status.temperature_dc / 10, 1)
            climate = f"{temperature} °C, {status.humidity_dpct / 10:.0f} %"
        if status.battery_mv is not None:
            battery = f"{say.number(status.battery_mv / 1000, 2)} V"
        return [
            (say("identity"), status.unit),
            (say("wiring"), f"{status.board}, {status.protocol}"),
            (say("firmware"), status.firmware),
            (say("view_model"), model),
            (say("climate"), climate),
            (say("battery"), battery),
            (say("to_pull"), str(status.unpulled)),
        ]

    def set_up_again() -> None:
        with dialog(page, say("firmware"), closes_when=lambda: station.link != "connected"):
            set_up_board(page)

    with card(say("about_unit")):
        page.region(pairs, lambda: facts(pairs()))
        with box("actions"):
            unit_button(page, say("firmware_button"), set_up_again, "memory")
            unit_button(page, say("disconnect"), lambda: station.choose_port(None), "link_off")
