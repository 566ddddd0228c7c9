"""A rounded float network as an integer one.

A signal's real value is ``(code + origin) * step``. Factors and products have origins near 0, and
other signals one that keeps their codes from being negative, which is cheapest.
"""

from dataclasses import replace

import numpy as np

from ...circuit.multipliers import fits_dsp
from ...integer import Edge, Identity, Input, IntegerNetwork, Node, ProductNode, Saturate, Stream
from ...integer.booth import truncated_rows
from ...integer.ranges import Range
from ...model import Codec, Model
from ...readout.rounding import weight_edges
from ...real.derivatives import CONSTANT
from ...real.passes import HARD_TANH, PRODUCT, RECTIFIER
from . import tuned
from .area import delay_luts, in_dsps
from .rounding import Rounded
from .scaling import Scaling

ROW_LOSS = 3 / 8  # the mean by which a truncated row is too small: three digits in four are not 0


def export(rounded: Rounded, scaling: Scaling, dsps: int) -> Model:
    emitter = _Emitter(rounded, dsps)
    network, steps = rounded.run.network, rounded.steps
    head = Stream(tuple(network.outputs.tolist()))
    integer = IntegerNetwork(emitter.inputs, tuple(emitter.nodes), head).without_dead_nodes()
    inputs = (
        Codec(each.name, float(each.span * step), each.low + each.span / 2)
        for each, step in zip(scaling.channels, steps, strict=False)
    )
    scales = steps[network.outputs] * scaling.deviations
    offsets = scaling.means + scales * emitter.origins[network.outputs]
    outputs = map(Codec, scaling.names, scales.tolist(), offsets.tolist(), strict=True)
    return Model(integer, tuple(inputs), tuple(outputs))


class _Emitter:
    """Makes a node for each signal that is no input."""

    def __init__(self, rounded: Rounded, dsps: int) -> None:
        self.network = network = rounded.run.network
        self.steps, self.widths = rounded.steps, rounded.widths
        self.ends, self.origins = rounded.run.ends / self.steps, np.zeros(network.size)
        widths = np.rint(-np.log2(self.steps[: network.channels])).astype(int).tolist()
        self.inputs = tuple(Input(width, signed=True) for width in widths)
        self.ranges = [each.range for each in self.inputs]
        counts = network.fan_in // 2
        self.exact = in_dsps(counts * (network.kinds == PRODUCT), self.widths, dsps)

        signals = range(network.channels, network.size)
        self.nodes = [self._node(signal) for signal in signals]
        for at, signal in enumerate(signals):  # a loop reads origins that were not yet known
            if isinstance(self.nodes[at].staircase, Saturate) and network.kinds[signal] != PRODUCT:
                bias = round(self._constant(signal, self.nodes[at].edges) - self.origins[signal])
                self.nodes[at] = replace(self.nodes[at], bias=bias)

    def _node(self, signal: int) -> Node:
        node = (self._product if self.network.kinds[signal] == PRODUCT else self._sum)(signal)
        node = replace(node, start=round(-self.origins[signal]))
        if isinstance(node.staircase, Saturate):
            found = Range(node.staircase.low, node.staircase.high)
        else:
            found = node.total_range(self.ranges)
        self.ranges.append(found.including(node.start))
        return node

    def _product(self, signal: int) -> Node:
        taps = self.network.taps
        sources = taps["source"][taps["target"] == signal].tolist()
        cut = round(np.log2(self.steps[signal] / self.steps[sources[:2]].prod()))
        edges = tuple(Edge(source, 1) for source in sources)
        if signal in self.exact and fits_dsp(*(self.ranges[source] for source in sources)):
            self.origins[signal], whole = (1 - 0.5**cut) / 2, ProductNode(edges)
            limits = (end >> cut for end in whole.total_range(self.ranges))
            return replace(whole, staircase=Saturate(cut, *limits))
        rows = truncated_rows(cut) * len(sources) // 2
        bias = rows * (sources[0] == sources[1])  # so that a square is never negative
        self.origins[signal] = ROW_LOSS * rows - bias
        return ProductNode(edges, bias, cut=cut)

    def _sum(self, signal: int) -> Node:
        kind, (low, high) = self.network.kinds[signal], self.ends[:, signal]
        is_factor = self.network.factors[signal]
        edges = tuple(
            replace(edge, delay=delay)
            for source, delay, weight in self._terms(signal)
            for edge in weight_edges(source, weight, int(self.widths[source]))
        )
        if kind == RECTIFIER:
            return Node(edges, 0, Saturate(0, 0, _round_up(high * tuned.HEADROOM)))
        if kind == HARD_TANH:
            self.origins[signal] = -1 / self.steps[signal]
            return Node(edges, 0, Saturate(0, 0, round(2 / self.steps[signal])))

        room = (high - low) * (tuned.HEADROOM - 1) / 2
        low, high = low - room, high + room
        if is_factor:
            eighth = max(1 << max(Range(int(low), int(high)).width - 4, 0), 1)
            limits = Range(int(low // eighth) * eighth, -int(-high // eighth) * eighth)
            if (limits.high & limits.high - 1) == 0:
                limits = limits._replace(high=limits.high - 1)
        else:
            limits = Range(0, _round_up(high - low))
        if all(edge.source < signal for edge in edges):
            constant, terms = self._constant(signal, edges), Node(edges).total_range(self.ranges)
            bias = round(constant - 1e-6) if is_factor else -terms.low
            open_width = Range(terms.low + bias, terms.high + bias).width
            if (open_width - limits.width) * self._bit_luts(signal, limits.width) < tuned.CLIP_LUTS:
                self.origins[signal] = 0 if is_factor else constant - bias
                return Node(edges, bias, Identity())
        if not is_factor:
            self.origins[signal] = (low + high - limits.high) / 2
        return Node(edges, 0, Saturate(0, *limits))

    def _terms(self, signal: int) -> list[tuple[int, int, float]]:
        """Source, delay and weight, between codes."""
        taps = self.network.taps[self.network.taps["target"] == signal]
        weights = taps["sign"] * self.network.weights[taps["parameter"]]
        weights *= self.steps[taps["source"]] / self.steps[signal]
        return list(
            zip(*(each.tolist() for each in (taps["source"], taps["delay"], weights)), strict=True)
        )

    def _constant(self, signal: int, edges: tuple[Edge, ...]) -> float:
        """What a signal's sum has beyond these terms, on average and in steps."""
        own = self.network.edges[self.network.edges["target"] == signal]
        bias = self.network.weights[own["parameter"][own["source"] == CONSTANT]].sum()
        moved = sum(weight * self.origins[source] for source, _, weight in self._terms(signal))
        truncated = sum(edge.truncation for edge in edges)
        return float(bias / self.steps[signal] + moved + truncated)

    def _bit_luts(self, signal: int, width: int) -> float:
        """What one more bit at the top of a signal costs all that read it."""
        taps = self.network.taps[self.network.taps["source"] == signal]
        products = np.sum(self.network.kinds[taps["target"]] == PRODUCT)
        lines = delay_luts(self.network.tapped[signal])
        return float(lines + tuned.READER_BIT * len(taps) + products * width / 3)


def _round_up(value: float) -> int:
    """To five, six or seven eighths of a power of two: a clip's cost grows with a limit's ones."""
    eighth = 1 << max(int(value).bit_length() - 3, 0)
    eighths = -(-max(int(value), 1) // eighth)
    return eighths * eighth - (eighths == 8)
