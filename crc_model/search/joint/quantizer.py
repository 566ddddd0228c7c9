"""From a jointly fitted network to an integer one, at any price of a LUT."""

from dataclasses import replace

import numpy as np

from ...circuit import Circuit
from ...examples import Examples
from ...model import Model
from ..quantize import Quantizer
from ..task import SearchTask
from . import tuned
from .area import Area
from .export import export
from .fitting import Run, fitted
from .network import TiedNetwork
from .pruning import pruned
from .rounding import rounded
from .scaling import Scaling
from .simplify import simplified


class JointQuantizer(Quantizer):
    """The higher the price, the fewer the links, the bits and the digits."""

    def __init__(
        self, task: SearchTask, scaling: Scaling, network: TiedNetwork, data: Examples
    ) -> None:
        super().__init__(data, task.loss, task.options)
        self.scaling, self.tick = scaling, task.jobs.tick
        self.fit = fitted(Run(network, scaling.record(data)), tuned.STEPS)

    def size(self, circuit: Circuit) -> int:
        """Narrow terms in wide sums fill places that a count of LUTs does not show."""
        return max(circuit.cost.budget, round(circuit.sites / tuned.SITES_A_LUT))

    def model(self, price: float) -> Model:
        fit, data, dsps = self.fit, self.data, self.options.dsps // self.options.lanes
        for _ in range(tuned.PRUNINGS):
            if not (run := pruned(fit, Area(fit, price, dsps), price)):
                break
            fit = fitted(simplified(run) or run, 2)
            self.tick()
        widths = np.array([channel.width for channel in self.scaling.channels])
        model = export(rounded(fit, price, widths), self.scaling, dsps)
        return _calibrated(model, data, self.scaling).timed(data.timing)


def _calibrated(model: Model, data: Examples, scaling: Scaling) -> Model:
    """With outputs that are right on average.

    Where the gain has drifted all through the data, as an amplifier's does while it warms up, the
    outputs take that of its last part: new data will come later still.
    """
    answers = model.answers(data)
    mean, errors = answers.mean(0), data.truth - answers
    swings, misses = (
        (answers - mean) / scaling.deviations,
        (errors - errors.mean(0)) / scaling.deviations,
    )
    parts = np.array_split(np.arange(len(data)), tuned.DRIFT_PARTS)
    gains = [np.sum(swings[at] * misses[at]) / (np.sum(swings[at] ** 2) + 1e-300) for at in parts]
    rises = np.sign(np.subtract.outer(gains, gains))[np.tril_indices(len(gains), -1)]
    drifts = abs(rises.mean()) > tuned.DRIFTING  # Kendall's tau against time
    gain = 1 + drifts * float(np.clip(np.mean(gains[-2:]), -0.5, 0.5))
    offsets = mean + errors.mean(0) + gain * (np.array([c.offset for c in model.outputs]) - mean)
    codecs = zip(model.outputs, offsets.tolist(), strict=True)
    outputs = tuple(
        replace(codec, scale=codec.scale * gain, offset=offset) for codec, offset in codecs
    )
    return replace(model, outputs=outputs)
