"""The reverse question: the fewest LUTs with which the validation data reaches a goal.

A goal is the largest error allowed: an NRMSE, or a share of misses. The search holds the
error's bound to it, and delivers what it finds as it was validated.
"""

from copy import deepcopy
from itertools import chain

import numpy as np

from ..examples import Examples
from ..readout.price import HIGHEST_PRICE, highest_price
from ..support.defaults import LUTS
from ..support.errors import CrcError
from . import tuned
from .feedback import LoopTrials, promising_loop, required_loop
from .joint import JointSearch, can_fit_jointly
from .model_selection import Draft, ModelSelection
from .quantize import PricedModel, Quantizer, SearchResult, Tradeoff, thrifty_price
from .reservoir_quantizer import ReservoirQuantizer
from .task import SearchTask


class OutOfReach(CrcError):
    """No grown reservoir reached the goal."""


def smallest(task: SearchTask) -> SearchResult:
    goal = task.allowed_error
    tradeoff: Tradeoff = ()
    if task.must_feed_back:
        found = _with_feedback(required_loop(task))
    else:
        trials = ModelSelection(task, min(task.luts, LUTS))  # the goal's size is not yet known
        losses, errors, bounds = trials.compare(tuned.SLACK * goal)
        reached = np.argwhere(goal >= bounds.T)
        chosen, at = reached[0][::-1] if len(reached) else trials.choose(losses)
        grown = trials.sizes[at] * task.copies if len(reached) else np.inf
        found, tradeoff = _jointly(task) if can_fit_jointly(task) else ([], ())
        if _fewest(found, goal) >= tuned.SHRUNK * grown:
            starts = [(task, chosen, trials.sizes[at], n) for n in range(tuned.DESCENTS)]
            found += chain(*task.jobs.run("Shrinking", _descend, starts))
            tradeoff = (
                trials.tradeoff(errors[chosen]) if task.data.rare is None else ()
            )  # not by F1
            room = min(
                _fewest(found, goal) / tuned.FEEDBACK_GAIN, task.luts, tuned.LOOP_ROOM * LUTS
            )
            if loop := promising_loop(trials, int(room), losses):
                found += _with_feedback(loop)

    choice = min(found, key=lambda each: _rank(each, goal), default=None)
    if not choice or choice.verdict.error > goal:
        raise _out_of_reach(task, choice)

    def finish(luts: int) -> PricedModel:
        if choice.luts > luts:
            raise CrcError(f"The goal takes a little over {task.luts:,} LUTs. Allow more.")
        return choice

    return SearchResult(finish, choice.quantizer, tradeoff, choice.verdict.bound <= goal)


def _fewest(found: list[PricedModel], goal: float) -> float:
    """The LUTs of the smallest that surely reaches the goal, and the clock."""
    sure = (each.luts for each in found if each.verdict.bound <= goal and each.on_time)
    return min(sure, default=np.inf)


def _jointly(task: SearchTask) -> tuple[list[PricedModel], Tradeoff]:
    joint = JointSearch(task)
    first, least = joint.winner.judged, joint.winner.judged.price / tuned.FINER
    if joint.winner.merit == np.inf:
        return [], ()
    return _trim(task, first.quantizer, least, joint.validation), joint.tradeoff()


def _with_feedback(loop: LoopTrials) -> list[PricedModel]:
    task, judged = loop.task, loop.run()
    first = min(judged, key=lambda each: _rank(each, task.allowed_error))
    trimmed = _trim(task, first.quantizer, first.price, loop.validation)
    return [each for each in judged if each.fits(task.luts)] + trimmed


def _descend(task: SearchTask, chosen: int, size: float, number: int) -> list[PricedModel]:
    """Swap neurons, in a smaller reservoir after each success and a larger after each failure."""
    trials = ModelSelection(task, round(size * task.copies))
    setting, goal = trials.effort.settings[chosen], task.allowed_error
    selection, training, validation = trials.start(setting, fold=0, stream=tuned.FOLDS + number)
    drafts = []
    for _ in range(cycles := max(trials.effort.cycles, tuned.LEAST_CYCLES)):
        selection.cycle(size, trials.tick)
        loss, _, bound = selection.validate()
        area, snapshot = selection.area.total, selection.reservoir.snapshot()
        drafts.append(Draft(area, thrifty_price(loss, area), bound, snapshot))
        size *= tuned.SMALLER if bound <= tuned.SLACK * goal else tuned.LARGER
        size = min(size, trials.sizes[-1])
        trials.tick(1 / cycles)

    # The smallest with room to spare, and the smallest with less.
    found, aims = [], (tuned.SLACK * goal, tuned.TIGHT * goal)
    best = [min(drafts, key=lambda each: (max(each.merit, aim), each.size)) for aim in aims]
    for draft in dict.fromkeys(best):
        selection.restore(draft.snapshot)
        found += _trim(
            task, ReservoirQuantizer(deepcopy(selection), training), draft.price, validation
        )
    return found


def _trim(
    task: SearchTask, quantizer: Quantizer, least: float, validation: Examples
) -> list[PricedModel]:
    """Networks within the budget, closing in on the highest price that still reaches the goal."""

    def reaches(quantized: PricedModel) -> bool:
        found.append(quantized.judged(validation, quantizer.data.truth))
        return found[-1].verdict.bound <= task.allowed_error

    found = list[PricedModel]()
    if reaches(widest := quantizer.within(task.luts, least / 2)):
        low = widest.price
        high = max(min(tuned.PRICE_RANGE * low, HIGHEST_PRICE), low)
        highest_price(lambda price: reaches(quantizer.at(price)), low, high, tuned.BISECTIONS)
    return [each for each in found if each.fits(task.luts)]


def _rank(judged: PricedModel, goal: float) -> tuple[bool, bool, float, int]:
    """Lower is better: the smallest that surely reaches the goal, else the nearest to it."""
    _, error, bound = judged.verdict
    return not judged.on_time, error > goal, max(bound, goal), judged.luts


def _out_of_reach(task: SearchTask, nearest: PricedModel | None) -> OutOfReach:
    missed = f"No design within {task.luts:,} LUTs reached the goal on the validation data"
    if not nearest:
        return OutOfReach(f"{missed}. Allow more LUTs.")
    return OutOfReach(
        f"{missed}. The nearest had an {task.loss.measure} of "
        f"{task.loss.score(nearest.verdict.error):.3g}, in about {nearest.luts:,} "
        "LUTs. Ask for less, or give more data, LUTs or effort."
    )
