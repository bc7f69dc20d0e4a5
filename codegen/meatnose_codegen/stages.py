"""The integer model: stages that each match one kernel, and the proof that none can overflow.

A stage's `bound` takes the largest magnitude of its inputs and returns that of its outputs. It
raises OverflowError if any input at all could take a value out of 32 signed bits on the way.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]

WORD_LIMIT = 2**31 - 1
FEATURE_LIMIT = 65535
# These match on_board/kernels.py. ZERO is also what the firmware takes off each score.
ZERO = 1 << 29
TABLE_ZERO = 32768
STANDARDISE_GAIN = 512
KERNEL_BITS = 15
_STEPS_PER_UNIT = 32
# Past this squared distance, exp(-d) rounds to nothing in KERNEL_BITS.
_KERNEL_REACH = 11


@dataclass(frozen=True)
class Scratch:
    """Asks for an array("I") of this length, for a kernel's own use."""

    size: int


Argument = int | bytes | Scratch


def _require(largest: int, limit: int, what: str) -> None:
    if largest > limit:
        raise OverflowError(f"{what} could reach {largest}, and must stay within {limit}")


def _largest(values: Integers) -> int:
    return int(np.abs(values).max(initial=0))


def _words(values: Integers, zero: int = TABLE_ZERO) -> bytes:
    stored = values + zero
    if stored.min() < 0 or stored.max() > 0xFFFF:
        raise OverflowError("a constant does not fit in 16 bits")
    return stored.astype("<u2").tobytes()


def _long_words(values: Integers) -> bytes:
    _require(_largest(values), ZERO - 1, "an offset")
    return (values + ZERO).astype("<u4").tobytes()


@dataclass(frozen=True)
class Standardise:
    kernel: ClassVar[str] = "_standardise"
    centres: Integers
    shifts: Integers
    limit: int

    @property
    def size(self) -> int:
        return len(self.centres)

    def bound(self, inputs: int) -> int:
        _require(inputs * STANDARDISE_GAIN + self.limit, WORD_LIMIT, "a scaled feature")
        return self.limit

    def arguments(self) -> list[Argument]:
        return [_words(np.column_stack([self.centres, self.shifts]), 0), self.size, self.limit]


@dataclass(frozen=True)
class Affine:
    kernel: ClassVar[str] = "_affine"
    weights: Integers
    offsets: Integers
    shift: int
    limit: int

    @property
    def size(self) -> int:
        return len(self.weights)

    def bound(self, inputs: int) -> int:
        total = _largest(np.abs(self.weights).sum(axis=1)) * inputs
        _require(total, WORD_LIMIT, "a weighted sum")
        output = (total >> self.shift) + 1 + _largest(self.offsets)
        _require(output + self.limit, WORD_LIMIT, "a sum with its offset")
        return min(output, self.limit)

    def arguments(self) -> list[Argument]:
        height, width = self.weights.shape
        rows: list[Argument] = [width, 0, _words(self.weights)]
        if height == width and not np.triu(self.weights, 1).any():
            rows = [1, 1, _words(self.weights[np.tril_indices(height)])]
        return [*rows, _long_words(self.offsets), height, self.shift, self.limit]


@dataclass(frozen=True)
class RbfDuels:
    kernel: ClassVar[str] = "_rbf_duels"
    vectors: Integers  # one kernel length is 2**length_bits
    length_bits: int
    vector_counts: tuple[int, ...]
    weights: Integers  # (duels, vectors), zero where the vector's class is not in the duel
    offsets: Integers
    shift: int

    @property
    def size(self) -> int:
        return len(self.weights)

    @property
    def _far(self) -> int:
        return _KERNEL_REACH << (2 * self.length_bits)

    def bound(self, inputs: int) -> int:
        # The sum of squares stops at the first term that takes it past `far`.
        _require(self._far, 2 * ZERO - 1, "the kernel's reach")
        _require(self._far + (inputs + _largest(self.vectors)) ** 2, WORD_LIMIT, "a distance")
        _require(_largest(self.weights) << KERNEL_BITS, WORD_LIMIT, "a weighted kernel value")
        terms = ((np.abs(self.weights) << KERNEL_BITS) >> self.shift) + 1
        return _largest(terms.sum(axis=1) + np.abs(self.offsets))

    def arguments(self) -> list[Argument]:
        classes = len(self.vector_counts)
        owners = np.repeat(np.arange(classes), self.vector_counts)[:, None]
        first, second = np.triu_indices(classes, 1)
        own_duels = self.weights.T[(first == owners) | (second == owners)].reshape(len(owners), -1)
        duel_numbers = [np.flatnonzero((first == own) | (second == own)) for own in range(classes)]
        steps = np.arange(_KERNEL_REACH * _STEPS_PER_UNIT) / _STEPS_PER_UNIT
        exponentials = np.rint(np.exp(-steps) * (1 << KERNEL_BITS)).astype(np.int64)
        return [
            self.vectors.shape[1],
            _words(np.hstack([self.vectors, own_duels])),
            _words(np.column_stack([duel_numbers, self.vector_counts]), 0),
            classes,
            _long_words(self.offsets),
            _words(exponentials, 0),
            2 * self.length_bits - KERNEL_BITS,
            self._far,
            self.shift,
            Scratch(classes - 1),
        ]


@dataclass(frozen=True)
class Vote:
    kernel: ClassVar[str] = "_vote"
    size: int

    def bound(self, inputs: int) -> int:
        return inputs + 1

    def arguments(self) -> list[Argument]:
        return [self.size]


@dataclass(frozen=True)
class Nearest:
    kernel: ClassVar[str] = "_nearest"
    size: ClassVar[int] = 0  # it returns its one result
    points: Integers
    far: int

    def bound(self, inputs: int) -> int:
        _require(self.far + (inputs + _largest(self.points)) ** 2, WORD_LIMIT, "a distance")
        return self.far

    def arguments(self) -> list[Argument]:
        count, width = self.points.shape
        return [width, _words(self.points), count, self.far]


Stage = Standardise | Affine | RbfDuels | Vote | Nearest


@dataclass(frozen=True)
class Function:
    """Stages that run in turn, from features to scores or to a distance."""

    stages: tuple[Stage, ...]
    unit: float  # the integer that stands for 1.0 of the floating-point result

    def check_bounds(self) -> None:
        largest = FEATURE_LIMIT
        for stage in self.stages:
            largest = stage.bound(largest)
            # Half of ZERO, so that a result and a difference of two are both small integers.
            _require(largest, ZERO // 2, "a result")


def table_bytes(*functions: Function) -> int:
    """A module stores equal tables once."""
    stages = (stage for function in functions for stage in function.stages)
    arguments = {argument for stage in stages for argument in stage.arguments()}
    return sum(len(argument) for argument in arguments if isinstance(argument, bytes))
