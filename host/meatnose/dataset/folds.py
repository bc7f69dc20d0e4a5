"""Which recordings are held out together."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from meatnose.dataset.recording import Recording
from meatnose.dataset.specimens import piece_of

BLOCKS = 5
# A label that lies almost wholly within one group cannot be learnt while that group is held out:
# a few field tests do not make one recording day into two. But a few recordings of such labels
# should not cost the others their grouping.
_LEFT_TO_LEARN_SHARE = 0.25
_CONFINED_SHARE = 0.1

Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Fold = tuple[Indices, Indices]  # (training, held out)
GroupedBy = Literal["day", "specimen", "block"]


@dataclass(frozen=True)
class Groups:
    by: GroupedBy
    numbers: Indices  # the group of each recording

    def subset(self, indices: Indices) -> "Groups":
        return Groups(self.by, self.numbers[indices])


def numbered(keys: Sequence[Hashable]) -> Indices:
    """Equal keys get equal numbers, in order of first appearance."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.intp)


def held_out_groups(
    recordings: Sequence[Recording], clean: Collection[str] = (), *, by_day: bool = True
) -> Groups:
    """Group labelled recordings by day, else by specimen, else in consecutive blocks."""
    labels = [recording.label for recording in recordings]
    days = [recording.day for recording in recordings]
    if by_day and None not in days and _can_hold_out(labels, days, clean):
        return Groups("day", numbered(days))

    specimens = [piece_of(recording) for recording in recordings]
    named = sum(recording.specimen is not None for recording in recordings)
    if 2 * named >= len(recordings) and _can_hold_out(labels, specimens, clean):
        return Groups("specimen", numbered(specimens))

    totals, seen = Counter(labels), Counter[str | None]()
    blocks = []
    for label in labels:
        blocks.append(seen[label] * BLOCKS // totals[label])
        seen[label] += 1
    return Groups("block", np.array(blocks, dtype=np.intp))


def held_out_folds(labels: NDArray[np.generic], groups: Groups, count: int = 5) -> list[Fold]:
    """Up to `count` folds that never split a group, with the labels spread as evenly as can be."""
    present = np.unique(groups.numbers)
    if len(present) <= count:
        held_out = [np.flatnonzero(groups.numbers == group) for group in present]
    else:
        splitter = StratifiedGroupKFold(_fold_count(labels, count))
        held_out = _held_out_parts(splitter, labels, groups.numbers)
    return _as_folds(held_out, len(labels))


def shuffled_folds(labels: NDArray[np.generic], count: int = 10, seed: int = 0) -> list[Fold]:
    """The papers' folds, which put neighbouring recordings on both sides."""
    splitter = StratifiedKFold(_fold_count(labels, count), shuffle=True, random_state=seed)
    return _as_folds(_held_out_parts(splitter, labels, None), len(labels))


def _can_hold_out(
    labels: Sequence[str | None], groups: Sequence[Hashable], clean: Collection[str]
) -> bool:
    sizes: dict[str | None, Counter[Hashable]] = defaultdict(Counter)
    for label, group in zip(labels, groups, strict=True):
        sizes[label][group] += 1
    spread = {
        label
        for label, own in sizes.items()
        if own.total() - max(own.values()) >= max(2, _LEFT_TO_LEARN_SHARE * own.total())
    }
    confined = sum(label not in spread for label in labels)
    sides = {label in clean for label in spread} if clean else spread
    return len(sides) > 1 and confined <= _CONFINED_SHARE * len(labels)


def _fold_count(labels: NDArray[np.generic], wanted: int) -> int:
    return max(2, min(wanted, int(np.unique(labels, return_counts=True)[1].max())))


def _held_out_parts(
    splitter: StratifiedKFold, labels: NDArray[np.generic], groups: Indices | None
) -> list[Indices]:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")
        return [held_out for _, held_out in splitter.split(labels, labels, groups)]


def _as_folds(held_out_parts: list[Indices], total: int) -> list[Fold]:
    everything = np.arange(total)
    return [(np.setdiff1d(everything, part), part) for part in held_out_parts if len(part)]
