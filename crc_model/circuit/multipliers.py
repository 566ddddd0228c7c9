"""The product of two signals: a chain of Booth rows in LUTs, or a DSP block."""

from heapq import nlargest

from ..integer import IntegerNetwork, ProductNode
from ..integer.booth import product_range, truncated_rows
from ..integer.ranges import Range
from .adders import Term
from .graph import Graph, Value
from .ops import ZERO, BoothRow, Factor, Multiply

DSP_BITS = 18  # of each signed factor, which the DSP blocks of all the families take


def fits_dsp(*factors: Range) -> bool:
    return all(each.including(-1).width <= DSP_BITS for each in factors)


def dsp_products(network: IntegerNetwork, signals: list[int], dsps: int) -> set[tuple[int, int]]:
    """The largest exact products that so many blocks can take, each as its signal and number."""
    sizes = {
        (signal, number): a.width * b.width
        for signal in signals
        if isinstance(node := network.node(signal), ProductNode) and not node.cut
        for number, (a, b) in enumerate(node.factor_ranges(network.ranges.values))
        if fits_dsp(a, b)
    }
    return set(nlargest(dsps, sizes, key=sizes.__getitem__))


def dsp_product(graph: Graph, a: Value, b: Value, result: Range, name: str) -> Term:
    offset = _offset(result)
    op = Multiply((a.bits, b.bits), result.high - offset, (_factor(a), _factor(b)), offset)
    return Term(graph.append(op, name), 1, offset)


def booth_product(
    graph: Graph, a: Value, b: Value, cut: int, bias: int, result: Range, name: str
) -> Term:
    """``bias + truncated_product(a, b, cut)``, which is known to lie within `result`.

    Each factor's offset is 0, or minus the worth of its top bit. The totals on the way are in two's
    complement, and the bias is where they begin.
    """
    first, second = _factor(a), _factor(b)
    within = Range(a.offset, a.offset + a.bits.largest)
    total, offset, last = ZERO, _offset(result), second.width - 1 & -2
    for low in range(0, last + 1, 2):
        if low == last:
            high = result.high - offset
        else:
            least, most = product_range(within, Range.of_field(low + 2, True), cut)
            least += truncated_rows(cut) - min(truncated_rows(cut), low // 2 + 1)
            high = (1 << Range(least + bias, most + bias).including(-1).width) - 1
        digit = (b.bits << 1 >> low).at_most(7)
        part = Factor(min(second.width + 1 - low, 3), second.signed and low == last)
        constants = bias * (not low), -offset * (low == last)
        op = BoothRow((total, a.bits, digit), high, (first, part), low - cut, *constants)
        total = graph.append(op, name)
    return Term(total, 1, offset)


def _factor(value: Value) -> Factor:
    if value.offset:
        return Factor((-value.offset).bit_length(), True)
    return Factor(value.bits.top + 1, False)


def _offset(result: Range) -> int:
    return Range.of_field(result.width, result.signed).low
