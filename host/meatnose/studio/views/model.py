"""The Model view: training or calibrating, and putting the model on a unit."""

from functools import partial
from pathlib import Path
from typing import Any

from nicegui import ui

from meatnose.command_line import command_line, split_list
from meatnose.errors import MeatnoseError
from meatnose.link.status import Status
from meatnose.model import Model
from meatnose.studio.parts.fields import Form, choice, switch, text_field, typed
from meatnose.studio.parts.job_panel import job_key, job_panel, live_command
from meatnose.studio.parts.page import Page
from meatnose.studio.parts.widgets import box, button, callout, card, empty, notice, text, waiting
from meatnose.studio.state.jobs import Job
from meatnose.studio.state.training import make_model
from meatnose.studio.views.fitness import show_figures, show_fitness
from meatnose.training.options import KINDS, TrainOptions

_LISTS = ("clean", "refuse", "sensors")
_TEXTS = ("finds", "since")


def show_model(page: Page) -> None:
    studio, say = page.studio, page.say

    def model() -> Model | None:
        loaded = studio.model()
        return loaded.value if loaded else None

    def has_recordings() -> bool:
        dataset = studio.dataset()
        return bool(dataset and dataset.recordings)

    def head() -> None:
        loaded = studio.model()
        if not loaded or not studio.contents():
            waiting(say("loading"))
        elif loaded.trouble:
            notice("bad", say("failed_to_read_model"), [loaded.trouble])
        elif loaded.value:
            show_fitness(page, loaded.value)
        elif has_recordings():
            notice("plain", say("no_model"), [say("no_model_advice")])
        else:
            with box("card"), empty("model_training", say("no_model"), say("record_first")):
                button(
                    page, say("go_to_record"), lambda: page.go_to("record"), "arrow_forward", "main"
                )

    page.region(lambda: (studio.model(), bool(studio.contents()), has_recordings()), head)
    with box("columns"):
        page.when(has_recordings, lambda _: _training(page))
        page.when(model, partial(_flashing, page))
    page.when(model, partial(show_figures, page))


def _training(page: Page) -> None:
    studio, say = page.studio, page.say
    dataset = studio.dataset()
    assert dataset and studio.model_folder
    blank = dict.fromkeys((*_LISTS, *_TEXTS, "unit", "model"), "")
    form = page.form("train", calibrates=False, out=str(studio.model_folder.path), **blank)
    units = sorted({each.unit for each in dataset.recordings if each.unit})

    def out() -> Path:
        if not (path := typed(form, "out")):
            raise MeatnoseError(say("name_a_folder"))
        return Path(path).expanduser()

    def line() -> str:
        options = {name: typed(form, name) for name in ("out", *blank)}
        return command_line("calibrate" if form["calibrates"] else "train", studio.path, **options)

    def start() -> None:
        arguments = (studio.path, out(), _options(form), form["calibrates"])
        studio.compute(Job("train", line()), make_model, *arguments)
        studio.jobs.pop("flash", None)
        studio.open_model(out())

    def starter() -> None:
        job = studio.jobs.get("train")
        words = say("calibrate" if form["calibrates"] else "train")
        button(page, words, start, "model_training", "main", not (job and job.is_running))

    with card(say("make_model")) as actions:
        with actions:
            page.region(lambda: (job_key(page, "train"), form["calibrates"]), starter)
        job_panel(page, "train")
        with box("pair"):
            choice(
                form,
                "calibrates",
                say("method"),
                {False: say("train_afresh"), True: say("calibrate_unit")},
            )
            choice(
                form,
                "unit",
                say("unit"),
                {"": say("all")} | {each: studio.unit_name(each) for each in units},
            )
        with ui.expansion(say("more_options")).props("dense"), box("stack"):
            with box("pair"):
                text_field(form, "clean", say("clean_labels"), say("automatic"))
                text_field(form, "finds", say("finds"), "PORK")
                text_field(form, "refuse", say("refuse_labels"))
                text_field(form, "sensors", say("only_sensors"), say("all"))
                text_field(form, "since", say("since_day"), say("all"))
                choice(
                    form,
                    "model",
                    say("classifier"),
                    {"": say("automatic")} | {each: each for each in KINDS},
                )
            with box("fields"):
                text_field(form, "out", say("model_folder")).classes("grow")
                button(page, say("open"), lambda: studio.open_model(out()), "folder_open")
        live_command(page, line)


def _options(form: Form) -> TrainOptions:
    given: dict[str, Any] = {name: split_list(typed(form, name)) for name in _LISTS}
    given |= {name: typed(form, name) for name in (*_TEXTS, "unit")}
    return TrainOptions(kind=form["model"] or None, **given)


def _flashing(page: Page, model: Model) -> None:
    studio, station, say = page.studio, page.station, page.say
    # Never kept from one model to the next: a trial is chosen each time.
    form = {"trial": False}

    def line() -> str:
        return command_line("flash", port=station.port, model=model.path, trial=form["trial"])

    def start() -> None:
        trial = form["trial"]

        def work(port: str, job: Job) -> object:
            from meatnose.flashing.flash import flash

            return flash(port, model=model, trial=trial, front_end=job)

        studio.on_port(Job("flash", line()), work)

    def is_free() -> bool:
        return station.link == "connected" and not station.is_busy

    def on_unit() -> str:
        if not (status := station.status):
            return "" if station.link == "handed_over" else say("connect_to_flash")
        key = (
            "unit_has_this_model"
            if status.model == model.card.identity
            else "unit_lacks_this_model"
        )
        return say(key, unit=studio.unit_name(status.unit))

    with card(say("put_on_unit")) as actions:
        with actions:
            made = button(page, say("flash"), start, "memory", "main")
            page.watch(made, is_free, lambda: made.set_enabled(is_free()))
        page.region(on_unit, lambda: text(on_unit(), "muted", "p"))
        switch(form, "trial", say("allow_trial"))
        job_panel(page, "flash", lambda job: _flashed(page, job.result))
        live_command(page, line)


def _flashed(page: Page, status: Status) -> None:
    say = page.say
    sentences = [say("says_trial", reason=say.office.trial(status.trial))] if status.trial else []
    with callout("good", say("flashed", model=status.model), sentences), box("actions"):
        button(page, say("go_to_test"), lambda: page.go_to("unit"), "arrow_forward")
