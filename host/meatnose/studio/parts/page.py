"""One open browser tab. It redraws each part of itself when the state behind that part changes."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from nicegui import ui

from meatnose.errors import MeatnoseError, explain
from meatnose.studio.state.studio import Studio
from meatnose.studio.words import Words

Value = TypeVar("Value")

_LOOK_EVERY_S = 0.05
_PAINTED = "new Promise(requestAnimationFrame)"
# A tab that is hidden paints nothing, and is brought up to date only this often.
_PAINTING_PATIENCE_S = 3


@dataclass
class _Watch:
    owner: ui.element
    key: Callable[[], object]
    update: Callable[[], object]
    seen: object


class Page:
    """No other thread touches a page, and a page that is reloaded draws the same again."""

    def __init__(self, studio: Studio, say: Words, view: str) -> None:
        self.studio = studio
        self.station = studio.station
        self.say = say
        self.view = view
        self._watches: list[_Watch] = []
        ui.timer(_LOOK_EVERY_S, self._look)

    def go_to(self, view: str) -> None:
        self.view = view
        ui.navigate.history.replace(f"?view={view}&language={self.say.language}")

    def watch(
        self, owner: ui.element, key: Callable[[], object], update: Callable[[], object]
    ) -> None:
        """Call `update` now, and whenever `key` gives another value, while `owner` lives."""
        self._watches.append(_Watch(owner, key, update, key()))
        update()

    def region(
        self, key: Callable[[], object], draw: Callable[[], object], classes: str = "contents"
    ) -> ui.element:
        """A part that is drawn afresh whenever `key` gives another value."""
        box = ui.element().classes(classes)

        def redraw() -> None:
            with box.clear():
                draw()

        self.watch(box, key, redraw)
        return box

    def when(self, value: Callable[[], Value | None], draw: Callable[[Value], object]) -> None:
        """A region that is empty while the value is None, empty or false."""

        def draw_if_any() -> None:
            if present := value():
                draw(present)

        self.region(value, draw_if_any)

    def form(self, name: str, **defaults: object) -> dict[str, Any]:
        """What was typed, which outlives a reload."""
        form = self.studio.forms.setdefault(name, {})
        for field, default in defaults.items():
            form.setdefault(field, default)
        return form

    def attempt(self, action: Callable[[], object]) -> None:
        """Show the error of an action that is refused before it becomes a job."""
        try:
            action()
        except (MeatnoseError, OSError) as error:
            ui.notify(explain(error), type="negative", multi_line=True, close_button=self.say("ok"))

    async def _look(self) -> None:
        has_changed = False
        for watch in list(self._watches):
            if not watch.owner.is_deleted and (key := watch.key()) != watch.seen:
                watch.seen, has_changed = key, True
                watch.update()
        self._watches = [each for each in self._watches if not each.owner.is_deleted]
        if has_changed:
            # A slow browser then gets fewer pictures, and does not fall ever further behind.
            with suppress(TimeoutError):
                await ui.run_javascript(_PAINTED, timeout=_PAINTING_PATIENCE_S)
