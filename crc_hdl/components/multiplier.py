"""The product of two signals: a row of it in LUTs, or all of it for a DSP block."""

from collections.abc import Sequence

from amaranth.hdl import Cat, Const, Module, Mux, Value

from crc_model.circuit.ops import BoothRow, Factor, Multiply

from .bits import fit, named


def multiply(m: Module, op: Multiply, operands: Sequence[Value], name: str) -> Value:
    first, second = map(_signed, operands, op.factors, strict=True)
    product = named(m, first * second, f"{name}_exact")
    return _extended(product, op.width) ^ -op.offset


def booth_row(m: Module, op: BoothRow, operands: Sequence[Value], name: str) -> Value:
    total, a, digit = operands
    low, lost = min(max(op.shift, 0), op.width), max(-op.shift, 0)
    size = op.width - low
    total = _extended(total.as_signed() if len(total) else Const(op.start), op.width)
    if not size:
        return total ^ op.constant
    below, middle, top = _extended(_signed(digit, op.factors[1]), 3)
    negative = top & ~(middle & below)
    once, twice = middle ^ below, top & ~middle & ~below | ~top & middle & below

    a = _extended(_signed(a, op.factors[0]), lost + size)
    a, doubled = a[lost:], Cat(Const(0), a)[lost:-1]
    chosen = Mux(once, a, Mux(twice, doubled, 0))
    row = Mux(negative, ~chosen, chosen)
    inverse = named(m, row ^ Const(~op.constant >> low, size), f"{name}_inverse")
    # Yosys may swap the sides of a sum, but not of a difference, and only the left is direct.
    carry = Const(0) if lost else negative
    return Cat(total[:low], (Cat(carry, total[low:]) - Cat(Const(1), inverse))[1:-1])


def _signed(bits: Value, factor: Factor) -> Value:
    bits = fit(bits, factor.width)
    return (Cat(bits[:-1], ~bits[-1]) if factor.signed else bits).as_signed()


def _extended(value: Value, width: int) -> Value:
    """Cut or extended to `width` bits, by its sign if it has one."""
    if not value.shape().signed:
        return fit(value, width)
    return Cat(value, value[-1].replicate(max(width - len(value), 0)))[:width]
