"""What a Pico's flash holds after some operations, or after a power cut in the middle of one."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

ERASED = b"\xff"


@dataclass(frozen=True)
class Erase:
    ms: float
    offset: int
    length: int

    def finish(self, flash: bytearray) -> None:
        flash[self.offset : self.offset + self.length] = ERASED * self.length

    def tear(self, flash: bytearray, chance: random.Random) -> None:
        """All cells of a sector are erased together, so any of its bits may have risen."""
        risen = chance.randbytes(self.length)
        for at, bits in enumerate(risen, self.offset):
            flash[at] |= bits


@dataclass(frozen=True)
class Program:
    ms: float
    offset: int
    data: bytes

    def finish(self, flash: bytearray) -> None:
        self._clear_bits(flash, self.data)

    def tear(self, flash: bytearray, chance: random.Random) -> None:
        """The bytes before some point are written, that one in part, and the rest not at all."""
        whole = chance.randrange(max(len(self.data.rstrip(ERASED)), 1))
        self._clear_bits(
            flash, self.data[:whole] + bytes([self.data[whole] | chance.getrandbits(8)])
        )

    def _clear_bits(self, flash: bytearray, data: bytes) -> None:
        for at, byte in enumerate(data, self.offset):
            flash[at] &= byte


Operation = Erase | Program


@dataclass(frozen=True)
class PowerCut:
    number: int
    operation: Operation
    flash: bytes


def power_cuts(before: bytes, operations: Sequence[Operation]) -> Iterator[PowerCut]:
    """The flash as a cut during each operation of a run would have left it."""
    flash = bytearray(before)
    for number, operation in enumerate(operations):
        torn = flash.copy()
        operation.tear(torn, random.Random(number))
        yield PowerCut(number, operation, bytes(torn))
        operation.finish(flash)
