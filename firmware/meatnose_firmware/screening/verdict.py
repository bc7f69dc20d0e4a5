"""The outcome of a test."""

from array import array

from micropython import const

DECIDED = "decided"
UNSURE = "unsure"
FAULT = "fault"
# Only in the log: the test was stopped before its verdict.
STOPPED = "stopped"

# A control's sample is measured and not judged, so its outcome is UNSURE. These reasons say that
# all is well with it, that the two samples do not differ as in training, and that both have moved.
MEASURED = "control"
PAIR = "control_pair"
SHIFT = "control_shift"

# A model writes each score with this added, since its buffers hold nothing negative.
SCORE_ZERO = const(1 << 29)


class Verdict:
    """One object serves every test, so that reaching a verdict allocates nothing."""

    def __init__(self, label_count: int) -> None:
        self.stored_scores = array("I", bytes(4 * label_count))
        self.clear()

    def clear(self) -> None:
        self.outcome: str | None = None
        self.reason: str | None = None
        self.channel: int | None = None
        self.predicted: int | None = None
        # The nearest class under UNSURE, for a model that may show one.
        self.guess: int | None = None
        self.adulterated: bool | None = None
        self.elapsed_ms = 0

    def scores(self) -> list[int]:
        if self.predicted is None:
            return []
        return [stored - SCORE_ZERO for stored in self.stored_scores]
