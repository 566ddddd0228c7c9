"""Short records: a committee of networks, each validated on other blocks, teaches a single one.

One network that is chosen on a few hundred rows owes much to luck. The committee's answer does not
(Breiman, 1996, "Bagging predictors"), and it can be had for any amount of made-up input.
"""

from dataclasses import replace

import numpy as np

from ...examples import Examples
from ..task import SearchTask
from . import tuned
from .fitting import Run
from .race import Line, entrants, grown


def committee(task: SearchTask, work: float) -> tuple[Examples, float]:
    """Examples with the committee's answers for targets, and its loss on rows that it left out."""
    data, rng = task.data, np.random.default_rng([task.seed, 4])
    made_up = _spliced(data, rng)
    both = data + made_up
    blocks = np.arange(len(data)) * tuned.BLOCKS // len(data)

    def member(line: Line, number: int) -> tuple[np.ndarray, np.ndarray]:
        aside = (blocks + number) % tuned.FOLDS == 0
        parts = data.at(~aside), data.at(aside)
        growth = grown(task, line, *parts, work / tuned.MEMBERS, (9, number))
        run = Run(growth.chosen.network, line.scaling.record(both))
        return aside, both.truth - run.residuals * line.scaling.deviations

    lines = entrants(task, tuned.MEMBERS // tuned.FOLDS)
    jobs = [
        (line, at * tuned.FOLDS + fold)
        for at, line in enumerate(lines)
        for fold in range(tuned.FOLDS)
    ]
    asides, answers = map(
        np.array, zip(*task.jobs.run("Fitting a committee", member, jobs), strict=True), strict=True
    )

    # Each fold sends the better half of its members.
    deviations = np.where(data.truth.std(0), data.truth.std(0), 1)
    errors = np.sum(((answers[:, : len(data)] - data.truth) / deviations) ** 2, 2)
    losses = (np.sum(errors * asides, 1) / asides.sum(1)).reshape(len(lines), -1)
    seated = (losses <= np.median(losses, 0)).ravel()
    loss, answers = float(losses.ravel()[seated].mean()), answers[seated]
    low, middle, high = np.quantile(answers, [0.2, 0.5, 0.8], axis=0)
    taught = np.clip(answers, low, high).mean(0)
    agreed = np.sum(((high - low) / deviations) ** 2, 1) < tuned.DISSENT * loss
    agreed[: len(data)] = True
    if DEBUG:
        print(np.sqrt(losses).round(3), agreed.mean())
    return replace(both, truth=taught).at(agreed), loss


DEBUG = False


def _spliced(data: Examples, rng: np.random.Generator) -> Examples:
    """The inputs' own pieces in another order, each a little louder or softer."""
    samples, first = np.concatenate(data.inputs), data.inputs[0]
    mean, (low, high), length = samples.mean(0), np.quantile(samples, [0, 1], 0), len(first)
    series = []
    for _ in range(-(-tuned.MADE_UP // length)):
        pieces = [first[: rng.integers(length // 8) + 1]]
        while sum(map(len, pieces)) < length:
            source, size = (
                data.inputs[rng.integers(len(data.inputs))],
                rng.integers(length // 5) + 2,
            )
            # It goes on from one of the samples that are most like the last, so as not to jump.
            starts = rng.integers(len(source), size=tuned.JOINTS)
            gain = np.exp(rng.uniform(-1, 1) * tuned.SPLICE_GAIN)
            moved = np.clip(mean + gain * (source - mean), low, high)
            apart = np.sum(((moved[starts] - pieces[-1][-1]) / (high - low + 1e-300)) ** 2, 1)
            pieces.append(moved[starts[apart.argmin()] :][:size])
        series.append(np.concatenate(pieces)[:length])
    times = data.times[data.series_of_rows == data.series_of_rows[0]]
    times = times[times < length]
    rows = (length * np.arange(len(series))[:, None] + times).ravel()
    truth = np.zeros((len(rows), data.truth.shape[1]))
    return replace(data, inputs=series, rows=rows, truth=truth, groups=None, weights=None)
