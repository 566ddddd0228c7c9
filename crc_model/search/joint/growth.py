"""Stepwise search: add what pays most, fit every weight anew, and drop what no longer pays.

Where that stalls, some unit is cut out at random and the search goes on from there. This is
iterated local search (Lourenço, Martin and Stützle, 2003, "Iterated local search").
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import exp, log
from random import Random
from typing import NamedTuple

import numpy as np

from ..quantize import merit, thrifty_price
from ..tuned import BASE_LUTS
from . import tuned
from .area import Area
from .fitting import Quadratic, Record, Run, fitted
from .loops import Loops
from .network import TiedNetwork
from .pruning import amputated, pruned
from .selection import Selection
from .simplify import simplified


class Aim(NamedTuple):
    """The least loss within an estimated area of `luts`, or the least area for a `goal` of loss.

    A `floor` is loss that lies outside the record, and beside which a small gain is worth nothing.
    """

    luts: float
    goal: float = 0
    dsps: int = 0
    floor: float = 0

    def merit(self, loss: float, luts: float) -> float:
        """Lower is better."""
        if not self.goal:
            return float(merit(loss + self.floor, luts))
        return log(luts + BASE_LUTS) + tuned.SHORTFALL * max(log(loss / self.goal), 0)


@dataclass(frozen=True)
class Priced:
    """A fitted network, at the lowest price of a LUT that thrift and the aim allow."""

    model: Quadratic
    aim: Aim
    price: float
    area: Area

    @classmethod
    def of(cls, model: Quadratic, aim: Aim) -> Priced:
        loss, luts = model.run.loss, aim.luts
        for _ in range(2):
            spare = (aim.goal - loss) / tuned.QUANTIZATION / (luts + 1)
            area = Area(model, price := max(thrifty_price(loss + aim.floor, luts), spare), aim.dsps)
            luts = min(area.total, aim.luts)
        slope = area.total / 20  # the LUTs that go when the price grows e-fold: a first guess
        for _ in range(tuned.REPRICINGS):
            if area.total < aim.luts * 1.003:
                break
            stride = min((area.total - aim.luts) / slope, 3)
            last, area = area, Area(model, price := price * exp(stride), aim.dsps)
            slope = max((last.total - area.total) / stride, last.total / 100)
        return cls(model, aim, price, area)

    @property
    def run(self) -> Run:
        return self.model.run

    @property
    def noise(self) -> float:
        """The loss that truncation and rounding will add."""
        return tuned.QUANTIZATION * self.price * self.area.total

    @property
    def merit(self) -> float:
        loss = self.run.loss + self.noise
        chance = self.run.toll * len(self.model.free) / (loss + self.aim.floor)
        return self.aim.merit(loss, self.area.total) + chance


class Milestone(NamedTuple):
    """A network that was found on the way, and its loss on validation data once rounded."""

    merit: float
    network: TiedNetwork
    price: float
    luts: float
    loss: float


class Growth:
    """One line of networks. The `validation` data only judges them, and never steers it."""

    def __init__(
        self, run: Run, validation: Record | None, aim: Aim, loops: Loops, rng: Random
    ) -> None:
        self.validation, self.aim, self.loops, self.rng = validation, aim, loops, rng
        self.best = self.now = Priced.of(fitted(run, tuned.FIRST_STEPS), aim)
        self.stalled, self.record, self.milestones = 0, self.now.merit, list[Milestone]()
        self._note()

    @property
    def chosen(self) -> Milestone:
        return min(self.milestones, key=lambda each: each.merit)

    def spend(self, work: float, patience: float, tick: Callable[[float], None]) -> None:
        """Take steps for about so many nanoseconds, telling the share of them that each took."""
        spent, since, record = 0.0, 0, self.best.merit
        while spent < work and since < max(patience, 2 * tuned.STALL):
            spent += (cost := _work(self.now.run))
            self._step()
            tick(cost / work)
            since += 1
            if self.best.merit < record - tuned.PROGRESS:
                since, record = 0, self.best.merit

    def _step(self) -> None:
        now, best = self.now, self.best
        if self.stalled >= tuned.STALL:
            near = now.merit < best.merit + tuned.WANDER * self.rng.random()
            base = now if near else best
            model = fitted(amputated(base.model, base.area, self.rng), tuned.STEPS)
            now, self.stalled, self.record = Priced.of(model, self.aim), 0, np.inf
        price = min(now.price, tuned.DEARER * best.price * now.run.loss / best.run.loss)
        selection = Selection(now.model, now.area, price, self.rng, self.loops)
        network, bargain = selection.grown(2 + len(now.model.free) // tuned.BATCH)
        model = fitted(Run(network, now.run.record), tuned.STEPS)

        # What is far worse than the latest bargain goes too, to make room for more like it.
        gain, now = model.run.loss / now.run.loss, Priced.of(model, self.aim)
        price = min(now.price, (now.price * price * gain) ** 0.5)
        run = pruned(model, now.area, max(price, tuned.FLOAT * bargain * gain))
        if run := simplified(run or model.run) or run:
            now = Priced.of(fitted(run, 1), self.aim)
        if not now.merit < best.merit + tuned.LOST:
            now = best
        self.stalled = 0 if now.merit < self.record - tuned.PROGRESS else self.stalled + 1
        self.now, self.record = now, min(self.record, now.merit)
        self.best = min(best, now, key=lambda each: each.merit)
        self._note()

    def _note(self) -> None:
        now, network = self.now, self.now.run.network.bare()
        loss, found = now.run.loss + now.noise, now.merit
        if self.validation:
            loss = Run(network, self.validation).loss + now.noise
            found = self.aim.merit(loss, now.area.total)
        self.milestones.append(Milestone(found, network, now.price, now.area.total, loss))


def _work(run: Run) -> float:
    fixed, by_weight, by_sample, by_edge, doubling = tuned.STEP_WORK
    weights, samples = len(run.network.weights), run.values.shape[1]
    edges = len(run.network.edges) + tuned.OUTPUT_EDGES * len(run.network.outputs)
    return (
        fixed
        + by_weight * weights
        + samples * (by_sample + by_edge * edges * (1 + weights / doubling))
    )
