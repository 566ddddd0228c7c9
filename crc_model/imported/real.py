"""A floating-point network in the shape of the integer one: sums of delayed signals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from . import passes
from .passes import SUMS, Wiring

LINEAR = -1


@dataclass(frozen=True)
class RealNetwork:
    """``value[t] = activation(bias + weights @ taps)``, with every value 0 before the start.

    The first `channels` signals are inputs. Tap ``k * size + signal`` is that signal
    ``delays[k]`` samples ago, and ``delays[0]`` is 0.
    """

    channels: int
    delays: np.ndarray
    weights: np.ndarray  # (signals, taps)
    bias: np.ndarray
    curves: np.ndarray  # rising activations, each as its values at SUMS
    activations: np.ndarray  # by signal: an index into `curves`, or LINEAR
    grains: np.ndarray  # a signal whose step is this times a power of two is cheapest to read
    reservoirs: tuple[np.ndarray, ...]  # the signals that each shows to other nodes
    readouts: np.ndarray  # the signals whose weights are fitted again
    outputs: np.ndarray

    @property
    def size(self) -> int:
        return len(self.bias)

    @property
    def units(self) -> int:
        return sum(map(len, self.reservoirs))

    @cached_property
    def reads(self) -> np.ndarray:
        """Whether (signal, delay index, source) has a weight."""
        return self.weights.reshape(self.size, -1, self.size) != 0

    @cached_property
    def wiring(self) -> Wiring:
        rows, taps = np.nonzero(self.weights)
        lags, sources = np.divmod(taps, self.size)
        firsts = np.searchsorted(rows, np.arange(self.size + 1))
        return Wiring(firsts, sources, self.delays[lags], self.weights[rows, taps], self.channels)

    def activate(self, signal: int, sums: np.ndarray) -> np.ndarray:
        kind = self.activations[signal]
        return sums if kind == LINEAR else np.interp(sums, SUMS, self.curves[kind])

    def run(self, inputs: Sequence[np.ndarray]) -> passes.Run:
        """All the series end to end, each from the zero state."""
        times = np.concatenate([np.arange(len(each)) for each in inputs])
        samples = np.ascontiguousarray(np.concatenate(inputs))
        found = passes.forward(
            self.wiring, self.bias, self.curves, self.activations, samples, times
        )
        return passes.Run(times, *found)

    def taps(self, run: passes.Run, rows: np.ndarray) -> np.ndarray:
        """What the sums read at some rows of a run, as (rows, taps)."""
        begun = run.times[rows, None] >= self.delays
        found = run.values[np.maximum(rows[:, None] - self.delays, 0)] * begun[..., None]
        return found.reshape(len(rows), self.weights.shape[1])

    def without_dead_signals(self) -> "RealNetwork":
        links, live = self.reads.sum(1) > 0, np.isin(np.arange(self.size), self.outputs)
        live[: self.channels] = True
        while (found := links[live].any(0) & ~live).any():
            live |= found
        new = np.cumsum(live) - 1
        return replace(
            self,
            weights=self.weights[np.ix_(live, np.tile(live, len(self.delays)))],
            bias=self.bias[live],
            activations=self.activations[live],
            grains=self.grains[live],
            reservoirs=tuple(new[each[live[each]]] for each in self.reservoirs),
            readouts=new[self.readouts[live[self.readouts]]],
            outputs=new[self.outputs],
        )
