"""A window over the page, which Escape closes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from nicegui import ui

from meatnose.studio.parts.page import Page
from meatnose.studio.parts.widgets import card, icon_button


@contextmanager
def dialog(
    page: Page, title: str, classes: str = "", closes_when: Callable[[], bool] = lambda: False
) -> Iterator[ui.dialog]:
    # It belongs to the page, since the part that opened it may be drawn afresh meanwhile.
    with ui.context.client.content, ui.dialog(value=True) as shown:
        shown.on("hide", shown.delete)
        page.watch(shown, closes_when, lambda: closes_when() and shown.close())
        with card(title, f"dialog {classes}") as actions:
            with actions:
                icon_button(page, page.say("close"), shown.close, "close")
            yield shown
