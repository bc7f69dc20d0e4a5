"""Runs a generated module, and the firmware's screening, under CPython."""

from array import array
from collections.abc import Iterable
from types import ModuleType
from typing import TYPE_CHECKING, cast

from meatnose.model.features import Counts
from meatnose.model.inputs import Climate, Inputs
from meatnose_firmware.screening.adjustment import Adjustment
from meatnose_firmware.screening.control import Control
from meatnose_firmware.screening.judge import Judge
from meatnose_firmware.screening.screening import Screening
from meatnose_firmware.screening.trace import Trace
from meatnose_firmware.screening.verdict import MEASURED, Verdict

if TYPE_CHECKING:
    from meatnose_firmware.screening.interface import Model as Module


def import_source(source: str) -> "Module":
    """Only for source that meatnose has just generated."""
    module = ModuleType("model")
    exec(compile(source, "model.py", "exec"), vars(module))
    return cast("Module", module)


def screen(
    module: "Module",
    counts: Counts,
    climate: Climate,
    adjustment: Adjustment | None = None,
    control: Control | None = None,
) -> Verdict:
    """The verdict that a unit gives for these frames."""
    screening = Screening(module, module.CHANNELS, module.TIMING)
    screening.start(climate[0], climate[1], adjustment, control)
    if not any(screening.push(array("H", frame.tobytes())) for frame in counts):
        screening.fail("lost_frames")
    return screening.verdict


def judge_trace(
    module: "Module",
    rows: Counts,
    climate: Climate,
    adjustment: Adjustment | None = None,
    control: Control | None = None,
) -> Verdict:
    """The verdict if no health check stepped in, from a whole trace at once. It has no time."""
    verdict = Verdict(len(module.LABELS))
    judge = Judge(module, as_trace(rows), list(range(rows.shape[1])), verdict)
    judge.start(climate[0], climate[1], adjustment, control)
    judge.advance()
    return verdict


def new_adjustment(module: "Module") -> Adjustment:
    """That of a unit which has had no control yet."""
    assert module.CONTROLS
    return Adjustment(module.CONTROLS, len(module.CHANNELS))


def play_control(
    module: "Module", adjustment: Adjustment, samples: Iterable[Inputs]
) -> tuple[list[Verdict], bool | None]:
    """The verdict on each sample that the control got to, and whether it passed."""
    control, verdicts = Control(adjustment), []
    for counts, climate in samples:
        verdicts.append(screen(module, counts, climate, control=control))
        if verdicts[-1].reason != MEASURED:
            break
    return verdicts, control.conclude(verdicts[-1])


def as_trace(rows: Counts) -> Trace:
    trace = Trace(0, rows.shape[1], 0)
    trace.values, trace.rows = array("H", rows.tobytes()), len(rows)
    return trace
