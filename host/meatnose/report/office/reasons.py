"""Why a unit's tests ended with no verdict."""

from collections import Counter

from meatnose.evidence.tallies import Tally
from meatnose.report.office.words import Words


def count_reasons(tally: Tally, say: Words, *outcomes: str) -> list[tuple[str, int]]:
    """Each reason for these outcomes, in words and with its count, the commonest first."""
    reasons: Counter[str] = Counter()
    for case, count in tally.items():
        if case.is_test and case.outcome in outcomes:
            reasons[say.reason(case.reason, case.channel) or say("unknown")] += count
    return reasons.most_common()
