"""Move all of a network's weights together, on the error that it makes when it runs free.

The method is Levenberg-Marquardt (Marquardt, 1963, "An algorithm for least-squares estimation of
nonlinear parameters").
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...readout.ridge import inverse_factor
from ...real.derivatives import CONSTANT, backward, jacobian
from ...real.passes import HARD_TANH, LARGE, RECTIFIER, trace
from . import tuned
from .network import TiedNetwork


@dataclass(frozen=True, eq=False)
class Record:
    """Scaled `inputs` as (channels, samples), and `targets` as (rows, outputs) of variance 1."""

    inputs: np.ndarray
    lengths: np.ndarray  # of the series, which lie end to end
    rows: np.ndarray
    targets: np.ndarray

    @cached_property
    def bounds(self) -> np.ndarray:
        return np.column_stack([np.cumsum(self.lengths) - self.lengths, np.cumsum(self.lengths)])

    @cached_property
    def times(self) -> np.ndarray:
        return np.arange(self.lengths.sum()) - np.repeat(self.bounds[:, 0], self.lengths)

    def values(self, network: TiedNetwork, known: np.ndarray | None = None) -> np.ndarray:
        """As (signals, samples). Those of the first signals may be `known`."""
        known = self.inputs if known is None else known
        found = np.empty((network.size, known.shape[1]), np.float32)
        found[: len(known)] = known
        trace(network.sparse(network.weights), self.bounds, len(known), found)
        return found


class Run:
    """A network on a record. The loss is the sum of the outputs' mean squared errors."""

    def __init__(self, network: TiedNetwork, record: Record) -> None:
        self.network, self.record, self.values = network, record, record.values(network)
        self.residuals = record.targets - self.values[network.outputs].T[record.rows]
        self.loss = float(np.sum(self.residuals**2)) / len(record.rows) + tuned.LEAST_LOSS

    @cached_property
    def _sampled(self) -> np.ndarray:
        return self.values[:, self.record.rows[:: -(-len(self.record.rows) // tuned.SAMPLED)]]

    @cached_property
    def spreads(self) -> np.ndarray:
        found = np.maximum(self._sampled.std(1, float), 1e-9)
        found[self.network.outputs] = 1  # as they will be, once fitted
        return found

    @cached_property
    def means(self) -> np.ndarray:
        return self._sampled.mean(1, float)

    @cached_property
    def ends(self) -> np.ndarray:
        """The least and the greatest value of each signal, its start included."""
        values = self.values[:, self.record.rows]
        return np.array([values.min(1, initial=0), values.max(1, initial=0)], float)

    @cached_property
    def slopes(self) -> np.ndarray:
        found, kinds = np.ones_like(self.values), self.network.kinds
        found[kinds == RECTIFIER] = self.values[kinds == RECTIFIER] > 0
        found[kinds == HARD_TANH] = np.abs(self.values[kinds == HARD_TANH]) < 1
        return found

    @cached_property
    def spectrum(self) -> np.ndarray:
        """The residuals' power over its mean, from 0 up to one cycle a sample."""
        span = max(min(len(self.residuals) // 4, tuned.SPECTRUM), 1)
        parts = self.residuals[: len(self.residuals) // span * span].T.reshape(-1, span)
        power = np.sum(np.abs(np.fft.fft(parts * np.hanning(span + 2)[1:-1])) ** 2, 0) + 1e-300
        return power / power.mean()

    @property
    def noise(self) -> float:
        """The loss that a useless weight removes by chance: more, if errors are correlated."""
        return self.loss * np.mean(self.spectrum**2) / self.residuals.size

    @property
    def toll(self) -> float:
        """The loss that a weight has to remove to be believed, by Schwarz's criterion."""
        return self.noise * max(np.log(self.loss / self.noise), 2)

    @cached_property
    def noise_gains(self) -> np.ndarray:
        """The loss that white noise of variance 1 in each sum would cause.

        Random signs sent backwards from the outputs measure them all at once.
        """
        network, count = self.network, min(self.values.shape[1], tuned.SAMPLED)
        found = np.zeros((count, network.size))
        signs = np.random.default_rng(0).choice([-1, 1], (count, len(network.outputs)))
        found[:, network.outputs] = signs
        values, slopes = self.values.T, self.slopes.T
        backward(network.sparse(network.weights), self.record.times, values, slopes, found)
        passed = np.mean(self.slopes, 1, float)  # a rectifier may be off throughout those samples
        return np.mean(np.fmin(np.abs(found), LARGE) ** 2, 0) * passed + 1e-30

    def jacobian(self, seeds: np.ndarray, values: np.ndarray | None = None) -> np.ndarray:
        """As (residuals, parameters). The seeds may read further `values`."""
        network, record, values = (
            self.network,
            self.record,
            self.values if values is None else values,
        )
        sparse, where = network.sparse(network.weights), (record.rows, network.outputs)
        found = jacobian(sparse, record.times, values.T, self.slopes.T, seeds, *where)
        return found.reshape(self.residuals.size, -1)


@dataclass(eq=False)
class Quadratic:
    """The Gauss-Newton model of the loss around a run, by the parameters that are `free`."""

    run: Run
    held: np.ndarray | None = None  # by default, the anchors that only set a scale

    def __post_init__(self) -> None:
        run, network, links = self.run, self.run.network, self.run.network.links
        self.anchors = network.anchors(run.spreads)
        # A unit's scale is arbitrary, as its readers could undo it, unless it is clipped or given.
        scaled = links["target"][self.anchors]
        arbitrary = (network.kinds[scaled] != HARD_TANH) & ~np.isin(scaled, network.outputs)
        held = self.anchors[arbitrary] if self.held is None else self.held
        self.free = np.setdiff1d(np.arange(len(links)), held)

        # A prior of variance 1 on each weight between standardised signals
        ratios = run.spreads[links["source"]] / run.spreads[links["target"]]
        plain = (links["source"] != CONSTANT) & (links["source"] != links["target"])
        self.ridge = tuned.RIDGE * run.noise * ratios**2 * plain
        place = np.full(len(links), -1)
        place[self.free] = range(len(self.free))
        seeds = network.seeds[place[network.seeds["parameter"]] >= 0]
        seeds["parameter"], self.place = place[seeds["parameter"]], place
        slopes = run.jacobian(seeds)
        self.slopes = slopes.astype(float)
        self.hessian = self.slopes.T @ self.slopes / len(run.residuals)
        self.hessian += np.diag(self.ridge[self.free])
        self.stiffness = self.hessian.diagonal() + 1e-12 * run.loss

    @cached_property
    def whitening(self) -> np.ndarray:
        return inverse_factor(self.hessian, tuned.LEAST_DAMPING * self.stiffness)

    @cached_property
    def inverse(self) -> np.ndarray:
        return self.whitening.T @ self.whitening

    def objective(self, run: Run) -> float:
        return run.loss + self.ridge @ run.network.weights**2

    def descent(self, run: Run) -> np.ndarray:
        """Minus half the gradient, at another run of the same network."""
        pull = (self.ridge * run.network.weights)[self.free]
        return run.residuals.ravel() @ self.slopes / len(run.residuals) - pull

    def moved(self, run: Run, change: np.ndarray) -> Run:
        weights = run.network.weights.copy()
        weights[self.free] += change
        return Run(run.network.weighted(weights), run.record)

    def corrected(self, run: Run, inverse: np.ndarray) -> Run:
        """After further steps with the same derivatives, which follow a curved valley cheaply."""
        for _ in range(tuned.CHORDS):
            descent = self.descent(run)
            if (change := inverse @ descent) @ descent < tuned.SETTLED * run.loss:
                break
            if self.objective(trial := self.moved(run, change)) >= self.objective(run):
                break
            run = trial
        return run


def fitted(run: Run, steps: int, held: np.ndarray | None = None) -> Quadratic:
    """The model around the best run that so many steps find. `held` parameters stay as they are."""
    model, damping = Quadratic(run, held), tuned.FIRST_DAMPING
    for _ in range(steps):
        before, descent = model.objective(run), model.descent(run)
        while damping < tuned.LAST_DAMPING:
            factor = inverse_factor(model.hessian, damping * model.stiffness)
            if np.sum((factor @ descent) ** 2) < tuned.SETTLED * run.loss:
                return model
            inverse = factor.T @ factor
            trial = model.moved(run, inverse @ descent)
            if trial.loss < tuned.CORRECTABLE * before:
                trial = model.corrected(trial, inverse)
            if model.objective(trial) < before:
                break
            damping *= tuned.STIFFER
        else:
            return model
        run, damping = trial, max(damping / tuned.STIFFER, tuned.LEAST_DAMPING)
        model = Quadratic(run, held)
    return model
