"""The integer network: frozen, validated and data only."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..support.errors import CrcError
from .analysis import Ranges, analyse
from .heads import MAX_LENGTH, Argmax, Stream
from .nodes import FrameNode, Input, Node, ProductNode
from .slicer import Slicer
from .staircase import Identity, Thresholds

MAX_LISTED_THRESHOLDS = 1 << 20


@dataclass(frozen=True)
class IntegerNetwork:
    """Inputs and nodes, numbered together as signals with the inputs first, and a head.

    Parameters
    ----------
    inputs
        The fields of a sample. They are signals 0 and up.
    nodes
        The signals that follow. An edge of delay 0 reads an earlier signal, and every loop passes
        a node that saturates. Each sequence begins from the start values.
    head
        What leaves the network, and when.
    frame
        The samples of a frame, in which a `FrameNode` counts its delays. Only such nodes may read
        one. If there are any, they include the outputs, and results come once a sequence.
    """

    inputs: tuple[Input, ...]
    nodes: tuple[Node | FrameNode | ProductNode, ...]
    head: Stream | Argmax
    frame: int = 1

    def __post_init__(self) -> None:
        if not self.inputs or not self.head.outputs:
            raise CrcError("A network needs at least one input and one output.")
        for signal, node in self.numbered_nodes():
            for edge in node.edges:
                if not 0 <= edge.source < (self.size if edge.delay else signal):
                    raise CrcError(
                        f"Signal {signal} cannot read signal {edge.source} at delay {edge.delay}: "
                        f"there are {self.size} signals, and delay 0 reads only earlier ones."
                    )
        for output in self.head.outputs:
            if not len(self.inputs) <= output < self.size:
                raise CrcError(f"The output {output} is not a node.")
        if self.is_generator and (len(self.inputs) < 2 or self.inputs[-1].range != (0, 1)):
            raise CrcError("A generator's inputs must end with a one-bit flag.")
        self._check_frames()
        _ = self.ranges  # refuses unbounded loops

    def _check_frames(self) -> None:
        if not 1 <= self.frame <= MAX_LENGTH:
            raise CrcError(f"A frame has 1 to {MAX_LENGTH:,} samples, not {self.frame}.")
        if not (framed := self.framed):
            return
        if not self.head.per_sequence or not framed.issuperset(self.head.outputs):
            raise CrcError(
                "A network with frame nodes needs a head that reads only those, once a sequence."
            )
        for signal, node in self.numbered_nodes():
            if signal not in framed and any(edge.source in framed for edge in node.edges):
                raise CrcError(f"Signal {signal} reads a frame node, so make it one too.")

    @cached_property
    def framed(self) -> frozenset[int]:
        """The signals that are frame nodes."""
        return frozenset(at for at, node in self.numbered_nodes() if isinstance(node, FrameNode))

    @property
    def size(self) -> int:
        return len(self.inputs) + len(self.nodes)

    @property
    def is_generator(self) -> bool:
        return isinstance(self.head, Stream) and self.head.generator

    @property
    def feeds_back(self) -> bool:
        """Whether an output, or the signal of a slicer, lies on a loop."""
        return any(
            output in self.ancestors(edge.source for edge in self.node(output).edges)
            for output in ([self.slicer.signal] if self.slicer else self.head.outputs)
            if output >= len(self.inputs)
        )

    @cached_property
    def slicer(self) -> Slicer | None:
        """What its class at each sample comes down to, if that depends on one signal alone."""
        if not self.head.decides or self.head.per_sequence:
            return None
        return Slicer.of(list(map(self.node, self.head.outputs)), self.ranges.values)

    @property
    def channels(self) -> tuple[Input, ...]:
        """The inputs that carry data."""
        return self.inputs[:-1] if self.is_generator else self.inputs

    @property
    def neurons(self) -> int:
        """How many nodes are not outputs."""
        return len(self.nodes) - len(set(self.head.outputs))

    @property
    def starts(self) -> list[int]:
        return [each.start for each in self.inputs] + [node.start for node in self.nodes]

    @cached_property
    def max_delay(self) -> int:
        """The most samples that an edge reaches back."""
        reaches = (
            edge.delay * (self.frame if signal in self.framed else 1)
            for signal, node in self.numbered_nodes()
            for edge in node.edges
        )
        return max(reaches, default=0)

    @cached_property
    def ranges(self) -> Ranges:
        """Worst-case bounds, whatever the input."""
        return analyse(self.inputs, self.nodes)

    def numbered_nodes(self) -> list[tuple[int, Node]]:
        return list(enumerate(self.nodes, len(self.inputs)))

    def node(self, signal: int) -> Node:
        return self.nodes[signal - len(self.inputs)]

    def name(self, signal: int) -> str:
        """What a signal is called in Verilog, waveforms and messages."""
        return f"u{signal}" if signal < len(self.inputs) else f"n{signal - len(self.inputs)}"

    def ancestors(self, signals: Iterable[int], given: Iterable[int] = ()) -> list[int]:
        """The nodes among `signals` and all that they depend on, in order, short of any `given`."""
        found, waiting = set(known := frozenset(given)), list(signals)
        while waiting:
            if (signal := waiting.pop()) >= len(self.inputs) and signal not in found:
                found.add(signal)
                waiting += [edge.source for edge in self.node(signal).edges]
        return sorted(found - known)

    def without_dead_nodes(self) -> IntegerNetwork:
        live = self.ancestors(self.head.outputs)
        new = {old: index for index, old in enumerate([*range(len(self.inputs)), *live])}
        nodes = tuple(
            replace(node, edges=tuple(replace(e, source=new[e.source]) for e in node.edges))
            for node in map(self.node, live)
        )
        outputs = tuple(new[output] for output in self.head.outputs)
        return replace(self, nodes=nodes, head=replace(self.head, outputs=outputs))

    def weights(self, delay: int = 0, drop: int = 0) -> np.ndarray:
        """The (nodes, signals) matrix of the weights on ``source[t - delay] >> drop``.

        A product's row has 1 for each of its factors.
        """
        matrix = np.zeros((len(self.nodes), self.size), self.ranges.dtype)
        for row, node in zip(matrix, self.nodes, strict=True):
            for edge in node.edges:
                if (edge.delay, edge.drop) == (delay, drop):
                    row[edge.source] += edge.weight
        return matrix

    def taps(self) -> list[tuple[int, int]]:
        """Each (delay, drop) for which `weights` has entries."""
        return sorted({(edge.delay, edge.drop) for node in self.nodes for edge in node.edges})

    def biases(self) -> np.ndarray:
        return np.array([node.bias for node in self.nodes], self.ranges.dtype)

    def thresholds(self, node: int) -> np.ndarray:
        """The sums at which a node steps up from its lowest level. The identity has none."""
        steps = self.nodes[node].staircase
        if isinstance(steps, Identity):
            return np.array([], self.ranges.dtype)
        if isinstance(steps, Thresholds):
            return np.array(steps.thresholds, self.ranges.dtype)
        if steps.high - steps.low > MAX_LISTED_THRESHOLDS:
            raise CrcError(f"Node {node} has too many levels to list; read it as {steps}.")
        return np.arange(steps.low + 1, steps.high + 1, dtype=self.ranges.dtype) << steps.shift
