"""One test beside the truth about its sample. Only here is a verdict called right or wrong."""

from collections.abc import Hashable
from datetime import datetime
from typing import NamedTuple

from meatnose.dataset import AIR
from meatnose_firmware.screening.verdict import DECIDED, STOPPED

# The unit of recordings that name none.
UNNAMED_UNIT = "unnamed"


class Judgement(NamedTuple):
    """What a unit said, and what is known of the sample. Many tests share one judgement."""

    outcome: str
    reason: str | None = None
    channel: int | None = None
    said: bool | None = None  # whether the verdict called the sample adulterated
    predicted: str | None = None
    label: str | None = None
    side: bool | None = None  # whether the sample really was adulterated
    is_control: bool = False
    passed: bool | None = None  # on the sample that ends a control

    @property
    def is_test(self) -> bool:
        return not self.is_control and self.outcome != STOPPED

    @property
    def is_decided(self) -> bool:
        return bool(self.outcome == DECIDED)

    @property
    def is_confirmed(self) -> bool:
        """A verdict on pork is judged by the true side, and a class's name by the label."""
        return self.side is not None or (self.said is None and self.label not in (None, AIR))

    @property
    def awaits_result(self) -> bool:
        return bool(self.said) and self.side is None and self.label != AIR

    @property
    def is_miss(self) -> bool:
        return self.side is True and self.said is False

    @property
    def is_false_alarm(self) -> bool:
        return self.side is False and self.said is True

    @property
    def is_misnamed(self) -> bool:
        names_class = self.is_decided and self.said is None
        return names_class and self.label not in (None, AIR, self.predicted)

    @property
    def is_wrong(self) -> bool:
        return self.is_miss or self.is_false_alarm or self.is_misnamed


class JudgedTest(NamedTuple):
    """A held-out recording, or a test in the field."""

    judgement: Judgement
    unit: str
    test: int | None
    time: datetime | None
    day: str | None
    specimen: Hashable
    # Only a specimen whose label was fixed before its test can count for a model.
    is_planned: bool = True
    model: str | None = None  # the identity of the model that gave a verdict in the field
    odd_sensors: tuple[str, ...] = ()  # how sensors differed on its day, where that is known
