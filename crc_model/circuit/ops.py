"""The operations of a circuit, each with its meaning and its LUTs.

Every value is unsigned. Signs and offsets are known at compile time, so no LUT is spent on
extending a sign. LUTs are those of a six-input fabric with carry chains.
"""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import groupby, pairwise
from math import ceil
from typing import NamedTuple

LUT_INPUTS = 6
SHIFT_REGISTER_DEPTH = 3  # from this length on, a chain of plain registers becomes one LUT
SHIFT_REGISTER_BITS = 32  # and it holds so many
# How much more than an ideal tree Yosys takes for a table of several levels. With more logic in
# its cycle, as on a loop, Yosys spends LUTs on speed.
DEEP_TABLE, CROWDED_TABLE = 1.5, 2.8
# What Yosys leaves of a clip's LUTs: its two tests share some, and without a register after it
# many of its bits join their readers' LUTs.
BOTH_TESTS, MERGED_BITS = 0.8, 0.55


def trailing_zeros(value: int) -> int:
    return (value & -value).bit_length() - 1


def mask(low: int, high: int) -> int:
    """Ones from bit `low` up to, but without, bit `high`."""
    return (1 << high) - (1 << low) if high > low else 0


@dataclass(frozen=True)
class Operand:
    """``(result of op >> drop) << shift``, cut to the width of `high` before the shift."""

    op: int
    high: int
    drop: int = 0
    shift: int = 0

    @property
    def width(self) -> int:
        return self.high.bit_length()

    @property
    def top(self) -> int:
        return (self.high << self.shift).bit_length()

    @property
    def largest(self) -> int:
        return self.high << self.shift

    def __lshift__(self, bits: int) -> Operand:
        return Operand(self.op, self.high, self.drop, self.shift + bits) if self.high else self

    def __rshift__(self, bits: int) -> Operand:
        lost = max(bits - self.shift, 0)
        if not self.high >> lost:
            return ZERO
        return Operand(self.op, self.high >> lost, self.drop + lost, self.shift - bits + lost)

    def at_most(self, largest: int) -> Operand:
        """The same value, known not to exceed `largest`."""
        high = min(self.high, largest >> self.shift)
        return Operand(self.op, high, self.drop, self.shift) if high else ZERO


ZERO = Operand(-1, 0)


@dataclass(frozen=True)
class Op:
    """A result from 0 to `high`."""

    operands: tuple[Operand, ...]
    high: int

    @property
    def width(self) -> int:
        return self.high.bit_length()

    def reads(self, used: int) -> list[int]:
        """The bits of each operand, before its shift, that the `used` bits of the result need."""
        return [mask(0, operand.width) if used else 0 for operand in self.operands]

    def luts(self, registered: bool) -> float:
        return 0

    @property
    def chain(self) -> int:
        """The bits of its carry chain. Each fills a LUT's place, with a LUT of its own or not."""
        return 0


class Port(Op):
    """An input of the graph."""


@dataclass(frozen=True)
class Plane(Port):
    """The bits of `feature`, one at each of `steps` samples and the highest first."""

    feature: Operand
    steps: int
    hurried: bool  # see `timing.hurries_planes`


@dataclass(frozen=True)
class Delay(Op):
    """The operand `length` samples ago, and `start` at first."""

    start: int
    length: int = 1

    def reads(self, used: int) -> list[int]:
        return [used >> each.shift & mask(0, each.width) for each in self.operands]


@dataclass(frozen=True)
class Add(Op):
    """``a + b + constant`` or ``a - b + constant``, cut to the result's width.

    The constant lies wholly above `b`, or stands in for a missing `a`, so one carry chain adds all.
    """

    subtract: bool
    constant: int

    @property
    def negates(self) -> bool:
        """Whether it is ``constant - b``."""
        return self.subtract and not self.operands[0].high

    @property
    def fill(self) -> int:
        """The bits that join `b` to bring the constant in."""
        return (-self.constant if self.subtract else self.constant) & mask(0, self.width)

    @cached_property
    def first_bit(self) -> int:
        """Where the carry chain begins; below it `a` passes unchanged."""
        b = self.operands[1]
        return min(trailing_zeros((b.largest and 1 << b.shift) or self.fill or 1), self.width)

    @property
    def has_chain(self) -> bool:
        """Whether it is more than a constant or wiring."""
        live = sum(each.high > 0 for each in self.operands)
        return live + (bool(self.constant) or self.subtract or isinstance(self, Compressor)) > 1

    @property
    def chain(self) -> int:
        return (self.width - self.first_bit) * self.has_chain

    def luts(self, registered: bool) -> float:
        # A bit needs a LUT to mix two signals or to invert one.
        a, b = (mask(each.shift, each.top) for each in self.operands)
        if self.negates:
            return (b & ~self.constant & mask(0, self.width)).bit_count()
        ones = ~self.fill & ~b if self.subtract else self.fill
        busy = a & (b | ones) | (b if self.subtract else 0)
        return (busy & mask(self.first_bit, self.width)).bit_count()


