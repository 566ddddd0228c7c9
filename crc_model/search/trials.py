"""Growth under the eye of validation data: first to compare settings, then to make a design."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import uniform_filter1d

from ..circuit import Options
from ..examples import Examples
from ..integer import kernel
from .effort import FOLDS, Effort
from .finish import Finished, Finisher
from .growth import Growth, Setting
from .inputs import Channel
from .jitter import jittered
from .objective import Objective, stream_error
from .reservoir import Reservoir, Snapshot

THRIFT = 0.04  # twice the LUTs must remove about 3% of the squared error
OVERSHOOT = 1.25  # a reservoir's price runs this far ahead of the LUTs left after trimming


def merit(error: np.ndarray | float, luts: np.ndarray | float) -> np.ndarray:
    """Lower is better."""
    return np.log(error) + THRIFT * np.log(luts + 20)


@dataclass(frozen=True)
class Draft:
    """A reservoir, its size and the price of a LUT that sets its widths, chosen by validation."""

    snapshot: Snapshot
    size: float
    price: float
    merit: float


@dataclass(frozen=True)
class Trials:
    data: Examples
    channels: list[Channel]
    lengths: tuple[int, int]  # of the sequences that a classifier has to take
    luts: int
    effort: Effort
    options: Options
    seed: int
    tick: Callable[..., None]  # takes the share of a trial that has just been done, if any

    @property
    def sizes(self) -> np.ndarray:
        return np.geomspace(0.02, 1, 48) * OVERSHOOT * self.luts

    def curve(self, setting: Setting, repeat: int) -> np.ndarray:
        """The validation error at each of `sizes`."""
        growth, _, error = self._validated(setting, fold=repeat, stream=repeat)
        errors, best = list[float](), 0.0
        for size in self.sizes:
            stale = size > 2 * best + 500
            while not stale and growth.prices.total < size and growth.step():
                self.tick()
            errors.append(error())
            best = size if errors[-1] == min(errors) else best
            self.tick(1 / len(self.sizes))
        return np.array(errors)

    def choose(self, errors: np.ndarray) -> tuple[Setting, float]:
        """The best setting and size, given validation errors by setting and size."""
        merits = uniform_filter1d(merit(errors, self.sizes), 7, mode="nearest")
        best, at = np.unravel_index(merits.argmin(), merits.shape)
        doubt = self._doubt(float(errors[best, at]), len(self.data) * self.effort.repeats / FOLDS)
        alike = (merits[best] <= merits[best, at] + doubt) & (self.sizes < 2 * self.sizes[at])
        at = np.flatnonzero(alike)[-1]
        still_gaining = at >= len(self.sizes) - 4
        return self.effort.settings[best], self.sizes[-1 if still_gaining else at]

    def draft(self, setting: Setting, size: float, number: int) -> Draft:
        """Grow to `size`, swap weak neurons for better, and choose the widths."""
        growth, (train, check), error = self._validated(setting, fold=0, stream=FOLDS + number)
        tried = []
        for _ in range(self.effort.cycles):
            growth.cycle(size, self.tick)
            tried.append((error(), growth.reservoir.snapshot()))
            self.tick(1 / self.effort.cycles)
        least, snapshot = min(tried[len(tried) // 4 :], key=lambda each: each[0])
        growth.reservoir.restore(snapshot)
        growth = Growth(growth.reservoir, growth.objective, setting, growth.proposals.rng)

        # From the lowest price that thrift allows, up to where features would have to go.
        finisher, prices = self._finisher(growth, train), [THRIFT * least / (size + 20)]
        found = [finisher.within(self.luts, prices[0])]
        while found[-1].price * 2 < growth.bargains().min() and len(found) < 5:
            prices.append(found[-1].price * 2)
            found.append(finisher.at(prices[-1]))
        errors = np.array([_error(each, train, check) for each in found])
        merits = merit(errors, np.array([each.cost.budget for each in found]))
        alike = merits <= merits.min() + self._doubt(errors.min(), len(check))
        return Draft(snapshot, size, prices[alike.argmax()], float(merits.min()))

    def complete(self, setting: Setting, draft: Draft) -> Finisher:
        """Learn from the validation data too. A classifier starts anew, as swaps overfit it."""
        rng, rows = np.random.default_rng([self.seed, 2]), self.effort.rows
        data = jittered(self.data.excerpt(rows), setting.jitter, rng)
        reservoir = Reservoir(data, self.channels, self.lengths[1])
        if not data.classes:
            reservoir.restore(draft.snapshot)
        growth = Growth(reservoir, Objective.of(data), setting, rng)
        for _ in range(cycles := min(self.effort.cycles, 4)):
            growth.cycle(draft.size, self.tick)
            self.tick(1 / cycles)
        return self._finisher(growth, data if data.classes else self.data.excerpt(10 * rows))

    def _validated(
        self, setting: Setting, fold: int, stream: int
    ) -> tuple[Growth, tuple[Examples, Examples], Callable[[], float]]:
        """An empty reservoir, its training and validation data, and its validation error."""
        rng, rows = np.random.default_rng([self.seed, 1, stream]), self.effort.rows
        aside = self.data.aside(1 / FOLDS, self.seed + 1, fold if self.data.classes else 0)
        train = jittered(self.data.subset(~aside).excerpt(rows), setting.jitter, rng)
        check = self.data.subset(aside).excerpt(rows // 2)
        reservoir = Reservoir(train + check, self.channels, self.lengths[1])
        objective = Objective.of(train + check)
        growth = Growth(reservoir, objective.at(slice(len(train))), setting, rng)
        unseen = slice(len(train), None)
        return (
            growth,
            (train, check),
            lambda: objective.at(unseen).error(growth.outputs(reservoir.rows[unseen])),
        )

    def _doubt(self, error: float, checked: float) -> float:
        """The difference in merit that a classifier's few mistakes cannot tell from chance.

        Within it the larger design is taken, since too small a one is the worse slip.
        """
        return 0.5 / np.sqrt(checked * error) if self.data.classes else 0

    def _finisher(self, growth: Growth, data: Examples) -> Finisher:
        return Finisher(growth, data, self.lengths, self.options)


def _error(finished: Finished, train: Examples, check: Examples) -> float:
    """The integer network's own validation error."""
    model = finished.model
    if not check.classes:
        return stream_error(model, check, (train + check).truth.std(0))
    codes, _ = model.encode(check.inputs)
    scores = kernel.run(model.network, codes, model.network.head.outputs, last=True)
    return Objective.of(check).error(scores * finished.logit)
