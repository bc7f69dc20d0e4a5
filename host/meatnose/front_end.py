"""How the library speaks to a person. It never prints, prompts or draws by itself.

A function that has something to say takes a `FrontEnd`. The commands hand in a terminal, the
studio hands in a job, and a program that hands in nothing gets `SILENT`.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass


class Cancelled(KeyboardInterrupt):
    """The person has asked to stop. Whatever cleans up after Ctrl-C cleans up after this too."""


class Event:
    """A fact that a front end may draw, such as a frame. Each kind is a small dataclass."""


@dataclass(frozen=True)
class Question:
    """A subclass carries the details, for a front end that has its own way to show them."""

    text: str  # it names the answers, of which the empty one means "go on"


class FrontEnd:
    """This base class shows nothing, has no one to ask, and is never cancelled."""

    def note(self, text: str) -> None:
        """Show a sentence that is not the result."""

    def report(self, event: Event) -> None:
        """Take an event, and ignore it if it is of an unknown kind."""

    def ask(self, question: Question) -> str | None:
        """Wait for the answer, which is in lower case. None means that no one can answer."""
        return None

    def check_cancelled(self) -> None:
        """Raise `Cancelled` if the person has asked to stop. Call it in every loop that waits."""

    def progress(self, description: str, total: int) -> AbstractContextManager[Callable[[], None]]:
        """Call what this yields once for each finished step. That call may raise `Cancelled`."""
        return nullcontext(self.check_cancelled)


SILENT = FrontEnd()