class Tally(Add):
    """``a + b``, whose top bit stays set once it is set in `a`."""

    def luts(self, registered: bool) -> float:
        return super().luts(registered) + 1


class Count(Op):
    """How many samples of the sequence had a 1 so far. The top bit stays set, as in a `Tally`.

    It restarts with a sequence's first sample rather than after its last, so its own register
    carries the result to the next stage, which is the first that can read it.
    """

    def luts(self, registered: bool) -> float:
        return 2  # for the lowest bit and the top one


class BitRow(IntEnum):
    """Where a bit enters a `Compressor`."""

    CARRY = 0  # the chain's carry in
    DIRECT = 1  # the chain itself
    X = 2
    Y = 3
    Z = 4


class Bit(NamedTuple):
    """Bit `at` of operand number `operand`, perhaps inverted, worth ``1 << column``."""

    row: BitRow
    column: int
    operand: int
    at: int
    inverted: bool


@dataclass(frozen=True)
class Compressor(Add):
    """The sum of `bits`, by one level of LUTs and a carry chain, cut to the result's width.

    The LUT that mixes two bits for a chain has four inputs to spare, in which it adds the rows
    X, Y and Z. Their gaps stop each carry within two columns, so no LUT sees over five of them.
    """

    bits: tuple[Bit, ...]

    def reads(self, used: int) -> list[int]:
        found = [0] * len(self.operands)
        for bit in self.bits:
            found[bit.operand] |= 1 << bit.at
        return found

    @cached_property
    def first_bit(self) -> int:
        return min((bit.column for bit in self.bits if bit.row != BitRow.DIRECT), default=0)

    def luts(self, registered: bool) -> float:
        rows, inverters = [0] * len(BitRow), [0] * len(BitRow)
        for row, column, _, _, inverted in self.bits:
            rows[row] |= 1 << column
            inverters[row] += inverted
        x, y = rows[BitRow.X], rows[BitRow.Y]
        mixed = x | y << 1 | (x & y << 1) << 1
        return (mixed & mask(0, self.width)).bit_count() + sum(inverters[: BitRow.X])


class Factor(NamedTuple):
    """How an operand is a two's complement of `width` bits.

    If it is `signed`, its top bit is the inverse of the sign. Otherwise the sign is 0.
    """

    width: int
    signed: bool


@dataclass(frozen=True)
class BoothRow(Op):
    """``total + digit * a * 2**shift + constant``, as a two's complement cut to the result's width.

    The operands are the signed total so far, `a`, and the bits that make a Booth digit. A row that
    loses bits is as in `integer.booth`. Where there is no total, the rows `start` from a constant.
    The LUT before each bit of the carry chain chooses the row's bit too: see Walters, 2016, "Array
    multipliers for high throughput in Xilinx FPGAs with 6-input LUTs".
    """

    factors: tuple[Factor, Factor]
    shift: int
    start: int
    constant: int  # only its top bit may be set

    def reads(self, used: int) -> list[int]:
        total, a, digit = super().reads(used)
        unread = min(-self.shift - 1, self.factors[0].width - 1) - self.operands[1].shift
        return [total, a & -1 << max(unread, 0), digit]

    def luts(self, registered: bool) -> float:
        return max(self.width - max(self.shift, 0), 0) + (self.shift >= 0)


@dataclass(frozen=True)
class Multiply(Op):
    """``a * b - offset`` in a DSP block."""

    factors: tuple[Factor, Factor]
    offset: int

    def luts(self, registered: bool) -> float:
        return sum(each.signed for each in self.factors) + bool(self.offset)  # the signs' inverters


