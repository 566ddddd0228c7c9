"""An anomaly detector: a forecaster of normal data, and an alarm on its smoothed residual.

The score is how far that residual is from its usual level. It rises when a signal gets harder to
forecast, and also when it gets easier, as that of a dead sensor does.
"""

from dataclasses import replace

import numpy as np

from ..circuit import Options, lower
from ..examples import Examples
from ..examples.dataset import LEAD
from ..examples.detection import OperatingPoints
from ..integer import Argmax, Edge, IntegerNetwork, Node, Saturate, Slicer, Stream, kernel
from ..model import Model
from ..readout.rounding import weight_edges
from ..support.progress import Progress
from . import tuned
from .method import search

FEW = "so little normal data places the threshold only roughly; give more, or allow more alarms"


class AnomalySearch:
    """`data` has its own next samples as targets.

    The forecaster learns from a part, and the rest sets the threshold: its residual there is that
    of new data.
    """

    def __init__(
        self,
        data: Examples,
        luts: int,
        false_alarms: float,
        seed: int,
        effort: float,
        options: Options,
        progress: Progress,
    ) -> None:
        self.false_alarms, self.options = false_alarms, options
        parts = int(np.clip(len(data) // (2 * LEAD), 1, tuned.NORMAL_PARTS))
        taught = np.arange(len(data)) * parts / len(data) % 1 < tuned.FORECASTER_SHARE
        self.normal = data.at(~taught)
        steady = len(self.normal) * false_alarms / tuned.EXCURSIONS
        self.shift = int(np.clip(np.log2(steady), *tuned.SMOOTHING_SHIFTS))
        self.caveats = [FEW] if steady < 2**self.shift / 2 else []
        fixed, by_channel = tuned.ALARM_LUTS
        self.alarm_luts = (fixed + by_channel * len(data.input_names)) * options.lanes
        self.found = search(
            data.subset(taught, LEAD),
            max(luts - self.alarm_luts, luts // 4),
            seed=seed,
            effort=effort,
            feedback="off",
            input_bits=tuned.WATCHED_BITS,
            jointly=False,
            options=options,
            progress=progress,
        )

    def within(self, luts: int) -> Model | None:
        """It leaves that model's `forecaster`."""
        room = max(luts - self.alarm_luts, luts // 4)
        while room > 0 and (forecaster := self.found.within(room)):
            self.forecaster, model = forecaster, self._alarm(forecaster)
            own, taken = (lower(m.network, self.options).cost.budget for m in (forecaster, model))
            if taken <= luts:
                return model
            room = own - (taken - luts)
        return None

    def _alarm(self, forecaster: Model) -> Model:
        network, period, shift = forecaster.network, self.options.lanes, self.shift
        nodes, codes = list(network.nodes), forecaster.encode(self.normal.inputs)[0]

        def add(node: Node) -> int:
            nodes.append(node)
            return len(network.inputs) + len(nodes) - 1

        def values(signal: int) -> np.ndarray:
            head = Stream((signal,))
            partial = IntegerNetwork(network.inputs, tuple(nodes), head)
            return kernel.run(partial, codes, head.outputs)[self.normal.rows, 0]

        def distance(signal: int, centre: int, drop: int, high: int) -> tuple[Edge, ...]:
            sides = (
                Node((Edge(signal, s),), -s * centre, Saturate(drop, 0, high)) for s in (1, -1)
            )
            return tuple(Edge(add(side), 1) for side in sides)

        sizes, high = list[Edge](), (1 << tuned.RESIDUAL_BITS) - 1
        pairs = zip(forecaster.inputs, forecaster.outputs, network.head.outputs, strict=True)
        for channel, (heard, forecast, output) in enumerate(pairs):
            field, at = network.inputs[channel], output - len(network.inputs)
            mean = (field.start * heard.scale + heard.offset - forecast.offset) / forecast.scale
            nodes[at] = replace(nodes[at], start=round(mean))
            edges = weight_edges(channel, heard.scale / forecast.scale, field.width)
            errors = values(residual := add(Node((*edges, Edge(output, -1, 1)))))
            centre = int(np.median(errors))
            drop = int(np.log2(max(np.abs(errors - centre).mean() / tuned.RESIDUAL_STEPS, 1)))
            sizes += distance(residual, centre, drop, high)

        # While the forecaster settles, the usual size stands in for the true one.
        waits, most = tuned.SETTLING // period + 1, high * len(sizes) // 2
        own = len(network.inputs) + len(nodes)
        left = add(Node((Edge(own, 1, period),), -1, Saturate(0, 0, waits), waits + 1))
        settling = add(Node((Edge(left, 1),), 0, Saturate(0, 0, 1)))
        muting = Edge(settling, -(2 << most.bit_length()))
        usual = values(size := add(Node((*sizes, muting), 0, Saturate(0, 0, most)))).mean()
        drive = Edge(size, 1), Edge(settling, round(usual))
        leak = Edge(size + 1, 1, period), Edge(size + 1, -1, period, shift)
        most, start = most << shift, round((usual + 0.5) * 2**shift)
        levels = values(level := add(Node(drive + leak, 0, Saturate(0, 0, most), min(start, most))))
        middle = int(np.quantile(levels, [self.false_alarms / 2, 1 - self.false_alarms / 2]).mean())
        drop = int(np.log2(max(levels.std() / tuned.SCORE_STEPS, 1)))
        scores = values(score := add(Node(distance(level, middle, drop, most >> drop))))
        points = OperatingPoints(scores, np.zeros(len(scores), bool))
        slicer = Slicer(score, (int(np.ceil(points.operating_point(self.false_alarms))),), (0, 1))
        head = Argmax(tuple(map(add, slicer.scores())), results="sample", scores=True)
        alarm = IntegerNetwork(network.inputs, tuple(nodes), head)
        return Model(alarm, forecaster.inputs, classes=(0, 1))
