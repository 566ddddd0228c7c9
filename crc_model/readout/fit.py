"""Ridge and logistic readouts, each with a quadratic model of its loss around the optimum."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

SMOOTHING = 0.05


@dataclass(frozen=True)
class Fit:
    """Minimises ``loss + ridge * |weights|^2`` over (features, rows) of mean 0 and variance 1.

    The loss is the mean squared error or twice the cross-entropy: near the optimum either rises
    by ``mean(curvature * change^2)`` when the outputs change.
    """

    features: np.ndarray
    ridge: float
    weights: np.ndarray  # (features, outputs)
    bias: np.ndarray
    residuals: np.ndarray  # (rows, outputs)
    curvature: np.ndarray  # (rows,)
    whitening: np.ndarray  # the inverse Cholesky factor of the Hessian over bias and weights
    loss: float

    @property
    def objective(self) -> float:
        return self.loss + self.ridge * float(np.sum(self.weights**2))

    @cached_property
    def _projector(self) -> np.ndarray:
        rows = np.vstack([self.residuals.T, self.curvature, self.features])
        rows[len(self.bias) + 1 :] *= self.curvature
        return rows.T

    def gains(self, candidates: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """How far each further feature would lower the objective, and the weights it would get."""
        products = candidates @ self._projector / len(self.curvature)
        slopes, known = (
            products[:, : len(self.bias)],
            products[:, len(self.bias) :] @ self.whitening.T,
        )
        own = self.curvature[0]
        if np.ptp(self.curvature):
            own = np.square(candidates) @ self.curvature / len(self.curvature)
        stiffness = np.maximum(own - np.sum(known**2, 1), 0) + self.ridge
        return np.sum(slopes**2, 1) / stiffness, slopes / stiffness[:, None]

    def worth(self) -> np.ndarray:
        """How far the objective would rise without each feature."""
        return np.sum(self.weights**2, 1) / np.sum(self.whitening**2, 0)[1:]


def least_squares(features: np.ndarray, targets: np.ndarray, ridge: float) -> Fit:
    curvature = np.ones(len(targets))
    whitening = _whitening(features, curvature, ridge)
    bias = targets.mean(0)
    factor = whitening[1:, 1:]
    weights = factor.T @ (factor @ (features @ (targets - bias))) / len(targets)
    residuals = targets - bias - features.T @ weights
    loss = float(np.sum(residuals**2) / len(targets))
    return Fit(features, ridge, weights, bias, residuals, curvature, whitening, loss)


def logistic(
    features: np.ndarray, targets: np.ndarray, ridge: float, guess: np.ndarray, steps: int
) -> Fit:
    """`targets` are chances by class, and `guess` is the bias above the weights."""
    design, rows = _with_ones(features), len(targets)
    # Whitened by the curvature at the guess, L-BFGS needs few steps.
    whitening = _whitening(features, _curvature(softmax(design.T @ guess, 1)), ridge)

    def objective(step: np.ndarray) -> tuple[float, np.ndarray]:
        weights = guess + whitening.T @ step.reshape(guess.shape)
        chances = weights.T @ design
        chances -= chances.max(0)
        picked = np.vdot(chances, wanted)
        totals = np.exp(chances, out=chances).sum(0)
        slope = design @ (chances / totals - wanted).T / rows
        slope[1:] += ridge * weights[1:]
        value = 2 * (np.log(totals).sum() - picked) / rows + ridge * np.sum(weights[1:] ** 2)
        return value, 2 * (whitening @ slope).ravel()

    wanted = np.ascontiguousarray(targets.T)
    options = {"maxiter": steps, "ftol": 1e-7}
    step = minimize(objective, np.zeros(guess.size), jac=True, method="L-BFGS-B", options=options).x
    weights = guess + whitening.T @ step.reshape(guess.shape)
    scores = design.T @ weights
    chances = softmax(scores, 1)
    curvature, loss = _curvature(chances), cross_entropy(scores, targets)
    whitening = _whitening(features, curvature, ridge)
    return Fit(
        features, ridge, weights[1:], weights[0], targets - chances, curvature, whitening, loss
    )


def soft_targets(labels: np.ndarray, classes: int) -> np.ndarray:
    """Nearly one-hot, so that examples already classed right still steer the fit."""
    return np.eye(classes)[labels] * (1 - SMOOTHING) + SMOOTHING / classes


def cross_entropy(scores: np.ndarray, targets: np.ndarray) -> float:
    return float(-2 * np.vdot(log_softmax(scores, 1), targets) / len(targets))


def standardise(features: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Features of mean 0 and variance 1, with their means and spreads. Constants become 0."""
    means, spreads = features.mean(1), features.std(1)
    spreads[spreads == 0] = 1
    return (features - means[:, None]) / spreads[:, None], means, spreads


def _with_ones(features: np.ndarray) -> np.ndarray:
    return np.vstack([np.ones(features.shape[1]), features])


def _curvature(chances: np.ndarray) -> np.ndarray:
    """The softmax's Hessian at each row, averaged over its directions."""
    return (1 - np.sum(chances**2, 1)) / (chances.shape[1] - 1) + 1e-9


def _whitening(features: np.ndarray, curvature: np.ndarray, ridge: float) -> np.ndarray:
    scaled = _with_ones(features)
    scaled *= np.sqrt(curvature / len(curvature))
    hessian = scaled @ scaled.T + np.diag([0, *[ridge] * len(features)])
    return solve_triangular(cholesky(hessian, lower=True), np.eye(len(hessian)), lower=True)
