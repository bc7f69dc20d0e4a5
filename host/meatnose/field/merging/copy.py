"""What a merge reads from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from meatnose.dataset.index import Entry
from meatnose.field.journal import Journal


@dataclass
class Copy:
    """A whole data set, or only some of its files. What it lacks is not known, and not deleted."""

    journal: Journal
    folder: Path  # where its recordings' files are looked for, besides in our own folder
    index: Mapping[str, Entry] = field(default_factory=dict)
    names: Mapping[str, str] | None = None
