"""Short records: a committee of networks, each validated on other blocks, teaches a single one.

One network that is chosen on a few hundred rows owes much to luck. The committee's answer does not
(Breiman, 1996, "Bagging predictors"), and it can be had for any amount of made-up input.
"""

from dataclasses import replace
from itertools import product

import numpy as np

from ...examples import Examples
from ..task import SearchTask
from . import tuned
from .fitting import Run
from .lines import lines


def committee(task: SearchTask, work: float) -> tuple[Examples, float]:
    """Examples with the committee's answers for targets, and its loss on rows that it left out."""
    data = task.data
    both = data + _spliced(data, np.random.default_rng([task.seed, 4]))
    blocks = np.arange(len(data)) * tuned.BLOCKS // len(data)
    asides = [blocks % tuned.FOLDS == fold for fold in range(tuned.FOLDS)]
    kinds = lines(task, int(np.clip(work / tuned.FOLDS / tuned.LINE_WORK, 1, tuned.KINDS)))

    def member(kind: int, fold: int) -> tuple[float, np.ndarray]:
        line, parts = kinds[kind], (data.at(~asides[fold]), data.at(asides[fold]))
        chosen = line.grown(*parts, work / len(jobs), (0, kind, fold)).chosen
        residuals = Run(chosen.network, line.scaling.record(both)).residuals
        return chosen.loss, both.truth - residuals * line.scaling.deviations

    jobs = list(product(range(len(kinds)), range(tuned.FOLDS)))
    members = task.jobs.run("Fitting a committee", member, jobs)

    # Each fold sends the better half of its members.
    losses = np.reshape([loss for loss, _ in members], (len(kinds), -1))
    seated = (losses <= np.median(losses, 0)).ravel()
    loss, answers = losses.ravel()[seated].mean(), np.array([x for _, x in members])[seated]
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
