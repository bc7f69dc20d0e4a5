"""The data set's folder and the model's, which a command may change at any time."""

import os
import time
from contextlib import suppress
from pathlib import Path

_LOOK_EVERY_S = 0.3
_STORED_SUFFIXES = (".csv", ".json", ".sqlite")


class WatchedFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._stamp: object = None
        self._looked_at = -_LOOK_EVERY_S

    @property
    def stamp(self) -> object:
        """Changes whenever a file that describes the folder's contents does."""
        if time.monotonic() - self._looked_at >= _LOOK_EVERY_S:
            files = []
            # The folder may not exist yet, and a file may be replaced under the scan.
            with suppress(OSError), os.scandir(self.path) as entries:
                for entry in entries:
                    if entry.name.endswith(_STORED_SUFFIXES):
                        facts = entry.stat()
                        files.append((entry.name, facts.st_mtime_ns, facts.st_size))
            self._stamp, self._looked_at = (self.path, sorted(files)), time.monotonic()
        return self._stamp


def beside(dataset: Path, ending: str) -> Path:
    """`stall` has its model in `stall-model`."""
    named = dataset if dataset.name not in ("", "..") else dataset.resolve()
    return named.with_name(f"{named.name}-{ending}")
