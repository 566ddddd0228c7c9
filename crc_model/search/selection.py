"""Forward selection of the neuron that removes most loss per LUT, and removal of the weakest.

Chen, Billings and Luo (1989), "Orthogonal least squares methods and their application to non-linear
system identification". Here the candidates are drawn at random, and a gain is divided by its area.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..examples import Examples
from ..readout.fit import Fit
from ..support.jit import jit
from . import tuned
from .area import AreaEstimate
from .columns import Columns
from .effort import Setting
from .losses import Verdict
from .mining import importance_sample, misses
from .neurons import NEURON, wire
from .neurons.kernels import at_ends, at_rows
from .proposals import Proposals
from .reservoir import EMPTY, GrowingReservoir, Snapshot
from .task import SearchTask

CHUNK = 16_384  # rows whose features are held at once


class ForwardSelection:
    """A reservoir, and its readout fitted to the first `training` rows of its data, or to all.

    With a class for each sample it sees only the hardest of those, which it draws anew as it grows.
    """

    columns: Columns
    fit: Fit
    elite: np.ndarray  # the runners-up of the last step

    def __init__(
        self,
        task: SearchTask,
        data: Examples,
        setting: Setting,
        rng: np.random.Generator,
        training: int | None = None,
        grown: Snapshot = EMPTY,
    ) -> None:
        self.loss, self.options, self.lengths = task.loss, task.options, task.length_limits
        reservoir = GrowingReservoir(data, task.channels, self.lengths[1], grown, task.reach)
        self.reservoir, self.setting, self.input_bits = reservoir, setting, task.input_bits
        self.most_features = max(tuned.MAX_FEATURES, task.luts // task.copies // tuned.SAMPLE_LUTS)
        self.rows, self.unseen = np.split(reservoir.rows, [training or len(data)])
        self.targets, self.held_out = np.split(self.loss.targets(data), [len(self.rows)])
        self.proposals, self.steps, self.mines_at = (
            Proposals(reservoir, rng, self.loss, self.options),
            0,
            np.inf,
        )
        self.all_rows, self.all_targets = self.rows, self.targets
        if data.labelled_by_sample and len(self.rows) > tuned.MAX_ROWS:
            self.lots, self.mines_at = rng.random(len(self.rows)), 1
            self._see(
                *importance_sample(
                    self.targets @ (1 / np.maximum(self.targets.sum(0), 1)),
                    tuned.MAX_ROWS,
                    self.lots,
                )
            )
        self.scratch = np.empty((0, 0), np.float32)
        self._fit_anew()

    def restore(self, snapshot: Snapshot) -> None:
        self.reservoir.restore(snapshot)
        self._fit_anew()

    @property
    def weights(self) -> np.ndarray:
        """The readout's, on features in real units."""
        return self.fit.weights / self.columns.spreads[:, None]

    def step(self) -> bool:
        """Add one feature, if any helps or there is none yet."""
        reservoir, proposals, count = self.reservoir, self.proposals, self.setting.candidates
        if self.steps >= self.mines_at:
            self._mine()
        self.steps += 1
        proposals.refresh(self.rows if len(self.rows) < len(self.all_rows) else None)
        pool = np.append(self.elite, proposals.random(int(count * tuned.FRESH)))
        if len(reservoir.neurons):
            inherited = proposals.variations(reservoir.neurons, int(count * tuned.INHERITED))
            pool = np.append(pool, inherited)
        merits = self._merits(pool)
        for _ in range(tuned.ROUNDS):
            best = np.unique(-merits, return_index=True)[1][: tuned.ELITE]
            varied = proposals.variations(pool[best], int(count * tuned.VARIED))
            pool = np.append(pool[best], varied)
            merits = np.append(merits[best], self._merits(varied))
        best = np.unique(-merits, return_index=True)[1][: tuned.ELITE]
        useless = merits[best[0]] <= tuned.LEAST_GAIN
        if (useless and reservoir.features) or len(reservoir.features) >= self.most_features:
            return False
        self.elite = pool[best[1:]]
        reservoir.features.append(reservoir.add(pool[best[0]]))
        self.columns.append(reservoir.values(reservoir.features[-1:], self.rows))
        self._refit(np.vstack([self.fit.weights, np.zeros_like(self.fit.bias)]))
        return True

    def cycle(self, luts: float, pause: Callable[[], None]) -> None:
        """Reach an area of `luts`, swapping the weakest features for better on the way."""
        self._shrink(tuned.SHRINK * luts)
        most = tuned.REGROW * luts
        while (self.area.total < most or not self.reservoir.features) and self.step():
            pause()
        self._shrink(luts)

    def bargains(self) -> np.ndarray:
        """The loss that each feature removes, per LUT that it alone needs."""
        return self.fit.worth() / self.area.savings()

    def _shrink(self, luts: float) -> None:
        """Stops at a feature that is vital: fewer bits are then the better way to save."""
        while self.area.total > luts and len(self.reservoir.features) > 1:
            weakest = int(self.bargains().argmin())
            if self.fit.worth()[weakest] > tuned.VITAL * self.fit.objective:
                break
            del self.reservoir.features[weakest]
            self.reservoir.sweep()
            self.elite = self.elite[:0]
            self.columns.remove(weakest)
            self._refit(np.delete(self.fit.weights, weakest, 0))

    def validate(self) -> Verdict:
        """On the rows after the training rows."""
        return self.loss.judge(self._outputs(self.unseen), self.held_out)

    def hardest(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """The indices of about so many training rows, by how badly each is missed, and weights."""
        targets = self.all_targets
        if len(targets) <= count:
            return np.arange(len(targets)), np.ones(len(targets))
        hardness = targets.sum(1) * misses(self._outputs(self.all_rows), targets.argmax(1))
        return importance_sample(hardness, count, self.lots)

    def _mine(self) -> None:
        weights, means, features = self.weights, self.columns.means, self.reservoir.features
        self._see(*self.hardest(tuned.MAX_ROWS))
        self.mines_at = self.steps * tuned.REMINING + 1
        values = self.reservoir.values(features, self.rows)
        self.columns = Columns(values, self.targets, self.setting.ridge)
        self.fit = replace(self.fit, bias=self.fit.bias + (self.columns.means - means) @ weights)
        self._refit(weights * self.columns.spreads[:, None])

    def _see(self, chosen: np.ndarray, weights: np.ndarray) -> None:
        self.rows, self.targets = self.all_rows[chosen], self.all_targets[chosen] * weights[:, None]

    def _outputs(self, rows: np.ndarray) -> np.ndarray:
        reservoir, parts = self.reservoir, np.split(rows, range(CHUNK, len(rows), CHUNK))
        values = (
            reservoir.values(reservoir.features, part).T - self.columns.means for part in parts
        )
        return self.fit.outputs(np.vstack([each @ self.weights for each in values]))

    def _merits(self, candidates: np.ndarray) -> np.ndarray:
        if self.scratch.shape[1] != len(self.rows):
            most = self.setting.candidates + tuned.ELITE
            self.scratch = np.empty((most, len(self.rows)), np.float32)
        reservoir, values = self.reservoir, self.scratch[: len(candidates)]
        wiring = wire(candidates, reservoir.exponents)
        if reservoir.per_sequence:
            at_ends(wiring, reservoir.signals, reservoir.bounds[: len(self.rows)], values)
        else:
            at_rows(wiring, reservoir.signals, reservoir.bounds, self.rows, values)
        spreads = _centre(values)
        gains, weights = self.fit.gains(values, np.maximum(spreads, tuned.CONSTANT))
        weights = np.ldexp(weights, (candidates["shift"] - candidates["exponent"])[:, None])
        return gains * (spreads > tuned.CONSTANT) / self.area.of_new(candidates, weights)

    def _fit_anew(self) -> None:
        reservoir, ridge, self.elite = self.reservoir, self.setting.ridge, np.zeros(0, NEURON)
        self.fit = self.loss.first_fit(self.targets, ridge)
        self.columns = Columns(reservoir.values(reservoir.features, self.rows), self.targets, ridge)
        self._refit(np.zeros((len(reservoir.features), len(self.fit.bias))))
        for _ in range(tuned.REFITS):
            self._refit(self.fit.weights)

    def _refit(self, guess: np.ndarray) -> None:
        self.fit = self.loss.refit(self.fit, self.columns, guess)
        self.area = AreaEstimate(self.reservoir, self.weights, self.loss, self.fit.loss)


@jit(fastmath=True)
def _centre(values: np.ndarray) -> np.ndarray:
    """Take a whole number near its mean from each row, which is exact. Returns their spreads."""
    spreads = np.empty(len(values))
    for index in range(len(values)):
        row, total, squares = values[index], 0.0, 0.0
        for i in range(len(row)):
            total += row[i]
        mean = total / len(row)
        whole = np.float32(np.rint(mean))
        for i in range(len(row)):
            squares += (row[i] - mean) ** 2
            row[i] -= whole
        spreads[index] = np.sqrt(squares / len(row))
    return spreads
