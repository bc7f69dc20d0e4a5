"""The Record view, during a sitting: a large prompt, and the recording as it grows."""

from functools import partial

import numpy as np

from meatnose.agent.day import DayPlan
from meatnose.agent.plan import Turn
from meatnose.agent.record import DayPlanned, SaveAgain, StartTurn, TurnBegan, TurnSaved
from meatnose.dataset import AIR
from meatnose.files.held import FileHeld
from meatnose.link.status import RUNNING_STATES
from meatnose.studio.parts.looks import BOLD, FAINT, line_legend
from meatnose.studio.parts.page import Page
from meatnose.studio.parts.prompt import ENTER, Answer, press_for, prompt
from meatnose.studio.parts.traces import SMALLEST_SPAN_MV, TimeAxis, Traces
from meatnose.studio.parts.widgets import bar, card, command, notice, text, waiting
from meatnose.studio.state.background import Background
from meatnose.studio.state.jobs import Job
from meatnose.studio.state.pictures import Curves, curves
from meatnose_firmware import states

_OTHERS_SHOWN = 5
_STEPS = 200


def show_sitting(page: Page, job: Job) -> None:
    def held() -> str:
        return event.advice if isinstance(event := job.last_event, FileHeld) else ""

    def draw() -> None:
        if not (planned := job.latest(DayPlanned)):
            waiting(page.say("loading"))
            return
        plan = planned.plan

        def key() -> object:
            return job.question, job.latest(TurnBegan), job.latest(TurnSaved), page.station.state

        page.region(lambda: (key(), job.is_cancelled), lambda: _prompt(page, job, plan))
        page.when(held, lambda advice: notice("caution", page.say("kept_in_hand"), [advice]))
        page.region(lambda: job.latest(TurnBegan), lambda: _growing(page, job, plan))
        command(page, job.command)

    page.region(lambda: job.latest(DayPlanned), draw)


def _what(page: Page, turn: Turn) -> str:
    if turn.label == AIR:
        return page.say("the_empty_chamber")
    return page.say("piece", label=turn.label, piece=turn.piece)


def _prompt(page: Page, job: Job, plan: DayPlan) -> None:
    say, station = page.say, page.station
    question, began, saved = job.question, job.latest(TurnBegan), job.latest(TurnSaved)
    state, stop = station.state or "", Answer("Q", say("stop"), job.cancel)
    is_measuring = bool(
        began and state in RUNNING_STATES and not (saved and saved.turn is began.turn)
    )
    turn = question.turn if isinstance(question, StartTurn) else began.turn if began else None
    place = plan.turns.index(turn or (plan.remaining or plan.turns)[0]) + 1
    above = say("recording_of", place=place, total=len(plan.turns))

    if job.is_cancelled:
        words, answers = say("stopping"), []
    elif isinstance(question, SaveAgain):
        words = say("cannot_save")
        answers = [
            Answer(ENTER, say("try_again"), partial(job.answer, question, "")),
            Answer("Q", say("give_up"), partial(job.answer, question, "q")),
        ]
    elif isinstance(question, StartTurn):
        words = say("again" if question.spoilt else "next_is", what=_what(page, question.turn))
        answers = [
            Answer(ENTER, say("start"), partial(job.answer, question, "")),
            Answer("S", say("skip"), partial(job.answer, question, "s")),
            Answer("Q", say("stop"), partial(job.answer, question, "q")),
        ]
        if question.last_saved:
            answers.insert(2, Answer("R", say("retake_last"), partial(job.answer, question, "r")))
    elif began and is_measuring:
        above += f": {_what(page, began.turn)}"
        is_blank = state == states.INSERT and began.turn.label == AIR
        words = say("leave_empty") if is_blank else say.term("state", state)
        retake = Answer("R", say("retake"), partial(station.request, "abort"))
        answers = [*press_for(page, state), retake, stop]
    else:
        words, answers = say.term("state", state), [stop]

    with prompt(page, above, words, answers, "large"):
        done = place if saved and saved.turn is turn else place - 1
        bar(done / len(plan.turns), say("todays_plan"))
    if isinstance(question, StartTurn) and question.spoilt:
        notice("caution", say("not_saved"), [question.spoilt])
    elif isinstance(question, SaveAgain):
        notice("bad", say("kept_in_hand"), [question.trouble])


def _growing(page: Page, job: Job, plan: DayPlan) -> None:
    say, status, readings = page.say, plan.status, page.station.readings
    began = job.latest(TurnBegan)
    period_ms, *frames = status.timing
    delay_s, sample_s, purge_s = (count * period_ms / 1000 for count in frames)
    axis = TimeAxis(delay_s + sample_s + purge_s, sample_s=(delay_s, delay_s + sample_s))
    seconds = np.linspace(0, axis.length_s, _STEPS)
    loader: Background[Curves | None] = Background()

    def others() -> Curves | None:
        loaded = loader.get(None, lambda: _others(page, began.turn, status.unit) if began else None)
        return loaded.value if loaded else None

    def update() -> None:
        values = np.full((len(status.channels), _OTHERS_SHOWN + 1, _STEPS), np.nan)
        if earlier := others():
            for channel, number in np.ndindex(earlier.values.shape[:2]):
                levels = earlier.values[channel, number]
                values[channel, number] = np.interp(seconds, earlier.seconds, levels)
        if began and readings and len((run := readings.run())[0]):
            values[:, -1] = [np.interp(seconds, run[0], each, right=np.nan) for each in run[1]]
            traces.show_values([f"{level:.0f} mV" for level in run[1][:, -1]])
        traces.show(seconds, values)

    with card(_what(page, began.turn) if began else say("this_recording"), "tall") as actions:
        with actions:
            line_legend({say("this_recording"): BOLD, say("others_of_label"): FAINT})
        looks = [FAINT] * _OTHERS_SHOWN + [BOLD]
        traces = Traces(page.station.sensors, status.channels, looks, axis, SMALLEST_SPAN_MV)
        page.watch(traces.element, lambda: (readings and readings.count, bool(others())), update)
        text(say("shaded_is_sample"), "muted small", "p")


def _others(page: Page, turn: Turn, unit: str) -> Curves | None:
    if not (dataset := page.studio.dataset()):
        return None
    alike = [
        each
        for each in dataset.trainable()
        if (each.label, each.unit) == (turn.label, unit) and not each.is_test
        if each.name != turn.name
    ]
    return curves(dataset, alike[-_OTHERS_SHOWN:], from_baseline=False) if alike else None
