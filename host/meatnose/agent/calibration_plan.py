"""Whether a day of `record --calibration` takes the references or the check, and how many."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from meatnose.dataset import Recording
from meatnose.dataset.days import NIGHT, since
from meatnose.dataset.order import in_time_order
from meatnose.dataset.specimens import specimen_of
from meatnose.errors import MeatnoseError
from meatnose.evidence.bounds import PANEL_SPECIMENS
from meatnose.evidence.check import panel_lacks

# After this long a unit's sensors may have drifted in ways that take more references to show.
_AGED = timedelta(days=30)
_REFERENCES_AFTER_AGEING = 5


@dataclass(frozen=True)
class CalibrationDay:
    takes_references: bool
    specimens: int  # of each label

    @property
    def next_step(self) -> str:
        if self.takes_references:
            return "On a later day, run the same command for the check."
        return "Now run `meatnose calibrate`."


def plan_calibration(own: Sequence[Recording], labels: Collection[str], day: str) -> CalibrationDay:
    """`own` are the unit's recordings. A finished calibration is followed by a new one."""
    own, now = in_time_order(own), datetime.now(UTC)
    marked = [each for each in own if each.purpose == "reference"]
    if marked and (latest := marked[-1]).day != day:
        references = [each for each in marked if each.day == latest.day]
        later = [each for each in since(own, str(latest.day)) if each.day != latest.day]
        check = [each for each in later if not each.is_test and each.day != day]
        waited = now - (latest.recorded_at or now)
        if _is_a_panel(references, labels) and not _is_a_panel(check, labels) and waited < _AGED:
            if waited < NIGHT and not latest.simulated:
                raise MeatnoseError(
                    "The check needs a night's break after the references, so that it shows how "
                    f"the unit does on another day. To go on with them, give --day {latest.day}."
                )
            return CalibrationDay(False, PANEL_SPECIMENS)
    has_aged = any(now - each.recorded_at > _AGED for each in own if each.recorded_at)
    return CalibrationDay(True, _REFERENCES_AFTER_AGEING if has_aged else PANEL_SPECIMENS)


def _is_a_panel(recordings: Sequence[Recording], labels: Collection[str]) -> bool:
    return not panel_lacks(map(specimen_of, recordings), labels)
