"""What it takes for a model to count on a unit. `train` judges by this, and `record` plans."""

FEWEST_DAYS = 3
LEAST_DECIDED = 0.8
CONFIDENCE = 0.95
MISS_BOUND = 0.05
FALSE_ALARM_BOUND = 0.10
# This bounds the wrong verdicts of a model that has no clean labels.
WRONG_BOUND = 0.05
# NO PORK FOUND names a share only if it was found in so many specimens.
DETECTED_SPECIMENS = 20
# A calibration's references, and a check, each take so many specimens of every label.
PANEL_SPECIMENS = 3


def percent(share: float) -> str:
    return f"{100 * share:.3g} %"


def upper_bound(failed: int, total: int) -> float:
    """The one-sided Clopper-Pearson bound on the share that fails."""
    from scipy.special import betaincinv

    return 1.0 if failed == total else float(betaincinv(failed + 1, total - failed, CONFIDENCE))


def misses_exceed_bound(missed: int, total: int) -> bool:
    """Whether a model within its bound would hardly ever miss so many: a binomial test.

    One miss alone never is, since it is just what the bound allows.
    """
    if missed < 2:
        return False
    from scipy.special import bdtrc

    return bool(bdtrc(missed - 1, total, MISS_BOUND) <= 1 - CONFIDENCE)


def specimens_needed(bound: float, failed: int = 0) -> int:
    """How many decided specimens it takes to show an error below `bound`."""
    total = failed + 1
    while upper_bound(failed, total) > bound:
        total += 1
    return total
