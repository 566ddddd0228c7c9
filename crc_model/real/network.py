"""A floating-point network in the shape of the integer one: sums of delayed signals."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from . import derivatives, passes
from .passes import SUMS, History, Sparse


@dataclass(frozen=True)
class RealNetwork:
    """``value[t] = (1 - rate) * value[t - 1] + rate * activation(bias + weights @ taps)``

    Every value is 0 before the start.

    Parameters
    ----------
    channels
        How many of the signals, from the first, are inputs.
    delays
        In samples, from 0. Tap ``k * size + signal`` is that signal ``delays[k]`` samples ago.
    weights
        As (signals, taps). With no delay, a signal reads only earlier ones.
    bias, rates, activations
        By signal. An activation is `LINEAR`, `HARD_TANH`, `PWL_TANH`, or an index into `curves`.
    outputs
        The signals that are the network's results.
    curves
        Rising activations, each as its values at `SUMS`.
    step
        A power of two, or 0 for no rounding. As in hardware, an activation is rounded to the
        nearest step, and what is read of a leaky value is rounded down.
    """

    channels: int
    delays: np.ndarray
    weights: np.ndarray
    bias: np.ndarray
    rates: np.ndarray
    activations: np.ndarray
    outputs: np.ndarray
    curves: np.ndarray = field(default_factory=lambda: np.empty((0, len(SUMS))))
    step: float = 0.0

    @property
    def size(self) -> int:
        return len(self.bias)

    @cached_property
    def edges(self) -> tuple[np.ndarray, np.ndarray]:
        """The signal and the tap of each weight that is not 0."""
        return np.divmod(np.flatnonzero(self.weights != 0), self.weights.shape[1])

    @cached_property
    def sparse(self) -> Sparse:
        lags, sources = np.divmod(self.edges[1], self.size)
        firsts = np.searchsorted(self.edges[0], np.arange(self.size + 1))
        wiring = firsts, sources, self.delays[lags], self.weights[self.edges]
        neurons = self.bias, self.rates, self.activations, self.curves
        return Sparse(*wiring, *neurons, self.step, self.channels)

    def state(self, lanes: int, dtype: np.dtype | type = float) -> np.ndarray:
        """Zeros for `advance`: the values, the sums, and a ring as long as a power of two."""
        ring = 2 ** int(max(self.delays[-1], 1)).bit_length()
        return passes.aligned_zeros((2 + ring, self.size, lanes), np.dtype(dtype))

    def advance(
        self,
        inputs: np.ndarray,
        times: np.ndarray,
        state: np.ndarray,
        wanted: np.ndarray,
        signals: np.ndarray,
        with_sums: bool = False,
    ) -> np.ndarray:
        """Run series side by side, in the precision of the (samples, channels, lanes) `inputs`.

        `state` is updated, and cleared wherever `times` is 0. The result is the values of `signals`
        where the (samples, lanes) mask `wanted` is set, as (1, rows, signals). `with_sums`, their
        sums follow on the first axis.
        """
        reals = "weights", "bias", "rates"
        sparse = self.sparse._replace(
            **{name: getattr(self.sparse, name).astype(inputs.dtype) for name in reals}
        )
        found = np.empty((1 + with_sums, np.count_nonzero(wanted), len(signals)))
        many = inputs.shape[2] if inputs.shape[2] > 1 else None
        passes.forward(sparse, inputs, times, state, wanted, signals, found, many)
        return found

    def run(self, inputs: Sequence[np.ndarray]) -> History:
        """All the (time, channels) series end to end, each from the zero state."""
        times = np.concatenate([np.arange(len(each)) for each in inputs])
        samples = np.ascontiguousarray(np.concatenate(inputs)[..., None], float)
        everywhere, signals = np.ones((len(times), 1), bool), np.arange(self.size)
        found = self.advance(samples, times, self.state(1), everywhere, signals, with_sums=True)
        return History(times, *found)

    def activate(self, signal: int, sums: np.ndarray) -> np.ndarray:
        """One signal's activation, at sums of any shape."""
        levels, _ = passes.activate(self.activations[[signal]], self.curves, sums.reshape(-1, 1))
        return levels.reshape(sums.shape)

    def slopes(self, run: History) -> np.ndarray:
        """Each value's derivative by its sum. Rounding counts as the identity."""
        return passes.activate(self.activations, self.curves, run.sums)[1] * self.rates

    def gradient(self, run: History, direct: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A loss's derivatives by `weights` and `bias`, from its `direct` ones by the values."""
        slopes, found = self.slopes(run), direct.copy()
        derivatives.backward(self.sparse, run.times, run.values, slopes, found)
        found *= slopes * (np.arange(self.size) >= self.channels)
        by_delay = [
            (found * (run.times >= delay)[:, None]).T @ np.roll(run.values, delay, 0)
            for delay in self.delays
        ]
        return np.hstack(by_delay), found.sum(0)

    def jacobian(self, run: History, rows: np.ndarray) -> np.ndarray:
        """Derivatives as (rising rows, outputs, parameters): each of `edges`, then each bias."""
        sparse, size = self.sparse, self.size
        seeds = np.zeros(len(sparse.weights) + size, derivatives.SEED)
        seeds["target"] = np.append(self.edges[0], np.arange(size))
        seeds["source"] = np.append(sparse.sources, np.full(size, derivatives.CONSTANT))
        seeds["delay"][: len(sparse.delays)] = sparse.delays
        seeds["parameter"], seeds["sign"] = np.arange(len(seeds)), seeds["target"] >= self.channels
        state = run.times, run.values, self.slopes(run)
        return derivatives.jacobian(sparse, *state, seeds, rows, self.outputs)

    def taps(self, run: History, rows: np.ndarray) -> np.ndarray:
        """What the sums read at some rows of a run, as (rows, taps)."""
        begun = run.times[rows, None] >= self.delays
        found = run.values[np.maximum(rows[:, None] - self.delays, 0)] * begun[..., None]
        return found.reshape(len(rows), self.weights.shape[1])
