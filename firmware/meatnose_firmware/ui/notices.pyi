"""The arguments of `Screen.ready`."""

from typing import TypedDict

class Notices(TypedDict):
    next_test: int
    no_model: bool
    trial: str | None
    control_due: bool
    mostly_unsure: bool
    moved_channel: int | None
    battery_low: bool
    broken_channel: int | None
    storage_left: int | None
    traces_left: int | None
    days_left: int | None
    tests_left: int | None
    clock_unset: bool
    no_climate: bool
