"""By how much each claim must lead at a checkpoint, judged by held-out recordings."""

from collections.abc import Sequence

import numpy as np

from meatnose.dataset.folds import Indices, Mask
from meatnose.evidence.bounds import WRONG_BOUND
from meatnose.training.fitting.training_set import TrainingSet
from meatnose_codegen.fitted import Floats

# Even where no error was seen, a margin is this share of the hardest class's median lead: at the
# first checkpoint, and at the last. An early verdict saves only time, so it must be the surer.
_FLOOR_SHARES = (0.6, 0.15)
# Tomorrow's errors may be a little more confident than those that were seen.
_ERROR_FACTOR = 1.25
# A claim that fewer of its recordings would reach may have done so by luck, and is not made.
_LEAST_SUPPORT = 0.4


def claim_leads(scores: Floats, class_claims: Indices) -> Floats:
    """(..., labels) -> (..., claims): by how much each claim's best label leads its best rival."""
    claims = np.unique(class_claims)
    best = np.stack([scores[..., class_claims == each].max(axis=-1) for each in claims], axis=-1)
    rivals = [np.delete(best, each, axis=-1).max(axis=-1) for each in range(len(claims))]
    leads: Floats = best - np.stack(rivals, axis=-1)
    return leads


def fit_margins(
    training: TrainingSet, leads: Sequence[Floats], odour_passed: Mask, progress: float
) -> list[tuple[float | None, ...]]:
    """For each scorer, its margin for each claim. Its `leads` are (tested, views, claims)."""
    classes = training.classes[training.tested]
    truth = training.measured.class_claims[classes]
    floor_share = float(np.interp(progress, (0, 1), _FLOOR_SHARES))

    def margin(by_view: Floats, due: Mask, rivals: Mask, made: Mask) -> float:
        lead = by_view.min(axis=1)
        medians = (np.median(lead[due & (classes == each)]) for each in set(classes[due]))
        floor = floor_share * min(medians)
        errors = _ERROR_FACTOR * lead[made & rivals].max(initial=0)
        # A view that only guesses guards nothing, though it agrees half of the time. Held to this,
        # it leaves a claim half of the support that it needs.
        guesses = np.quantile(by_view[rivals], 1 - _LEAST_SUPPORT / 2, axis=0, method="higher")
        return float(max(floor, errors, guesses.max()))

    def margins(claim: int) -> Sequence[float | None]:
        due, rivals = (truth == claim) & training.was_learnt, truth != claim
        if not (due.any() and rivals.any()):
            return [None] * len(leads)
        own = [each[..., claim] for each in leads]
        made = odour_passed[:, claim] & (np.hstack(own) > 0).all(axis=1)
        was_risky = (made & rivals).sum() > WRONG_BOUND * made.sum()
        found = []
        for by_view in own:
            found.append(margin(by_view, due, rivals, made))
            made &= (by_view > found[-1]).all(axis=1)
        # Where a margin only just shuts out the errors seen, the next error clears it about once
        # in as many verdicts as it has let through.
        needed = max(_LEAST_SUPPORT * due.sum(), 1 / WRONG_BOUND if was_risky else 0)
        return found if made.sum() >= needed else [None] * len(leads)

    return list(zip(*map(margins, range(odour_passed.shape[1])), strict=True))
