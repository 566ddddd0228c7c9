"""Grow a reservoir by the neuron that removes most loss per LUT, and prune it the same way."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..readout.fit import standardise
from .neurons import NEURON, try_out, wire
from .objective import LEAST_LOSS, Objective
from .prices import Prices
from .proposals import Proposals
from .reservoir import Reservoir

ELITE = 12
VITAL = 4
MAX_FEATURES = 300


@dataclass(frozen=True)
class Setting:
    """`ridge` regularises the readout, and `jitter` is the noise on copies of the sequences.

    Each step tries `candidates` neurons, then `rounds` of variations on the best.
    """

    ridge: float
    jitter: float
    candidates: int
    rounds: int


class Growth:
    """A reservoir, and its readout fitted to an objective at the first of its rows."""

    def __init__(
        self, reservoir: Reservoir, objective: Objective, setting: Setting, rng: np.random.Generator
    ) -> None:
        self.reservoir, self.objective, self.setting = reservoir, objective, setting
        self.rows = reservoir.rows[: len(objective.targets)]
        self.proposals = Proposals(reservoir, rng, objective.classifier)
        if objective.classifier and not len(reservoir.neurons):
            reservoir.add(self.proposals.clock())
        self.elite = np.zeros(0, NEURON)
        self.scratch = np.empty((setting.candidates + ELITE, len(self.rows)))
        self.fit = objective.first_fit(setting.ridge)
        features, self.means, self.spreads = standardise(
            reservoir.values(reservoir.features, self.rows)
        )
        self._refit(features, np.zeros((len(features), len(self.fit.bias))))
        for _ in range(3):  # each fit starts from the last
            self._refit(features, self.fit.weights)

    def step(self) -> bool:
        """Add one feature, if any helps or there is none yet."""
        reservoir, setting = self.reservoir, self.setting
        self.proposals.refresh()
        pool = np.append(self.elite, self.proposals.random(setting.candidates * 3 // 4))
        if len(reservoir.neurons) and setting.rounds:
            pool = np.append(
                pool, self.proposals.variations(reservoir.neurons, setting.candidates // 4)
            )
        merits = self._merits(pool)
        for _ in range(setting.rounds):
            best = np.unique(-merits, return_index=True)[1][:ELITE]
            varied = self.proposals.variations(pool[best], setting.candidates // 2)
            pool, merits = (
                np.append(pool[best], varied),
                np.append(merits[best], self._merits(varied)),
            )
        best = np.unique(-merits, return_index=True)[1][:ELITE]
        useless = merits[best[0]] <= LEAST_LOSS * 1e-3
        if (useless and reservoir.features) or len(reservoir.features) >= MAX_FEATURES:
            return False
        self.elite = pool[best[1:]] if setting.rounds else pool[:0]
        reservoir.features.append(reservoir.add(pool[best[0]]))
        feature, mean, spread = standardise(reservoir.values(reservoir.features[-1:], self.rows))
        self.means, self.spreads = np.append(self.means, mean), np.append(self.spreads, spread)
        weights = np.vstack([self.fit.weights, np.zeros_like(self.fit.bias)])
        self._refit(np.vstack([self.fit.features, feature]), weights)
        return True

    def cycle(self, luts: float, pause: Callable[[], None]) -> None:
        """Reach a price of `luts`, swapping the weakest features for better on the way."""
        self.shrink(0.88 * luts)
        while (self.prices.total < 1.17 * luts or not self.reservoir.features) and self.step():
            pause()
        self.shrink(luts)

    def bargains(self) -> np.ndarray:
        """The loss that each feature removes, per LUT that it alone needs."""
        return self.fit.worth() / self.prices.savings()

    def remove(self, index: int) -> None:
        del self.reservoir.features[index]
        self.reservoir.sweep()
        self.elite = self.elite[:0]
        self.means, self.spreads = np.delete(self.means, index), np.delete(self.spreads, index)
        self._refit(np.delete(self.fit.features, index, 0), np.delete(self.fit.weights, index, 0))

    def shrink(self, luts: float) -> None:
        """Stops at a feature that is vital: fewer bits are then the better way to save."""
        while self.prices.total > luts and len(self.reservoir.features) > 1:
            weakest = int(self.bargains().argmin())
            if self.fit.worth()[weakest] > VITAL * self.fit.objective:
                break
            self.remove(weakest)

    def outputs(self, rows: np.ndarray) -> np.ndarray:
        values = self.reservoir.values(self.reservoir.features, rows)
        return (values.T - self.means) / self.spreads @ self.fit.weights + self.fit.bias

    def _merits(self, candidates: np.ndarray) -> np.ndarray:
        reservoir, features = self.reservoir, self.scratch[: len(candidates)]
        wiring = wire(candidates, reservoir.exponents)
        spreads = try_out(wiring, reservoir.signals, reservoir.bounds, self.rows, features)
        gains, weights = self.fit.gains(features)
        spreads = np.ldexp(np.maximum(spreads, 1e-3), candidates["exponent"] - candidates["leak"])
        return gains / self.prices.of_new(candidates, weights / spreads[:, None])

    def _refit(self, features: np.ndarray, weights: np.ndarray) -> None:
        self.fit = self.objective.refit(self.fit, features, weights, self.setting.ridge)
        self._reprice()

    def _reprice(self) -> None:
        weights = self.fit.weights / self.spreads[:, None]
        self.prices = Prices(self.reservoir, weights, self.fit.loss, self.objective.classifier)
