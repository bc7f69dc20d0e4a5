"""What the journal holds of the units' controls."""

from pathlib import Path

from meatnose.field.access import has_verdicts, read_journal


def logged_controls(dataset: Path, model: str) -> dict[str, tuple[str, str]]:
    """For each trace that this model judged as adjusted, the names of its control's two traces."""
    if not has_verdicts(dataset):
        return {}
    with read_journal(dataset) as journal:
        rows = list(journal.columns(("unit", "test", "model", "recording", "adjusted_by")))
    traces: dict[tuple[str, int], str] = {}
    logged = {}
    # An erased unit uses its numbers again, so a test takes the latest control of its number.
    for unit, test, its_model, recording, first in rows:
        traces[unit, test] = recording
        if first and recording and its_model == model:
            clean, adulterated = traces.get((unit, first)), traces.get((unit, first + 1))
            if clean and adulterated:
                logged[recording] = clean, adulterated
    return logged
