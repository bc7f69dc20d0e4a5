"""Inputs that keep their values in a form, which is a dictionary."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from nicegui import events, ui

Form = dict[str, Any]

_LOOK = "outlined dense stack-label"


def text_field(form: Form, name: str, label: str, example: str = "") -> ui.input:
    field = ui.input(label, value=form[name], placeholder=example or None)
    return field.on_value_change(lambda event: form.update({name: event.value})).props(_LOOK)


def number_field(form: Form, name: str, label: str, example: str = "") -> ui.number:
    field = ui.number(label, value=form[name], placeholder=example or None, min=0)
    return field.on_value_change(lambda event: form.update({name: event.value})).props(_LOOK)


def choice(
    form: Form, name: str, label: str, options: Mapping[Any, str] | Sequence[str]
) -> ui.select:
    """The form gets the first option if its own is no longer among them."""
    named = dict(options) if isinstance(options, Mapping) else {each: each for each in options}
    if form[name] not in named:
        form[name] = next(iter(named), None)
    field = ui.select(named, label=label, value=form[name])
    field.on_value_change(lambda event: form.update({name: event.value}))
    return field.props(f"{_LOOK} options-dense")


def switch(form: Form, name: str, label: str) -> ui.checkbox:
    field = ui.checkbox(label, value=form[name])
    return field.on_value_change(lambda event: form.update({name: event.value})).props("dense")


def when_entered(
    field: ui.input, action: Callable[[], object], event: str = "keydown.enter"
) -> None:
    """The event brings the text with it, since it can reach us before the last letters do."""

    def take(arguments: events.GenericEventArguments) -> None:
        field.value = arguments.args
        action()

    field.on(event, take, js_handler="event => emit(event.target.value)")


def typed(form: Form, name: str) -> str | None:
    return (form[name] or "").strip() or None


def whole(form: Form, name: str) -> int | None:
    return None if form[name] is None else max(0, round(form[name]))
