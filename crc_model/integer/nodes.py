"""The parts of an integer network: inputs, edges and nodes.

A kind of node says how its edges' terms combine and how large the result can get. The reference
and the range analysis ask it, and stored files name it by its `kind`.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import eq
from typing import Literal

import numpy as np

from ..support.errors import CrcError
from .booth import product_range, truncated_product
from .ranges import Range
from .staircase import MAX_SHIFT, Identity, Saturate, Staircase, Thresholds

MAX_INPUT_WIDTH = 48  # codes stay exact in float64
MAX_DELAY = 4096


@dataclass(frozen=True)
class Input:
    """An input field. `start` is the code that it held before the first sample."""

    width: int
    signed: bool = False
    start: int = 0

    def __post_init__(self) -> None:
        if not 1 <= self.width <= MAX_INPUT_WIDTH:
            raise CrcError(f"An input has 1 to {MAX_INPUT_WIDTH} bits, not {self.width}.")
        if not self.range.low <= self.start <= self.range.high:
            raise CrcError(f"The start code {self.start} does not fit {self.width} bits.")

    @property
    def range(self) -> Range:
        return Range.of_field(self.width, self.signed)


@dataclass(frozen=True)
class Edge:
    """The term ``weight * (source[t - delay] >> drop)``."""

    source: int
    weight: int
    delay: int = 0
    drop: int = 0

    def __post_init__(self) -> None:
        if not 0 <= self.delay <= MAX_DELAY:
            raise CrcError(f"A delay must be from 0 to {MAX_DELAY}, not {self.delay}.")
        if not 0 <= self.drop <= MAX_SHIFT:
            raise CrcError(f"An edge drops 0 to {MAX_SHIFT} bits, not {self.drop}.")

    @property
    def truncation(self) -> float:
        """By how much the dropped bits leave its term too small, on average."""
        return self.weight * (1 - 0.5**self.drop) / 2


@dataclass(frozen=True)
class Node:
    """``value[t] = staircase(bias + sum of edges)``, and `start` before the first sample."""

    edges: tuple[Edge, ...]
    bias: int = 0
    staircase: Staircase = field(default_factory=Identity)
    start: int = 0
    kind: Literal["sum"] = "sum"

    def total(self, terms: np.ndarray) -> np.ndarray:
        """What the staircase is given, from the term of each edge along the last axis."""
        return self.bias + terms.sum(-1)

    def total_range(self, values: Sequence[Range]) -> Range:
        """Bounds on that, from those on every signal."""
        by_tap = defaultdict(list)
        for edge in self.edges:
            by_tap[edge.source, edge.delay].append(edge)
        parts = [_tap_range(edges, values[source]) for (source, _), edges in by_tap.items()]
        return Range(self.bias + sum(p.low for p in parts), self.bias + sum(p.high for p in parts))

    def magnitude(self, values: Sequence[Range]) -> int:
        """A bound on every integer met while evaluating the node."""
        total = abs(self.bias) + abs(self.start)
        total += sum(abs(e.weight) * (1 + max(map(abs, values[e.source]))) for e in self.edges)
        match self.staircase:
            case Saturate(shift, low, high):
                total += max(abs(low), abs(high), 1) << shift
            case Thresholds(low, thresholds):
                total += abs(low) + max(map(abs, thresholds), default=0)
        return total


@dataclass(frozen=True)
class FrameNode(Node):
    """A node whose delays count the network's frames, from the first sample of a sequence.

    Delay 0 reads the present sample, and delay `d` the last sample of the `d`-th frame before.
    """

    kind: Literal["frame"] = "frame"  # type: ignore[assignment]


@dataclass(frozen=True)
class ProductNode(Node):
    """A node whose edges, of weight 1, are multiplied in twos before they are added up.

    Each product is `booth.truncated_product`: about ``first * second >> cut``.
    """

    kind: Literal["product"] = "product"  # type: ignore[assignment]
    cut: int = 0

    def __post_init__(self) -> None:
        if len(self.edges) % 2 or any(edge.weight != 1 for edge in self.edges):
            raise CrcError("A product's edges come in twos, and each has the weight 1.")
        if not 0 <= self.cut <= MAX_SHIFT:
            raise CrcError(f"A product is cut by 0 to {MAX_SHIFT} bits, not {self.cut}.")

    def total(self, terms: np.ndarray) -> np.ndarray:
        return super().total(truncated_product(terms[..., ::2], terms[..., 1::2], self.cut))

    def factor_ranges(self, values: Sequence[Range]) -> list[tuple[Range, Range]]:
        ranges = [_tap_range([edge], values[edge.source]) for edge in self.edges]
        return list(zip(ranges[::2], ranges[1::2], strict=True))

    def product_ranges(self, values: Sequence[Range]) -> list[Range]:
        squares = map(eq, self.edges[::2], self.edges[1::2], strict=True)
        pairs = zip(self.factor_ranges(values), squares, strict=True)
        return [product_range(a, b, self.cut, square) for (a, b), square in pairs]

    def total_range(self, values: Sequence[Range]) -> Range:
        parts = self.product_ranges(values)
        return Range(self.bias + sum(p.low for p in parts), self.bias + sum(p.high for p in parts))

    def magnitude(self, values: Sequence[Range]) -> int:
        widest = max((a.width + b.width for a, b in self.factor_ranges(values)), default=0)
        return super().magnitude(values) + (len(self.edges) << max(widest, self.cut) + 2)


def _tap_range(edges: list[Edge], source: Range) -> Range:
    """Bound edges that read one value. Knowing that they move together keeps a leak in range."""
    ends = [sorted(edge.weight * (end >> edge.drop) for end in source) for edge in edges]
    apart = Range(sum(low for low, _ in ends), sum(high for _, high in ends))
    if len(edges) == 1:
        return apart
    # Each term is a straight line less what truncation removes, in units of 2**-fine.
    fine = max(edge.drop for edge in edges)
    slope = sum(edge.weight << fine - edge.drop for edge in edges)
    removed = [(edge.weight << fine) - (edge.weight << fine - edge.drop) for edge in edges]
    low = min(slope * end for end in source) - sum(each for each in removed if each > 0)
    high = max(slope * end for end in source) - sum(each for each in removed if each < 0)
    return Range(max(apart.low, -(-low >> fine)), min(apart.high, high >> fine))
