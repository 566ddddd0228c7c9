"""Lines of networks compete, and the better ones go on with more rows.

This is successive halving (Jamieson and Talwalkar, 2016, "Non-stochastic best arm identification
and hyperparameter optimization"). Each is judged as the integer network that it would give.
"""

from dataclasses import dataclass, replace
from math import inf, log

import numpy as np

from ...examples import Examples
from ...model import Model
from ..quantize import PricedModel
from . import tuned
from .growth import Growth, Milestone
from .lines import Line
from .loops import handicap
from .quantizer import JointQuantizer
from .rows import Rows


@dataclass(frozen=True, eq=False)
class Standing:
    """A `line` to go on with, and how its best network has done."""

    line: Line
    judged: PricedModel
    merit: float  # lower is better, and it is infinite for one that may not be delivered
    milestones: tuple[Milestone, ...]  # with areas in LUTs of the cost model


def race(lines: list[Line], rows: Rows, parts: tuple[Examples, ...], work: float) -> Standing:
    """The winner, on the `parts` of `Rows.split`. Each round has an equal share of the work."""
    task, (training, validation, unbroken) = lines[0].task, parts
    rounds = [(min(count, len(lines)), share) for count, share in tuned.ROUNDS]
    rounds = list(dict(rounds).items())  # of rounds with as many lines, the last

    def advance(
        line: Line, earlier: tuple[Milestone, ...], seen: Examples, count: int, number: int
    ) -> Standing:
        growth = line.grown(seen, validation, work / len(rounds) / count, (count, number))
        return standing(line, growth, seen, unbroken, earlier)

    entries = [(line, tuple[Milestone, ...]()) for line in lines]
    for count, share in rounds:
        seen = rows.of(training, share)
        jobs = [(*entry, seen, count, number) for number, entry in enumerate(entries[:count])]
        found = sorted(task.jobs.run("Fitting jointly", advance, jobs), key=lambda x: x.merit)
        entries = [(each.line, each.milestones) for each in found]
    return found[0]


def standing(
    line: Line,
    growth: Growth,
    training: Examples,
    validation: Examples,
    earlier: tuple[Milestone, ...] = (),
) -> Standing:
    """The line's estimates of area are corrected by what its network has turned out to take."""
    task, chosen, budget = line.task, growth.chosen, line.task.luts / line.task.copies
    quantizer = JointQuantizer(task, line.scaling, chosen.network, training)
    judged = quantizer.at(chosen.price).judged(validation, task.data.truth)
    luts = judged.luts / task.copies
    merit = line.aim.merit(judged.verdict.loss, luts) + handicap(chosen.network)
    merit += tuned.EXCESS * max(log((luts + 1) / budget), 0)
    latches = chosen.network.may_latch and not recovers(judged.model, validation)

    scale = (
        float(np.clip(luts / chosen.luts, *tuned.SCALES)) if chosen.luts > tuned.CALIBRATED else 1
    )
    seen = tuple(each._replace(luts=each.luts * scale * task.copies) for each in growth.milestones)
    aim = line.aim._replace(luts=budget / scale)
    line = replace(line, network=chosen.network, aim=aim, by_changes=False)
    return Standing(line, judged, merit if judged.on_time and not latches else inf, earlier + seen)


def recovers(model: Model, data: Examples) -> bool:
    """Whether bursts of extreme inputs leave no lasting error, as a loop that latches would."""
    rng = np.random.default_rng(0)
    longest = data.subset(data.series_of_rows == data.lengths.argmax())
    [codes], limits = (
        model.encode(longest.inputs)[0],
        np.array([x.range for x in model.network.inputs]),
    )
    rows, truth = (each[len(longest) // 2 :] for each in (longest.rows, longest.truth))
    held = np.repeat(rng.integers(2, size=(tuned.BURST // 10, len(limits))), 10, 0)
    bursts = [codes[:0]] + [
        limits[range(len(limits)), each] for each in (held, 0 * held, 0 * held + 1)
    ]
    answers = (model.run([np.vstack([burst, codes])])[len(burst) + rows] for burst in bursts)
    usual, *after = (np.sum((each - truth) ** 2) for each in answers)
    return max(after) <= tuned.RECOVERED * usual
