"""What a readout is fitted to: squared error for targets, cross-entropy for classes."""

from dataclasses import dataclass

import numpy as np

from ..examples import Examples
from ..readout.fit import Fit, cross_entropy, least_squares, logistic, standardise

LEAST_LOSS = 1e-9  # the inputs' own resolution


@dataclass(frozen=True)
class Objective:
    """(rows, outputs) of standardised targets, or of one-hot classes."""

    targets: np.ndarray
    classifier: bool

    @classmethod
    def of(cls, data: Examples) -> "Objective":
        if data.classes:
            return cls(np.eye(len(data.classes))[data.truth], True)
        return cls(standardise(data.truth.T)[0].T, False)

    def at(self, chosen: np.ndarray) -> "Objective":
        return Objective(self.targets[chosen], self.classifier)

    def loss(self, outputs: np.ndarray) -> float:
        if self.classifier:
            return cross_entropy(outputs, self.targets)
        return float(np.sum((outputs - self.targets) ** 2) / len(outputs))

    def first_fit(self, ridge: float) -> Fit:
        nothing = np.zeros((0, len(self.targets)))
        if self.classifier:
            return logistic(nothing, self.targets, ridge / len(self.targets), 0 * self.targets[:1], 30)
        return least_squares(nothing, self.targets, ridge)

    def refit(self, last: Fit, features: np.ndarray, guess: np.ndarray, ridge: float) -> Fit:
        if self.classifier:
            return logistic(features, self.targets, last.ridge, np.vstack([last.bias, guess]), 12)
        # Large weights need wide adders only to the extent that the error is small.
        return least_squares(features, self.targets, ridge * max(last.loss, LEAST_LOSS))
