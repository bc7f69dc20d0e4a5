"""The simulated unit beside a view: its screen, lights and button, and its samples."""

import base64
import io
from functools import partial

from nicegui import ui

from meatnose.dataset import AIR
from meatnose.simulator.disturbance import examples
from meatnose.simulator.samples import SOLVENT
from meatnose.simulator.screen_image import to_image
from meatnose.simulator.signals import SENSOR_FAULTS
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
            screen = box("screen", "img")
            screen.props["alt"] = say("screen")
            page.watch(
                screen, lambda: unit.screen, lambda: screen.props.update(src=_png(unit.screen))
            )
            page.region(lambda: dict(unit.outputs), lambda: _lights(page, unit.outputs), "lights")
            with box("actions"):
                button(page, say("press"), partial(simulation.do, operator.press), look="main")
                button(
                    page, say("hold"), partial(simulation.do, partial(unit.press, _LONG_PRESS_S))
                )
        _controls(page, simulation)
        text(say("simulator_caveat"), "muted small", "p")


def _lights(page: Page, outputs: dict[str, bool]) -> None:
    for name in _LIGHTS:
        if name in outputs:
            is_on = outputs[name]
            with box(f"light {name} {'on' if is_on else ''}"):
                ui.icon("circle" if is_on else "radio_button_unchecked")
                text(page.say(f"light_{name}"))


def _controls(page: Page, simulation: Simulation) -> None:
    say, unit = page.say, simulation.unit
    form = page.form(
        "simulator",
        sample=_SAMPLES[0],
        speed=simulation.pace.speed,
        disturbance="none",
        fault=_SOUND,
        power=True,
        cable=True,
    )
    # The first sensor is the one that is disturbed or broken.
    disturbances = examples(0)

    def apply_sample() -> None:
        simulation.operator.choose(form["sample"])

    def apply_speed() -> None:
        simulation.pace.speed = form["speed"]

    def apply_disturbance() -> None:
        unit.disturbance = disturbances[form["disturbance"]]

    def apply_fault() -> None:
        unit.mend_sensor(0)
        if form["fault"]:
            unit.break_sensor(0, form["fault"])

    def apply_power() -> None:
        unit.power_on() if form["power"] else unit.power_off()

    def apply_cable() -> None:
        unit.cable_connected = form["cable"]

    named = {name: say.term("disturbance", name.replace(" %", "")) for name in disturbances}
    faults = {_SOUND: say("sound")} | {each: say.term("sensor", each) for each in SENSOR_FAULTS}
    choice(form, "sample", say("sample"), _SAMPLES).on_value_change(
        lambda: simulation.do(apply_sample)
    )
    choice(form, "disturbance", say("disturbance"), named).on_value_change(
        lambda: simulation.do(apply_disturbance)
    )
    with box("pair"):
        choice(form, "fault", say("first_sensor"), faults).on_value_change(
            lambda: simulation.do(apply_fault)
        )
        speeds = {speed: f"{speed} \N{MULTIPLICATION SIGN}" for speed in _SPEEDS}
        choice(form, "speed", say("speed"), speeds).on_value_change(
            lambda: simulation.do(apply_speed)
        )
        switch(form, "power", say("power")).on_value_change(lambda: simulation.do(apply_power))
        switch(form, "cable", say("cable")).on_value_change(lambda: simulation.do(apply_cable))
    if simulation.operator.sample != form["sample"]:
        simulation.do(apply_sample)


def _png(screen: bytes) -> str:
    file = io.BytesIO()
    to_image(screen).save(file, "png")
    return f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
