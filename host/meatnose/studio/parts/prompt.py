"""A large prompt that can be read from across a bench, and answered with one key."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from nicegui import events, ui

from meatnose.studio.parts.page import Page
from meatnose.studio.parts.widgets import box, button, text
from meatnose_firmware import states

ENTER = "Enter"


class Answer(NamedTuple):
    key: str
    words: str
    action: Callable[[], object]


@contextmanager
def prompt(
    page: Page, above: str, words: str, answers: Sequence[Answer] = (), classes: str = ""
) -> Iterator[None]:
    def take_key(event: events.KeyEventArguments, wanted: Sequence[Answer]) -> None:
        modifiers = event.modifiers
        if event.action.keydown and not (modifiers.ctrl or modifiers.meta or modifiers.alt):
            for answer in wanted:
                if event.key.name.lower() == answer.key.lower():
                    page.attempt(answer.action)

    asks = any(answer.key == ENTER for answer in answers)
    with box(f"prompt {'asks' if asks else ''} {classes}"):
        with box("grow").props("role=status"):
            text(above, "prompt-above")
            text(words, "prompt-words")
            yield
        with box("actions"):
            for answer in answers:
                is_main = answer.key == ENTER
                with button(page, answer.words, answer.action, look="main" if is_main else "plain"):
                    text(answer.key, tag="kbd").props("aria-hidden=true")
    if answers:
        # On a button, Enter presses that button. The letters work wherever no one is typing.
        enter = [answer for answer in answers if answer.key == ENTER]
        letters = [answer for answer in answers if answer.key != ENTER]
        ui.keyboard(lambda event: take_key(event, enter), repeating=False)
        ui.keyboard(lambda event: take_key(event, letters), repeating=False, ignore=["input"])


def press_for(page: Page, state: str | None) -> list[Answer]:
    """While a unit waits for a sample to be moved, Enter stands in for its button."""
    if state not in (states.INSERT, states.REMOVE):
        return []
    return [Answer(ENTER, page.say("done"), lambda: page.station.request("press", state=state))]
