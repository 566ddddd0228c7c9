"""What a readout is fitted to: squared error for targets, cross-entropy for classes."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from ..examples import Examples
from ..model import Model
from ..readout.fit import Fit, least_squares, logistic, soft_targets, standardise

LEAST_LOSS = 1e-9  # the inputs' own resolution


def squared_error(errors: np.ndarray) -> float:
    return float(np.sum(errors**2) / len(errors)) + 10 * LEAST_LOSS


def stream_error(model: Model, data: Examples, deviations: np.ndarray) -> float:
    """A finished model's validation error. It ignores any inputs past its own."""
    codes, _ = model.encode([x[:, : len(model.inputs)] for x in data.inputs])
    return squared_error((model.run(codes)[data.rows] - data.truth) / deviations)


@dataclass(frozen=True)
class Objective:
    """(rows, outputs) of standardised targets, or of chances by class."""

    targets: np.ndarray
    classifier: bool

    @classmethod
    def of(cls, data: Examples) -> "Objective":
        if data.classes:
            return cls(soft_targets(data.truth, len(data.classes)), True)
        return cls(standardise(data.truth.T)[0].T, False)

    def at(self, rows: slice) -> "Objective":
        return Objective(self.targets[rows], self.classifier)

    def error(self, outputs: np.ndarray) -> float:
        """What validation compares: squared error, which for classes is the Brier score.

        Scores are first scaled to their best, as their scale changes no decision.
        """
        if not self.classifier:
            return squared_error(outputs - self.targets)
        right = self.targets == self.targets.max(1, keepdims=True)
        chances = softmax(outputs * np.array([1, 1.5, 2.2])[:, None, None], 2)
        return float(np.sum((chances - right) ** 2, (1, 2)).min() / len(outputs)) + 0.01

    def first_fit(self, ridge: float) -> Fit:
        nothing = np.zeros((0, len(self.targets)))
        if self.classifier:
            return logistic(
                nothing, self.targets, ridge / len(self.targets), 0 * self.targets[:1], 30
            )
        return least_squares(nothing, self.targets, ridge)

    def refit(self, last: Fit, features: np.ndarray, guess: np.ndarray, ridge: float) -> Fit:
        if self.classifier:
            return logistic(features, self.targets, last.ridge, np.vstack([last.bias, guess]), 12)
        # Large weights need wide adders only to the extent that the error is small.
        return least_squares(features, self.targets, ridge * max(last.loss, LEAST_LOSS))
