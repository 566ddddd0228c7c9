"""Integer networks at any price of a LUT, and what a search hands back.

The price is a Lagrange multiplier: the loss that one LUT has to remove.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import threadpool_limits

from ..circuit import Circuit, Options, lower
from ..examples import Examples
from ..model import Model
from ..readout.multiplied import with_dsp_weights
from ..readout.price import lowest_price
from . import tuned
from .losses import Loss, Verdict

Tradeoff = tuple[tuple[int, float], ...]
UNJUDGED = Verdict(np.inf, np.inf, np.inf)


def merit(loss: np.ndarray | float, luts: np.ndarray | float) -> np.ndarray:
    """Of a design, by the rule of thrift. Lower is better."""
    return np.log(loss) + tuned.THRIFT * np.log(luts + tuned.BASE_LUTS)


def thrifty_price(loss: float, size: float) -> float:
    """The least that a LUT has to be worth, by the same rule."""
    return tuned.THRIFT * loss / (size + tuned.BASE_LUTS)


@dataclass(frozen=True)
class PricedModel:
    quantizer: Quantizer
    price: float
    model: Model
    luts: int  # what it takes of a budget
    on_time: bool  # whether the delay model expects it to meet the clock
    squeezed: bool = False  # whether a budget has raised the price
    verdict: Verdict = UNJUDGED

    @property
    def merit(self) -> float:
        return float(merit(self.verdict.loss, self.luts))

    def judged(self, validation: Examples, known: np.ndarray) -> PricedModel:
        """With its verdict, and without a teacher's inputs. `known` is the truth that scales it."""
        own = [x[:, : len(self.model.inputs)] for x in validation.inputs]
        answers = self.model.answers(replace(validation, inputs=own))
        loss = self.quantizer.loss
        return replace(self, verdict=loss.judge_answers(answers, validation, known))

    def fits(self, luts: int) -> bool:
        """Squeezed to a constant output, a network is no use."""
        network = self.model.network
        outputs = [network.slicer.signal] if network.slicer else network.head.outputs
        read = (edge.source for output in outputs for edge in network.node(output).edges)
        constant = not network.ancestors(read)
        return self.luts <= luts and not (self.squeezed and constant)


class Quantizer(ABC):
    """Turns what was fitted to `data` into integer networks, and remembers their sizes."""

    def __init__(self, data: Examples, loss: Loss, options: Options) -> None:
        self.data, self.loss, self.options = data, loss, options
        self.built: dict[float, tuple[Model, int, bool]] = {}

    @abstractmethod
    def model(self, price: float) -> Model:
        """The higher the price, the smaller and coarser."""

    def size(self, circuit: Circuit) -> int:
        """What it takes of a budget."""
        return circuit.cost.budget

    def at(self, price: float) -> PricedModel:
        if price not in self.built:
            model, options = self.model(price), self.options
            model = with_dsp_weights(model, options.dsps // options.lanes)
            circuit = lower(model.network, options)
            on_time = not options.mhz or circuit.megahertz >= options.mhz
            self.built[price] = model, self.size(circuit), on_time
        return PricedModel(self, price, *self.built[price])

    def within(self, luts: int, least: float, tries: int = 5) -> PricedModel:
        """The network at the lowest price from `least` up that fits, else the smallest there is."""
        price = lowest_price(lambda each: self.at(each).luts, luts, least, tries)
        return replace(self.at(price), squeezed=price > least)


@dataclass(frozen=True)
class SearchResult:
    """What a search hands back: a way to finish its reservoir for any budget."""

    finish: Callable[[int], PricedModel | None]
    quantizer: Quantizer
    tradeoff: Tradeoff  # estimated LUTs, and the NRMSE or accuracy that validation found there
    assured: bool = True  # whether a goal was reached with its margin
    calibrate: Callable[[Model], Model] = lambda model: model  # sets a detector's threshold

    def within(self, luts: int) -> Model | None:
        """The best model that the cost model puts within `luts`, if that leaves any."""
        with threadpool_limits(1):
            found = self.finish(luts)
        return self.calibrate(found.model) if found and found.fits(luts) else None

    def stages(self, held_out: Examples) -> dict[str, dict[str, float]]:
        """The score of the same reservoir, with bits and digits to spare."""
        with threadpool_limits(1):
            untrimmed = self.quantizer.model(min(self.quantizer.built) / tuned.UNTRIMMED)
        return {"Untrimmed": self.calibrate(untrimmed).score(held_out)}

    def folds(self) -> list[tuple[Model, Examples]]:
        """None, as it has left the spare examples for the report."""
        return []
