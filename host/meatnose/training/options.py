from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from meatnose.errors import MeatnoseError, check_choice
from meatnose.model.features import STATISTICS, Correction, Statistic
from meatnose.verdict_words import check_finds
from meatnose_firmware.screening.trace import MAX_LEVEL

Kind = Literal["qda", "lda", "linear-svm", "rbf-svm"]
KINDS: tuple[Kind, ...] = get_args(Kind)
MAX_WINDOWS = 10


@dataclass(frozen=True)
class TrainOptions:
    """What is left as None is chosen by the trainer."""

    clean: Sequence[str] | None = None
    kind: Kind | None = None
    sensors: Sequence[str] | None = None
    baseline: Correction | None = None
    windows: int | None = None
    statistics: Sequence[Statistic] | None = None
    haar_level: int | None = None
    components: int | None = None  # principal components; 0 for no PCA
    unit: str | None = None
    since: str | None = None  # a day's name, or a date
    finds: str | None = None  # the screen's word in place of PORK
    refuse: Sequence[str] | None = None  # labels to learn as strangers, which get UNSURE

    def __post_init__(self) -> None:
        check_choice("The model", self.kind, KINDS)
        check_choice("The baseline correction", self.baseline, get_args(Correction))
        check_choice("The number of windows", self.windows, range(1, MAX_WINDOWS + 1))
        check_choice("The Haar level", self.haar_level, range(MAX_LEVEL + 1))
        for statistic in self.statistics or ():
            check_choice("A statistic", statistic, STATISTICS)
        if self.components is not None and self.components < 0:
            raise MeatnoseError("The number of principal components cannot be negative.")
        if self.finds is not None:
            check_finds(self.finds)
