"""Cards, callouts, buttons and tables. All text goes in as text, and never as markup."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Literal

from nicegui import ui

from meatnose.studio.parts.page import Page

Tone = Literal["plain", "good", "caution", "bad"]

# Each tone has a shape too, so that nothing is told by colour alone.
ICONS: dict[Tone, str] = {
    "plain": "info",
    "good": "check_circle",
    "caution": "warning",
    "bad": "report",
}


def box(classes: str, tag: str = "div") -> ui.element:
    return ui.element(tag).classes(classes)


def text(words: str, classes: str = "", tag: str = "div") -> ui.label:
    label = ui.label(words).classes(classes)
    label.tag = tag
    return label


def paragraph(words: str) -> None:
    """The library's sentences name commands between backticks."""
    with box("", "p"):
        for place, piece in enumerate(re.split("`(meatnose [^`]*)`", words)):
            text(piece, tag="code" if place % 2 else "span")


@contextmanager
def card(title: str, classes: str = "") -> Iterator[ui.element]:
    """Yields the right-hand end of its heading, for buttons."""
    with box(f"card {classes}", "section") as section:
        section.props["aria-label"] = title
        with box("card-head"):
            text(title, tag="h2")
            actions = box("actions")
        yield actions


@contextmanager
def callout(tone: Tone, title: str, sentences: Iterable[str] = ()) -> Iterator[None]:
    with box(f"callout {tone}").props(f"role={'alert' if tone == 'bad' else 'status'}"):
        ui.icon(ICONS[tone])
        with box("callout-body"):
            text(title, "callout-title")
            for sentence in sentences:
                paragraph(sentence)
            yield


def notice(tone: Tone, title: str, sentences: Iterable[str] = ()) -> None:
    with callout(tone, title, sentences):
        pass


@contextmanager
def empty(icon: str, title: str, advice: str) -> Iterator[None]:
    """What a part shows while it has nothing, with what to do first."""
    with box("empty"):
        ui.icon(icon)
        text(title, tag="h3")
        text(advice, tag="p")
        with box("actions"):
            yield


def waiting(words: str) -> None:
    with box("waiting").props("role=status"):
        ui.spinner(size="20px")
        text(words)


def chip(tone: Tone, words: str) -> None:
    with box(f"chip {tone}", "span"):
        ui.icon(ICONS[tone])
        text(words, tag="span")


def button(
    page: Page,
    words: str,
    action: Callable[[], object],
    icon: str | None = None,
    look: Literal["main", "plain", "quiet"] = "plain",
    enabled: bool = True,
) -> ui.button:
    made = ui.button(words, icon=icon, color=None, on_click=lambda: page.attempt(action))
    made.set_enabled(enabled)
    return made.props("unelevated no-caps no-wrap").classes(f"button {look}")


def icon_button(
    page: Page, name: str, action: Callable[[], object], icon: str, enabled: bool = True
) -> ui.button:
    made = button(page, "", action, icon, "quiet", enabled).classes("icon-only")
    made.props["aria-label"] = made.props["title"] = name
    return made


def link(words: str, address: str, icon: str, save_as: str | None = None) -> ui.element:
    """Opens in a new tab, or is saved as a file."""
    with box("button plain link", "a") as anchor:
        anchor.props["href"] = address
        anchor.props.update({"download": save_as} if save_as else {"target": "_blank"})
        ui.icon(icon)
        text(words, tag="span")
    return anchor


def facts(pairs: Iterable[tuple[str, str]]) -> None:
    with box("facts", "dl"):
        for name, value in pairs:
            with box(""):
                text(name, tag="dt")
                text(value, tag="dd")


def figures(items: Iterable[tuple[str, str, str]]) -> None:
    """Each is a name, a large value and a remark."""
    with box("figures"):
        for name, value, remark in items:
            with box("figure"):
                text(name, "muted")
                text(value, "figure-value")
                text(remark, "muted small")


def bar(share: float, name: str) -> None:
    with box("bar").props("role=progressbar") as track:
        track.props.update({"aria-label": name, "aria-valuenow": round(100 * share)})
        box("").style(f"width: {100 * share:.1f}%")


@contextmanager
def table(headings: Sequence[str]) -> Iterator[None]:
    with box("scrolls"), box("table", "table"):
        with box("", "thead"), box("", "tr"):
            for heading in headings:
                text(heading, tag="th")
        with box("", "tbody"):
            yield


def row(*cells: str | Callable[[], object]) -> None:
    """A cell is its text, or a function that draws it."""
    with box("", "tr"):
        for cell in cells:
            if isinstance(cell, str):
                text(cell, tag="td")
            else:
                with box("", "td"):
                    cell()


def pager(page: Page, form: dict[str, int], count: int, size: int) -> range:
    """Draws the way through a long list, and returns the places that are on show."""
    last = max(0, (count - 1) // size)
    at = form["page"] = min(form["page"], last)
    shown = range(at * size, min(count, (at + 1) * size))
    if last:
        say = page.say
        with box("pager"):
            text(say("range", first=shown.start + 1, last=shown.stop, count=count), "muted")
            for name, icon, to in (("earlier", "left", at - 1), ("later", "right", at + 1)):

                def turn(to: int = to) -> None:
                    form.update(page=to, turned=to - at)

                made = icon_button(page, say(name), turn, f"chevron_{icon}", 0 <= to <= last)
                # The list is drawn afresh, and the keyboard's place would be lost with it.
                if form.get("turned") == to - at:
                    focus(made)
    form.pop("turned", None)
    return shown


def focus(element: ui.element) -> None:
    element.client.run_javascript(f"setTimeout(() => getHtmlElement({element.id})?.focus())")


def command(page: Page, line: str) -> None:
    """The command that does the same in a terminal."""
    with box("command"):
        ui.icon("terminal")
        text(line, tag="code").props["title"] = page.say("same_command")
        icon_button(
            page, page.say("copy_command"), lambda: ui.clipboard.write(line), "content_copy"
        )
