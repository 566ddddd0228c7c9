"""Disturbed copies of a small set of sequences, which keep the search from learning it by heart."""

from dataclasses import replace

import numpy as np

from ..examples import Examples

COPIES = 3


def jittered(data: Examples, jitter: float, rng: np.random.Generator) -> Examples:
    """Add copies in which each channel is noisy and moved as a whole, by `jitter` of its spread,
    and moved again by half the difference between two sequences of the same class."""
    if not jitter:
        return data
    scale, found = jitter * np.concatenate(data.inputs).std(0), data

    def disturbed(sequence: np.ndarray, label: int) -> np.ndarray:
        pair = (data.inputs[at] for at in rng.choice(np.flatnonzero(data.truth == label), 2))
        a, b = (x[np.linspace(0, len(x) - 1, len(sequence)).round().astype(int)] for x in pair)
        noise = rng.normal(size=sequence.shape) / 2 + rng.normal(size=len(scale))
        return sequence + scale * noise + (a - b) / 2

    for _ in range(COPIES):
        found += replace(data, inputs=list(map(disturbed, data.inputs, data.truth)))
    return found
