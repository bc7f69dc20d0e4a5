"""A job is one call of the library, and its front end. Pages only look at it and answer it."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple, TypeVar

from meatnose.errors import MeatnoseError, explain
from meatnose.front_end import Cancelled, Event, FrontEnd, Question

AnyEvent = TypeVar("AnyEvent", bound=Event)
Outcome = Literal["running", "done", "failed", "cancelled"]

_MOST_NOTES = 200


class Step(NamedTuple):
    description: str
    done: int
    total: int


def describe_error(error: Exception) -> str:
    """A fault of ours also goes to the terminal, with its traceback."""
    if isinstance(error, MeatnoseError | OSError):
        return explain(error)
    logging.getLogger("meatnose").error("The studio failed.", exc_info=error)
    return f"meatnose failed with {error!r}. The terminal has the details, for a bug report."


class Job(FrontEnd):
    def __init__(self, kind: str, command: str) -> None:
        """`command` is what does the same in a terminal."""
        self.kind = kind
        self.command = command
        self.outcome: Outcome = "running"
        self.result: Any = None
        self.error: Exception | None = None
        self.trouble = ""  # the error in words
        self.notes: deque[str] = deque(maxlen=_MOST_NOTES)
        self.step: Step | None = None
        self.question: Question | None = None
        self.last_event: Event | None = None
        self.is_cancelled = False
        self.finished = threading.Event()
        # How `ask` passes the time. A job on a unit keeps reading the port.
        self.wait_a_moment: Callable[[], None] = lambda: time.sleep(0.05)
        self._events: dict[type[Event], Any] = {}
        self._answer: str | None = None

    @property
    def is_running(self) -> bool:
        return self.outcome == "running"

    def run(self, work: Callable[["Job"], object]) -> None:
        try:
            self.check_cancelled()
            self.result = work(self)
            self.outcome = "done"
        except Cancelled:
            self.outcome = "cancelled"
        except Exception as error:
            self.error, self.trouble = error, describe_error(error)
            self.outcome = "failed"
        finally:
            self.finished.set()

    def cancel(self) -> None:
        self.is_cancelled = True

    def answer(self, question: Question, answer: str) -> None:
        """A late answer, from a second press or a second tab, must not answer the next question."""
        if question is self.question and self._answer is None:
            self._answer = answer

    def latest(self, kind: type[AnyEvent]) -> AnyEvent | None:
        return self._events.get(kind)

    def note(self, text: str) -> None:
        self.notes.append(text)

    def report(self, event: Event) -> None:
        self._events[type(event)] = self.last_event = event

    def ask(self, question: Question) -> str | None:
        self._answer, self.question = None, question
        try:
            while self._answer is None:
                self.check_cancelled()
                self.wait_a_moment()
            return self._answer
        finally:
            self.question = None

    def check_cancelled(self) -> None:
        if self.is_cancelled:
            raise Cancelled

    @contextmanager
    def progress(self, description: str, total: int) -> Iterator[Callable[[], None]]:
        def advance() -> None:
            if step := self.step:
                self.step = step._replace(done=step.done + 1)
            self.check_cancelled()

        self.step = Step(description, 0, total)
        try:
            yield advance
        finally:
            self.step = None
