"""A control from the host, which stands in for the unit's button and screen."""

from dataclasses import dataclass

from meatnose.agent.capture import aborted_if_cancelled, wait_until_ready
from meatnose.agent.testing import Verdict, check_model, run_test
from meatnose.errors import MeatnoseError
from meatnose.front_end import SILENT, FrontEnd, Question
from meatnose.link.connection import Connection
from meatnose.link.status import describe_trial
from meatnose_firmware.screening.verdict import MEASURED
from meatnose_firmware.states import CONTROL_STEPS

# The unit turns to a control within a second.
_LOOKS, _LOOK_S = 40, 0.25


@dataclass(frozen=True)
class PrepareControl(Question):
    """Asked before each of the two samples. Any answer starts its test."""

    step: str  # "clean" or "adulterated"
    label: str


def run_control(unit: Connection, front_end: FrontEnd = SILENT) -> Verdict:
    """Each sample is reported as a test is. Returns the last, whose `passed` tells how it went."""
    status = unit.status()
    check_model(status)
    if not status.control_labels:
        cause = describe_trial(status.trial) if status.trial == "no_controls" else None
        raise MeatnoseError(f"The unit takes no control: {cause or 'its model names classes.'}")
    wait_until_ready(unit, front_end, "Then run this command again.")
    labels = [unit.request("label", index=each)["label"] for each in status.control_labels]
    with aborted_if_cancelled(unit):
        if status.control:
            unit.request("abort")
            _await_step(unit, None)
        unit.request("control")
        _await_step(unit, CONTROL_STEPS[0])
        for step, label in zip(CONTROL_STEPS, labels, strict=True):
            wait_until_ready(unit, front_end, "Then run this command again.")
            text = f"Have the {step} control ready, a fresh sample of {label!r}, and press Enter"
            front_end.ask(PrepareControl(text, step, label))
            verdict = run_test(unit, front_end, step)
            if verdict["reason"] != MEASURED:
                break
    return verdict


def _await_step(unit: Connection, step: str | None) -> None:
    for _ in range(_LOOKS):
        if unit.status().control == step:
            return
        unit.next_event(_LOOK_S)
    raise MeatnoseError("The unit did not start the control. Run this command again.")
