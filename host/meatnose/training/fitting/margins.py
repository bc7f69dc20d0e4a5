"""The reject option: how far a claim must lead at each checkpoint, set by rank.

The answers with the smallest leads are refused, and the held-out errors say how many. So one
confident error, such as a wrong label, costs a few verdicts and not all. A checkpoint that is near
chance has to refuse every answer, and so closes itself.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from meatnose.dataset.folds import Indices, Mask
from meatnose_codegen.fitted import Floats

# The share of held-out verdicts that may be wrong.
RISK = 0.02
# Errors come with near misses. So many answers are refused for each error beyond the risk.
_REFUSED_FOR_AN_ERROR = 2
# So many more are refused for each error that a checkpoint makes and the best one does not, since
# waiting for the best one costs only time.
_REFUSED_FOR_HASTE = 4
# The least margin, as a log-likelihood ratio. Views that barely agree guard against no fault.
_LEAST_MARGIN = 1.0
# NO PORK FOUND needs this share of a typical clean sample's lead, as a miss is the worse error.
_CLEAN_LEAD_SHARE = 0.6
# The share of held-out distances that pass, at the first checkpoint and at the last. An unknown
# odour looks like a known one at first, so only the most typical get an early verdict.
_TYPICAL_SHARES = (0.7, 0.99)


@dataclass(frozen=True)
class Answers:
    """What the views said of held-out recordings. Each array is (recordings, checkpoints)."""

    is_judged: Mask  # the recording reached the checkpoint
    labels: Indices  # the best one in the view of all channels
    leads: Floats  # of that label's claim, in the view where it is least; negative if one differs
    distances: Floats  # the squared Mahalanobis distance to the nearest class of that claim
    is_wrong: Mask  # the claim is not the recording's own
    view_is_wrong: Mask  # the same for each view, along a third axis

    def only(self, kept: Mask) -> "Answers":
        return Answers(*(getattr(self, name)[kept] for name in self.__dataclass_fields__))

    @cached_property
    def error_rates(self) -> Floats:
        """Of each checkpoint's worst view. One error is added, so that few tests prove little."""
        errors = (self.view_is_wrong & self.is_judged[..., None]).sum(axis=0).max(axis=1)
        return np.asarray((errors + 1) / np.maximum(self.is_judged.sum(axis=0), 1))

    @property
    def best_checkpoint(self) -> int:
        """The last of those with the fewest errors."""
        return int(np.flatnonzero(self.error_rates == self.error_rates.min())[-1])

    @cached_property
    def _sorted_leads(self) -> Floats:
        leads = np.sort(np.where(self.is_judged, self.leads, np.inf), axis=0)
        return np.vstack([leads, np.full(leads.shape[1], np.inf)])

    def margins_that_refuse(self, shares: Floats) -> Floats:
        """Infinite where nothing would be left."""
        counts = self.is_judged.sum(axis=0)
        ranks = np.ceil(np.round(shares * counts, 6)).astype(np.intp)
        ranks = np.where(ranks + 1 < counts, ranks, counts)
        margins: Floats = self._sorted_leads[ranks, np.arange(len(ranks))]
        return np.maximum(margins, _LEAST_MARGIN)


def distance_limits(answers: Answers) -> Floats:
    count = answers.leads.shape[1]
    shares = np.linspace(*_TYPICAL_SHARES, count) if count > 1 else _TYPICAL_SHARES[1:]
    return np.array(
        [
            np.quantile(distances[judged], share, method="higher") if judged.any() else 0
            for distances, judged, share in zip(
                answers.distances.T, answers.is_judged.T, shares, strict=True
            )
        ]
    )


def rank_margins(answers: Answers, limits: Floats) -> Floats:
    """The smallest margins with which the held-out verdicts stay within the risk."""
    rates = answers.error_rates
    least = rates.min()
    is_typical = answers.is_judged & (answers.distances <= limits)
    share = max(least, _REFUSED_FOR_AN_ERROR * (least - RISK))
    while True:
        margins = answers.margins_that_refuse(share + _REFUSED_FOR_HASTE * (rates - least))
        passes = is_typical & (answers.leads > margins)
        decided = np.flatnonzero(passes.any(axis=1))
        wrong = answers.is_wrong[decided, passes[decided].argmax(axis=1)]
        if wrong.sum() <= RISK * len(decided):
            return margins
        share += 1 / len(passes)


def clean_margins(answers: Answers, margins: Floats, clean_classes: Iterable[Mask]) -> Floats:
    """The margins for NO PORK FOUND, which never fall as the unit waits.

    Noise averages out with time, and a steady error does not. So if this margin fell, a sample
    that two weak sensors had moved a little towards clean would pass in the end.
    """
    is_open = np.isfinite(margins)
    first = int(is_open.argmax())
    leads = (answers.leads[own & answers.is_judged[:, first], first] for own in clean_classes)
    typical = min((float(np.median(each)) for each in leads if len(each)), default=0)
    least = np.where(is_open, np.maximum(margins, _CLEAN_LEAD_SHARE * typical), 0)
    return np.where(is_open, np.maximum.accumulate(least), np.inf)


def suspects_among(answers: Answers, trusted: Mask) -> Mask:
    """The recordings that every view gives to another claim, and more surely than errors go.

    Where errors are common that bar is out of reach, so a hard case is not called a wrong label.
    """
    others = answers.only(trusted)
    bar = others.margins_that_refuse(_REFUSED_FOR_HASTE * others.error_rates)
    is_sure = answers.is_judged & answers.is_wrong & (answers.leads > bar)
    return np.asarray(is_sure[:, others.best_checkpoint])
