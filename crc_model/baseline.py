"""What a linear model makes of the same data, to judge a network by."""

import numpy as np

from .examples import Examples
from .readout.fit import least_squares, logistic, soft_targets, standardise

TAPS = 32
PARTS = 8
MAX_COLUMNS = 512
MAX_ROWS = 20_000


def linear_baseline(train: Examples, test: Examples, seed: int = 0) -> dict[str, float]:
    """Scores of a floating-point filter of the latest samples or, for classes, of a logistic
    regression on the means of a sequence's parts. Validation picks the regularisation."""
    train = train.excerpt(MAX_ROWS)
    rest, check = train.split(0.2, seed)
    ridges = [1e-4, 1e-2, 1] if train.classes else [1e-10, 1e-6, 1e-3, 1e-1]
    scores = [check.score(each) for each in _predictions(rest, check, ridges)]
    best = np.argmin([-each["accuracy"] if train.classes else each["rmse"] for each in scores])
    return test.score(_predictions(train, test, [ridges[best]])[0])


def _predictions(train: Examples, test: Examples, ridges: list[float]) -> list[np.ndarray]:
    features, means, spreads = standardise(_features(train))
    unseen = (_features(test).T - means) / spreads
    if not train.classes:
        fits = (least_squares(features, train.truth, ridge) for ridge in ridges)
        return [unseen @ fit.weights + fit.bias for fit in fits]
    targets = soft_targets(train.truth, len(train.classes))
    guess = np.zeros((len(features) + 1, len(train.classes)))
    fits = (logistic(features, targets, ridge, guess, 100) for ridge in ridges)
    return [(unseen @ fit.weights + fit.bias).argmax(1) for fit in fits]


def _features(data: Examples) -> np.ndarray:
    room = max(MAX_COLUMNS // len(data.input_names), 1)
    if data.classes:
        return np.array([_means_of_parts(x, min(PARTS, room)) for x in data.inputs]).T
    samples = np.concatenate(data.inputs)
    begins = (np.cumsum(data.lengths) - data.lengths)[data.series_of_rows]
    return np.hstack([samples[np.maximum(data.rows - d, begins)] for d in range(min(TAPS, room))]).T


def _means_of_parts(sequence: np.ndarray, parts: int) -> np.ndarray:
    stretched = np.repeat(sequence, parts, 0)
    return stretched.reshape(parts, len(sequence), -1).mean(1).ravel()
