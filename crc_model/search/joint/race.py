"""Lines of networks compete, and the better half goes on: successive halving.

See Jamieson and Talwalkar, 2016, "Non-stochastic best arm identification and hyperparameter
optimization". They differ in their seed, their loops, their start and their pairs.
"""

from dataclasses import dataclass, replace
from itertools import cycle, islice
from math import inf, log
from random import Random

import numpy as np

from ...examples import Examples
from ...examples.dataset import LEAD
from ...support.defaults import LUTS
from ..quantize import PricedModel
from ..task import SearchTask
from . import tuned
from .fitting import Run
from .growth import Aim, Growth, Milestone
from .loops import Loops, handicap
from .network import TiedNetwork
from .pairs import pairings
from .quantizer import JointQuantizer
from .scaling import Scaling
from .starts import constant, differenced, integrated


@dataclass(frozen=True, eq=False)
class Line:
    """A `network` to grow from. `scale` is the LUTs that each estimated one has turned out to be."""

    scaling: Scaling
    loops: Loops
    by_changes: bool  # whether it first learns the targets' changes
    network: TiedNetwork
    scale: float = 1
    milestones: tuple[Milestone, ...] = ()
    judged: PricedModel | None = None
    merit: float = inf

    @property
    def on_time(self) -> bool:
        return self.merit < inf


def entrants(task: SearchTask, count: int) -> list[Line]:
    options, data = task.options, task.data
    limit = options.logic_ns * tuned.LOOP_MARGIN if options.mhz else tuned.SLOWEST_LOOP
    kinds = [Loops()]
    if options.lanes == 1 and limit >= tuned.LOOP_NS:
        kinds.insert(0, Loops(True, False, limit))
        kinds += [Loops(True, True, limit)] * (task.feedback == "auto")
    steps = np.diff(data.truth, axis=0)
    slow = np.all(steps.var(0) < tuned.SLOW * data.truth.var(0)) and data.timing.stride == 1
    lines = []
    for paired in pairings(data, task.pairs):
        scaling, pairs = Scaling.of(data, task.channels, paired), paired[1].any()
        ways = [(loops, False) for loops in kinds if not (pairs and loops.long)]
        ways += [(loops, True) for loops in kinds if loops.sections and slow and not pairs]
        lines += [Line(scaling, *way, constant(scaling)) for way in ways]
    return list(islice(cycle(lines), max(count, 1)))


def grown(
    task: SearchTask,
    line: Line,
    training: Examples,
    validation: Examples | None,
    work: float,
    stream: tuple[int, ...],
) -> Growth:
    """`stream` tells its random numbers from those of other lines."""
    rng, scaling, network = Random(repr((task.seed, *stream))), line.scaling, line.network
    goal = tuned.SLACK * task.allowed_error**2 * len(scaling.names)
    record, aim = scaling.record(training), Aim(task.luts / task.copies / line.scale, goal)
    if line.by_changes:
        changes, spreads = differenced(record)
        first = Growth(Run(network, changes), None, Aim(aim.luts * 0.8), line.loops, rng)
        first.spend(work / 2, lambda share: task.jobs.tick(share / 2))
        network, work = integrated(first.chosen.network, spreads), work / 2
    unseen = None if validation is None else scaling.record(validation)
    growth = Growth(Run(network, record), unseen, aim, line.loops, rng)
    growth.spend(work, lambda share: task.jobs.tick(share / (1 + line.by_changes)))
    return growth


def advanced(
    task: SearchTask,
    line: Line,
    training: Examples,
    validation: Examples,
    work: float,
    stream: tuple[int, ...],
) -> Line:
    """After more growth, and judged as the integer network that it would give."""
    growth = grown(task, line, training, validation, work, stream)
    chosen = growth.chosen
    quantizer = JointQuantizer(task, line.scaling, chosen.network, training)
    judged = quantizer.at(chosen.price).judged(validation, task.data.truth)
    scale = judged.luts / task.copies / chosen.luts if chosen.luts > tuned.CALIBRATED else 1
    found = Aim(task.luts, growth.aim.goal).merit(judged.verdict.loss, judged.luts)
    found += handicap(chosen.network) + tuned.EXCESS * max(log((judged.luts + 1) / task.luts), 0)
    seen = tuple(each._replace(luts=each.luts * scale) for each in growth.milestones)
    return replace(
        line,
        by_changes=False,
        network=chosen.network,
        scale=float(np.clip(scale, *tuned.SCALES)),
        milestones=line.milestones + seen,
        judged=judged,
        merit=found if judged.on_time else inf,
    )


def race(task: SearchTask, training: Examples, validation: Examples, work: float) -> Line:
    """The winner. Each round has an equal share of the work, and sees more rows than the last."""
    lines = entrants(task, tuned.ENTRANTS[0])
    for number, (count, share) in enumerate(zip(tuned.ENTRANTS, tuned.ROW_SHARES, strict=True)):
        seen = stretches(training, int(share * rows_for(task)))
        each = work / len(tuned.ENTRANTS) / count
        jobs = [
            (task, line, seen, validation, each, (number, at))
            for at, line in enumerate(lines[:count])
        ]
        lines = sorted(task.jobs.run("Fitting jointly", advanced, jobs), key=lambda x: x.merit)
        if DEBUG:
            for x in lines:
                j = x.judged
                print(
                    number,
                    x.loops,
                    x.scaling.paired[1].any(),
                    f"P={len(x.network.weights)} loop={x.network.longest_loop} luts={j.luts} scale={x.scale:.2f} val={j.verdict.error:.5f} merit={x.merit:.3f} steps={len(x.milestones)}",
                )
    return lines[0]


DEBUG = False


def planned_luts(task: SearchTask) -> float:
    """Of a lane. The size that a goal will take is not yet known."""
    return min(task.luts / task.copies, LUTS if task.goal else inf)


def rows_for(task: SearchTask) -> int:
    """Enough to fit as many weights as the budget has room for."""
    return int(np.clip(tuned.ROWS_A_LUT * planned_luts(task) * task.effort**0.5, *tuned.ROWS))


def stretches(data: Examples, rows: int) -> Examples:
    """About so many rows: from all over or, if the targets remember for long, the first."""
    if rows >= len(data):
        return data
    centred, lag = data.truth - data.truth.mean(0), tuned.LONG_MEMORY
    if np.any(np.mean(centred[lag:] * centred[:-lag], 0) > tuned.REMEMBERED * centred.var(0)):
        return data.subset(np.arange(len(data)) < max(rows, tuned.ROWS[1]))
    stretch = len(data) / max(rows // tuned.STRETCH, 2)
    return data.subset(np.arange(len(data)) % stretch < rows / len(data) * stretch, LEAD)
