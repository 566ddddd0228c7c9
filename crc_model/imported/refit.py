"""Fit a readout again, on the integer states that it will really see."""

from dataclasses import replace

import numpy as np

from .rows import Row

ANCHOR = 0.5  # in codes squared, over all rows together


class Regression:
    """Weighted least squares on any columns of `codes`, which are (samples, taps)."""

    def __init__(self, codes: np.ndarray, emphasis: np.ndarray) -> None:
        self.codes, self.shares = codes, emphasis / emphasis.sum()
        self.means = self.shares @ codes
        centred = codes - self.means
        self.weighted = centred.T * self.shares
        self.covariance = self.weighted @ centred
        self.anchor = ANCHOR / np.count_nonzero(emphasis)

    def fitted(self, row: Row, columns: list[int], wanted: np.ndarray) -> Row:
        """The row nearest to `wanted`. What the data leaves open stays as it was trained."""
        covariance = self.covariance[np.ix_(columns, columns)]
        ideal = np.linalg.solve(
            covariance + self.anchor * np.eye(len(columns)),
            (self.weighted @ wanted)[columns] + self.anchor * row.ideal,
        )
        means, mean = self.means[columns], self.shares @ wanted
        return replace(row, means=means, covariance=covariance, ideal=ideal, mean=mean)

    def pulled(
        self, row: Row, columns: list[int], wish: np.ndarray, room: float
    ) -> tuple[Row, float]:
        """The row moved by up to `room` towards adding `wish`, and the share of the way it went.

        `wish` is NaN at most starts, so a change that would upset those is held back.
        """
        given = np.isfinite(wish)
        there = Regression(self.codes[np.ix_(given, columns)], np.ones(given.sum()))
        change = np.linalg.solve(
            (there.covariance + row.covariance) / 2 + there.anchor * np.eye(len(columns)),
            there.weighted @ wish[given],
        )
        # What chance alone would explain is not worth any of the tolerance.
        explained = change @ there.covariance @ change
        chance = max(wish[given].var() - explained, 0) * len(columns) / given.sum()
        change *= max(1 - chance / (explained + 1e-30), 0)
        shift = wish[given].mean() + change @ (row.means - there.means)
        pull = float(room / max(np.sqrt(change @ row.covariance @ change + shift**2), room))
        return replace(row, ideal=row.ideal + pull * change, mean=row.mean + pull * shift), pull
