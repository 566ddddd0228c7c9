"""Share a fixed amount of work among the search's phases.

Work is counted, never timed, so that a seed gives the same design on a slow machine.
"""

from dataclasses import dataclass

import numpy as np

from ..examples import Examples
from . import tuned
from .task import SearchTask


@dataclass(frozen=True)
class Setting:
    """`ridge` regularises the readout, and so do jittered `copies` of the sequences.

    Each step tries `candidates` neurons, then variations on the best.
    """

    ridge: float
    copies: int
    candidates: int


@dataclass(frozen=True)
class Effort:
    """Every setting is tried `repeats` times, and the best refined for `cycles` cycles.

    Later settings are more regularised.
    """

    rows: int
    settings: list[Setting]
    repeats: int
    cycles: int


def effort_for(task: SearchTask, luts: int) -> Effort:
    data = task.data
    plan = _for_sequences if data.per_sequence else _for_decisions if data.classes else _for_samples
    return plan(data, luts // task.copies, task.effort * tuned.WORK)


def _for_samples(data: Examples, luts: int, work: float) -> Effort:
    rows = min(len(data), max(tuned.MAX_ROWS, tuned.ROWS_A_LUT * luts))
    features = _features(luts / tuned.SAMPLE_LUTS)
    fixed, by_row, by_feature, by_square = tuned.SAMPLE_WORK
    candidate = fixed + by_row * rows + features * (by_feature + features * by_square)
    # A third of the work compares settings, and the rest makes two designs with the best.
    runs = work / 3 / (features * candidate)
    candidates = int(np.clip(runs / tuned.SAMPLE_RUNS, *tuned.SAMPLE_CANDIDATES))
    runs /= tuned.PER_STEP * candidates
    settings = [Setting(ridge, 0, candidates) for ridge in tuned.SAMPLE_RIDGES]
    cycles = int(np.clip((runs - 1) / tuned.CYCLE_WORK, 1, tuned.MAX_CYCLES))
    repeats = int(np.clip(runs / len(settings), 1, tuned.SAMPLE_REPEATS))
    return Effort(rows, settings, repeats, cycles)


def _for_decisions(data: Examples, luts: int, work: float) -> Effort:
    rows, features = min(len(data), tuned.MAX_ROWS), _features(luts / tuned.SAMPLE_LUTS)
    (by_row, by_sample, runs), fixed = tuned.DECISION_WORK, tuned.SAMPLE_WORK[0]
    candidate = fixed + by_row * rows + by_sample * min(data.lengths.sum(), tuned.SPAN * rows)
    affordable = work / (runs * features * candidate * tuned.PER_STEP)
    candidates = int(np.clip(affordable, *tuned.SAMPLE_CANDIDATES))
    cycles = int(np.clip(affordable / tuned.CYCLE_CANDIDATES, 1, tuned.MAX_CYCLES))
    settings = [Setting(ridge, 0, candidates) for ridge in tuned.DECISION_RIDGES]
    return Effort(rows, settings, 1, cycles)


def _for_sequences(data: Examples, luts: int, work: float) -> Effort:
    length, classes = data.lengths.mean(), len(data.classes or ())
    room = tuned.MAX_SAMPLES / (length + min(data.lengths.max(), tuned.MAX_DELAY))
    rows = int(max(min(len(data), tuned.MAX_ROWS, room), tuned.CLASS_ROWS * classes))
    copies = int(min(min(tuned.JITTERED_ROWS, room / 2) / rows - 1, tuned.MAX_COPIES))
    copies *= copies >= tuned.LEAST_COPIES and classes > 0  # a copy mixes classmates
    fixed, by_class = tuned.SEQUENCE_LUTS
    features = _features(luts / (fixed + by_class * classes))
    fixed, by_sequence, samples = tuned.SEQUENCE_WORK
    candidate = fixed + rows * (1 + copies / 2) * (by_sequence + classes + length / samples)
    # Two thirds of the work compare two settings, and the rest makes a design with the best.
    runs = work * 2 / 3 / (features * candidate)
    candidates = int(np.clip(runs / tuned.SEQUENCE_RUNS, *tuned.SEQUENCE_CANDIDATES))
    weaker = Setting(tuned.COPIES_RIDGE if copies else tuned.WEAK_RIDGE, 0, candidates)
    settings = [weaker, Setting(tuned.STRONG_RIDGE, copies, candidates)]
    runs /= tuned.PER_STEP * len(settings) * candidates
    return Effort(rows, settings, int(np.clip(runs, 1, tuned.FOLDS)), 2 if runs > 1 else 1)


def _features(affordable: float) -> float:
    return min(affordable + tuned.LEAST_FEATURES, max(affordable, tuned.MAX_FEATURES))
