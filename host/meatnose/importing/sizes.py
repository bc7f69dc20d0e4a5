"""Refusing a table that is past a data set's limits, long before all of it is read."""

import itertools
from collections.abc import Iterable, Sequence

from meatnose import limits
from meatnose.errors import MeatnoseError
from meatnose.importing.sheet import Key


def check_frame_count(count: int) -> None:
    if count > limits.RECORDING_FRAMES:
        raise MeatnoseError(
            f"a recording has at most {limits.RECORDING_FRAMES:,} frames. If the file holds "
            "several, give it a recording column, or give --breaks split."
        )


def check_recording_count(count: int) -> None:
    if count > limits.DATASET_RECORDINGS:
        raise MeatnoseError(
            f"{count:,} or more recordings are too many: a data set holds at most "
            f"{limits.DATASET_RECORDINGS:,}."
        )


def check_skimmed(
    keys: Iterable[Key], naming: Sequence[int], may_return: bool, may_split: bool
) -> None:
    """Frames that follow each other under one key are one recording, unless breaks split them.

    A change at the key's places `naming` surely means another recording. With `may_return`, it
    may be one that came before.
    """
    recordings: set[object] = set()
    latest = None
    for number, (key, run) in enumerate(itertools.groupby(keys)):
        name = [key[at] for at in naming]
        if name != latest and all(name):
            latest = name
            recordings.add(tuple(name) if may_return else number)
            check_recording_count(len(recordings))
        if not may_split:
            check_frame_count(sum(1 for _ in itertools.islice(run, limits.RECORDING_FRAMES + 1)))
