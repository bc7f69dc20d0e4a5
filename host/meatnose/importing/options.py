"""What the user says about the logs, checked before any file is opened."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass

from meatnose.errors import MeatnoseError, check_choice
from meatnose.importing.cells import tidy

SECONDS_IN = {
    "ns": 1e-9,
    "us": 1e-6,
    "ms": 1e-3,
    "s": 1.0,
    "min": 60.0,
    "h": 3600.0,
    "days": 86_400.0,
}
FIELDS = ("label", "specimen", "day", "unit")
_LARGEST_OPTION = 1e6


@dataclass(frozen=True)
class ImportOptions:
    label: str | None = None
    unit: str | None = None  # the rig
    name_pattern: str | None = None
    sheet_pattern: str | None = None
    columns: Sequence[str] | None = None
    channels: Sequence[str] | None = None  # the only gas channels to keep
    rate_hz: float | None = None
    duration_s: float | None = None
    phases_s: Sequence[float] | None = None  # delay, sample, purge
    time_unit: str | None = None
    decimal: str | None = None
    breaks: str | None = None
    cycles: str | None = None
    encoding: str = "utf-8-sig"

    def __post_init__(self) -> None:
        for option, name in (("--label", self.label), ("--unit", self.unit)):
            if name is not None and not tidy(name):
                raise MeatnoseError(f"{option} is empty.")
        if not all(tidy(item.rpartition("=")[2]) for item in self.columns or ()):
            raise MeatnoseError("--columns has an empty name. Write - to drop a column.")
        if self.names_every_column and any("=" in item for item in self.columns or ()):
            raise MeatnoseError(
                "--columns takes a name for every column, or pairs such as 3=label, but not both."
            )
        if self.rate_hz is not None and self.duration_s is not None:
            raise MeatnoseError("Give --rate or --duration, not both.")
        for option, value in (("--rate", self.rate_hz), ("--duration", self.duration_s)):
            if value is not None and not 1 / _LARGEST_OPTION <= value <= _LARGEST_OPTION:
                raise MeatnoseError(f"{option} must be above 0 and at most a million, not {value}.")
        if (phases := self.phases_s) is not None and not (
            len(phases) == 3
            and all(0 <= phase <= _LARGEST_OPTION for phase in phases)
            and phases[1] > 0
        ):
            raise MeatnoseError(
                "--phases takes the seconds of delay, sample and purge, such as 10,80,90. "
                "The sample phase cannot be 0."
            )
        check_choice("--time-unit", self.time_unit, SECONDS_IN)
        check_choice("--decimal", self.decimal, ("point", "comma"))
        check_choice("--breaks", self.breaks, ("split", "join"))
        check_choice("--cycles", self.cycles, ("split", "keep"))
        if self.name_pattern is not None and not _groups("--name-pattern", self.name_pattern):
            raise MeatnoseError("--name-pattern needs a named group, such as (?P<label>[a-z]+).")
        if self.sheet_pattern is not None:
            _groups("--sheet-pattern", self.sheet_pattern)
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding)
        except LookupError:
            raise MeatnoseError(f"--encoding {self.encoding} is not a text encoding.") from None

    @property
    def names_every_column(self) -> bool:
        return not all("=" in item for item in self.columns or ())

    @property
    def gives_timing(self) -> bool:
        return self.rate_hz is not None or self.duration_s is not None


def _groups(option: str, pattern: str) -> list[str]:
    try:
        groups = list(re.compile(pattern).groupindex)
    except re.error as error:
        raise MeatnoseError(f"{option} is not a regular expression: {error}.") from None
    for group in groups:
        if group not in FIELDS:
            raise MeatnoseError(f"{option} has a group {group!r}. Use {', '.join(FIELDS)}.")
    return groups
