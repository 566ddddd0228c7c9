"""Joint fitting from end to end."""

from dataclasses import replace
from functools import partial
from math import log, sqrt

import numpy as np

from ...integer import IntegerNetwork
from .. import tuned as shared
from ..quantize import SearchResult, Tradeoff, thrifty_price
from ..task import SearchTask
from . import tuned
from .committee import committee
from .lines import lines
from .race import Standing, race, standing
from .rows import Rows, planned_luts


def can_fit_jointly(task: SearchTask) -> bool:
    data = task.data
    channels = len(data.input_names) + len(data.target_names)
    by_sample = not (data.classes or data.per_sequence)
    affordable = channels <= tuned.MAX_CHANNELS and _work(task) >= tuned.LEAST_WORK
    return task.jointly and by_sample and affordable


def _work(task: SearchTask) -> float:
    fixed, by_lut = tuned.WORK
    return task.effort * (fixed + by_lut * planned_luts(task))


class JointSearch:
    """It begins with a race, whose `winner` can be compared with a grown reservoir.

    That `reservoir`, with its features for outputs, is also one of the starts.
    """

    def __init__(self, task: SearchTask, reservoir: IntegerNetwork | None = None) -> None:
        self.work, self.floor = _work(task), 0.0  # the floor is a committee's loss, if there is one
        short = len(task.data) < tuned.SHORT and not task.goal  # which needs real errors
        if short and (found := committee(task, self.work * tuned.COMMITTEE)):
            taught, self.floor = found
            task, self.work = replace(task, data=taught), self.work * (1 - tuned.COMMITTEE)
        self.task, self.rows = task, Rows(task)
        parts = self.rows.split(self.rows.data.aside(1 / shared.FOLDS, task.seed + 1))
        _, _, self.validation = parts
        work = self.work * (1 - tuned.LAST)
        count = int(np.clip(work / len(tuned.ROUNDS) / tuned.LINE_WORK, 2, tuned.ROUNDS[0][0]))
        entrants = lines(task, count, reservoir, self.floor)
        self.winner = race(entrants, self.rows, parts, work)

    def result(self) -> SearchResult:
        """The winner learns from the validation data too, and from more rows."""
        line, data = self.winner.line, self.rows.of(self.rows.data, tuned.LAST_ROWS)

        def refined(number: int) -> Standing:
            growth = line.grown(data, None, self.work * tuned.LAST / 2, (1, number))
            return standing(line, growth, data, self.validation)

        best = min(self.task.jobs.run("Refining", refined, [(0,), (1,)]), key=lambda x: x.merit)
        if best.merit > self.winner.merit + log(tuned.TRUSTED):
            best = self.winner
        judged = best.judged
        thrifty = thrifty_price(judged.verdict.loss + self.floor, judged.luts)
        least = max(judged.price / tuned.BOLDER, min(judged.price, thrifty))
        finish = partial(judged.quantizer.within, least=least, tries=3)
        return SearchResult(finish, judged.quantizer, self.tradeoff())

    def tradeoff(self) -> Tradeoff:
        outputs, front = len(self.task.data.target_names), dict[int, float]()
        for each in sorted(self.winner.milestones, key=lambda each: each.luts):
            error = sqrt((each.loss + self.floor) / outputs)
            if each.luts >= 1 and error < min(front.values(), default=np.inf):
                front[round(each.luts)] = error
        return tuple(front.items())
