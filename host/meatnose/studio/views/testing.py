"""Running a test or the day's control, and showing the verdict."""

from collections.abc import Callable
from functools import partial

from meatnose.agent.control import PrepareControl, run_control
from meatnose.agent.testing import MoveSample, run_test
from meatnose.command_line import command_line
from meatnose.front_end import Question
from meatnose.link.connection import Connection
from meatnose.link.status import RUNNING_STATES, Status, describe_fault
from meatnose.studio.parts.job_panel import job_key, live_command, unit_button
from meatnose.studio.parts.page import Page
from meatnose.studio.parts.prompt import ENTER, Answer, press_for, prompt
from meatnose.studio.parts.verdicts import show_verdict
from meatnose.studio.parts.widgets import box, button, card, chip, notice, text
from meatnose.studio.state.jobs import Job
from meatnose_firmware import states


class _TestJob(Job):
    def ask(self, question: Question) -> str | None:
        """The page prompts from the unit's own state, which the odour or the button may change."""
        return None if isinstance(question, MoveSample) else super().ask(question)


def show_test(page: Page) -> None:
    say, station, studio = page.say, page.station, page.studio
    line = command_line("test", port=station.port)

    def start(command: str, work: Callable[[Connection, Job], object]) -> None:
        studio.on_unit(_TestJob("test", command), work)
        station.verdict = None

    def offer() -> tuple[bool, bool] | None:
        """Whether the unit takes a control, and whether that is due. None if it has no model."""
        status = station.status
        return (
            (bool(status.control_labels), status.control_due) if status and status.model else None
        )

    def buttons(offered: tuple[bool, bool]) -> None:
        takes_control, is_due = offered
        if takes_control:
            if is_due:
                chip("caution", say("control_due"))
            control = partial(start, f"{line} --control", run_control)
            unit_button(page, say("run_control"), control, "rule", is_main=is_due)
        unit_button(page, say("run_test"), partial(start, line, run_test), "play_arrow", not is_due)

    def key() -> object:
        status, job = station.status, studio.jobs.get("test")
        facts = status and (status.reason, status.channel, status.trial)
        return (
            station.state,
            station.verdict,
            offer(),
            facts,
            job_key(page, "test"),
            job and job.question,
        )

    def latest_line() -> str:
        job = studio.jobs.get("test")
        return job.command if job else line

    with card(say("test")) as actions:
        with actions:
            page.when(offer, buttons)
        page.region(key, lambda: _state_of_test(page))
        page.when(lambda: bool(offer()), lambda _: live_command(page, latest_line))


def _state_of_test(page: Page) -> None:
    say, station = page.say, page.station
    status, state, verdict = station.status, station.state, station.verdict
    if not status or not state:
        return
    job = page.studio.jobs.get("test")
    if verdict:
        show_verdict(say, verdict, status)
    if job and job.outcome == "failed" and job is station.job:
        notice("bad", say("failed_test"), [job.trouble])

    if state == states.FAULT:
        notice(
            "bad",
            say("state_fault"),
            [describe_fault(status.reason, status.channel, station.sensors)],
        )
    elif job and job.is_running:
        _prompt(page, job, state)
    elif state in RUNNING_STATES:
        with prompt(page, "", say.term("state", state), press_for(page, state)):
            pass
    elif not verdict:
        _advice(page, status)


def _prompt(page: Page, job: Job, state: str) -> None:
    say, question = page.say, job.question
    above, words, answers = "", say.term("state", state), press_for(page, state)
    if isinstance(question, PrepareControl):
        above, words = say(f"control_{question.step}"), say("have_ready", label=question.label)
        answers = [Answer(ENTER, say("start"), partial(job.answer, question, ""))]
    with prompt(page, above, words, [*answers, Answer("Q", say("stop"), job.cancel)]):
        pass


def _advice(page: Page, status: Status) -> None:
    say = page.say
    if status.model:
        text(say("control_advice" if status.control_due else "test_advice"), "muted", "p")
        return
    with box("job"):
        text(say("no_model_yet"), "muted grow", "p")
        button(page, say("go_to_record"), lambda: page.go_to("record"), "arrow_forward")
