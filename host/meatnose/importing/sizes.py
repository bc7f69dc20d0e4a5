"""Refusing what is past a data set's limits."""

from meatnose import limits
from meatnose.errors import MeatnoseError


def check_channel_count(count: int) -> None:
    if count > limits.DATASET_CHANNELS:
        raise MeatnoseError(
            f"it has {count:,} or more gas channels, and a data set has at most "
            f"{limits.DATASET_CHANNELS}. Each row must be one frame. Pick some with --channels."
        )


def check_frame_count(count: int) -> None:
    if count > limits.RECORDING_FRAMES:
        raise MeatnoseError(
            f"a recording has at most {limits.RECORDING_FRAMES:,} frames. If the file holds "
            "several, add a column called recording, or give --breaks split to part them by time."
        )


def check_recording_count(count: int) -> None:
    if count > limits.DATASET_RECORDINGS:
        raise MeatnoseError(
            f"{count:,} or more recordings are too many: a data set holds at most "
            f"{limits.DATASET_RECORDINGS:,}."
        )
