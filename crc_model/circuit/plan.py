"""Lowering: from an integer network to the chain of pipelines that the hardware is made of."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from ..integer import IntegerNetwork, ProductNode
from ..support.errors import CrcError
from .classifier import argmax, serial_readout, sliced
from .cost import Cost, balance, estimate
from .interface import Interface
from .lanes import strided, unroll
from .options import Options
from .pipeline import Pipeline, schedule
from .reservoir import GraphBuilder, tap, zeros


@dataclass(frozen=True)
class Circuit:
    """The reservoir, then perhaps a serial readout of `steps` bits, and a classifier's argmax.

    With frame nodes, those are the reservoir, and the plain nodes come before it as `filters`.
    Each pipeline's ports are those outputs of the one before that are not always zero.
    """

    network: IntegerNetwork
    options: Options
    reservoir: Pipeline
    readout: Pipeline | None = None
    steps: int = 0
    argmax: Pipeline | None = None
    filters: Pipeline | None = None

    @property
    def pipelines(self) -> dict[str, Pipeline]:
        names = "filters", "reservoir", "readout", "argmax"
        return {name: part for name in names if (part := getattr(self, name))}

    @property
    def latency(self) -> int:
        return self.steps + sum(part.latency for part in self.pipelines.values())

    @property
    def interface(self) -> Interface:
        return Interface.of(self.network, self.options, self.latency)

    @property
    def operations(self) -> int:
        return sum(len(part.graph.ops) for part in self.pipelines.values())

    @property
    def megahertz(self) -> float:
        """The delay model's estimate of the clock, on the options' family."""
        return self.options.megahertz(max(part.logic_ns for part in self.pipelines.values()))

    @property
    def sites(self) -> int:
        """An estimate of its LUTs, and of the places that carry chains fill without one."""
        ops = (op for part in self.pipelines.values() for op in part.graph.ops)
        return self.cost.luts + round(sum(max(op.chain - op.luts(True), 0) for op in ops))

    @cached_property
    def cost(self) -> Cost:
        """An estimate of what Yosys will count."""
        return sum(map(estimate, self.pipelines.values()), Cost())


@lru_cache(maxsize=4)  # it can take seconds, and sizing, Verilog, simulation and report all ask
def lower(network: IntegerNetwork, options: Options | None = None) -> Circuit:
    """The circuit that computes `network`, as `options` ask or as near to their clock as it can."""
    options, head = options or Options(), network.head
    options.check_lanes(restarts=head.restarts, generator=network.is_generator, stride=head.stride)
    steps, fewest = _serial_steps(network), 1 + bool(network.framed)  # a cycle for each pipeline
    if options.max_latency and options.max_latency < fewest:
        raise CrcError(f"A network with frames takes {fewest} cycles or more. Allow that latency.")
    if options.max_latency and options.max_latency < fewest + steps + 1 + head.decides:
        steps = 0
    circuit = _cheapest(network, options, steps)
    hurried = options.max_latency and circuit.megahertz < (options.mhz or 0)
    if not steps or (head.decides and not hurried):  # many scores are always smaller in series
        return circuit

    def faults(each: Circuit) -> tuple[float, int]:
        return max((options.mhz or 0) - each.megahertz, 0), each.cost.budget

    return min(circuit, _cheapest(network, options, 0), key=faults)


def _cheapest(network: IntegerNetwork, options: Options, steps: int) -> Circuit:
    circuit, tabled = _lower(network, options, steps)
    if tabled and options.products == "cheapest":  # each node had to guess what sharing would save
        adders, _ = _lower(network, replace(options, products="adders"), steps)
        tables, _ = _lower(network, replace(options, products="tables"), steps)
        return min(adders, circuit, tables, key=lambda each: each.cost.budget)
    return circuit


def _lower(network: IntegerNetwork, options: Options, steps: int) -> tuple[Circuit, bool]:
    """The circuit, and whether it has any product as a table."""
    head, outputs = network.head, network.head.outputs
    wanted = [(output, 0, 0) for output in outputs]
    if steps:
        wanted = sorted({tap(edge) for score in outputs for edge in network.node(score).edges})
    if slicer := None if head.gives_values else network.slicer:
        wanted = [(slicer.signal, 0, 0)]
    graphs, given, tabled = {}, None, False
    if network.framed:
        sampled = _sampled(network)
        filters = GraphBuilder(network, [(signal, 0, 0) for signal in sampled], options)
        graphs["filters"] = replace(filters.graph, frame=network.frame, holds=True)
        given = {at: bits.largest for at, bits in zip(sampled, filters.graph.outputs, strict=True)}
        tabled = bool(filters.tabled)
    reservoir = GraphBuilder(network, wanted, options, given)
    graph = graphs["reservoir"] = reservoir.graph
    if slicer:
        graph.outputs = [sliced(graph, reservoir.values[0], slicer)]
    if steps:
        graph.holds = True  # while the readout takes their bits in turn
        features = dict(zip(wanted, reservoir.values, strict=True))
        graphs["readout"] = serial_readout(network, features, steps, options)
    if head.decides and not slicer:
        graphs["argmax"] = argmax(graphs.get("readout", graph), head.gives_values)
        # Under a bound on the latency, there may be no cycle for a register between them.
        if not head.per_sequence or (options.max_latency and not steps):
            graph.feed(graphs.pop("argmax"))
    if not head.per_sequence:
        wide = unroll(graph, options.lanes, network.size)
        graphs["reservoir"] = strided(wide, Interface.of(network, options, latency=0))
    cycles = options.max_latency and options.max_latency - steps
    pipelines = balance(schedule([*graphs.values()], options.logic_ns, cycles))
    parts = dict(zip(graphs, pipelines, strict=True))
    return Circuit(network, options, steps=steps, **parts), tabled or bool(reservoir.tabled)


def _sampled(network: IntegerNetwork) -> list[int]:
    """The plain signals that live frame nodes read."""
    live = network.framed.intersection(network.ancestors(network.head.outputs))
    return sorted({edge.source for at in live for edge in network.node(at).edges} - live)


def with_free_biases(network: IntegerNetwork, options: Options | None = None) -> IntegerNetwork:
    """Give each output the bias that needs no adder, for its codec's offset to make up."""
    outputs = network.head.outputs
    plain = replace(options or Options(), thresholds="cheapest", products="adders")
    offsets = GraphBuilder(network, [(output, 0, 0) for output in outputs], plain).offsets
    nodes = [
        replace(node, bias=node.bias - offsets[signal]) if signal in outputs else node
        for signal, node in network.numbered_nodes()
    ]
    return replace(network, nodes=tuple(nodes))


def _serial_steps(network: IntegerNetwork) -> int:
    """The cycles that a serial readout takes, or 0 if the network has no time or use for one."""
    head = network.head
    read = {edge.source for node in network.nodes for edge in node.edges}
    products = any(isinstance(network.node(output), ProductNode) for output in head.outputs)
    if not head.per_sequence or products or read & set(head.outputs):
        return 0
    values, zero = network.ranges.values, zeros(network)
    spans = [
        (values[edge.source].high >> edge.drop) - (zero[edge.source] >> edge.drop)
        for score in head.outputs
        for edge in network.node(score).edges
    ]
    steps = max(spans, default=0).bit_length()
    return steps if 1 < steps <= head.lengths[0] else 0
