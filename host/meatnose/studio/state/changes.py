"""Short changes to a data set. They are made in order, and may wait for a command's lock."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from meatnose.studio.state.jobs import Job

# It returns the number that `undo` takes, or None if there is nothing to undo.
Work = Callable[[Job], int | None]


@dataclass(frozen=True, eq=False)
class Change:
    job: Job
    words: str
    work: Work


class Changes:
    def __init__(self) -> None:
        # Those that are waiting, those that failed, and the latest.
        self.listed: list[Change] = []
        self._thread = ThreadPoolExecutor(1)

    def make(self, job: Job, words: str, work: Work) -> None:
        unsaved = [each for each in self.listed if each.job.outcome != "done"]
        self.listed = [*unsaved, Change(job, words, work)]
        self._thread.submit(job.run, work)

    def retry(self, change: Change) -> None:
        self.forget(change)
        self.make(Job(change.job.kind, change.job.command), change.words, change.work)

    def forget(self, change: Change) -> None:
        self.listed = [each for each in self.listed if each is not change]

    def finish(self) -> None:
        self._thread.shutdown()
