"""The commands' front end. All of it goes to standard error, and Ctrl-C cancels."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from meatnose.commands import console
from meatnose.front_end import FrontEnd, Question


class Terminal(FrontEnd):
    def note(self, text: str) -> None:
        console.note(text)

    def ask(self, question: Question) -> str | None:
        return console.ask(question.text)

    def progress(self, description: str, total: int) -> AbstractContextManager[Callable[[], None]]:
        return console.progress(description, total)
