"""Model selection: validation chooses a reservoir's regularisation, size and widths."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from scipy.ndimage import uniform_filter1d

from ..examples import Examples
from ..integer import IntegerNetwork
from . import tuned
from .effort import Setting, effort_for
from .export import export
from .losses import Verdict
from .quantize import Quantizer, Tradeoff, merit, thrifty_price
from .reservoir import EMPTY, GrowingReservoir, Snapshot
from .reservoir_quantizer import ReservoirQuantizer
from .selection import ForwardSelection
from .task import SearchTask


@dataclass(frozen=True, eq=False)
class Draft:
    """A size, the price of a LUT that sets the widths, and perhaps a reservoir to go on from."""

    size: float
    price: float
    merit: float = 0  # lower is better
    snapshot: Snapshot = EMPTY


class ModelSelection:
    """For networks with no feedback. Its work is shared out for a design of `planned` LUTs."""

    def __init__(self, task: SearchTask, planned: int) -> None:
        self.task, self.effort, self.tick = task, effort_for(task, planned), task.jobs.tick
        largest = tuned.OVERSHOOT * task.luts / task.copies
        first = min(tuned.FIRST_SHARE * largest, tuned.FIRST_LUTS)
        self.sizes = np.geomspace(first, largest, tuned.SIZES)  # estimated areas of one lane
        self.grown: dict[tuple[Setting, int], list[Snapshot]] = {}  # by repeat, at each size

    def compare(self, enough: float) -> np.ndarray:
        """Validation losses, errors and bounds, by setting and size."""
        settings, repeats = self.effort.settings, self.effort.repeats
        tried = list(product(settings, range(repeats), [enough]))
        curves = self.task.jobs.run("Comparing settings", self._curve, tried)
        return np.moveaxis(np.reshape(curves, (len(settings), repeats, -1, 3)).mean(1), -1, 0)

    def _curve(self, setting: Setting, repeat: int, enough: float) -> list[Verdict]:
        """The verdict at each of `sizes`. Selection ends once the bound is down to `enough`."""
        selection, _, _ = self.start(setting, fold=repeat, stream=repeat)
        judged, best, self.grown[setting, repeat] = list[Verdict](), 0.0, []
        for size in self.sizes:
            futile = size > tuned.FUTILE_FACTOR * best + tuned.FUTILE_LUTS
            over = futile or (bool(judged) and judged[-1].bound <= enough)
            while not over and selection.area.total < size and selection.step():
                self.tick()
            judged.append(selection.validate())
            self.grown[setting, repeat].append(selection.reservoir.snapshot())
            best = size if judged[-1] == min(judged) else best
            self.tick(1 / tuned.SIZES)
        return judged

    def glance(self) -> tuple[float, IntegerNetwork]:
        """From two runs with no swaps: the merit that growth promises, and a reservoir that leaves
        room in the budget, with its features for outputs."""
        task, effort = self.task, self.effort
        self.effort = replace(effort, settings=effort.settings[::2], repeats=1)
        merits = merit(self.compare(0)[0], self.sizes / tuned.OVERSHOOT)
        roomy = merits[:, self.sizes <= tuned.GROWN_SHARE * self.sizes[-1]]
        setting, at = np.unravel_index(roomy.argmin(), roomy.shape)
        snapshot = self.grown[self.effort.settings[setting], 0][at]
        self.effort = effort
        reservoir = GrowingReservoir(task.data.excerpt(1), task.channels, 1, snapshot)
        network, _ = export(reservoir, reservoir.features, np.zeros(reservoir.size, int))
        return float(merits.min()), network

    def tradeoff(self, errors: np.ndarray) -> Tradeoff:
        """Only where the reservoir grew."""
        grew = np.append(True, np.diff(errors) != 0)
        luts = self.sizes[grew] * self.task.copies / tuned.OVERSHOOT
        return tuple(zip(map(round, luts), map(self.task.loss.score, errors[grew]), strict=True))

    def choose(self, losses: np.ndarray) -> tuple[int, int]:
        """Where the best setting and size are, in validation losses by setting and size.

        A classifier's few mistakes tell little. Of what chance cannot tell from the best, it takes
        the most regularised setting and then the larger size, as those are the lesser slips.
        """
        merits = uniform_filter1d(merit(losses, self.sizes), tuned.SMOOTHED, mode="nearest")
        validated = len(self.task.data) * self.effort.repeats / tuned.FOLDS
        doubt = self.task.loss.doubt / np.sqrt(losses.flat[merits.argmin()] * validated)
        best = np.flatnonzero(merits.min(1) <= merits.min() + doubt)[-1]
        at = merits[best].argmin()
        near = self.sizes < tuned.ALIKE * self.sizes[at]
        at = np.flatnonzero(near & (merits[best] <= merits[best, at] + doubt))[-1]
        still_gaining = at >= tuned.SIZES - tuned.STILL_GAINING
        return int(best), tuned.SIZES - 1 if still_gaining else int(at)

    def draft(self, setting: Setting, size: float, number: int) -> Draft:
        """Grow to `size`, swap weak neurons for better, and choose the widths."""
        selection, training, validation = self.start(setting, fold=0, stream=tuned.FOLDS + number)
        tried = []
        for _ in range(self.effort.cycles):
            selection.cycle(size, self.tick)
            tried.append((selection.validate().loss, selection.reservoir.snapshot()))
            self.tick(1 / self.effort.cycles)
            past = [loss for loss, _ in tried]
            earlier, lately = past[: -tuned.PATIENCE], past[-tuned.PATIENCE :]
            if min(earlier, default=np.inf) < tuned.PROGRESS * min(lately):
                break
        least, snapshot = min(tried[int(len(tried) * tuned.UNSETTLED) :], key=lambda each: each[0])
        selection.restore(snapshot)

        # From the lowest price that thrift allows, up to where features would have to go.
        quantizer = ReservoirQuantizer(selection, training)
        prices = [thrifty_price(least, size)]
        found = [quantizer.within(self.task.luts, prices[0])]
        while found[-1].price * 2 < selection.bargains().min() and len(found) < tuned.PRICES:
            prices.append(found[-1].price * 2)
            found.append(quantizer.at(prices[-1]))
        known = (training + validation).truth
        merits = [each.judged(validation, known).merit for each in found]
        return Draft(size, prices[np.argmin(merits)], min(merits), snapshot)

    def complete(self, setting: Setting, draft: Draft) -> Quantizer:
        """Learn from the validation data too, unless that is to set a detector's threshold."""
        task, rows = self.task, self.effort.rows
        rng = np.random.default_rng([task.seed, 2])
        taught = ~self.validated | (not task.detects)
        data = self._taught(taught, setting, rng)
        selection = ForwardSelection(task, data, setting, rng, grown=draft.snapshot)
        cycles = min(self.effort.cycles, tuned.LAST_CYCLES) * (2 if setting.copies else 1)
        for _ in range(cycles):
            selection.cycle(draft.size, self.tick)
            self.tick(1 / cycles)
        if not (data.per_sequence or data.classes):  # rows are cheap, and have no copies
            data = self.task.data.excerpt(tuned.READOUT_ROWS * rows)
        return ReservoirQuantizer(selection, data)

    def start(
        self, setting: Setting, fold: int, stream: int
    ) -> tuple[ForwardSelection, Examples, Examples]:
        """An empty reservoir, its training data, and the fold that is set aside for validation."""
        task, rows = self.task, self.effort.rows
        rng = np.random.default_rng([task.seed, 1, stream])
        aside = self._aside(fold)
        training = self._taught(~aside, setting, rng)
        validation = task.excerpt(aside, rows // 2)
        selection = ForwardSelection(task, training + validation, setting, rng, len(training))
        return selection, training, validation

    @property
    def validated(self) -> np.ndarray:
        """A mask of the rows on which `compare` judges."""
        return np.any([self._aside(fold) for fold in range(self.effort.repeats)], 0)

    def _taught(self, among: np.ndarray, setting: Setting, rng: np.random.Generator) -> Examples:
        data, drift = self.task.excerpt(among, self.effort.rows), self.task.drift
        return drift(data, rng) if drift else jittered(data, setting.copies, rng)

    def _aside(self, fold: int) -> np.ndarray:
        data = self.task.data
        return data.aside(1 / tuned.FOLDS, self.task.seed + 1, fold * data.per_sequence)


def jittered(data: Examples, copies: int, rng: np.random.Generator) -> Examples:
    """Data augmentation: add copies in which each channel is noisy and moved as a whole, and moved
    again by part of the difference between two sequences of the same class."""
    if not copies:
        return data
    scale, found = tuned.NOISE * np.concatenate(data.inputs).std(0), data

    def disturbed(sequence: np.ndarray, label: int) -> np.ndarray:
        pair = (data.inputs[at] for at in rng.choice(np.flatnonzero(data.truth == label), 2))
        a, b = (x[np.linspace(0, len(x) - 1, len(sequence)).round().astype(int)] for x in pair)
        noise = rng.normal(size=sequence.shape) / 2 + rng.normal(size=len(scale))
        return sequence + scale * noise + tuned.DIFFERENCE * (a - b)

    for _ in range(copies):
        found += replace(data, inputs=list(map(disturbed, data.inputs, data.truth, strict=True)))
    return found
