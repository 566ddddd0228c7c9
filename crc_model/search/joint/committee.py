"""Short records: a committee of networks, each validated on other blocks, teaches a single one.

One network that is chosen on a few hundred rows owes much to luck. The committee's answer does not
(Breiman, 1996, "Bagging predictors"), and it can be had for any amount of made-up input.
"""

from dataclasses import replace
from itertools import product
from statistics import median
from typing import NamedTuple

import numpy as np

from ...examples import Examples
from ..task import SearchTask
from . import tuned
from .fitting import Run
from .lines import lines


class Member(NamedTuple):
    loss: float  # on its validation blocks
    overfitting: float  # the factor by which that of its line's best fit exceeds the training loss
    answers: np.ndarray


def committee(task: SearchTask, work: float) -> tuple[Examples, float] | None:
    """Examples with the committee's answers for targets, and its loss on rows that it left out.

    There is none if its first members do as well on those rows as on their own. A single line with
    all the work is then better.
    """
    data = task.data
    both = data + _spliced(data, np.random.default_rng([task.seed, 4]))
    blocks = np.arange(len(data)) * tuned.BLOCKS // len(data)
    kinds = lines(task, int(np.clip(work / tuned.FOLDS / tuned.LINE_WORK, 1, tuned.KINDS)))

    def member(kind: int, fold: int) -> Member:
        line, aside = kinds[kind], blocks % tuned.FOLDS == fold
        share = work / len(kinds) / tuned.FOLDS
        growth = line.grown(data.at(~aside), data.at(aside), share, (0, kind, fold))
        fit, unseen = growth.best, line.scaling.record(data.at(aside))
        losses = Run(fit.run.network, unseen).loss + fit.noise, fit.run.loss + fit.noise
        residuals = Run(growth.chosen.network, line.scaling.record(both)).residuals
        answers = both.truth - residuals * line.scaling.deviations
        return Member(growth.chosen.loss, losses[0] / losses[1], answers)

    jobs = list(product(range(len(kinds)), range(tuned.FOLDS)))
    members = task.jobs.run("Validating on blocks", member, jobs[: tuned.FOLDS])
    if median(each.overfitting for each in members) < tuned.OVERFITTING:
        return None
    members += task.jobs.run("Fitting a committee", member, jobs[tuned.FOLDS :])

    # Each fold sends the better half of its members.
    losses = np.reshape([each.loss for each in members], (len(kinds), -1))
    seated = (losses <= np.median(losses, 0)).ravel()
    loss, answers = losses.ravel()[seated].mean(), np.array([x.answers for x in members])[seated]
    low, high = np.quantile(answers, [tuned.TRIMMED, 1 - tuned.TRIMMED], axis=0)
    dissent = np.sum(((high - low) / kinds[0].scaling.deviations) ** 2, 1)
    agreed = (dissent < tuned.DISSENT * loss) | (np.arange(len(both)) < len(data))
    return replace(both, truth=np.clip(answers, low, high).mean(0)).at(agreed), float(loss)


def _spliced(data: Examples, rng: np.random.Generator) -> Examples:
    """The inputs' own pieces in another order, each a little louder or softer."""
    samples, first = np.concatenate(data.inputs), data.inputs[index := data.lengths.argmax()]
    mean, (low, high), length = samples.mean(0), np.quantile(samples, [0, 1], 0), len(first)
    series = []
    for _ in range(-(-tuned.MADE_UP // length)):
        pieces = [first[: rng.integers(length // tuned.PIECES) + 1]]
        while sum(map(len, pieces)) < length:
            source, size = (
                data.inputs[rng.integers(len(data.inputs))],
                rng.integers(length // tuned.PIECES) + 2,
            )
            # It goes on from one of the samples that are most like the last, so as not to jump.
            starts = rng.integers(len(source), size=tuned.JOINTS)
            gain = np.exp(rng.uniform(-1, 1) * tuned.SPLICE_GAIN)
            moved = np.clip(mean + gain * (source - mean), low, high)
            apart = np.sum(((moved[starts] - pieces[-1][-1]) / (high - low + 1e-300)) ** 2, 1)
            pieces.append(moved[starts[apart.argmin()] :][:size])
        series.append(np.concatenate(pieces)[:length])
    times = data.times[data.series_of_rows == index]
    rows = (length * np.arange(len(series))[:, None] + times).ravel()
    truth = np.zeros((len(rows), data.truth.shape[1]))
    return replace(data, inputs=series, rows=rows, truth=truth, groups=None, weights=None)
