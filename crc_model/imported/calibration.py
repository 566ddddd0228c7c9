"""What the float network does on the data: its ranges, and each signal's noise gain."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..real.derivatives import backward
from .distillation import TransferSet
from .network import ModelNetwork

SAMPLES = 4000  # kept for statistics
HEADROOM = 1.5  # nothing saturates until the input swings this much wider than it did
AT_ONCE = 4000  # samples run together; all of a long transfer set would fill the memory
PROBES = 4
MEMORY = 200  # samples over which noise is followed, so that an unstable loop has a finite gain


class Calibration:
    """`taps` and `sums` are samples, and `bounds` the (low, high) of each signal's sum.

    `teacher` holds the readouts' values at every sample of `training`.
    """

    def __init__(self, network: ModelNetwork, training: TransferSet, tolerance: float) -> None:
        self.network, self.training, self.tolerance = network, training, tolerance
        rng, share = np.random.default_rng(0), SAMPLES / len(training.outputs)
        centre = np.concatenate(training.inputs).mean(0)
        taps, sums, teacher, usual, loud = [], [], [], [], []
        for inputs, _ in _batches(training):
            run = network.run(inputs)
            rows = np.flatnonzero(rng.random(len(run.times)) < share)
            taps.append(network.taps(run, rows))
            sums.append(run.sums[rows])
            teacher.append(run.values[:, network.readouts])
            louder = network.run([centre + HEADROOM * (each - centre) for each in inputs]).sums
            usual += [run.sums.min(0), run.sums.max(0)]
            loud += [louder.min(0), louder.max(0)]
        low, high = np.min(usual, 0), np.max(usual, 0)
        span = np.maximum(high - low, 1e-9)
        lowest = np.clip(np.min(loud, 0), low - span / 2, low - span / 10)
        highest = np.clip(np.max(loud, 0), high + span / 10, high + span / 2)
        self.taps, self.sums, self.teacher = map(np.vstack, (taps, sums, teacher))
        self.bounds, self.means = np.array([lowest, highest]), self.taps.mean(0)

    @cached_property
    def covariance(self) -> np.ndarray:
        return np.cov(self.taps.T)

    @cached_property
    def noise_gains(self) -> np.ndarray:
        """The squared deviation from white noise of variance 1 in each value, and in each sum.

        Random signs sent backwards from the outputs measure them all at once.
        """
        network, training, rng = self.network, self.training, np.random.default_rng(0)
        regularised, totals = self._regularised().sparse, np.full((2, network.size), 1e-30)
        scales = np.sqrt(training.emphasis[:, None] / training.emphasis.sum()) / training.spreads
        for inputs, rows in _batches(training):
            run = network.run(inputs)
            slopes = np.empty_like(run.sums)
            # Over a finite distance, so that a step function has slopes too.
            for signal, reach in enumerate(np.ptp(self.bounds, axis=0) / 100):
                ends = network.activate(signal, run.sums[:, signal] + [[-reach], [reach]])
                slopes[:, signal] = (ends[1] - ends[0]) / (2 * reach)
            for _ in range(PROBES):
                found = np.zeros_like(run.values)
                found[:, network.outputs] = scales[rows] * rng.choice([-1, 1], scales[rows].shape)
                backward(regularised, run.times % MEMORY, run.values, slopes, found)
                totals += np.sum(found**2, 0), np.sum((found * slopes) ** 2, 0)
        return totals / PROBES

    def _regularised(self) -> ModelNetwork:
        """The network with the smallest readout weights that stay well within the tolerance.

        A trained readout often has huge weights that cancel. One fitted to rounded states has not.
        """
        weights = self.network.weights.copy()
        ridges, allowed = np.logspace(-16, 0, 65)[:, None], (self.tolerance / 3) ** 2
        for signal in self.network.readouts:
            if (taps := np.flatnonzero(weights[signal])).size:
                powers, axes = np.linalg.eigh(self.covariance[np.ix_(taps, taps)])
                powers, ideal = np.maximum(powers, 1e-30), axes.T @ weights[signal, taps]
                lost = ridges / (ridges + powers / powers[-1])
                fine = (lost * ideal) ** 2 @ powers <= allowed * (ideal**2 @ powers)
                weights[signal, taps] = axes @ (ideal * (1 - lost[max(fine.sum() - 1, 0)]))
        return replace(self.network, weights=weights)


def _batches(training: TransferSet) -> Iterator[tuple[list[np.ndarray], slice]]:
    """Runs of whole series, each with the rows of the transfer set that it covers."""
    batch, begin, end = [], 0, 0
    for number, series in enumerate(training.inputs, 1):
        batch.append(series)
        end += len(series)
        if end - begin >= AT_ONCE or number == len(training.inputs):
            yield batch, slice(begin, end)
            batch, begin = [], end