@dataclass(frozen=True)
class Clip(Op):
    """The operand held between `floor` and `ceiling`, cut to the result's width."""

    floor: int
    ceiling: int

    @cached_property
    def under(self) -> int | None:
        """Operands below this give the floor. Of two that serve, the rounder is cheaper."""
        return max(self.floor, self.floor + 1, key=trailing_zeros) if self.floor else None

    @cached_property
    def over(self) -> int | None:
        """Operands from this up give the ceiling."""
        if self.ceiling >= self.operands[0].largest:
            return None
        return max(self.ceiling, self.ceiling + 1, key=trailing_zeros)

    def luts(self, registered: bool) -> float:
        edges = [edge for edge in (self.under, self.over) if edge is not None]
        tests = sum(_comparison_luts(self.operands[0], edge) for edge in edges)
        # A flip-flop's own set or reset forces the bits on which both limits agree.
        differing = (self.floor ^ self.ceiling) & mask(0, self.width) if len(edges) == 2 else 0
        luts = tests * (BOTH_TESTS if len(edges) == 2 else 1)
        luts += differing.bit_count() if registered else MERGED_BITS * self.width
        return min(luts, self.width) if self.operands[0].width <= LUT_INPUTS else luts


@dataclass(frozen=True)
class Lookup(Op):
    """``entries[index]``, the index being the operands side by side, the first lowest."""

    entries: tuple[int, ...]

    @property
    def index_width(self) -> int:
        return sum(operand.top for operand in self.operands)

    @cached_property
    def columns(self) -> list[int]:
        """Each result bit's truth table, as an integer."""
        padded = self.entries + self.entries[-1:] * ((1 << self.index_width) - len(self.entries))
        rows = [f"{entry:0{self.width}b}" for entry in reversed(padded)]
        return [int("".join(column), 2) for column in zip(*rows, strict=True)][::-1]

    def luts(self, registered: bool) -> float:
        size = 1 << min(self.index_width, LUT_INPUTS)
        total = 0.0
        for column in set(self.columns):
            leaves = [column >> at & mask(0, size) for at in range(0, 1 << self.index_width, size)]
            total += len(set(leaves) - {0, mask(0, size)})
            total += ceil((len(list(groupby(leaves))) - 1) / 3)  # four-way multiplexers
        if self.index_width <= LUT_INPUTS:
            return total
        return total * (DEEP_TABLE if registered else CROWDED_TABLE)


@dataclass(frozen=True)
class Comparators(Op):
    """``levels[i]``, where the operand reaches `i` of the rising `thresholds`."""

    thresholds: tuple[int, ...]
    levels: tuple[int, ...]

    @property
    def flips(self) -> list[int]:
        """The result bits that change at each threshold."""
        return [below ^ above for below, above in pairwise(self.levels)]

    def luts(self, registered: bool) -> float:
        # Yosys compares a LUT's worth of bits at a time, for "above" and past the lowest part
        # for "equal" too. Thresholds that agree in a part share its LUTs.
        operand, tests = self.operands[0], set()
        for each in self.thresholds:
            for at in range(operand.shift, operand.top, LUT_INPUTS):
                part = at, each >> at & mask(0, LUT_INPUTS)
                tests |= {(part, "above"), (part, "equal" if at > operand.shift else "above")}
        return len(tests) + sum(flip.bit_count() for flip in self.flips) // (LUT_INPUTS - 1)


@dataclass(frozen=True)
class Step(Op):
    """1 if the first operand reaches `threshold`, or if it `falls` does not, and no other is 1."""

    threshold: int
    falls: bool = False

    @property
    def inputs(self) -> int:
        """How many bits decide."""
        total, *mutes = self.operands
        return max(total.top - max(trailing_zeros(self.threshold), total.shift), 0) + len(mutes)

    def reads(self, used: int) -> list[int]:
        total, *mutes = super().reads(used)
        return [
            total & -1 << max(trailing_zeros(self.threshold) - self.operands[0].shift, 0),
            *mutes,
        ]

    def luts(self, registered: bool) -> float:
        return ceil((self.inputs - 1) / (LUT_INPUTS - 1))


class Greater(Op):
    """1 if the first operand is above the second."""

    def luts(self, registered: bool) -> float:
        return ceil(0.7 * max(operand.top for operand in self.operands))


@dataclass(frozen=True)
class Select(Op):
    """The second operand if the first is 1, else the third. Only `mixed` bits vary in both."""

    mixed: int

    def luts(self, registered: bool) -> float:
        return self.mixed


def _comparison_luts(operand: Operand, constant: int) -> int:
    bits = operand.top - max(trailing_zeros(constant), operand.shift)
    return max(ceil((bits - 1) / (LUT_INPUTS - 1)), 1)
