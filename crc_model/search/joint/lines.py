"""The lines of networks that are tried, which differ in their loops, start and pairs."""

from dataclasses import dataclass
from itertools import cycle, islice
from random import Random

import numpy as np

from ...examples import Examples
from ...examples.pairs import Pairs
from ...integer import IntegerNetwork
from ..task import SearchTask
from . import tuned
from .fitting import Run
from .growth import Aim, Growth
from .loops import Loops
from .network import TiedNetwork
from .scaling import Scaling
from .starts import constant, differenced, integrated, of_reservoir


@dataclass(frozen=True, eq=False)
class Line:
    """A `network` to grow from, and where to."""

    task: SearchTask
    scaling: Scaling
    network: TiedNetwork
    aim: Aim
    loops: Loops
    by_changes: bool = False  # whether it first learns the targets' changes

    def grown(
        self, training: Examples, validation: Examples | None, work: float, stream: tuple[int, ...]
    ) -> Growth:
        """`stream` tells its random numbers from those of other lines."""
        task, network, record = self.task, self.network, self.scaling.record(training)
        rng, phases = Random(repr((task.seed, *stream))), 1 + self.by_changes

        def spend(growth: Growth) -> Growth:
            patience = tuned.PATIENCE * task.effort
            growth.spend(work / phases, patience, lambda share: task.jobs.tick(share / phases))
            return growth

        if self.by_changes:
            changes, spreads = differenced(record)
            aim = Aim(self.aim.luts * tuned.CHANGES_SHARE, dsps=self.aim.dsps)
            first = spend(Growth(Run(network, changes), None, aim, self.loops, rng))
            network = integrated(first.chosen.network, spreads)
        unseen = None if validation is None else self.scaling.record(validation)
        return spend(Growth(Run(network, record), unseen, self.aim, self.loops, rng))


def lines(
    task: SearchTask, count: int, reservoir: IntegerNetwork | None = None, floor: float = 0
) -> list[Line]:
    """So many, the likeliest first. One of them starts from a grown `reservoir`, if there is one.

    The loss has a `floor` that no network can lower.
    """
    data, options = task.data, task.options
    goal = tuned.SLACK * task.allowed_error**2 * len(data.target_names)
    aim = Aim(task.luts / task.copies, goal, options.dsps // options.lanes, floor)
    limit = options.logic_ns * tuned.LOOP_MARGIN if options.mhz else tuned.SLOWEST_LOOP
    kinds = [Loops()]
    if options.lanes == 1 and limit >= tuned.LOOP_NS:
        long = [Loops(True, True, limit)] if task.feedback == "auto" else []
        kinds = [Loops(True, False, limit), Loops(), *long]
    changes = np.diff(data.truth, axis=0)[np.diff(data.rows) == 1]
    slow = len(changes) > len(data) / 2 and all(changes.var(0) < tuned.SLOW * data.truth.var(0))

    found, seen = [], Pairs.of(data)
    plain = not (seen.declared and seen.targets.all())  # a lone target cannot read an I or a Q
    for paired in [seen] * bool(seen.targets.any()) + [Pairs.none(data)] * plain:
        scaling, pairs = Scaling.of(data, task.channels, paired), paired.targets.any()
        ways = [(loops, False) for loops in kinds if not (pairs and loops.long)]
        ways += [(loops, True) for loops in kinds if loops.sections and slow and not pairs]
        found += [Line(task, scaling, constant(scaling), aim, *way) for way in ways]
    found = list(islice(cycle(found), count))
    if reservoir and plain:
        loops = kinds[0] if slow else Loops()
        network = of_reservoir(reservoir, scaling, data.excerpt(tuned.SAMPLED), loops)
        found[-1] = Line(task, scaling, network, aim, loops)
    return found
