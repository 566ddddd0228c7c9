"""What radio engineers judge a model of complex signals by, and their usual model beside it."""

from dataclasses import dataclass

import numpy as np
from scipy.signal import welch

from ..examples import Examples
from ..examples.pairs import Pairs, as_complex

ORDER, MEMORY = 7, 16  # of the memory polynomial, with even powers too
MAX_PAIRS = 4  # of inputs that it reads
MAX_ROWS = 20_000
BINS = 128


@dataclass(frozen=True)
class Radio:
    """Of the complex targets, in decibels.

    Parameters
    ----------
    error, polynomial
        The power of the network's error and of a memory polynomial's, over the targets'.
    target_spectrum, error_spectrum
        Power densities over the targets' mean one, from -1/2 cycles a sample up to 1/2.
    """

    error: float
    polynomial: float
    target_spectrum: tuple[float, ...]
    error_spectrum: tuple[float, ...]

    @classmethod
    def of(cls, train: Examples, test: Examples, answers: np.ndarray) -> Radio | None:
        """None if there are no pairs, or no power."""
        pairs = Pairs.of(train)
        truth = as_complex(test.truth, pairs.targets) if pairs.targets.any() else np.zeros(1)
        if not truth.any():
            return None
        errors, power = as_complex(answers, pairs.targets) - truth, np.mean(np.abs(truth) ** 2)
        missed = memory_polynomial(train.excerpt(MAX_ROWS), test, pairs) - truth
        ratios = (float(_decibels(np.mean(np.abs(each) ** 2) / power)) for each in (errors, missed))
        spectra = (_decibels(spectrum(each) / power).round(2).tolist() for each in (truth, errors))
        return cls(next(ratios), next(ratios), tuple(next(spectra)), tuple(next(spectra)))


def spectrum(signals: np.ndarray, bins: int = BINS) -> np.ndarray:
    """The mean power density of (time, signals), by Welch's method and with 0 in the middle."""
    span = min(bins, len(signals))
    found = welch(signals, 1, "blackmanharris", span, None, bins, False, False, axis=0)[1]
    return np.fft.fftshift(found.mean(1))


def memory_polynomial(train: Examples, test: Examples, pairs: Pairs) -> np.ndarray:
    """The least-squares sum of ``x[t - k] * |x[t - k]|**p``, at the rows of `test`.

    See Kim and Konstantinou, 2001, "Digital predistortion of wideband signals based on power
    amplifier model with memory".
    """
    peaks = np.abs(as_complex(np.concatenate(train.inputs), pairs.inputs)).max(0) + 1e-300

    def terms(data: Examples, rows: slice = slice(None)) -> np.ndarray:
        lags = np.arange(MEMORY) + max(data.timing.lookahead - MEMORY // 2, 0)
        x = as_complex(np.concatenate(data.inputs), pairs.inputs) / peaks
        taps = x[np.maximum(data.rows[rows, None] - lags, 0), :MAX_PAIRS]
        taps = (taps * (data.times[rows, None] >= lags)[..., None]).reshape(len(taps), -1)
        powers = (taps * np.abs(taps) ** power for power in range(ORDER))
        return np.hstack([*powers, np.ones((len(taps), 1))])

    weights = np.linalg.lstsq(terms(train), as_complex(train.truth, pairs.targets), 1e-7)[0]
    parts = (slice(at, at + MAX_ROWS) for at in range(0, len(test), MAX_ROWS))
    return np.vstack([terms(test, part) @ weights for part in parts])


def _decibels(ratio: np.ndarray) -> np.ndarray:
    return 10 * np.log10(ratio + 1e-30)
