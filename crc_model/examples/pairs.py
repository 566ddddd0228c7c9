"""Which inputs and targets are the I and Q of complex signals."""

from collections.abc import Sequence
from itertools import batched
from typing import NamedTuple

import numpy as np

from ..support.errors import CrcError
from .columns import PARTS
from .dataset import Examples

CIRCULAR = 0.15  # of their power: the most that two columns may lean one way, and look like a pair


class Pairs(NamedTuple):
    """Masks of the inputs and of the targets, and whether they were `declared` or only look so."""

    inputs: np.ndarray
    targets: np.ndarray
    declared: bool = False

    @classmethod
    def of(cls, data: Examples) -> Pairs:
        """There are none unless both sides have some. A complex array's parts are declared."""
        sides = data.input_names, data.target_names
        if data.classes or data.per_sequence:
            return cls.none(data)
        inputs, targets = (_declared(side, data.iq) for side in sides)
        if inputs.any() and targets.any():
            return cls(inputs, targets, declared=True)
        inputs, targets = _circular(np.concatenate(data.inputs)), _circular(data.truth)
        return cls(inputs, targets) if inputs.any() and targets.all() else cls.none(data)

    @classmethod
    def none(cls, data: Examples) -> Pairs:
        return cls(np.zeros(len(data.input_names), bool), np.zeros(len(data.target_names), bool))


def as_complex(samples: np.ndarray, paired: np.ndarray) -> np.ndarray:
    """(time, pairs), of the columns of a mask."""
    return samples[:, paired][:, ::2] + 1j * samples[:, paired][:, 1::2]


def checked_pairs(data: Examples, iq: str | Sequence[str]) -> tuple[str, ...]:
    """Users' names of each I and its Q, in a list or between commas."""
    if not isinstance(iq, Sequence) or not all(isinstance(name, str) for name in iq):
        raise CrcError(f"iq must be a list of names, each I before its Q, not {iq!r}.")
    names = tuple(name.strip() for name in iq.split(",")) if isinstance(iq, str) else tuple(iq)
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
    if data.classes or data.per_sequence or not all(_declared(side, names).any() for side in sides):
        raise CrcError(
            "I/Q pairs need complex inputs and complex targets by sample. Name a pair of each, "
            "or leave the option out."
        )
    return names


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
        skew = max(abs(np.mean(signal**2)), abs(signal.mean()) ** 2)
        found[at : at + 2] = skew < CIRCULAR * np.mean(np.abs(signal) ** 2)
    return found
