"""The search from end to end."""

from dataclasses import replace
from functools import partial
from math import log
from typing import Any

from threadpoolctl import threadpool_limits

from ..examples import Examples
from ..examples.dataset import LEAD
from ..readout.decision import at_operating_point
from . import tuned
from .compression import Compression
from .feedback import promising_loop, required_loop
from .joint import JointSearch, can_fit_jointly
from .model_selection import Draft, ModelSelection
from .pilots import piloted
from .quantize import SearchResult, thrifty_price
from .smallest import OutOfReach, smallest
from .task import SearchTask


def search(data: Examples, luts: int, **settings: Any) -> SearchResult | Compression:
    """Grow reservoirs or compress a large one, as validation on parts of `data` advises.

    `SearchTask` defines the parameters.
    """
    task = SearchTask(data, luts, **settings)
    task.check()
    with threadpool_limits(1):
        task = piloted(task) if data.labelled_by_sample and not task.must_feed_back else task
        return _smallest(task) if task.goal else _best(task)


def _smallest(task: SearchTask) -> SearchResult | Compression:
    """Growth gives the smaller designs, where it reaches the goal at all."""
    try:
        return smallest(task)
    except OutOfReach:
        if task.can_count and (compressed := Compression(task)).reaches_goal():
            return compressed
        raise


def _jointly(task: SearchTask) -> SearchResult | None:
    """Unless a glance at growth promises clearly more, or nothing of it fits."""
    glanced = replace(task, luts=min(task.luts, tuned.GLANCE_LUTS * task.copies))
    promised, reservoir = ModelSelection(glanced, glanced.luts).glance()
    joint = JointSearch(task, reservoir)
    if joint.winner.merit > promised + log(tuned.GLANCE_GAINS[bool(joint.floor)]):
        return None
    result = joint.result()
    return result if result.within(task.luts) else None


def _best(task: SearchTask) -> SearchResult | Compression:
    """The usual question: the least error within a budget."""
    if task.must_feed_back:
        return required_loop(task).result()
    if can_fit_jointly(task) and (fitted := _jointly(task)):
        return fitted
    compressed = Compression(task) if task.can_count else None
    # Growth has no filter bank, and on few sequences it only seems to win.
    if compressed and (compressed.front.nodes or len(task.data) < tuned.COMPARABLE):
        return compressed
    trials = ModelSelection(task, task.luts)
    losses, errors, _ = trials.compare(0)
    if loop := promising_loop(trials, task.luts, losses):
        closed = loop.result()
        found = closed.finish(task.luts)
        if found and found.on_time and found.verdict.loss < losses.min() / tuned.FEEDBACK_GAIN:
            return closed

    chosen, at = trials.choose(losses)
    if compressed and compressed.loss_on(trials.validated) < losses[chosen, at]:
        return compressed
    setting, size = trials.effort.settings[chosen], trials.sizes[at]
    draft = Draft(size, thrifty_price(losses[chosen, at], size))
    if task.loss.steers_swaps:
        sizes = [(setting, share * size, number) for number, share in enumerate(tuned.DRAFTS)]
        draft = min(task.jobs.run("Growing", trials.draft, sizes), key=lambda each: each.merit)
    [quantizer] = task.jobs.run("Refining", trials.complete, [(setting, draft)])
    finish = partial(quantizer.within, least=draft.price)
    result = SearchResult(finish, quantizer, trials.tradeoff(errors[chosen]))
    if not task.detects:
        return result
    unseen, rare = task.data.subset(trials.validated, LEAD), task.data.event
    if not task.false_alarms and rare not in unseen.truth:  # there were too few events to share
        unseen = task.data
    point = partial(at_operating_point, data=unseen, false_alarms=task.false_alarms)
    return replace(result, calibrate=point)
