"""The truncated product, which leaves out the low bits of its partial products.

It is radix-4 Booth multiplication (MacSorley, 1961, "High-speed arithmetic in binary computers"),
in which ``b`` is a sum of digits from -2 to 2 times powers of four. Each digit gives one row.
"""

from typing import Any

from numba.extending import register_jitable

from .ranges import Range


@register_jitable
def truncated_product(a: Any, b: Any, cut: int) -> Any:
    """About ``a * b >> cut``, of integers or arrays of them, and exactly that if `cut` is 0.

    A row that loses bits is rounded down, and is a one's complement if its digit is negative.
    """
    total, low = 0 * a, 0
    while low < cut:
        digit = (b << 1 >> low & 1) + (b >> low & 1) - (b >> low & 2)
        total = total + (digit * a + (digit >> 2) >> cut - low)
        low += 2
    return total + (((b >> low) + (b << 1 >> low & 1)) * a << low - cut)


def truncated_rows(cut: int) -> int:
    """How many rows lose bits. Each is then too small by up to 1."""
    return -(-cut // 2)


def product_range(a: Range, b: Range, cut: int, square: bool = False) -> Range:
    """Bounds on `truncated_product`. In a `square`, both factors are one value."""
    corners = [x * y for x in a for y in b]
    least = max(min(corners), 0) if square else min(corners)
    return Range(-(-least >> cut) - truncated_rows(cut), max(corners) >> cut)
