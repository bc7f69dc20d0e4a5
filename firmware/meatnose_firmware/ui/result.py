"""What there is to tell the operator about one test, or about a fault that prevents one."""

from meatnose_firmware.screening.verdict import DECIDED, FAULT, STOPPED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from meatnose_firmware.screening.interface import Evidence, Model
    from meatnose_firmware.screening.verdict import Verdict


class Result:
    """`channel` counts from 0. `label` is the class, or the part on a failed bus.

    `saved` is None until the verdict's log row has been tried. `since_s` is the uptime at which a
    test gave it. `control` is what the sample was known to be, and `finds` the word for PORK.
    `passed` is set on the result that ends a control, and `trial` is the reason for a trial.
    """

    detected_percent: int | None = None
    class_number: int | None = None
    guess: str | None = None
    trace_saved = True
    calibrated = False
    since_s: int | None = None
    age_s = 0
    # The control was the last in a row of too many that did not pass.
    is_failure = False

    def __init__(
        self,
        test: int | None,
        outcome: str,
        reason: str | None = None,
        channel: int | None = None,
        adulterated: bool | None = None,
        label: str | None = None,
        trial: str | None = None,
        control: str | None = None,
        finds: str | None = None,
        passed: bool | None = None,
        saved: bool | None = True,
    ) -> None:
        self.test = test
        self.outcome = outcome
        self.reason = reason
        self.channel = channel
        self.adulterated = adulterated
        self.label = label
        self.trial = trial
        self.control = control
        self.finds = finds
        self.passed = passed
        self.saved = saved

    def kind(self) -> str:
        """One of "pork", "no_pork", "class", "control", "unsure", "fault" and "stopped"."""
        if self.control and self.outcome not in (FAULT, STOPPED):
            return "control"
        if self.outcome != DECIDED:
            return self.outcome
        if self.adulterated is None:
            return "class"
        return "pork" if self.adulterated else "no_pork"


def result_of(
    test: int,
    verdict: "Verdict",
    model: "Model | None",
    evidence: "Evidence | None",
    trial: str | None,
    saved: bool | None,
) -> Result:
    """A copy of what the operator needs from `verdict`, which the next test reuses."""
    result = Result(
        test,
        verdict.outcome or FAULT,
        verdict.reason,
        verdict.channel,
        verdict.adulterated,
        None,
        trial,
        finds=model.FINDS if model else None,
        saved=saved,
    )
    kind = result.kind()
    predicted = verdict.predicted
    result.calibrated = bool(evidence and evidence.status == "calibrated" and not trial)
    if evidence and evidence.status == "validated" and kind == "no_pork":
        result.detected_percent = evidence.detected_percent
    elif model and kind == "class" and predicted is not None:
        result.label = model.LABELS[predicted]
        result.class_number = predicted + 1
    if model and verdict.guess is not None:
        result.guess = model.LABELS[verdict.guess]
    return result
