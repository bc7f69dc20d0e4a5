"""One recording, opened over the page: its traces beside its label's, and mending its label."""

from collections.abc import Callable
from functools import partial

from meatnose.command_line import command_line
from meatnose.dataset import Dataset, Recording
from meatnose.errors import MeatnoseError
from meatnose.field.review import change_recordings
from meatnose.studio.parts.dialog import dialog
from meatnose.studio.parts.fields import choice, text_field, typed
from meatnose.studio.parts.looks import BOLD, FAINT, Look, line_legend
from meatnose.studio.parts.overlay import overlay
from meatnose.studio.parts.page import Page
from meatnose.studio.parts.widgets import box, button, facts, notice
from meatnose.studio.state.jobs import Job
from meatnose.studio.state.pictures import spread

_OTHERS_SHOWN = 5
_LOOKALIKE = Look("#d55e00", 1, (5, 3))


def suspects_of(page: Page, dataset: Dataset) -> dict[str, str]:
    """The label that each looks like, for the model's suspects that no one has mended yet."""
    if not (suspects := page.studio.suspects()):
        return {}
    standing = {(each.name, each.label) for each in dataset.trainable()}
    return {s.recording: s.looks_like for s in suspects if (s.recording, s.label) in standing}


def short_name(page: Page, recording: Recording) -> str:
    """A unit's recordings go by the test's number, as on its screen and in `train`'s advice."""
    return recording.name if recording.test is None else page.say("test_no", test=recording.test)


def open_recording(page: Page, name: str) -> None:
    say, dataset = page.say, page.studio.dataset()
    if not dataset or not (
        recording := next((e for e in dataset.recordings if e.name == name), None)
    ):
        return
    looks_like = suspects_of(page, dataset).get(name)

    def others(label: str | None) -> list[Recording]:
        alike = [each for each in dataset.trainable() if each.label == label and each.name != name]
        same_day = [
            each for each in alike if (each.day, each.unit) == (recording.day, recording.unit)
        ]
        return spread(same_day if len(same_day) > 1 else alike, _OTHERS_SHOWN)

    def look_of(each: Recording) -> Look:
        return BOLD if each is recording else FAINT if each.label == recording.label else _LOOKALIKE

    with dialog(page, short_name(page, recording), "wide") as shown:
        if looks_like:
            notice("caution", say("suspect_title", label=recording.label, looks_like=looks_like))
        known = {
            "label": recording.label or say("no_label"),
            "day": recording.day,
            "unit": page.studio.unit_name(recording.unit),
            "name": recording.name,
            "note": recording.note,
        }
        facts((say(key), value) for key, value in known.items() if value)
        legend = {say("this_recording"): BOLD}
        if recording.label:
            legend[say("others_labelled", label=recording.label)] = FAINT
        if looks_like:
            legend[say("others_labelled", label=looks_like)] = _LOOKALIKE
        line_legend(legend)
        drawn = [*others(recording.label), *others(looks_like), recording]
        overlay(page, dataset, drawn, look_of, from_baseline=True)
        _mending(page, dataset, recording, looks_like, shown.close)


def _mending(
    page: Page,
    dataset: Dataset,
    recording: Recording,
    looks_like: str | None,
    close: Callable[[], object],
) -> None:
    say, name = page.say, short_name(page, recording)
    labels = sorted({each.label for each in dataset.recordings if each.label} - {recording.label})
    form = {"label": looks_like or "", "new": ""}

    def change(words: str, label: str | None = None, left_out: bool | None = None) -> None:
        line = command_line(
            "review",
            dataset.path,
            recording=recording.name,
            label=label,
            leave_out=left_out,
            put_back=left_out is False,
        )

        def work(job: Job) -> int | None:
            made = change_recordings(
                dataset.path, [recording.name], label=label, left_out=left_out, front_end=job
            )
            return made[0].number if made else None

        page.studio.changes.make(Job("review", line), words, work)
        close()

    def relabel() -> None:
        if not (label := typed(form, "new") or form["label"]):
            raise MeatnoseError(say("name_a_label"))
        change(say("relabelled", name=name, label=label), label=label)

    with box("fields"):
        choice(form, "label", say("true_label"), ["", *labels])
        text_field(form, "new", say("or_new_label"))
        button(page, say("relabel"), relabel, "sell", "main")
        box("grow")
        if recording.left_out:
            put_back = partial(change, say("was_put_back", name=name), left_out=False)
            button(page, say("put_back"), put_back, "replay")
        else:
            leave_out = partial(change, say("was_left_out", name=name), left_out=True)
            button(page, say("leave_out"), leave_out, "block")
