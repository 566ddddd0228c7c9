"""Which inputs and targets are the I and Q of complex signals."""

from collections.abc import Sequence
from itertools import batched

import numpy as np

from ...examples import Examples
from ...examples.columns import PARTS
from ...support.errors import CrcError
from . import tuned

Paired = tuple[np.ndarray, np.ndarray]  # masks of the inputs and of the targets


def check_pairs(data: Examples, names: Sequence[str]) -> None:
    """`names` are those of I and Q, in twos."""
    sides = data.input_names, data.target_names
    neighbours = {side[at : at + 2] for side in sides for at in range(len(side) - 1)}
    if len(names) % 2 or len(set(names)) < len(names):
        raise CrcError(f"Name each I with its Q, and each once, not {', '.join(names)}.")
    for pair in batched(names, 2, strict=True):
        if pair not in neighbours:
            raise CrcError(
                f"{pair[0]!r} and {pair[1]!r} are not two inputs or two targets in a row, I first. "
                f"The inputs are {', '.join(sides[0])}, and the targets {', '.join(sides[1])}."
            )


def pairings(data: Examples, names: Sequence[str]) -> list[Paired]:
    """The ways worth trying: as declared or named, or else as it looks and with no pairs."""
    sides = data.input_names, data.target_names
    declared = [_declared(side, names) for side in sides]
    alone = np.zeros(len(sides[0]), bool), np.zeros(len(sides[1]), bool)
    if all(each.any() for each in declared):
        return [(declared[0], declared[1])]
    inputs, targets = map(_circular, (np.concatenate(data.inputs), data.truth), strict=True)
    return [(inputs, targets), alone] if inputs.any() and targets.all() else [alone]


def _declared(side: tuple[str, ...], names: Sequence[str]) -> np.ndarray:
    found, given = np.zeros(len(side), bool), set(batched(names, 2, strict=True))
    for at in range(len(side) - 1):
        stem = side[at].removesuffix(PARTS[0])
        if side[at : at + 2] in (*given, tuple(stem + part for part in PARTS)):
            found[at : at + 2] = True
    return found


def _circular(samples: np.ndarray) -> np.ndarray:
    """Columns in twos whose cloud is round and lies about zero, as a modulated signal's does."""
    found = np.zeros(samples.shape[1], bool)
    for at in range(0, len(found) - 1, 2):
        signal = samples[:, at] + 1j * samples[:, at + 1]
        power = np.mean(np.abs(signal) ** 2)
        skew = max(abs(np.mean(signal**2)), abs(signal.mean()) ** 2)
        found[at : at + 2] = skew < tuned.CIRCULAR * power
    return found
