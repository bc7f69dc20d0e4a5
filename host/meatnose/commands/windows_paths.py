"""What a Unix shell does to paths, and Windows leaves to the program. Other text is left alone."""

import functools
import glob
from collections.abc import Callable
from pathlib import Path


def with_paths_expanded(command: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(command)
    def expanding(**values: object) -> None:
        command(**{name: _expand(value) for name, value in values.items()})

    return expanding


def _expand(value: object) -> object:
    if isinstance(value, Path):
        return _from_home(value)
    if isinstance(value, list) and all(isinstance(each, Path) for each in value):
        return [match for each in value for match in _matches(_from_home(each))]
    return value


def _from_home(path: Path) -> Path:
    """Only a whole ~ counts, since a name may begin with one, as Excel's ~$beef.xlsx does."""
    return path.expanduser() if path.parts[:1] == ("~",) else path


def _matches(pattern: Path) -> list[Path]:
    """Windows allows brackets in a name, but no * or ?, so only those two are wildcards."""
    found = glob.glob(str(pattern).replace("[", "[[]"))
    return sorted(map(Path, found)) or [pattern]
