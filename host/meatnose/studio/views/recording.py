"""One recording, opened over the page: its traces beside its label's, and mending its label."""

from meatnose.dataset import Dataset, Recording
from meatnose.studio.parts.dialog import dialog
from meatnose.studio.parts.looks import BOLD, FAINT, Look, line_legend
from meatnose.studio.parts.overlay import overlay
from meatnose.studio.parts.page import Page
from meatnose.studio.parts.widgets import facts, notice
from meatnose.studio.state.pictures import spread

_OTHERS_SHOWN = 5
_LOOKALIKE = Look("#d55e00", 1, (5, 3))


def suspects_of(page: Page, dataset: Dataset) -> dict[str, str]:
    return {}


def short_name(page: Page, recording: Recording) -> str:
    """A unit's recordings go by the test's number, as on its screen and in `train`'s advice."""
    return recording.name if recording.test is None else page.say("test_no", test=recording.test)


def show_last_change(page: Page) -> None:
    pass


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

    with dialog(page, short_name(page, recording), "wide"):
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
        shown = [*others(recording.label), *others(looks_like), recording]
        overlay(page, dataset, shown, look_of, from_baseline=True)
