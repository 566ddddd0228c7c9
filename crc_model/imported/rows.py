"""Round one sum's weights: drop those that are not worth their adders, and shorten the rest."""

from dataclasses import dataclass

import numpy as np

from ..integer import Edge
from ..readout.rounding import Rounder, few_digits, whole_numbers
from ..readout.scores import WEIGHT_LUTS
from ..readout.stream import weight_edges

STEADYING = 1e-3  # in codes squared: keeps a covariance invertible


@dataclass(frozen=True)
class Row:
    """The sum ``mean + ideal @ (codes - means)``, whose codes are `sources` at `delays`."""

    sources: np.ndarray
    delays: np.ndarray
    widths: np.ndarray
    means: np.ndarray
    covariance: np.ndarray
    ideal: np.ndarray
    mean: float

    @property
    def taps(self) -> list[tuple[int, int]]:
        return list(zip(self.sources.tolist(), self.delays.tolist(), strict=True))

    def shifts_and_adds(self, price: float, leniency: float = 1) -> tuple[list[Edge], float]:
        """Edges of few signed digits, and the bias. A LUT is worth `price` in squared error.

        `leniency` discounts the error of a wrong weight against that of truncation.
        """
        hessian = leniency * (self.covariance + STEADYING * np.eye(len(self.ideal)))
        bits = self.widths + np.log2(np.clip(np.abs(self.ideal), 0.5**self.widths, 1))
        ideal = worthwhile(self.ideal, hessian, price * (bits + 2))
        if not len(kept := np.flatnonzero(ideal)):
            return [], self.mean
        ideal, widths, hessian = (
            ideal[kept],
            self.widths[kept].tolist(),
            hessian[np.ix_(kept, kept)],
        )
        order = np.argsort(-np.abs(ideal) * np.sqrt(hessian.diagonal()), kind="stable")
        found, _ = Rounder(hessian, order)(
            ideal, lambda at, best: few_digits(best, widths[at], price)
        )
        edges, bias = [], self.mean
        for at, weight, width in zip(kept, found, widths, strict=True):
            for edge in weight_edges(int(self.sources[at]), weight, width):
                edges.append(Edge(edge.source, edge.weight, int(self.delays[at]), edge.drop))
                # Truncation takes away half a step on average.
                bias -= edge.weight * ((self.means[at] + 0.5) / 2**edge.drop - 0.5)
        return edges, bias

    def whole(self, price: float) -> tuple[list[Edge], float, float]:
        """Edges of whole weights, as a serial readout wants them, the bias, and their cost."""
        if not len(self.ideal):
            return [], self.mean, 0.0
        hessian = self.covariance + STEADYING * np.eye(len(self.ideal))
        order = np.argsort(np.abs(self.ideal) * np.sqrt(hessian.diagonal()), kind="stable")
        found, cost = Rounder(hessian, order)(
            self.ideal, lambda _, best: whole_numbers(best, price * WEIGHT_LUTS)
        )
        terms = zip(self.sources.tolist(), found.tolist(), self.delays.tolist(), strict=True)
        edges = [Edge(source, int(weight), delay) for source, weight, delay in terms if weight]
        return edges, self.mean - found @ self.means, cost


def worthwhile(ideal: np.ndarray, hessian: np.ndarray, prices: np.ndarray) -> np.ndarray:
    """Zero the weights that lower ``error @ hessian @ error`` by less than their prices, one at a
    time, with the others making up for each."""
    ideal, inverse = ideal.copy(), np.linalg.inv(hessian)
    kept = np.arange(len(ideal))
    while len(kept):
        savings = prices[kept] - ideal[kept] ** 2 / np.abs(inverse[kept, kept])
        if savings.max() <= 0:
            break
        worst, kept = kept[savings.argmax()], np.delete(kept, savings.argmax())
        column = inverse[worst] / inverse[worst, worst]
        ideal[kept] -= ideal[worst] * column[kept]
        ideal[worst] = 0
        inverse -= np.outer(column, inverse[worst])
    return ideal
