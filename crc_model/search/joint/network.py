"""A sparse float network whose edges may share a weight, and whose shape can be edited.

Two signals in a row may be a *pair*, the I and Q of a complex signal. A pair or a lone signal is a
*unit*. A *link* between two units is one real parameter, and between pairs it has two edges.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ...real.derivatives import CONSTANT, SEED
from ...real.passes import LINEAR, PRODUCT, Sparse
from ...support.jit import jit

FIXED = -1  # the parameter of a product's edges, which have weight 1
# By its turn, what a link between pairs multiplies by: 1, -j, and the same after a conjugate.
# Each edge is (part of the target, part of the source, sign).
TURNS = (
    ((0, 0, 1), (1, 1, 1)),
    ((0, 1, 1), (1, 0, -1)),
    ((0, 0, 1), (1, 1, -1)),
    ((0, 1, 1), (1, 0, 1)),
)


@dataclass(frozen=True, eq=False)
class TiedNetwork:
    """``value[t] = activation(sum of sign * weights[parameter] * source[t - delay])``

    Every value is 0 before the start. With no delay, a signal reads only earlier ones.

    Parameters
    ----------
    channels
        How many of the signals, from the first, are inputs.
    kinds, units
        By signal: its activation, and the first signal of its unit.
    edges
        Records of `SEED`, in the order of their targets.
    weights
        By parameter.
    outputs
        The signals that are the network's results.
    """

    channels: int
    kinds: np.ndarray
    units: np.ndarray
    edges: np.ndarray
    weights: np.ndarray
    outputs: np.ndarray

    @property
    def size(self) -> int:
        return len(self.kinds)

    @cached_property
    def paired(self) -> np.ndarray:
        return np.bincount(self.units, minlength=self.size)[self.units] == 2

    @cached_property
    def seeds(self) -> np.ndarray:
        """The edges that have a parameter."""
        return self.edges[self.edges["parameter"] != FIXED]

    @cached_property
    def taps(self) -> np.ndarray:
        """The edges that read a signal."""
        return self.edges[self.edges["source"] != CONSTANT]

    @cached_property
    def fan_in(self) -> np.ndarray:
        """By signal, how many taps it reads."""
        return np.bincount(self.taps["target"], minlength=self.size)

    @cached_property
    def tapped(self) -> np.ndarray:
        """By signal, the longest delay at which it is read."""
        found = np.zeros(self.size, int)
        np.maximum.at(found, self.taps["source"], self.taps["delay"])
        return found

    @cached_property
    def factors(self) -> np.ndarray:
        """By signal, whether a product reads it."""
        read = self.edges["source"][self.edges["parameter"] == FIXED]
        return np.isin(np.arange(self.size), read)

    @cached_property
    def links(self) -> np.ndarray:
        """By parameter, its first edge, with units for signals."""
        found = self.seeds[np.unique(self.seeds["parameter"], return_index=True)[1]]
        for end in "target", "source":
            found[end] = np.append(self.units, CONSTANT)[found[end]]
        return found

    @cached_property
    def reach(self) -> np.ndarray:
        """By two units, whether the first depends on the second: at no delay, and at any."""
        taps, found = self.taps, np.zeros((2, self.size, self.size), bool)
        for matrix, edges in zip(found, (taps[taps["delay"] == 0], taps), strict=True):
            matrix[self.units[edges["target"]], self.units[edges["source"]]] = True
            _close(matrix)
        return found

    @property
    def on_loop(self) -> np.ndarray:
        return self.reach[1].diagonal()[self.units]

    @property
    def longest_loop(self) -> int:
        """The most units that share a loop."""
        return int((self.reach[1] & self.reach[1].T).sum(1).max())

    @property
    def may_latch(self) -> bool:
        """Whether a loop is nonlinear, so that an overload might leave it in another state."""
        return bool((self.on_loop & (self.kinds != LINEAR)).any())

    def sparse(self, weights: np.ndarray) -> Sparse:
        taps, biases = self.taps, self._biases
        bias = np.bincount(biases["target"], weights[biases["parameter"]], self.size).astype(float)
        signed = taps["sign"] * np.append(weights, 1)[taps["parameter"]]
        neurons = bias, np.ones(self.size), self.kinds, np.zeros((0, 0))
        return Sparse(*self._wiring, signed, *neurons, 0.0, self.channels)

    @cached_property
    def _biases(self) -> np.ndarray:
        return self.edges[self.edges["source"] == CONSTANT]

    @cached_property
    def _wiring(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        firsts = np.searchsorted(self.taps["target"], np.arange(self.size + 1))
        return firsts, self.taps["source"].copy(), self.taps["delay"].copy()

    def weighted(self, weights: np.ndarray) -> TiedNetwork:
        """With other weights, and all that is known of its shape."""
        found = replace(self, weights=weights)
        vars(found).update(vars(self), weights=weights)
        return found

    def bare(self) -> TiedNetwork:
        """Without what is cached of its shape, to be kept."""
        return replace(self)

    def without(self, parameters: np.ndarray) -> TiedNetwork:
        kept = ~np.isin(self.edges["parameter"], parameters)
        return replace(self, edges=self.edges[kept]).tidy()

    def tidy(self) -> TiedNetwork:
        """Less what no output depends on, and with each loop's signals next to one another."""
        (instant, ever), units, outputs = self.reach, self.units, self.units[self.outputs]
        inputs, own = np.arange(self.size) < self.channels, np.eye(self.size, dtype=bool)
        live = (ever | own)[outputs].any(0)[units] | inputs
        loop = np.argmax(ever & ever.T | own, 1)
        keys = instant.sum(1), loop, (ever | own).sum(1)
        order = np.lexsort([*(key[units] * ~inputs for key in keys), ~inputs])
        order = order[live[order]]
        new = np.full(self.size + 1, CONSTANT)
        new[order] = range(len(order))

        edges = self.edges[live[self.edges["target"]]]
        edges["target"], edges["source"] = new[edges["target"]], new[edges["source"]]
        edges = edges[np.argsort(edges["target"], kind="stable")]
        used = np.array([*dict.fromkeys(edges["parameter"][edges["parameter"] != FIXED])], int)
        numbers = np.full(len(self.weights) + 1, FIXED)
        numbers[used] = range(len(used))
        edges["parameter"] = numbers[edges["parameter"]]
        parts = self.kinds[order], new[units[order]], edges, self.weights[used], new[self.outputs]
        return TiedNetwork(self.channels, *parts)

    def anchors(self, spreads: np.ndarray) -> np.ndarray:
        """Each unit's strongest link from an earlier one, which will be a mere shift."""
        links = self.links
        earlier = (links["source"] != CONSTANT) & (links["source"] < links["target"])
        order = np.argsort(-np.abs(self.weights) * spreads[links["source"]], kind="stable")
        order = order[earlier[order]]
        return order[np.unique(links["target"][order], return_index=True)[1]]


