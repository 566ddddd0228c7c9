"""Adjust all of a small network's weights until it does what the large one did."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from . import passes
from .lessons import Lesson
from .real import RealNetwork

MAX_RESIDUALS = 4000
NOISE = 0.1  # of the tolerance: the relative noise on every signal that the weights must bear
PATIENCE, PROGRESS = 6, 0.93  # stop when so many steps have not cut the loss to this share
DAMPING = 1e-2, 1e4  # at first, and where no step helps any more


def work(network: RealNetwork, lesson: Lesson) -> int:
    """Roughly the multiplications in one step of `tuned`."""
    count = len(network.wiring.weights) + network.size
    return count**2 * (len(lesson.outputs) + MAX_RESIDUALS + count)


def tuned(
    network: RealNetwork, lesson: Lesson, tolerance: float, steps: int, goal: float
) -> tuple[RealNetwork, int]:
    """Levenberg-Marquardt on the free-running outputs. Also tells how many steps it took.

    It stops far below the deviation `goal`, or once the steps that are left would not reach it.
    """
    problem, damping = _Problem(network, lesson, tolerance), DAMPING[0]
    best = problem.at(np.append(network.wiring.weights, network.bias))
    losses = [best.loss]
    while len(losses) <= steps and _promising(losses, steps, goal**2):
        hessian, gradient = problem.quadratic(best)
        stiffness = np.diag(hessian.diagonal() + hessian.diagonal().mean() / 1000)
        while damping < DAMPING[1] and np.isfinite(hessian).all():
            moved = best.values.copy()
            moved[problem.free] -= np.linalg.solve(hessian + damping * stiffness, gradient)
            if (trial := problem.at(moved)).loss < best.loss:
                best, damping = trial, damping / 4
                break
            damping *= 3
        losses.append(best.loss)
    return best.network, len(losses) - 1


def _promising(losses: list[float], steps: int, goal: float) -> bool:
    if len(losses) <= PATIENCE:
        return True
    rate = losses[-1] / losses[-1 - PATIENCE]
    hope = losses[-1] * rate ** ((steps - len(losses)) / PATIENCE / 2)  # progress slows down
    return rate < PROGRESS and (not goal or (goal / 4 < losses[-1] and hope < goal))


class _Point(NamedTuple):
    values: np.ndarray  # the edges' weights, then the biases
    network: RealNetwork
    run: passes.Run
    errors: np.ndarray
    loss: float


class _Problem:
    """The squared deviation, and the noise that large weights would amplify in the hardware."""

    def __init__(self, network: RealNetwork, lesson: Lesson, tolerance: float) -> None:
        self.network, self.lesson, self.wired = network, lesson, np.nonzero(network.weights)
        rows = np.flatnonzero(lesson.emphasis)
        count = min(len(rows), MAX_RESIDUALS // len(network.outputs) + 1)
        self.rows = np.sort(np.random.default_rng(0).choice(rows, count, replace=False))
        self.shares = lesson.emphasis[self.rows] / lesson.emphasis[self.rows].sum()
        self.scales = np.sqrt(self.shares[:, None]) / lesson.spreads

        run, sources = network.run(lesson.inputs), network.wiring.sources
        spreads = run.sums.std(0) + 1e-9
        spreads[network.outputs] = lesson.spreads
        relative = run.values.std(0)[sources] / spreads[self.wired[0]] + 1e-6
        self.ridge = np.append((NOISE * tolerance * relative) ** 2, np.zeros(network.size))
        # An activation's weight in its leaky state stays, so that it remains a mere shift.
        self.free = np.append(network.grains[sources] == 1, np.ones(network.size, bool))

    def at(self, values: np.ndarray) -> _Point:
        """Readouts outside loops are solved outright, which saves most of the steps."""
        network, edges = self._network(values), len(self.wired[0])
        run, wanted = network.run(self.lesson.inputs), self.lesson.outputs[self.rows]
        found, taps = run.values[np.ix_(self.rows, network.outputs)], network.taps(run, self.rows)
        for column, signal in enumerate(network.outputs):
            if signal not in network.wiring.sources and np.abs(taps).max() < 1e9:
                own = np.flatnonzero(self.wired[0] == signal)
                design = np.column_stack([taps[:, self.wired[1][own]], np.ones(len(taps))])
                own, weighted = (
                    np.append(own, edges + signal),
                    design.T * self.scales[:, column] ** 2,
                )
                normal = weighted @ design + np.diag(self.ridge[own])
                values[own] = np.linalg.lstsq(normal, weighted @ wanted[:, column])[0]
                found[:, column] = design @ values[own]
        errors = ((found - wanted) * self.scales).ravel()
        loss = errors @ errors + self.ridge @ values**2
        return _Point(values, self._network(values), run, errors, loss)

    def quadratic(self, point: _Point) -> tuple[np.ndarray, np.ndarray]:
        """Half the loss's Gauss-Newton Hessian and gradient, by the free values."""
        wiring, outputs, free = point.network.wiring, point.network.outputs, self.free
        slopes = passes.jacobian(wiring, point.run, self.rows, outputs)[..., free]
        with np.errstate(all="ignore"):
            slopes = (slopes * self.scales[..., None]).reshape(len(point.errors), -1)
            hessian = slopes.T @ slopes + np.diag(self.ridge[free])
            return hessian, point.errors @ slopes + (self.ridge * point.values)[free]

    def _network(self, values: np.ndarray) -> RealNetwork:
        weights, edges = np.zeros_like(self.network.weights), len(self.wired[0])
        weights[self.wired] = np.where(values[:edges], values[:edges], 1e-30)  # each stays wired
        return replace(self.network, weights=weights, bias=values[edges:].copy())
