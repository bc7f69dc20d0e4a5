"""A pulled verdict, and what people have entered about it."""

import hashlib
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic import BaseModel, BeforeValidator, Field, FiniteFloat

from meatnose.dataset import Recording
from meatnose.dataset.counts import in_whole_units
from meatnose.files.spreadsheet import YesOrNo
from meatnose.link.status import TRIAL_REASONS
from meatnose.verdict_words import control_words, verdict_words
from meatnose_firmware.screening.verdict import MEASURED

POSITIVE, NEGATIVE = "positive", "negative"
# The fields that people enter. All the others come from the unit.
ENTERED = ("label", "pork_percent", "specimen", "note", "result", "place", "seller")
OWN = "own:"  # before the heading of a user's own column, among the entered fields
OWN_IN_INDEX = "index:"  # the same for a column of index.csv

Entries = dict[str, Any]
_Decimal = Annotated[
    FiniteFloat,
    BeforeValidator(lambda cell: cell.replace(",", ".") if isinstance(cell, str) else cell),
]
_Count = Annotated[int, Field(ge=0, lt=1 << 63)]


class VerdictRow(BaseModel):
    unit: str
    test: _Count
    time: datetime | None = None
    verdict: str
    outcome: Literal["decided", "unsure", "fault", "stopped"]
    reason: str | None = None
    channel: _Count | None = None  # from 1, as on the screen
    predicted: str | None = None
    adulterated: YesOrNo | None = None
    trial: str | None = None
    seconds: _Decimal
    temperature: _Decimal | None = None
    humidity: _Decimal | None = None
    label: str | None = None
    pork_percent: Annotated[int, Field(ge=0, le=100)] | None = None
    specimen: str | None = None
    note: str | None = None
    model: str | None = None
    recording: str | None = None
    boot: _Count
    uptime_s: _Count
    simulated: YesOrNo
    result: str | None = None  # of a strip or a laboratory: POSITIVE or NEGATIVE
    place: str | None = None
    seller: str | None = None
    control: str | None = None  # "clean" or "adulterated"
    finds: str | None = None  # the model's word in place of PORK
    passed: YesOrNo | None = None  # on the sample that ends a control
    adjusted_by: _Count | None = None  # the test of the clean sample of the control in force
    # Of a control, by channel: its response against training, in thousandths of a doubling.
    shifts: list[int | None] | None = None
    baseline: dict[str, int] = Field(default_factory=dict)  # counts in clean air, by channel
    own: dict[str, str] = Field(default_factory=dict)  # a user's cells, by heading
    key: str = ""  # given by the journal
    revision: int = 0  # stands for the changes that it has had

    def entries(self) -> Entries:
        own = {OWN + heading: cell for heading, cell in self.own.items()}
        return {field: getattr(self, field) for field in ENTERED} | own

    def with_entries(self, changed: Entries) -> "VerdictRow":
        """Entries of its recording alone are passed over."""
        entries = self.entries() | {name: changed[name] for name in changed if is_entered(name)}
        ours = {field: entries.pop(field) for field in ENTERED}
        own = {field.removeprefix(OWN): cell for field, cell in sorted(entries.items()) if cell}
        return self.model_copy(update=ours | {"own": own})


# A verdict, or the recording of a test from `record`.
Test = VerdictRow | Recording
# The fields that hold a list or a mapping. The journal has them as JSON; the table hides them.
STRUCTURED = tuple(
    name
    for name, field in VerdictRow.model_fields.items()
    if {dict, list, tuple} & set(map(get_origin, (field.annotation, *get_args(field.annotation))))
)


def is_entered(field: str) -> bool:
    return field in ENTERED or field.startswith(OWN)


def verdict_key(fields: Mapping[str, Any], attempt: int) -> str:
    """Every copy of a data set gives a test this key. `attempt` parts two with equal counters."""
    counters = (fields["unit"], fields["test"], fields["boot"], fields["uptime_s"], attempt)
    return f"k{hashlib.sha256(repr(counters).encode()).hexdigest()[:16]}"


def contradicts(result: str | None, pork_percent: int | None) -> bool:
    """Whether a strip's result and a label's share of pork say the opposite of each other."""
    return bool(result) and pork_percent is not None and (result == POSITIVE) != (pork_percent > 0)


def local_time(unix_s: int | None) -> datetime | None:
    return None if unix_s is None else datetime.fromtimestamp(unix_s, UTC).astimezone()


def in_words(verdict: Mapping[str, Any]) -> str:
    """What the screen said, from a row of the log or the link's `verdict` line."""
    if verdict.get("passed") is not None or verdict.get("reason") == MEASURED:
        return control_words(verdict.get("passed"), verdict["reason"])
    words = verdict_words(
        verdict["outcome"], verdict["adulterated"], verdict["predicted"], verdict.get("finds")
    )
    return f"{words} (TRIAL)" if verdict["trial"] else words


def from_log(row: Mapping[str, Any], unit: str, simulated: bool) -> VerdictRow:
    """The journal's row for a row of a unit's log."""
    same = ("test", "outcome", "reason", "predicted", "adulterated", "model", "boot", "uptime_s")
    return VerdictRow(
        unit=unit,
        time=local_time(row["time"]),
        verdict=in_words(row),
        trial=TRIAL_REASONS.get(row["trial"], row["trial"]),
        channel=None if row["channel"] is None else row["channel"] + 1,
        seconds=row["elapsed_ms"] / 1000,
        temperature=in_whole_units(row["temperature_dc"]),
        humidity=in_whole_units(row["humidity_dpct"]),
        simulated=simulated,
        control=row["control"],
        **{
            key: row[key]
            for key in (*same, "finds", "passed", "adjusted_by", "shifts")
            if key in row
        },
    )
