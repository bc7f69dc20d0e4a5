"""All that one run of `meatnose studio` holds. Every open page shows this same state."""

import tempfile
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from meatnose.dataset import Dataset, is_dataset
from meatnose.dataset.unit_names import unit_names
from meatnose.errors import MeatnoseError
from meatnose.field.access import current_dataset
from meatnose.front_end import FrontEnd
from meatnose.link.connection import Connection
from meatnose.link.ports import find_boards
from meatnose.model import Model, load_model
from meatnose.model.card import Suspect
from meatnose.model.folder import CARD
from meatnose.studio.state.background import Background, Loaded
from meatnose.studio.state.changes import Changes
from meatnose.studio.state.folder import WatchedFolder, beside
from meatnose.studio.state.jobs import Job
from meatnose.studio.state.station import Station
from meatnose.studio.state.worker import run_in_process

if TYPE_CHECKING:
    from meatnose.studio.state.simulation import Simulation

_CLOSING_PATIENCE_S = 30


@dataclass(frozen=True)
class Contents:
    dataset: Dataset | None  # None until something is recorded, pulled or imported
    unit_names: dict[str, str]


class Notices(FrontEnd):
    """What the library says while the studio merely reads, such as a typed row that it refused."""

    def __init__(self) -> None:
        self.unread: tuple[str, ...] = ()
        self._known: set[str] = set()

    def note(self, text: str) -> None:
        if text not in self._known:
            self._known.add(text)
            self.unread += (text,)

    def dismiss(self) -> None:
        self.unread = ()


class Studio:
    def __init__(
        self, dataset: Path | None, model: Path | None, simulation: "Simulation | None"
    ) -> None:
        self.simulation = simulation
        self.station = Station()
        self.folder: WatchedFolder | None = None
        self.model_folder = WatchedFolder(model) if model else None
        # The latest job of each kind, and what was typed in each form.
        self.jobs: dict[str, Job] = {}
        self.forms: dict[str, dict[str, Any]] = {}
        self.scratch = tempfile.TemporaryDirectory(prefix="meatnose-", ignore_cleanup_errors=True)
        self._contents: Background[Contents] = Background()
        self._model: Background[Model | None] = Background()
        self._boards: Background[dict[str, str]] = Background()
        self.changes = Changes()
        self.notices = Notices()
        if dataset:
            self.open_dataset(dataset)

    @property
    def path(self) -> Path:
        if not self.folder:
            raise MeatnoseError("Choose a folder for the data set first.")
        return self.folder.path

    def open_dataset(self, path: Path) -> None:
        """The folder need not exist. Nothing is written until there is something to keep."""
        if path.is_file():
            raise MeatnoseError(f"{path} is a file. A data set is a folder.")
        if self.folder and self.running_jobs():
            raise MeatnoseError("A job is still running. Let it finish, or stop it.")
        if self.folder or not self.model_folder:
            self.model_folder = WatchedFolder(beside(path, "model"))
        if self.folder:
            self.jobs.clear()
            self.notices = Notices()
            self.changes.listed = []
            self.forms = {name: self.forms[name] for name in self.forms if name == "simulator"}
        self.folder, self._contents, self._model = WatchedFolder(path), Background(), Background()

    def open_model(self, path: Path) -> None:
        self.model_folder, self._model = WatchedFolder(path), Background()

    def contents(self) -> Loaded[Contents] | None:
        if not (folder := self.folder):
            return None
        path = folder.path
        return self._contents.get(
            folder.stamp,
            lambda: Contents(
                current_dataset(path, self.notices) if is_dataset(path) else None, unit_names(path)
            ),
        )

    def dataset(self) -> Dataset | None:
        loaded = self.contents()
        return loaded.value.dataset if loaded and loaded.value else None

    def unit_name(self, identity: str | None) -> str:
        loaded = self.contents()
        names = loaded.value.unit_names if loaded and loaded.value else {}
        return names.get(identity or "", identity or "")

    def model(self) -> Loaded[Model | None] | None:
        if not (folder := self.model_folder):
            return None
        path = folder.path
        return self._model.get(
            folder.stamp, lambda: load_model(path) if (path / CARD).exists() else None
        )

    def suspects(self) -> list[Suspect]:
        loaded = self.model()
        return loaded.value.card.suspects if loaded and loaded.value else []

    def usb_boards(self) -> dict[str, str]:
        """Looked for afresh every second, while a page asks."""
        loaded = self._boards.get(int(time.monotonic()), find_boards)
        return loaded.value if loaded and loaded.value else {}

    def running_jobs(self) -> list[Job]:
        return [job for job in self.jobs.values() if job.is_running]

    def on_unit(self, job: Job, work: Callable[[Connection, Job], object]) -> None:
        self.station.run(job, work)
        self.jobs[job.kind] = job

    def on_port(self, job: Job, work: Callable[[str, Job], object]) -> None:
        self.station.run_on_port(job, work)
        self.jobs[job.kind] = job
        # Its findings are of the firmware and the model that are being replaced.
        self.jobs.pop("doctor", None)

    def compute(self, job: Job, function: Callable[..., object], *arguments: object) -> None:
        """For long work, which gets a process. `function` takes a front end after `arguments`."""
        if job.kind in (each.kind for each in self.running_jobs()):
            raise MeatnoseError("That job is already running.")
        self.jobs[job.kind] = job

        def work(_: Job) -> object:
            return run_in_process(job, function, *arguments)

        threading.Thread(target=job.run, args=(work,), daemon=True).start()

    def close(self) -> None:
        """Stop the jobs as Ctrl-C would, but save the entries that are still waiting."""
        self.changes.finish()
        for job in self.running_jobs():
            job.cancel()
        self.station.close(_CLOSING_PATIENCE_S)
        for job in self.running_jobs():
            job.finished.wait(_CLOSING_PATIENCE_S)
        if self.simulation:
            self.simulation.close()
        self.scratch.cleanup()
