"""A float network as flat arrays, and the compiled passes that give its values."""

from typing import NamedTuple

import numpy as np

from ..support.jit import jit

LINEAR, HARD_TANH, PWL_TANH = -1, -2, -3  # the activations that need no table
RECTIFIER, PRODUCT = -4, -5  # only for `trace`. A product's edges are multiplied in twos.
# Within 0.05 of tanh, as the sum of ``clip(x, -limit, limit) * slope``.
PWL_CLIPS = ((0.5, 0.5), (1.0, 0.25), (2.0, 0.25))
HALF = 4096
_WARPED = np.arange(1 - HALF, HALF) / HALF
SUMS = _WARPED / (1 - np.abs(_WARPED))  # where activations are tabulated: densest around zero
HUGE = 1e30  # where every signal saturates, so that an unstable network stays finite
LARGE = 1e6  # the same in `trace`, whose products square it


class Sparse(NamedTuple):
    """A network whose signal `i` has the edges from ``firsts[i]`` up to ``firsts[i + 1]``."""

    firsts: np.ndarray
    sources: np.ndarray
    delays: np.ndarray
    weights: np.ndarray
    bias: np.ndarray
    rates: np.ndarray
    activations: np.ndarray
    curves: np.ndarray
    step: float
    channels: int


class History(NamedTuple):
    """By sample: its time in its series, and each signal's value and sum."""

    times: np.ndarray
    values: np.ndarray
    sums: np.ndarray


@jit(error_model="numpy")
def _activation(kind: int, curves: np.ndarray, total: float) -> tuple[float, float]:
    """The level and the slope at a sum."""
    if kind == LINEAR:
        return total, 1.0
    if kind == HARD_TANH:
        return min(max(total, -1), 1), 1.0 * (abs(total) < 1)
    if kind == PWL_TANH:
        level = slope = 0.0
        for limit, gain in PWL_CLIPS:
            level += gain * min(max(total, -limit), limit)
            slope += gain * (abs(total) < limit)
        return level, slope
    at = min(max(int(total / (1 + abs(total)) * HALF + HALF - 1), 0), len(SUMS) - 2)
    slope = (curves[kind, at + 1] - curves[kind, at]) / (SUMS[at + 1] - SUMS[at])
    return curves[kind, at] + slope * (total - SUMS[at]), slope


@jit(error_model="numpy")
def activate(kinds: np.ndarray, curves: np.ndarray, sums: np.ndarray) -> np.ndarray:
    """The levels and the slopes at sums of (samples, signals)."""
    found = np.empty((2, *sums.shape))
    for row, signal in np.ndindex(sums.shape):
        level, slope = _activation(kinds[signal], curves, sums[row, signal])
        found[0, row, signal], found[1, row, signal] = level, slope
    return found


@jit()
def aligned_zeros(shape: tuple[int, ...], dtype: np.dtype) -> np.ndarray:
    """Numba aligns its arrays for the vector units, and NumPy does not."""
    return np.zeros(shape, dtype)


@jit(fastmath={"nnan", "nsz", "arcp"}, error_model="numpy")
def _floored(value: float, step: float, lift: float) -> float:
    return np.floor(value / step + lift) * step if step else value


