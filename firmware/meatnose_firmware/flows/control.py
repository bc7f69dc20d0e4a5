"""A control from start to end: a clean sample, an adulterated one, and what follows from them."""

from meatnose_firmware.condition.distrust import CONTROL
from meatnose_firmware.screening.control import TRIES, Control
from meatnose_firmware.screening.verdict import MEASURED
from meatnose_firmware.states import CONTROL_STEPS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from meatnose_firmware.flows.cycle import Cycle
    from meatnose_firmware.flows.reporter import Reporter
    from meatnose_firmware.flows.standby import Standby
    from meatnose_firmware.link.link import Link
    from meatnose_firmware.unit import Unit


def run_control(
    unit: "Unit", link: "Link", standby: "Standby", cycle: "Cycle", reporter: "Reporter"
) -> None:
    """A control that is cancelled, or that meets a fault, changes nothing and does not count."""
    workday, verdict = unit.workday, unit.screening.verdict
    assert workday.adjustment
    control = Control(workday.adjustment)
    first_test = unit.log.test + 1
    passed: bool | None = None

    def report(state: str) -> None:
        nonlocal passed
        passed = control.conclude(verdict)
        if passed is not None:
            workday.note_control(passed, first_test)
        if workday.misses >= TRIES:
            workday.misses = 0
            unit.fail(CONTROL, unit.log.test)
        shifts = unit.by_channel(control.shifts) if control.shifts else None
        reporter.report_verdict(state, passed, shifts)

    if not unit.reason:
        unit.panel.set_result(None)
    for step in CONTROL_STEPS:
        unit.control = step
        link.send("prompt", {"control": step, "label": unit.control_label()})
        if not standby.run():
            verdict.clear()
            break
        cycle.run(report, control)
        if verdict.reason != MEASURED:
            break
    unit.control = None
    if not verdict.outcome and not unit.reason:
        unit.panel.set_result(None)
    reason = None if passed else verdict.reason or "cancelled"
    link.send("control", {"passed": bool(passed), "reason": reason, "failed": unit.has_failed()})