@dataclass
class Extension:
    """Units and links that are being added to a network."""

    base: TiedNetwork
    edges: list[tuple[int, int, int, int, int]] = field(default_factory=list)

    def __post_init__(self) -> None:
        base = self.base
        self.kinds, self.units = base.kinds.tolist(), base.units.tolist()
        self.weights, self.paired = base.weights.tolist(), base.paired.tolist()

    @classmethod
    def of_inputs(cls, paired: np.ndarray) -> Extension:
        """Of a network that has only inputs. `paired` says which of them form pairs."""
        size, nothing = len(paired), np.zeros(0, int)
        units = np.arange(size) - paired * (1 - np.cumsum(paired) % 2)
        kinds, edges = np.full(size, LINEAR), np.zeros(0, SEED)
        return cls(TiedNetwork(size, kinds, units, edges, np.zeros(0), nothing))

    def unit(self, kind: int = LINEAR, paired: bool = False) -> int:
        first = len(self.kinds)
        self.kinds += [kind] * (1 + paired)
        self.units += [first] * (1 + paired)
        self.paired += [paired] * (1 + paired)
        return first

    def link(self, source: int, target: int, weight: float, delay: int = 0, turn: int = 0) -> None:
        """From a unit to one of its own kind, or from `CONSTANT` to a signal."""
        paired = self.paired[target] and source != CONSTANT
        self.edges += link_edges(source, target, delay, len(self.weights), turn if paired else None)
        self.weights.append(weight)

    def sum(self, *terms: tuple[int, float, int], bias: float = 0, kind: int = LINEAR) -> int:
        """A unit of (source, weight, delay) terms. A pair has no bias, so that it can turn."""
        unit = self.unit(kind, self.paired[terms[0][0]])
        for source, weight, delay in terms:
            self.link(source, unit, weight, delay)
        if not self.paired[unit]:
            self.link(CONSTANT, unit, bias)
        return unit

    def product(self, a: int, b: int) -> int:
        """Of two lone signals, or of a pair and a lone signal. Of two pairs, their dot product."""
        both = self.paired[a] and self.paired[b]
        unit = self.unit(PRODUCT, self.paired[a] and not both)
        for part in range(1 + self.paired[a]):
            target = unit + part * (not both)
            self.edges += [(target, each, 0, FIXED, 1) for each in (a + part, b + part * both)]
        return unit

    def network(self, outputs: np.ndarray | None = None) -> TiedNetwork:
        """As it stands, not yet tidy."""
        edges = np.append(self.base.edges, np.array(self.edges, SEED))
        edges = edges[np.argsort(edges["target"], kind="stable")]
        parts = np.array(self.kinds), np.array(self.units), edges, np.array(self.weights, float)
        outputs = self.base.outputs if outputs is None else outputs
        return TiedNetwork(self.base.channels, *parts, outputs)


def link_edges(
    source: int, target: int, delay: int, parameter: int, turn: int | None
) -> list[tuple[int, int, int, int, int]]:
    """Between pairs if there is a `turn`."""
    parts = ((0, 0, 1),) if turn is None else TURNS[turn]
    return [(target + to, source + of, delay, parameter, sign) for to, of, sign in parts]


@jit()
def _close(matrix: np.ndarray) -> None:
    """Warshall's transitive closure, in place."""
    for through in range(len(matrix)):
        onward = matrix[through].copy()
        for row in matrix:
            if row[through]:
                for column in range(len(row)):
                    row[column] |= onward[column]
