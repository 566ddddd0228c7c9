"""Joint fitting from end to end."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ...support.defaults import LUTS
from .. import tuned as shared
from ..quantize import SearchResult, Tradeoff
from ..task import SearchTask
from . import tuned
from .committee import committee
from .quantizer import JointQuantizer
from .race import grown, planned_luts, race, rows_for, stretches


def can_fit_jointly(task: SearchTask) -> bool:
    data = task.data
    channels = len(data.input_names) + len(data.target_names)
    by_sample = not (data.classes or data.per_sequence)
    return task.jointly and by_sample and channels <= tuned.MAX_CHANNELS


@dataclass
class JointSearch:
    """It begins with a race, whose `winner` can be compared with a grown reservoir."""

    task: SearchTask

    def __post_init__(self) -> None:
        task, self.doubt = self.task, 0.0
        size = max(planned_luts(task) / LUTS, tuned.LEAST_SIZE)
        self.work = task.effort * tuned.WORK * size**tuned.WORK_GROWTH
        self.short = len(task.data) < tuned.SHORT and not task.goal
        if self.short:
            taught, self.doubt = committee(task, self.work * tuned.COMMITTEE)
            self.task = task = replace(task, data=taught)
            self.work *= 1 - tuned.COMMITTEE
        aside = task.data.aside(1 / shared.FOLDS, task.seed + 1)
        self.training = task.data.subset(~aside)
        self.validation = stretches(task.data.subset(aside), rows_for(task))
        self.winner = race(task, self.training, self.validation, self.work * (1 - tuned.LAST))

    def result(self) -> SearchResult:
        """The winner learns from the validation data too, and from more rows."""
        task, line = self.task, self.winner
        data = stretches(task.data, int(tuned.LAST_ROWS * rows_for(task)))
        jobs = [(task, line, data, None, self.work * tuned.LAST / 2, (8, at)) for at in range(2)]
        growths = task.jobs.run("Refining", grown, jobs)
        chosen = min((each.chosen for each in growths), key=lambda each: each.merit)
        quantizer = JointQuantizer(task, line.scaling, chosen.network, data)
        finish = partial(quantizer.within, least=chosen.price / tuned.BOLDER, tries=3)
        return SearchResult(finish, quantizer, self.tradeoff())

    def tradeoff(self) -> Tradeoff:
        outputs, front = len(self.winner.scaling.names), dict[int, float]()
        for each in sorted(self.winner.milestones, key=lambda each: each.luts):
            error = float(np.sqrt((each.loss + self.doubt) / outputs))
            if each.luts >= 1 and error < min(front.values(), default=np.inf):
                front[round(each.luts * self.task.copies)] = error
        return tuple(front.items())
