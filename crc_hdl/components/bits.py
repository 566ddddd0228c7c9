"""Expressions over unsigned bits, written in the forms that map to the fewest LUTs."""

from amaranth.hdl import Cat, Const, Value

from crc_model.circuit.ops import Add, Table, trailing_zeros


def fit(value: Value, width: int) -> Value:
    """Cut or zero-extend to `width`."""
    return value[:width] if len(value) >= width else Cat(value, Const(0, width - len(value)))


def at_least(value: Value, constant: int) -> Value:
    """``value >= constant``, without the low bits that cannot matter."""
    skipped = trailing_zeros(constant)
    return value[skipped:] >= constant >> skipped


def add(op: Add, a: Value, b: Value) -> Value:
    if op.fill:
        kept = min(len(b), op.width)
        b = Cat(b[:kept], Const(op.fill >> kept, op.width - kept))
    if not len(a) and not op.subtract:
        return b
    return fit(a, op.width) - b[: op.width] if op.subtract else a[: op.width] + b[: op.width]


def look_up(op: Table, index: Value) -> Value:
    # A constant for each result bit simulates fast, and never becomes block RAM.
    return Cat(Const(column, 1 << len(index)).bit_select(index, 1) for column in op.columns)
