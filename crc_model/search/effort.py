"""Share a fixed amount of work among the search's phases.

Work is counted, never timed, so that a seed gives the same design on a slow machine.
"""

from dataclasses import dataclass

import numpy as np

from ..examples import Examples
from .growth import MAX_FEATURES, Setting
from .jitter import COPIES

WORK = 6e10  # in about nanoseconds of one core
MAX_ROWS = 10_000
MAX_SAMPLES = 2_500_000
FOLDS = 5


@dataclass(frozen=True)
class Effort:
    """Every setting is tried `repeats` times, and the best refined for `cycles` cycles."""

    rows: int
    settings: list[Setting]
    repeats: int
    cycles: int

    @classmethod
    def of(cls, data: Examples, luts: int, scale: float) -> "Effort":
        per_row = data.lengths.mean() + min(data.lengths.max(), 32) if data.classes else 1.5
        rows = int(
            max(min(len(data), MAX_ROWS, MAX_SAMPLES / per_row), 4 * len(data.classes or ()))
        )
        per_feature = 22 + 2 * len(data.classes) if data.classes else 14
        features = min(luts / per_feature + 4, MAX_FEATURES)
        regularisers = [(0.1, 0.0), (0.6, 0.0), (4.0, 0.0)]
        if data.classes:
            regularisers = [(0.3, 0.0), (3.0, 0.0)]
            if (COPIES + 1) * rows <= MAX_ROWS and (COPIES + 1) * rows * per_row <= MAX_SAMPLES / 4:
                regularisers = [(2.0, 0.0), (3.0, 0.3)]
        copies = 1 + COPIES * any(jitter for _, jitter in regularisers)
        candidate = 6000 + copies * rows * (1.2 * per_row + 2 + features / 16)

        # Half the work compares settings, and half makes two designs with the best.
        growths = scale * WORK / 2 / (features * candidate)
        candidates = int(np.clip(growths / len(regularisers) / 2, 32, 128 if data.classes else 256))
        growths /= 2 * candidates
        return cls(
            rows,
            [Setting(ridge, jitter, candidates, 2) for ridge, jitter in regularisers],
            int(np.clip(growths / len(regularisers), 1, FOLDS if data.classes else 2)),
            int(np.clip((growths / 2 - 1) / 0.3, 1, 2 if data.classes else 40)),
        )
