"""Which of the training rows a joint fit sees."""

from math import inf

import numpy as np

from ...examples import Examples
from ...examples.dataset import LEAD
from ...support.defaults import LUTS
from ..task import SearchTask
from . import tuned


def planned_luts(task: SearchTask) -> float:
    """Of a lane. The size that a goal will take is not yet known."""
    return min(task.luts / task.copies, LUTS if task.goal else inf)


class Rows:
    """Pieces from all over the data or, if the targets remember for long, its unbroken start."""

    def __init__(self, task: SearchTask) -> None:
        wanted = tuned.ROWS_A_LUT * planned_luts(task) * task.effort**0.5
        self.count = float(np.clip(wanted, *tuned.ROWS))
        self.most = tuned.MAX_RESIDUALS // len(task.data.target_names)
        self.unbroken = _remembers(task.data)
        self.data = _first(task.data, min(tuned.ROWS[1], self.most)) if self.unbroken else task.data

    def of(self, data: Examples, share: float = 1) -> Examples:
        """That share of the usual count."""
        if (rows := min(int(share * self.count), self.most)) >= len(data) or self.unbroken:
            return data
        stretch = len(data) / max(rows // tuned.STRETCH, 2)
        return data.subset(np.arange(len(data)) % stretch < rows / len(data) * stretch, LEAD)

    def split(self, aside: np.ndarray) -> tuple[Examples, Examples, Examples]:
        """To train on, to validate each step on, and to judge integer networks on."""
        lead = self.data.lengths.max() if self.unbroken else LEAD
        judged = _first(self.data.subset(aside, max(lead, tuned.UNBROKEN)), tuned.UNBROKEN)
        return self.data.subset(~aside), self.of(self.data.subset(aside, lead), 0.5), judged


def _first(data: Examples, rows: int) -> Examples:
    return data.subset(np.arange(len(data)) < rows)


def _remembers(data: Examples) -> bool:
    """Whether what the present inputs leave of a target is still like itself long after."""
    lag, count = tuned.LONG_MEMORY, min(len(data), tuned.UNBROKEN)
    if count <= 2 * lag:
        return True
    inputs, truth = np.concatenate(data.inputs)[data.rows[:count]], data.truth[:count]
    inputs, left = inputs - inputs.mean(0), truth - truth.mean(0)
    left -= inputs @ np.linalg.lstsq(inputs, left)[0]
    return bool(np.any(np.mean(left[lag:] * left[:-lag], 0) > tuned.REMEMBERED * left.var(0)))
