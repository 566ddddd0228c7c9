"""A network as flat arrays, which is how the compiled kernel reads it."""

import weakref
from typing import NamedTuple

import numpy as np

from .network import IntegerNetwork
from .nodes import Node, ProductNode
from .staircase import Saturate, Thresholds

MAX_CELLS = 1 << 13
PLAIN, TABLE, SEARCH = range(3)
_LIMIT = 1 << 62

_programs: dict[int, list[Program]] = {}


class Program(NamedTuple):
    """A row of `nodes` is (edge end, bias, shift, low, high, kind, first, signal, cut).

    With ``level = clip(total >> shift, low, high)``, a PLAIN node gives `level` and a TABLE node
    ``tables[first + level]``. A SEARCH node counts up from `low` over the thresholds that begin
    at ``tables[first]``. An edge reads ``places[edge]`` of the last ``past + 1`` samples' signals.
    Nodes come in waves, whose members do not read one another: `waves` holds where each ends.
    A node that is no product has the `cut` -1.
    """

    starts: np.ndarray
    nodes: np.ndarray
    waves: np.ndarray
    places: np.ndarray
    weights: np.ndarray
    drops: np.ndarray
    tables: np.ndarray
    past: int
    narrow: bool  # whether 32 bits hold every value and whole sum, and there is no product
    columns: np.ndarray  # where each of the network's signals is, with those that are given first


def programs(network: IntegerNetwork) -> list[Program]:
    """That of the plain nodes, then that of any frame nodes, which is given all other signals.

    Kept for as long as the network lives: building them takes longer than a short run.
    """
    if id(network) not in _programs:
        plain = [signal for signal in range(network.size) if signal not in network.framed]
        found = [_build(network, plain, len(network.inputs))]
        if network.framed:
            found.append(_build(network, plain + sorted(network.framed), len(plain)))
        _programs[id(network)] = found
        weakref.finalize(network, _programs.pop, id(network), None)
    return _programs[id(network)]


def _build(network: IntegerNetwork, signals: list[int], given: int) -> Program:
    """For the nodes that follow the first `given` of `signals`."""
    computed = [(signal, network.node(signal)) for signal in signals[given:]]
    past = max((edge.delay for _, node in computed for edge in node.edges), default=0)
    size, first, columns = len(signals), 0, np.full(network.size, -1)
    columns[signals] = range(size)
    nodes, edges, tables = [], list[tuple[int, int, int]](), [np.zeros(0, np.int64)]
    largest = max(abs(end) for signal in signals for end in network.ranges.values[signal])
    depths = [0] * network.size
    for signal, node in computed:
        depths[signal] = 1 + max((depths[e.source] for e in node.edges if not e.delay), default=0)
    for signal, node in sorted(computed, key=lambda x: (depths[x[0]], x[1].staircase.kind)):
        edges += [
            ((past - e.delay) * size + columns[e.source], e.weight, min(e.drop, 63))
            for e in node.edges
        ]
        origin, *staircase, table = _staircase(node)
        cut = node.cut if isinstance(node, ProductNode) else -1
        nodes.append((len(edges), node.bias - origin, *staircase, first, columns[signal], cut))
        tables.append(table)
        first += len(table)
        largest = max(largest, *(abs(end - origin) for end in network.ranges.sums[signal]))
    places, weights, drops = np.array(edges, np.int64).reshape(-1, 3).T.copy()
    return Program(
        np.array(network.starts, np.int64)[signals],
        np.array(nodes, np.int64).reshape(-1, 9),
        np.cumsum(np.bincount(depths)[1:]),
        places.astype(np.uint32),
        weights,
        drops.astype(np.uint8),
        np.concatenate(tables),
        past,
        largest < 1 << 31 and all(cut < 0 for *_, cut in nodes),
        columns,
    )


def _staircase(node: Node) -> tuple[int, int, int, int, int, np.ndarray]:
    """The sum that counts as zero, then the shift, low, high, kind and table."""
    match steps := node.staircase:
        case Saturate():
            return 0, steps.shift, steps.low, steps.high, PLAIN, np.zeros(0, np.int64)
        case Thresholds(low, ()):
            return 0, 0, low, low, PLAIN, np.zeros(0, np.int64)
        case Thresholds():
            # Thresholds on the lines of a power-of-two grid need no search.
            distances = np.array(steps.thresholds, np.int64) - steps.thresholds[0]
            common = int(np.bitwise_or.reduce(distances)) or 1
            shift = (common & -common).bit_length() - 1
            if distances[-1] >= min(MAX_CELLS << shift, 1 << 32):
                return 0, 0, steps.low, steps.high, SEARCH, distances + steps.thresholds[0]
            levels = steps.low + np.cumsum(np.bincount((distances >> shift) + 1))
            return steps.thresholds[0] - (1 << shift), shift, 0, len(levels) - 1, TABLE, levels
    return 0, 0, -_LIMIT, _LIMIT, PLAIN, np.zeros(0, np.int64)
