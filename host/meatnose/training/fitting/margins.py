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
# A checkpoint that would refuse more than this is closed, since the rest may have passed by luck.
_MOST_REFUSED = 0.75
# The least margin, as a log-likelihood ratio. Views that barely agree guard against no fault.
_LEAST_MARGIN = 1.0
# A verdict needs this share of its class's typical lead, since a steady error gives a small lead
# that no held-out recording had. PORK FOUND is spared, as a strip or a laboratory follows it.
_TYPICAL_LEAD_SHARE = 0.6
# The share of held-out distances that pass, at the first checkpoint and at the last. An unknown
# odour looks like a known one at first, so only the most typical get an early verdict.
_TYPICAL_SHARES = (0.7, 0.99)
# No limit is more than so many median distances, so that a few odd recordings cannot set it.
_MOST_MEDIANS = 6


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
        """They are infinite where a checkpoint is closed."""
        counts = self.is_judged.sum(axis=0)
        ranks = np.ceil(np.round(shares * counts, 6)).astype(np.intp)
        ranks = np.where((shares <= _MOST_REFUSED) & (ranks + 1 < counts), ranks, counts)
        margins: Floats = self._sorted_leads[ranks, np.arange(len(ranks))]
        return np.maximum(margins, _LEAST_MARGIN)


def distance_limits(answers: Answers) -> Floats:
    """Beyond these an odour is unknown."""
    count = answers.leads.shape[1]
    shares = np.linspace(*_TYPICAL_SHARES, count) if count > 1 else _TYPICAL_SHARES[1:]
    limits = np.zeros(count)
    for index, share in enumerate(shares):
        if len(own := answers.distances[answers.is_judged[:, index], index]):
            usual = np.quantile(own, share, method="higher")
            limits[index] = min(usual, _MOST_MEDIANS * np.median(own))
    return limits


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


def with_floor(answers: Answers, margins: Floats, classes: Iterable[Mask]) -> Floats:
    """The margins, raised to a share of the hardest class's lead at the first open checkpoint."""
    first = int(np.isfinite(margins).argmax())
    leads = (answers.leads[own & answers.is_judged[:, first], first] for own in classes)
    typical = min((float(np.median(each)) for each in leads if len(each)), default=0)
    return np.maximum(margins, _TYPICAL_LEAD_SHARE * typical)


def never_falling(margins: Floats) -> Floats:
    """For NO PORK FOUND, which waiting must not make easier to reach.

    Noise averages out with time, and a steady error does not. So if this margin fell, a sample
    that two weak sensors had moved a little towards clean would pass in the end.
    """
    is_open = np.isfinite(margins)
    return np.where(is_open, np.maximum.accumulate(np.where(is_open, margins, 0)), np.inf)


def suspects_among(answers: Answers, trusted: Mask) -> Mask:
    """The recordings that every view gives to another claim, and more surely than errors go.

    Where errors are common that bar is out of reach, so a hard case is not called a wrong label.
    """
    others = answers.only(trusted)
    bar = others.margins_that_refuse(_REFUSED_FOR_HASTE * others.error_rates)
    is_sure = answers.is_judged & answers.is_wrong & (answers.leads > bar)
    return np.asarray(is_sure[:, others.best_checkpoint])
