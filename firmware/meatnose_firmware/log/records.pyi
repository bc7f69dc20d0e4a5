"""What the log holds. docs/firmware.md describes each key."""

from typing import TypedDict

class Row(TypedDict):
    test: int
    time: int | None
    boot: int
    uptime_s: int
    outcome: str
    reason: str | None
    channel: int | None
    predicted: str | None
    adulterated: bool | None
    elapsed_ms: int
    temperature_dc: int | None
    humidity_dpct: int | None
    model: str | None
    trial: str | None
    control: str | None
    finds: str | None
    passed: bool | None
    adjusted_by: int | None
    shifts: list[int | None] | None

class TraceHeader(TypedDict):
    test: int
    time: int | None
    temperature_dc: int | None
    humidity_dpct: int | None
    level: int
    rows: int
    channels: list[str]
    timing: list[int]
    protocol: str
    partial: bool
    control: str | None