@jit(fastmath={"nnan", "nsz"}, error_model="numpy")
def forward(
    network: Sparse,
    inputs: np.ndarray,
    times: np.ndarray,
    state: np.ndarray,
    wanted: np.ndarray,
    signals: np.ndarray,
    found: np.ndarray,
    many: int | None,
) -> None:
    """`RealNetwork.advance`, into `found`. With `many` None, it is compiled for just one lane.

    The loops over the lanes are kept free of choices, so that they use the vector units.
    """
    firsts, sources, delays, weights, bias, rates, activations, curves = network[:8]
    real, at = inputs.dtype.type, np.uint64  # an unsigned index needs no check
    lanes, step, half = 1 if many is None else many, real(network.step), real(0.5)
    values, sums, carried, ring = state[0], state[1], state[2:], len(state) - 3
    levels, row = np.empty(lanes, inputs.dtype), 0
    for sample, time in enumerate(times):
        if time == 0:
            state[:] = 0
        now, before = at(time & ring), at((time - 1) & ring)
        for c in range(inputs.shape[1]):
            for k in range(lanes):
                values[c, k] = sums[c, k] = carried[now, c, k] = inputs[sample, c, k]
        for i in range(at(inputs.shape[1]), at(len(bias))):
            constant, rate, kind = bias[i], rates[i], activations[i]
            for k in range(lanes):
                levels[k] = constant
            for edge in range(at(firsts[i]), at(firsts[i + 1])):
                weight, source = weights[edge], at(sources[edge])
                then = at((time - delays[edge]) & ring)
                for k in range(lanes):
                    levels[k] += weight * carried[then, source, k]
            if len(found) > 1:
                for k in range(lanes):
                    sums[i, k] = levels[k]
            if kind == PWL_TANH:
                for k in range(lanes):
                    levels[k] = _activation(PWL_TANH, curves, levels[k])[0]
            elif kind >= 0:
                for k in range(lanes):
                    levels[k] = _activation(kind, curves, levels[k])[0]
            limit = real(1 if kind == HARD_TANH else HUGE)
            if rate == 1:
                for k in range(lanes):
                    level = _floored(min(max(levels[k], -limit), limit - step), step, half)
                    values[i, k] = carried[now, i, k] = level
            else:
                for k in range(lanes):
                    level = _floored(min(max(levels[k], -limit), limit - step), step, half)
                    value = values[i, k] - rate * carried[before, i, k] + rate * level
                    values[i, k], carried[now, i, k] = value, _floored(value, step, real(0))
        for k in range(lanes):
            if wanted[sample, k]:
                for part in range(len(found)):
                    for column in range(len(signals)):
                        found[part, at(row), column] = state[part, at(signals[column]), k]
                row += 1


@jit(fastmath={"nnan", "nsz", "contract"})
def trace(network: Sparse, bounds: np.ndarray, first: int, values: np.ndarray) -> None:
    """Fill (signals, samples) of `values` from the signal `first` on, for series at `bounds`.

    It takes a signal at a time, which uses the vector units for all that lies on no loop. There are
    no rates, curves or rounding here, and a product's edges have weight 1 and no delay.
    """
    firsts, sources, delays, weights, bias, _, kinds = network[:7]
    real, at = values.dtype.type, np.uint64
    while first < len(bias):
        # The shortest run of signals that reads no later one.
        signal, end, looped = first, first + 1, False
        while signal < end:
            for edge in range(firsts[signal], firsts[signal + 1]):
                end, looped = max(end, sources[edge] + 1), looped or sources[edge] >= first
            signal += 1
        for signal in range(first, end):
            total = values[signal]
            total[:] = bias[signal]
            if kinds[signal] == PRODUCT and not looped:
                for edge in range(firsts[signal], firsts[signal + 1], 2):
                    a, b = values[sources[edge]], values[sources[edge + 1]]
                    for now in range(len(total)):
                        total[now] += a[now] * b[now]
            for edge in range(firsts[signal], firsts[signal + 1]):
                if kinds[signal] != PRODUCT and sources[edge] < first:
                    weight, delay = real(weights[edge]), delays[edge]
                    for series in range(len(bounds)):
                        begin, stop = bounds[series, 0], bounds[series, 1]
                        out, read = total[begin + delay : stop], values[sources[edge], begin:]
                        for now in range(len(out)):
                            out[now] += weight * read[now]
            if not looped:
                low, high = _limits(kinds[signal], real)
                for now in range(len(total)):
                    total[now] = min(max(total[now], low), high)
        for series in range(len(bounds) * looped):
            for now in range(at(bounds[series, 0]), at(bounds[series, 1])):
                time = now - at(bounds[series, 0])
                for signal in range(at(first), at(end)):
                    level, kind = values[signal, now], kinds[signal]
                    edges = at(firsts[signal]), at(firsts[signal + at(1)])
                    if kind == PRODUCT:
                        for edge in range(edges[0], edges[1], at(2)):
                            other = values[at(sources[edge + at(1)]), now]
                            level += values[at(sources[edge]), now] * other
                    else:
                        for edge in range(*edges):
                            if sources[edge] >= first and at(delays[edge]) <= time:
                                read_at = at(sources[edge]), now - at(delays[edge])
                                level += real(weights[edge]) * values[read_at]
                    low, high = _limits(kind, real)
                    values[signal, now] = min(max(level, low), high)
        first = end


@jit(inline="always")
def _limits(kind: int, real: type) -> tuple[float, float]:
    high = 1.0 if kind == HARD_TANH else LARGE
    return real(0.0 if kind == RECTIFIER else -high), real(high)
