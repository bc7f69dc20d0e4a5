"""Runs a job's function in a process of its own, so that live traces go on while it computes."""

import multiprocessing
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from meatnose.errors import MeatnoseError
from meatnose.front_end import Cancelled, FrontEnd
from meatnose.studio.state.jobs import Job, Step, describe_error

# A step that takes longer to notice a cancellation is killed, which every write of ours survives.
_PATIENCE_S = 2.0


def run_in_process(job: Job, function: Callable[..., object], *arguments: object) -> object:
    """Call `function(*arguments, front_end)`. Only its notes and progress reach the job."""
    context = multiprocessing.get_context("spawn")
    pipe, far_end = context.Pipe()
    process = context.Process(target=_work, args=(far_end, function, arguments))
    process.start()
    far_end.close()
    try:
        return _follow(pipe, job)
    finally:
        pipe.close()
        process.join(_PATIENCE_S)
        process.kill()
        process.join()
        job.step = None


def _follow(pipe: Any, job: Job) -> object:
    """A result that was on its way when the job was cancelled still counts, since it is saved."""
    give_up_at = None
    while give_up_at is None or time.monotonic() < give_up_at:
        if job.is_cancelled and give_up_at is None:
            give_up_at = time.monotonic() + _PATIENCE_S
            with suppress(OSError):
                pipe.send("cancel")
        try:
            if not pipe.poll(0.1):
                continue
            kind, value = pipe.recv()
        except (EOFError, OSError):
            job.check_cancelled()
            raise MeatnoseError("The work was killed, perhaps for lack of memory.") from None
        if kind == "note":
            job.note(value)
        elif kind == "step":
            job.step = value
        elif kind == "error":
            raise MeatnoseError(value)
        elif kind == "result":
            return value
    raise Cancelled


class _Relay(FrontEnd):
    def __init__(self, pipe: Any) -> None:
        self._pipe = pipe

    def send(self, kind: str, value: object) -> None:
        with suppress(OSError):  # The studio has gone, which `check_cancelled` finds.
            self._pipe.send((kind, value))

    def note(self, text: str) -> None:
        self.send("note", text)

    def check_cancelled(self) -> None:
        if self._pipe.poll():
            raise Cancelled

    @contextmanager
    def progress(self, description: str, total: int) -> Iterator[Callable[[], None]]:
        done = 0

        def advance() -> None:
            nonlocal done
            done += 1
            self.send("step", Step(description, done, total))
            self.check_cancelled()

        self.send("step", Step(description, 0, total))
        yield advance
        self.send("step", None)


def _work(pipe: Any, function: Callable[..., object], arguments: tuple[object, ...]) -> None:
    # Ctrl-C reaches every process of the terminal, and the studio passes it on as a cancellation.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    relay = _Relay(pipe)
    try:
        relay.send("result", function(*arguments, relay))
    except Cancelled:
        pass
    except Exception as error:
        relay.send("error", describe_error(error))
