"""Lower the nodes of an integer network to a dataflow graph."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import batched

from ..integer import Edge, IntegerNetwork, ProductNode, Saturate, Staircase, Thresholds
from ..integer.ranges import Range
from .activation import activate, low_constant, step
from .adders import Term, add, plus_constant, tree, unsigned
from .graph import Graph, Value, loops
from .heap import compress, offset_of
from .interface import lowest_score
from .lanes import are_far_apart
from .multipliers import booth_product, dsp_product, dsp_products
from .ops import SHIFT_REGISTER_BITS, ZERO, Clip, Count, Delay, Operand, Tally, mask
from .options import Options
from .products import tables, tables_may_pay
from .sharing import Digit, share
from .timing import compressors_fit

Tap = tuple[int, int, int]  # source, delay, drop


def tap(edge: Edge) -> Tap:
    return edge.source, edge.delay, edge.drop


def zeros(network: IntegerNetwork) -> list[int]:
    """For each signal, the value that all-zero bits stand for."""
    values = network.ranges.values
    found = [
        0 if low >= 0 and high.bit_length() == (high - low).bit_length() else low
        for low, high in values
    ]
    # Products and their factors are two's complements but for the top bit, and so are values.
    products = [
        (at, node) for at, node in network.numbered_nodes() if isinstance(node, ProductNode)
    ]
    factors = [edge.source for _, node in products for edge in node.edges]
    for signal in [*(at for at, _ in products), *factors, *network.head.outputs]:
        found[signal] = Range.of_field(values[signal].width, values[signal].signed).low
    for output in network.head.outputs if network.head.decides else ():
        found[output] = lowest_score(network)
    return found


class GraphBuilder:
    """Builds the graph of everything that the taps `wanted` depend on.

    They are its outputs. Long sums are heaps of bits or, at a fast clock, trees of plain adders.
    Its ports are the network's inputs, or the signals `given`, with the largest of each one's bits.
    """

    def __init__(
        self,
        network: IntegerNetwork,
        wanted: list[Tap],
        options: Options,
        given: Mapping[int, int] | None = None,
    ) -> None:
        self.network, self.options = network, options
        self.graph = Graph(network.head.restarts, far_apart=are_far_apart(network, options.lanes))
        self.zeros = zeros(network)
        self.bits: dict[tuple[int, int], Operand] = {}  # by signal and delay
        self.taps: dict[Tap, Value] = {}
        self.offsets: dict[int, int] = {}  # by signal: its sum, less the bits of its adder tree
        if given is None:
            given = {signal: mask(0, each.width) for signal, each in enumerate(network.inputs)}
        for signal, high in given.items():
            self.bits[signal, 0] = self.graph.port(high, network.name(signal))

        live = network.ancestors((source for source, _, _ in wanted), given)
        links = [(edge.source, signal) for signal in live for edge in network.node(signal).edges]
        self.loops = loops(network.size, links)
        self.columns = sorted({tap(edge) for signal in live for edge in network.node(signal).edges})
        self.widths = [
            (self._high(source) >> drop).bit_length() for source, _, drop in self.columns
        ]
        self.tapped = {(source, delay) for source, delay, _ in (*self.columns, *wanted)}
        self.totals: dict[int, Operand] = {}  # by accumulator: its sum before the clip
        self.drives = {signal: drive for signal in live if (drive := self._drive(signal))}
        self.mutes = {signal: self._mutes(signal) for signal in live if self._is_step(signal)}
        self.in_dsps = dsp_products(network, live, options.dsps // options.lanes)
        sums = [each for each in live if not isinstance(network.node(each), ProductNode)]
        matrix = self._matrix(sums)
        for signal in self.drives:
            del matrix[signal][self.columns.index((signal, 1, 0))]
        self.tabled = {each: matrix.pop(each) for each in sums if self._is_tabled(matrix[each])}
        rows, self.sums = share(matrix, self.widths)
        self.terms: dict[int, tuple[Term, frozenset[int]]] = {}
        for signal in live:
            others = self._tables if signal in self.tabled else self._products
            terms = map(self._term, rows[signal]) if signal in rows else others(signal)
            self.bits[signal, 0] = bits = self._lower(signal, terms)
            self.graph.signals[signal] = Value(bits, self.zeros[signal])
            if bits.high and self.graph.names[bits.op] == f"{network.name(signal)}_sum":
                self.graph.names[bits.op] = network.name(signal)
        self.values = [self._tap(each) for each in wanted]
        self.graph.outputs = [value.bits for value in self.values]

        for (signal, delay), bits in self.bits.items():  # loops could not be closed until now
            if delay and bits.high:
                op = self.graph.ops[bits.op]
                assert isinstance(op, Delay)
                source = self.bits[signal, delay - op.length]
                self.graph.ops[bits.op] = replace(op, operands=(source,))

    def _matrix(self, signals: list[int]) -> dict[int, dict[int, int]]:
        column = {each: index for index, each in enumerate(self.columns)}
        matrix: dict[int, dict[int, int]] = {signal: defaultdict(int) for signal in signals}
        for signal, row in matrix.items():
            for edge in self.network.node(signal).edges:
                if edge not in self.mutes.get(signal, ()):
                    row[column[tap(edge)]] += edge.weight
        return matrix

    def _high(self, signal: int) -> int:
        return self.network.ranges.values[signal].high - self.zeros[signal]

    def _is_tabled(self, row: dict[int, int]) -> bool:
        if self.options.products == "cheapest":
            return tables_may_pay([(self.widths[column], row[column]) for column in row])
        return self.options.products == "tables"

    def _is_step(self, signal: int) -> bool:
        """Whether a node of a core that restarts has two levels, and so is only a comparison."""
        levels = map(self.network.node(signal).staircase, self.network.ranges.sums[signal])
        two = [each - self.zeros[signal] for each in levels] == [0, 1]
        plain = signal not in self.drives and not isinstance(self.network.node(signal), ProductNode)
        return two and self.graph.restarts and plain

    def _mutes(self, signal: int) -> list[Edge]:
        """A step's edges from flags that hold it down whatever the rest of its sum is."""
        node, values = self.network.node(signal), self.network.ranges.values
        lowering = (edge for edge in node.edges if edge.weight < 0 and not edge.drop)
        flags = [e for e in lowering if values[e.source] == (0, 1) and not self.zeros[e.source]]
        rest = replace(node, edges=tuple(edge for edge in node.edges if edge not in flags))
        most = rest.total_range(values).high
        return [each for each in flags if node.staircase(most + each.weight) <= self.zeros[signal]]

    def _lower(self, signal: int, terms: Iterable[tuple[Term, frozenset[int]]]) -> Operand:
        graph, node, name = self.graph, self.network.node(signal), self.network.name(signal)
        outside, inside = [Term(ZERO, offset=node.bias)], list[Term]()
        for term, on_loops in terms:
            (inside if self.loops[signal] in on_loops else outside).append(term)

        # Only a loop limits the clock, so whatever can be is summed outside it.
        positive = not any(term.sign > 0 for term in inside)
        zero, sums, constant = self.zeros[signal], self.network.ranges.sums[signal], 0
        positive &= signal not in self.mutes
        if not compressors_fit(self.options, graph.far_apart):
            total = tree(graph, outside, f"{name}_sum", positive=positive)
        else:
            plain = not inside and signal not in self.drives and signal not in self.mutes
            offset = offset_of(outside) if plain else None
            if offset is not None and not isinstance(node.staircase, Thresholds):
                constant = low_constant(offset, sums, node.staircase, zero)
            total = compress(graph, outside, f"{name}_sum", positive=positive, constant=constant)
        if inside:
            halves = [
                tree(graph, [term for term in (total, *inside) if term.sign == sign], f"{name}_sum")
                for sign in (1, -1)
            ]
            total = tree(graph, halves, f"{name}_sum")

        if signal in self.mutes:
            self.offsets[signal] = 0  # a comparison takes any bias
            mutes = [self._tap(tap(edge)).bits for edge in self.mutes[signal]]
            return step(graph, total, mutes, node.staircase, zero + 1, name)
        value = unsigned(graph, total, f"{name}_sum")
        self.offsets[signal] = value.offset + constant
        if signal in self.drives:
            return self._accumulate(signal, value)
        value, sums, steps = self._unclipped(signal) or (value, sums, node.staircase)
        return activate(graph, value, sums, steps, zero, self.options.thresholds, name)

    def _unclipped(self, signal: int) -> tuple[Value, Range, Staircase] | None:
        """A node that only clips an accumulator can do the accumulator's clipping too."""
        node, sums = self.network.node(signal), self.network.ranges.sums[signal]
        match node.edges, node.staircase:
            case (Edge(source, 1, 0, drop),), Saturate() as steps if source in self.totals:
                total = Value(self.totals[source] >> drop, node.bias)
                within = Range(sums.low, total.bits.largest + node.bias)
                return total, within, replace(steps, high=steps(sums.high))
        return None

    def _drive(self, signal: int) -> int:
        """The most that a node gains in a sample, if it is a sum that only rises to a ceiling."""
        node, values = self.network.node(signal), self.network.ranges.values
        own = [edge for edge in node.edges if self.loops[edge.source] == self.loops[signal]]
        steps = None if isinstance(node, ProductNode) else node.staircase
        if own != [Edge(signal, 1, 1)] or not isinstance(steps, Saturate) or steps.shift:
            return 0
        others = [edge for edge in node.edges if edge not in own]
        ends = [sorted(e.weight * (end >> e.drop) for end in values[e.source]) for e in others]
        least, most = (node.bias + sum(each[side] for each in ends) for side in (0, 1))
        return most if least >= 0 and steps.low <= node.start < steps.high else 0

    def _accumulate(self, signal: int, drive: Value) -> Operand:
        """Such a sum never leaves its ceiling, so its loop need only remember an overflow.

        The clip then comes after the loop and before a register, where it is nearly free.
        """
        graph, name, ceiling = self.graph, self.network.name(signal), self._high(signal)
        gain = plus_constant(graph, *drive, self.drives[signal], f"{name}_sum")
        high = mask(0, max(ceiling - 1, gain.largest, 1).bit_length() + 1)
        start = self.network.starts[signal] - self.zeros[signal]
        # A count always takes a cycle, which a bound on the latency may not have.
        if graph.restarts and gain.largest == 1 and not start and not self.options.max_latency:
            total = graph.append(Count((gain,), high), f"{name}_count")
        else:
            held = graph.append(Delay((ZERO,), high, start), f"{name}_held")
            total = graph.append(Tally((held, gain), high, False, 0), f"{name}_total")
            graph.ops[held.op] = Delay((total,), high, start)
        if graph.restarts and not self.zeros[signal]:
            self.totals[signal] = total
        return graph.append(Clip((total,), ceiling, 0, ceiling), name)

    def _term(self, digit: Digit) -> tuple[Term, frozenset[int]]:
        """A digit's value, and the labels of the loops that it comes from."""
        if (variable := digit.variable) not in self.terms:
            if variable < len(self.columns):
                bits, offset = self._tap(self.columns[variable])
                term, on_loops = Term(bits, 1, offset), {self.loops[self.columns[variable][0]]}
            else:
                (a, of_a), (b, of_b) = map(self._term, self.sums[variable - len(self.columns)])
                both = a.bits.high and b.bits.high
                term = add(self.graph, a, b, "shared") if both else tree(self.graph, [a, b], "")
                on_loops = {*of_a, *of_b}
            self.terms[variable] = term, frozenset(on_loops)
        term, labels = self.terms[variable]
        return term.scaled(digit.shift, digit.sign), labels

    def _tables(self, signal: int) -> Iterator[tuple[Term, frozenset[int]]]:
        """A node's products as tables. Those on its loop get tables of their own."""
        own, groups = self.loops[signal], defaultdict(list)
        for column, weight in self.tabled[signal].items():
            bits, offset = self._tap(self.columns[column])
            groups[frozenset({self.loops[self.columns[column][0]]} & {own})].append((bits, weight))
            yield Term(ZERO, offset=offset * weight), frozenset()
        for on_loops, products in groups.items():
            for term in tables(self.graph, products, self.network.name(signal)):
                yield term, on_loops

    def _products(self, signal: int) -> Iterator[tuple[Term, frozenset[int]]]:
        """A node's products of two signals. Each takes a share of its bias, which is then free."""
        node, values = self.network.node(signal), self.network.ranges.values
        assert isinstance(node, ProductNode)
        name, count = f"{self.network.name(signal)}_product", len(node.edges) // 2
        ranges = node.factor_ranges(values), node.product_ranges(values)
        products = zip(batched(node.edges, 2, strict=True), *ranges, strict=True)
        for number, (edges, factors, result) in enumerate(products):
            a, b = map(self._factor, edges, factors, strict=True)
            if (signal, number) in self.in_dsps:
                term = dsp_product(self.graph, a, b, result, name)
            else:
                bias = node.bias // count
                result = Range(result.low + bias, result.high + bias)
                term = booth_product(self.graph, a, b, node.cut, bias, result, name)
                term = term._replace(offset=term.offset - bias)
            yield term, frozenset(self.loops[edge.source] for edge in edges)

    def _factor(self, edge: Edge, within: Range) -> Value:
        bits, offset = self._tap(tap(edge))
        if not offset or (offset < 0 and (-offset).bit_count() == 1 and bits.largest < -2 * offset):
            return Value(bits, offset)
        low, name = Range.of_field(within.width, within.signed).low, self.network.name(edge.source)
        moved = plus_constant(self.graph, bits, offset - low, within.high - low, f"{name}_factor")
        return Value(moved, low)

    def _tap(self, wanted: Tap) -> Value:
        if wanted not in self.taps:
            source, delay, drop = wanted
            bits = self._delayed(source, delay)
            # Bits can be dropped only once the offset has none below them.
            offset, rest = divmod(self.zeros[source], 1 << drop)
            name = f"{self.network.name(source)}_aligned{len(self.taps)}"
            if (bits.largest + rest) >> drop:
                bits = plus_constant(self.graph, bits, rest, bits.largest + rest, name)
            self.taps[wanted] = Value(bits >> drop, offset)
        return self.taps[wanted]

    def _delayed(self, signal: int, delay: int) -> Operand:
        """One operation may span all the samples from a tap to the next, as a shift register.

        A stream has those only for long delays in one lane: short ones serve its pipeline too.
        """
        name, start = self.network.name(signal), self.network.starts[signal] - self.zeros[signal]
        far = self.network.max_delay > SHIFT_REGISTER_BITS and self.options.lanes == 1
        longest, earlier = SHIFT_REGISTER_BITS + 1 if self.graph.restarts or far else 1, 0
        for at in range(1, delay + 1):
            if (signal, at) in self.tapped or at - earlier == longest:
                if (signal, at) not in self.bits:
                    source = self.bits.get((signal, earlier), ZERO)
                    op = Delay((source,), self._high(signal), start, at - earlier)
                    self.bits[signal, at] = self.graph.append(op, f"{name}_z{at}")
                earlier = at
        return self.bits[signal, delay]
