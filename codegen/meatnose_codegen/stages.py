"""The integer model: stages that each match one kernel, and the proof that none can overflow.

A stage's `bound` takes the largest magnitude of its inputs and returns that of its outputs. It
raises OverflowError if any input at all could take a value out of 32 signed bits on the way.
"""

import math
from dataclasses import dataclass
from functools import cached_property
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
BASIS_BITS = 13
RADIUS = 16383
FARTHEST = 1 << 27
LOG_ONE_BITS = 14
LOG_BITS = 12
WEIGHT_BITS = 8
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
        return [
            width,
            _words(self.weights),
            _long_words(self.offsets),
            height,
            self.shift,
            self.limit,
        ]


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
class Mahalanobis:
    kernel: ClassVar[str] = "_mahalanobis"
    order: Integers
    centres: Integers  # (classes, features), in that order
    whitening: Integers  # (classes or 1, features, features), lower triangular
    bases: Integers | None  # the same shape; None where no view omits a channel
    views: int
    width: int
    shift: int

    @property
    def size(self) -> int:
        return self.views * len(self.centres)

    def bound(self, inputs: int) -> int:
        deviation = inputs + _largest(self.centres)
        _require(_largest(np.abs(self.whitening).sum(axis=2)) * deviation, ZERO, "a weighted sum")
        _require(self.shift, 29, "a shift")
        if self.bases is not None:
            # Taking out a direction of length 1 makes no vector longer, but for rounding.
            count = len(self.order)
            length = int(np.linalg.norm(self.bases, axis=1).max()) + 1
            growth = max((length / (1 << BASIS_BITS)) ** 2, 1) * 2 - 1
            longest = math.sqrt(count) * (RADIUS + 2 * self.width) * growth**self.width
            _require(math.ceil(2 * length * longest), WORD_LIMIT, "a projection")
        return FARTHEST

    def arguments(self) -> list[Argument]:
        classes, count = self.centres.shape
        rows, columns = np.tril_indices(count), np.triu_indices(count)[::-1]
        whitening = _words(self.whitening[:, *rows])
        return [
            count,
            _words(self.order, 0),
            _words(self.centres),
            whitening,
            whitening if self.bases is None else _words(self.bases[:, *columns]),
            len(rows[0]) if len(self.whitening) > 1 else 0,
            classes,
            self.views,
            self.width,
            self.shift,
            Scratch(3 * count),
        ]


@dataclass(frozen=True)
class Likelihoods:
    kernel: ClassVar[str] = "_likelihoods"
    weights: Integers  # of each view's logarithm
    knee: int  # 0 for Gaussians
    offsets: Integers  # (views, classes)
    distances: int  # how many of the squares are handed on

    @property
    def size(self) -> int:
        return self.offsets.size + self.distances

    def bound(self, inputs: int) -> int:
        cost = inputs
        if self.knee:
            _require(1 << LOG_ONE_BITS, self.knee, "the logarithm's 1")
            _require(inputs + self.knee, WORD_LIMIT, "a logarithm's argument")
            weighted = (31 - LOG_ONE_BITS << LOG_BITS) * _largest(self.weights)
            _require(weighted, WORD_LIMIT, "a weighted logarithm")
            cost = weighted >> WEIGHT_BITS
        return max(inputs, cost + _largest(self.offsets))

    def arguments(self) -> list[Argument]:
        views, classes = self.offsets.shape
        tables = _words(self.weights, 0), _long_words(self.offsets)
        return [tables[0], self.knee, tables[1], classes, views, self.distances]


Stage = Standardise | Affine | RbfDuels | Vote | Mahalanobis | Likelihoods


@dataclass(frozen=True)
class Function:
    """Stages that run in turn, from features to scores."""

    stages: tuple[Stage, ...]
    unit: float  # the integer that stands for 1.0 of the floating-point result

    @cached_property
    def _arguments(self) -> list[Argument]:
        return [argument for stage in self.stages for argument in stage.arguments()]

    @property
    def tables(self) -> list[bytes]:
        return list(dict.fromkeys(each for each in self._arguments if isinstance(each, bytes)))

    @property
    def numbers(self) -> list[int]:
        return [each for each in self._arguments if isinstance(each, int)]

    def check_bounds(self) -> None:
        largest = FEATURE_LIMIT
        for stage in self.stages:
            largest = stage.bound(largest)
            # Half of ZERO, so that a result and a difference of two are both small integers.
            _require(largest, ZERO // 2, "a result")


def table_bytes(*functions: Function) -> int:
    """A module stores equal tables once."""
    return sum(map(len, {table for function in functions for table in function.tables}))
