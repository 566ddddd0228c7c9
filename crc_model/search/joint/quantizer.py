"""From a jointly fitted network to an integer one, at any price of a LUT."""

from dataclasses import replace

import numpy as np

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

    def model(self, price: float) -> Model:
        fit, data = self.fit, self.data
        for _ in range(tuned.PRUNINGS):
            if not (run := pruned(fit, Area(fit, price), price)):
                break
            fit = fitted(simplified(run) or run, 2)
            self.tick()
        widths = np.array([channel.width for channel in self.scaling.channels])
        model = export(rounded(fit, price, widths), self.scaling)
        errors = np.mean(data.truth - model.answers(data), 0).tolist()
        codecs = zip(model.outputs, errors, strict=True)
        outputs = tuple(replace(codec, offset=codec.offset + error) for codec, error in codecs)
        return replace(model, outputs=outputs).timed(data.timing)
