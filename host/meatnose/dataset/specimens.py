"""Which recordings are of the same specimen."""

from collections.abc import Hashable

from meatnose.dataset.recording import Recording


def piece_of(recording: Recording, unnamed: Hashable = None) -> Hashable:
    """The piece of meat. A recording that names none is a piece of its own.

    Those that are given the same `unnamed` are taken for one piece instead.
    """
    return recording.specimen or (recording.name if unnamed is None else unnamed,)


def specimen_of(recording: Recording, unnamed: Hashable = None) -> tuple[str | None, Hashable]:
    """People often number each label's pieces from 1, so the label is part of the identity."""
    return recording.label, piece_of(recording, unnamed)
