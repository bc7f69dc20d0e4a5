"""Running a test, and showing its verdict."""

from nicegui import ui

from meatnose.agent.testing import MoveSample, Verdict, explain, run_test
from meatnose.command_line import command_line
from meatnose.front_end import Question
from meatnose.link.status import RUNNING_STATES, Status, describe_fault
from meatnose.studio.parts.job_panel import job_key, unit_button
from meatnose.studio.parts.page import Page
from meatnose.studio.parts.prompt import Answer, press_for, prompt
from meatnose.studio.parts.verdicts import tone_of
from meatnose.studio.parts.widgets import ICONS, box, button, card, command, notice, text
from meatnose.studio.state.jobs import Job
from meatnose_firmware import states
from meatnose_firmware.screening.verdict import DECIDED


class _TestJob(Job):
    def ask(self, question: Question) -> str | None:
        """The page prompts from the unit's own state, which the odour or the button may change."""
        return None if isinstance(question, MoveSample) else super().ask(question)


def show_test(page: Page) -> None:
    say, station = page.say, page.station
    line = command_line("test", port=station.port)

    def start() -> None:
        page.studio.on_unit(_TestJob("test", line), run_test)
        station.verdict = None

    def has_model() -> bool:
        return bool(station.status and station.status.model)

    def buttons(_: bool) -> None:
        unit_button(page, say("run_test"), start, "play_arrow", is_main=True)

    def key() -> object:
        fault = station.status and (station.status.reason, station.status.channel)
        return station.state, station.verdict, has_model(), fault, job_key(page, "test")

    with card(say("test")) as actions:
        with actions:
            page.when(has_model, buttons)
        page.region(key, lambda: _state_of_test(page))
        page.when(has_model, lambda _: command(page, line))


def _state_of_test(page: Page) -> None:
    say, station = page.say, page.station
    status, state, verdict = station.status, station.state, station.verdict
    if not status or not state:
        return
    job = page.studio.jobs.get("test")
    running = job if job and job.is_running else None
    if verdict:
        _verdict(page, verdict, status)
    elif job and job.outcome == "failed" and job is station.job:
        notice("bad", say("failed_test"), [job.trouble])

    if state == states.FAULT:
        notice(
            "bad",
            say("state_fault"),
            [describe_fault(status.reason, status.channel, station.sensors)],
        )
    elif state in RUNNING_STATES or (running and not verdict):
        stop = [Answer("Q", say("stop"), running.cancel)] if running else []
        with prompt(page, "", say.term("state", state), [*press_for(page, state), *stop]):
            pass
    elif not status.model:
        with box("job"):
            text(say("no_model_yet"), "muted grow", "p")
            button(page, say("go_to_record"), lambda: page.go_to("record"), "arrow_forward")
    elif not verdict:
        text(say("test_advice"), "muted", "p")


def _verdict(page: Page, verdict: Verdict, status: Status) -> None:
    say = page.say
    office = say.office.about(verdict["finds"] or "")
    tone = tone_of(verdict["outcome"], verdict["adulterated"], bool(verdict["trial"]))
    with box(f"verdict {tone}").props("role=status"):
        ui.icon(ICONS[tone])
        with box("grow"):
            seconds = say.number(verdict["elapsed_ms"] / 1000, 1)
            text(say("test_number", test=verdict["test"], seconds=seconds), "prompt-above")
            with box("verdict-words"):
                text(
                    office.verdict(verdict["outcome"], verdict["adulterated"], verdict["predicted"])
                )
                if verdict["trial"]:
                    text(office("trial_mark"), "stamp")
            for sentence in _reasons(page, verdict, status):
                text(sentence, tag="p")


def _reasons(page: Page, verdict: Verdict, status: Status) -> list[str]:
    office = page.say.office.about(verdict["finds"] or "")
    if page.say.language == "en":
        sentences = list(explain(verdict, status))
    else:
        # The library explains only in English, and the office's pages have the shorter words.
        channel = None if verdict["channel"] is None else verdict["channel"] + 1
        sentences = []
        if verdict["outcome"] != DECIDED:
            sentences.append(f"{office.reason(verdict['reason'], channel).capitalize()}.")
        elif verdict["adulterated"] is not None:
            sentences.append(office("screening"))
        if verdict["trial"]:
            sentences.append(office("about_trial"))
    return [*sentences, office("about_simulated")] if status.simulated else sentences
