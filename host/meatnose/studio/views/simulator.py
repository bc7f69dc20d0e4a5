"""The simulated unit beside a view: its screen, lights and button, and its samples."""

import base64
import io
from functools import partial
from typing import Any

from nicegui import ui

from meatnose.dataset import AIR
from meatnose.simulator.disturbance import examples
from meatnose.simulator.samples import SOLVENT
from meatnose.simulator.screen_image import to_image
from meatnose.simulator.signals import SENSOR_FAULTS
from meatnose.simulator.unit import SimulatedUnit
from meatnose.studio.parts.fields import choice, switch
from meatnose.studio.parts.page import Page
from meatnose.studio.parts.widgets import box, button, notice, text
from meatnose.studio.state.simulation import Simulation

_SAMPLES = ("beef", "chicken", "pork", "pork50", "pork25", "pork10", AIR, SOLVENT)
_SPEEDS = (1, 3, 10, 30, 100, 1000)
_LIGHTS = ("red", "yellow", "green", "led")
_LONG_PRESS_S = 1.2
_SOUND = ""


def show_simulator(page: Page, simulation: Simulation) -> None:
    say, unit, operator = page.say, simulation.unit, simulation.operator

    def stopped() -> None:
        if simulation.trouble:
            notice("bad", say("failed_simulator"), [simulation.trouble])

    with box("simulator", "aside") as side:
        side.props["aria-label"] = say("simulated_unit")
        text(say("simulated_unit"), tag="h2")
        page.region(lambda: simulation.trouble, stopped)
        with box("device"):
            if unit.board.screen:
                _screen(page, unit)
            page.region(lambda: dict(unit.outputs), lambda: _lights(page, unit.outputs), "lights")
            with box("actions"):
                button(page, say("press"), partial(simulation.do, operator.press), look="main")
                button(
                    page, say("hold"), partial(simulation.do, partial(unit.press, _LONG_PRESS_S))
                )
        _controls(page, simulation)
        text(say("simulator_caveat"), "muted small", "p")


def _screen(page: Page, unit: SimulatedUnit) -> None:
    screen = box("screen", "img")
    screen.props["alt"] = page.say("screen")
    page.watch(screen, lambda: unit.screen, lambda: screen.props.update(src=_png(unit.screen)))


def _lights(page: Page, outputs: dict[str, bool]) -> None:
    for name in _LIGHTS:
        if name in outputs:
            is_on = outputs[name]
            with box(f"light {name} {'on' if is_on else ''}"):
                ui.icon("circle" if is_on else "radio_button_unchecked")
                text(page.say(f"light_{name}"))


def _controls(page: Page, simulation: Simulation) -> None:
    say, unit = page.say, simulation.unit
    # The first sensor is the one that is disturbed or broken.
    disturbances = examples(0)
    form = page.form(
        "simulator",
        sample=simulation.operator.sample,
        speed=simulation.pace.speed,
        disturbance="none",
        fault=_SOUND,
        power=True,
        cable=True,
    )

    def apply(name: str, value: Any) -> None:
        match name:
            case "sample":
                simulation.operator.choose(value)
            case "speed":
                simulation.pace.speed = value
            case "disturbance":
                unit.disturbance = disturbances[value]
            case "fault" if value:
                unit.break_sensor(0, value)
            case "fault":
                unit.mend_sensor(0)
            case "power" if value:
                unit.power_on()
            case "power":
                unit.power_off()
            case "cable":
                unit.cable_connected = value

    def wire(name: str, field: ui.select | ui.checkbox) -> None:
        field.on_value_change(lambda event: simulation.do(partial(apply, name, event.value)))

    # The simulator gives any label an odour, so the data set's own can be tested too.
    dataset = page.studio.dataset()
    own = sorted({each.label for each in dataset.recordings if each.label}) if dataset else []
    wire("sample", choice(form, "sample", say("sample"), list(dict.fromkeys([*_SAMPLES, *own]))))
    named = {name: say.term("disturbance", name.replace(" %", "")) for name in disturbances}
    wire("disturbance", choice(form, "disturbance", say("disturbance"), named))
    with box("pair"):
        faults = {_SOUND: say("sound")} | {each: say.term("sensor", each) for each in SENSOR_FAULTS}
        wire("fault", choice(form, "fault", say("first_sensor"), faults))
        speeds = {speed: f"{speed} \N{MULTIPLICATION SIGN}" for speed in _SPEEDS}
        wire("speed", choice(form, "speed", say("speed"), speeds))
        for name in ("power", "cable"):
            wire(name, switch(form, name, say(name)))


def _png(screen: bytes) -> str:
    file = io.BytesIO()
    to_image(screen).save(file, "png")
    return f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
