"""NumPy's .npy files."""

from pathlib import Path
from tokenize import TokenError

import numpy as np

from crc_model.errors import CrcError

from .sequences import Sequences, starts_with_labels, unpadded


def read_series(path: Path) -> list[np.ndarray]:
    """From (time,), (time, channels) or (series, time, channels)."""
    return _as_series(_load(path))


def read_sequences(path: Path, *, labelled: bool | None) -> Sequences:
    """Two dimensions hold a sequence per row, as a UCR file does. Others have no labels."""
    values = _load(path)
    if values.ndim != 2 or (labelled is None and values.shape[1] == 1):
        return Sequences(_as_series(values), None)

    def where(row: int) -> str:
        return f"{path}, row {row}"

    if not (labelled or starts_with_labels(path, values)):
        return Sequences(unpadded(values, where), None)
    if (wrong := np.flatnonzero(values[:, 0] % 1 != 0)).size:
        raise CrcError(
            f"{where(wrong[0])} starts with {values[wrong[0], 0]}, which is not a class. "
            "Put a whole number first in each row, as its label."
        )
    return Sequences(unpadded(values[:, 1:], where), [int(label) for label in values[:, 0]])


def _as_series(values: np.ndarray) -> list[np.ndarray]:
    return list(values) if values.ndim == 3 else [values.reshape(len(values), -1)]


def _load(path: Path) -> np.ndarray:
    try:
        # Mapping runs no pickle, and allocates nothing on the word of a damaged header.
        stored = np.lib.format.open_memmap(path, mode="r")
    except (ValueError, OverflowError, SyntaxError, TokenError):
        raise CrcError(
            f"{path} is not a whole .npy file of numbers (pickled objects are never loaded). "
            "Save one numeric array with numpy.save."
        ) from None
    if stored.dtype.kind not in "biuf" or not 1 <= stored.ndim <= 3 or not stored.size:
        raise CrcError(
            f"{path} holds {stored.dtype} of shape {stored.shape}. Save real numbers shaped "
            "(time,), (time, channels) or (series, time, channels)."
        )
    values = np.array(stored, dtype=np.float64, order="C")
    if np.isinf(values).any():
        raise CrcError(
            f"{path} is infinite at index {np.argwhere(np.isinf(values))[0].tolist()}. "
            "Store a finite number, or NaN for a missing one."
        )
    return values
