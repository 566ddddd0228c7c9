"""For a class at every sample, small reservoirs choose the readout, the reach and the drift."""

from dataclasses import replace
from itertools import product

import numpy as np

from ..integer import kernel
from . import tuned
from .drift import Drift
from .mining import misses
from .model_selection import ModelSelection
from .quantize import Quantizer, thrifty_price
from .reservoir_quantizer import ReservoirQuantizer
from .task import SearchTask


def piloted(task: SearchTask) -> SearchTask:
    """The task as its best pilot had it, and with the rows that this one missed."""
    data, size = task.data, tuned.PILOT_SHARE * task.luts / task.copies
    forms = [True, False][: 1 + (len(data.classes or ()) > 2)]
    far = (
        data.lengths.max() > 4 * tuned.LONG_DELAY and task.options.lanes == 1
    )  # as shift registers
    reaches = [task.reach, tuned.LONG_DELAY][: 1 + far]

    tried: list[tuple[bool, int, Drift | None]] = list(product(forms, reaches, [None]))
    if data.rare is not None and (drift := Drift.of(data)):
        tried.append((True, reaches[-1], drift))

    def pilot(sliced: bool, reach: int, drift: Drift | None) -> tuple[float, SearchTask, Quantizer]:
        own = replace(task, sliced=sliced, reach=reach, drift=drift)
        trials = ModelSelection(own, task.luts)
        selection, training, _ = trials.start(trials.effort.settings[0], fold=0, stream=0)
        most = selection.area.total + size  # what many scores take comes on top
        while selection.area.total < most and selection.step():
            task.jobs.tick()
        task.jobs.tick(1)
        handicap = tuned.PILOT_GAIN ** ((not sliced) + (reach > task.reach))
        loss = selection.validate().loss * (1 / tuned.DRIFTING if drift else handicap)
        return loss, own, ReservoirQuantizer(selection, training)

    found = task.jobs.run("Trying readouts", pilot, tried)
    loss, best, quantizer = min(found, key=lambda each: each[0])
    if best.drift or data.lengths.sum() <= tuned.SPAN * tuned.MAX_ROWS // 2:
        return best  # under drift other rows are hard, and short data is seen whole
    model = quantizer.model(thrifty_price(loss, size))
    scores = kernel.run(model.network, model.encode(data.inputs)[0], model.network.head.outputs)
    return replace(
        best, missed=misses(scores[data.rows] * np.float64(model.score_scale), data.truth)
    )
