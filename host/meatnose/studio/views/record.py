"""The Record view, before a sitting: what to record today, and what is still lacking."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from functools import partial

from meatnose.agent.day import Day, DayPlan, plan_day
from meatnose.agent.plan import needs
from meatnose.agent.record import TurnSaved, record
from meatnose.command_line import command_line, join_list, split_list
from meatnose.dataset import AIR, Recording
from meatnose.dataset.names import clean_name
from meatnose.errors import MeatnoseError
from meatnose.field.shares import parse_shares
from meatnose.studio.parts.changes import show_changes
from meatnose.studio.parts.fields import Form, number_field, switch, text_field, typed, whole
from meatnose.studio.parts.job_panel import job_key, job_panel, live_command, unit_button
from meatnose.studio.parts.page import Page
from meatnose.studio.parts.widgets import (
    bar,
    box,
    button,
    callout,
    card,
    chip,
    figures,
    notice,
    row,
    table,
    text,
    waiting,
)
from meatnose.studio.state.background import Background, Loaded
from meatnose.studio.state.jobs import Job
from meatnose.studio.views.connect import with_unit
from meatnose.studio.views.recording import open_recording
from meatnose.studio.views.sitting import show_sitting

_FIRST_LABELS = ("beef", "pork25", "pork")
_SHOWN_DAYS = 8


def show_record(page: Page) -> None:
    studio = page.studio

    def draw() -> None:
        job = studio.jobs.get("record")
        if job and job.is_running:
            with_unit(page, lambda: show_sitting(page, job))
            return
        job_panel(page, "record", lambda job: _finished(page, job))
        show_changes(page, "review")
        if studio.contents():
            with_unit(page, lambda: _prepare(page))

    # The form starts with the data set's labels, so it waits until those are known.
    page.region(lambda: (job_key(page, "record"), bool(studio.contents())), draw)


def _finished(page: Page, job: Job) -> None:
    say = page.say
    if saved := job.latest(TurnSaved):
        with callout("good", say("sitting_saved"), [say("go_on_later")]), box("actions"):
            button(page, say("see_recordings"), lambda: page.go_to("recordings"), "scatter_plot")
            button(
                page, say("see_last"), partial(open_recording, page, saved.turn.name), "timeline"
            )


def _prepare(page: Page) -> None:
    say, studio = page.say, page.studio
    dataset = studio.dataset()
    planned = (each for each in (dataset.recordings if dataset else ()) if not each.is_test)
    known = sorted({each.label for each in planned if each.label} - {AIR})
    form = page.form(
        "record",
        labels=join_list(known or _FIRST_LABELS),
        day="",
        specimens=None,
        blanks=None,
        pork="",
        calibration=False,
        in_step=False,
        yes=False,
    )
    plans: Background[DayPlan] = Background()

    def plan() -> Loaded[DayPlan] | None:
        status, asked = page.station.status, dict(form)
        if not status or not studio.folder:
            return None
        key = (asked, studio.folder.stamp, date.today())
        return plans.get(key, lambda: plan_day(studio.path, status, _day(page, asked)))

    with box("columns"):
        with card(say("what_to_record")):
            text_field(form, "labels", say("labels"), join_list(_FIRST_LABELS))
            text(say("labels_advice"), "muted small", "p")
            with box("pair"):
                text_field(form, "day", say("day"), date.today().isoformat())
                text_field(form, "pork", say("shares"), "mix=30")
                number_field(form, "specimens", say("specimens_each"), say("as_planned"))
                number_field(form, "blanks", say("blanks"), say("as_planned"))
            switch(form, "calibration", say("is_calibration"))
            switch(form, "in_step", say("in_step"))
            switch(form, "yes", say("no_prompts"))
            live_command(page, lambda: _line(page, form))
        with card(say("todays_plan")) as actions:
            with actions:
                start = partial(_start, page, form)
                unit_button(page, say("start_recording"), start, "radio_button_checked", True)
            page.region(plan, lambda: _plan(page, plan()))
    page.region(lambda: (plan(), studio.contents()), lambda: _so_far(page, plan()))


def _day(page: Page, form: Form) -> Day:
    labels = [clean_name(label, "label") for label in split_list(form["labels"]) or () if label]
    if not labels and not form["calibration"]:
        raise MeatnoseError(page.say("name_the_meats"))
    return Day(
        clean_name(typed(form, "day") or date.today().isoformat(), "day"),
        labels,
        parse_shares(split_list(form["pork"]) or (), labels),
        whole(form, "specimens") or None,
        whole(form, "blanks"),
        not form["yes"],
        form["calibration"],
        form["in_step"],
    )


def _line(page: Page, form: Form) -> str:
    return command_line(
        "record",
        out=page.studio.path,
        labels=typed(form, "labels"),
        port=page.station.port,
        day=typed(form, "day"),
        specimens=whole(form, "specimens") or None,
        blanks=whole(form, "blanks"),
        pork=split_list(form["pork"]),
        **{name: form[name] for name in ("calibration", "in_step", "yes")},
    )


def _start(page: Page, form: Form) -> None:
    day, out = _day(page, form), page.studio.path
    page.studio.on_unit(
        Job("record", _line(page, form)), lambda unit, job: record(unit, out, day, job)
    )
    page.station.verdict = None


def _plan(page: Page, loaded: Loaded[DayPlan] | None) -> None:
    say = page.say
    if not loaded:
        waiting(say("loading"))
        return
    if not (plan := loaded.value):
        notice("caution", say("cannot_record"), [loaded.trouble])
        return
    if plan.calibration:
        notice("plain", say("takes_references" if plan.purpose else "takes_check"))
    if plan.remaining:
        figures(
            [
                (
                    say("to_record"),
                    str(len(plan.remaining)),
                    say("of_today", total=len(plan.turns)),
                ),
                (
                    say("takes_at_least"),
                    say("minutes", count=max(1, round(plan.minutes))),
                    say("plus_recovery"),
                ),
            ]
        )
    else:
        notice("good", say("day_is_complete"), [say("day_is_complete_advice")])
    remaining = Counter(turn.label for turn in plan.remaining)
    with table([say("label"), say("contains"), say("to_prepare"), say("recorded")]):
        for label, count in plan.counts.items():
            share = plan.shares.get(label)
            meaning: str | partial[None] = say("empty_chamber")
            if label != AIR and share is None:
                meaning = partial(chip, "caution", say("share_unknown"))
            elif label != AIR:
                meaning = say("share_of_pork", percent=share)
            row(label, meaning, str(remaining[label]), str(count - remaining[label]))


def _so_far(page: Page, loaded: Loaded[DayPlan] | None) -> None:
    say, dataset = page.say, page.studio.dataset()
    if not loaded or not (plan := loaded.value):
        return
    stored = dataset.recordings if dataset else ()
    own = [each for each in stored if each.unit == plan.status.unit]
    with box("columns"):
        with card(say("still_lacking")):
            for need in needs(own, plan.shares):
                name = say.term("need", need.what)
                with box("need"):
                    text(name, "grow")
                    text(say("of", done=need.have, total=need.wanted), "muted")
                    if not need.lacking:
                        chip("good", say("enough"))
                bar(min(1, need.have / need.wanted), name)
            text(say("needs_advice"), "muted small", "p")
        with card(say("recorded_by_day")):
            _by_day(page, [each for each in own if each.is_planned])


def _by_day(page: Page, own: Sequence[Recording]) -> None:
    say = page.say
    if not own:
        text(say("nothing_on_this_unit"), "muted", "p")
        return
    counts = Counter((each.day, each.label) for each in own)
    labels = sorted({each.label for each in own if each.label})
    with table([say("day"), *labels]):
        for day in list(dict.fromkeys(each.day for each in own))[-_SHOWN_DAYS:]:
            row(day or "", *(str(counts[day, label]) for label in labels))
