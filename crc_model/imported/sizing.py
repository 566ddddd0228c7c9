"""Find the fewest neurons and the coarsest integers that still pass validation."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import tee

import numpy as np

from ..circuit import Cost, lower
from ..progress import Progress
from .calibration import Calibration
from .lessons import Lesson
from .quantize import Quantized, Settings
from .thinning import thinned
from .tuning import tuned, work

FEWEST, GROWTH = 6, 1.5  # the neuron counts that are tried
TUNING_WORK = 2.5e11  # multiplications for all of them together
LEAST_STEPS, MOST_STEPS = 15, 60
TUNING_SHARE = 0.7  # of the tolerance, on the data that is tuned on
THINNING_SHARE = 0.9  # of the aim, so that rounding has the rest
LENIENCIES = 1, 0.15
LUTS_PER_NEURON = 150  # only to guess a first price
STRIDE, STRIDES, HALVINGS = 6, 8, 3


@dataclass(frozen=True)
class Found:
    quantized: Quantized
    cost: Cost
    neurons: int


@dataclass
class Sizing:
    """`closest` is the least deviation that validation has seen of an integer network."""

    whole: Calibration
    quantize: Callable[[Calibration, Settings], Quantized]
    keep: int | None
    bits: int | None
    seed: int
    progress: Progress
    closest: float = np.inf

    def __post_init__(self) -> None:
        self._tuned = self._networks()

    def smallest(self, checks: list[Lesson], aim: float) -> Found | None:
        """The cheapest network found that deviates by `aim` at most on each of `checks`."""
        self.closest = np.inf
        self._tuned, networks = tee(self._tuned)  # so that no network is tuned twice
        for seen in networks:
            network = seen.network
            outputs = (network.run(each.inputs).values[:, network.outputs] for each in checks)
            close = max(map(Lesson.deviation, checks, outputs)) <= THINNING_SHARE * aim
            if (close or self.keep or seen is self.whole) and (
                found := self._coarsest(seen, checks, aim)
            ):
                return found
        return None

    def _networks(self) -> Iterator[Calibration]:
        """Ever more neurons while tuning them is affordable, and then the model as it is."""
        whole, left = self.whole, TUNING_WORK
        units, keep = whole.network.units, self.keep or FEWEST
        while keep < units if self.keep else 2 * keep <= units:
            self.progress(f"Tuning {keep} of {units} neurons", 1 - left / TUNING_WORK)
            network = thinned(whole, keep, self.seed)
            each = work(network, whole.lesson)
            steps = min(int(left // each), MOST_STEPS)
            if steps < LEAST_STEPS and not self.keep:
                break
            goal = 0 if self.keep else TUNING_SHARE * whole.tolerance
            network, steps = tuned(network, whole.lesson, whole.tolerance, steps, goal)
            left -= steps * each
            yield Calibration.of(network, whole.lesson, whole.tolerance)
            if self.keep:
                return
            keep = int(keep * GROWTH)
        yield whole

    def _coarsest(self, seen: Calibration, checks: list[Lesson], aim: float) -> Found | None:
        neurons = seen.network.units
        price, found = aim**2 / (LUTS_PER_NEURON * max(neurons, 1)), []
        for number, leniency in enumerate(LENIENCIES):
            self.progress(f"Choosing widths for {neurons} neurons", number / len(LENIENCIES))
            passed: dict[float, Quantized] = {}

            def passes(price: float, leniency: float = leniency, passed: dict = passed) -> bool:
                attempt = self.quantize(seen, Settings(price, leniency, self.bits))
                deviation = max(each.deviation(attempt.predict(each.inputs)) for each in checks)
                self.closest = min(self.closest, deviation)
                if deviation <= aim:
                    passed[price] = attempt
                return deviation <= aim

            if not (price := _highest(passes, price)):
                break
            found.append(Found(passed[price], lower(passed[price].model.network).cost, neurons))
        return min(found, key=lambda each: each.cost.budget, default=None)


def _highest(passes: Callable[[float], bool], guess: float) -> float:
    """Nearly the highest price that passes, or 0."""
    low, high = 0.0, np.inf
    for _ in range(STRIDES):
        low, high = (guess, high) if passes(guess) else (low, guess)
        if low and high < np.inf:
            for _ in range(HALVINGS):
                guess = (low * high) ** 0.5
                low, high = (guess, high) if passes(guess) else (low, guess)
            break
        guess = guess * STRIDE if low else guess / STRIDE
    return low
