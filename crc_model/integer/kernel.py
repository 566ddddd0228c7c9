"""The fast evaluation, equal to the reference bit for bit."""

from collections.abc import Sequence
from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic

from ..support.errors import CrcError
from ..support.jit import jit
from . import reference
from .booth import truncated_product
from .network import IntegerNetwork
from .program import PLAIN, SEARCH, TABLE, Program, programs

LANES = 64  # sequences evaluated side by side, in the processor's vector registers
_WORTH_LANES = 12  # lanes that must be busy on average to beat one sequence at a time


def run(
    network: IntegerNetwork,
    sequences: Sequence[np.ndarray],
    signals: Sequence[int],
    *,
    last: bool = False,
    every: int = 1,
) -> np.ndarray:
    """Values of `signals`: a row per sample of all sequences, or with `last` per sequence.

    With `every`, a sequence has a row after each `every` samples, and one for any that are left.
    """
    if every < 1:
        raise CrcError(f"Rows come every 1 or more samples, not {every}.")
    lengths, wanted = np.array([len(sequence) for sequence in sequences]), list(signals)
    frame = network.frame if network.framed.intersection(wanted) else 0
    every = int(lengths.max()) * (frame or 1) if last else every
    if network.ranges.dtype.hasobject or every % (frame or 1):
        values = (reference.evaluate(network, each)[:, wanted] for each in sequences)
        return np.vstack([np.vstack([v[every - 1 : -1 : every], v[-1:]]) for v in values])

    plain, *framed = programs(network)
    counts = -(-lengths // every)
    rows = np.cumsum(counts) - counts
    result = np.empty((counts.sum(), len(wanted)), np.int64)
    for batch in np.split(np.argsort(-lengths), range(LANES, len(lengths), LANES)):
        codes = np.ascontiguousarray(np.concatenate([sequences[at] for at in batch]), np.int64)
        flat, spans = plain, lengths[batch]
        if frame:  # at the ends of frames, frame nodes are plain nodes of the samples there
            frames = -(-spans // frame)
            ends = np.empty((frames.sum(), len(plain.starts)), np.int64)
            firsts = np.cumsum(frames) - frames
            _evaluate(plain, codes, spans, firsts, np.arange(len(plain.starts)), frame, ends)
            flat, codes, spans = framed[0], ends, frames
        stride = every // (frame or 1)
        _evaluate(flat, codes, spans, rows[batch], flat.columns[wanted], stride, result)
    return result


def _evaluate(
    flat: Program,
    codes: np.ndarray,
    lengths: np.ndarray,
    rows: np.ndarray,
    signals: np.ndarray,
    every: int,
    result: np.ndarray,
) -> None:
    """Fill `result` from each of `rows` on, for up to `LANES` sequences, the longest first."""
    ends = np.cumsum(lengths)
    jobs = np.column_stack([ends - lengths, ends, rows])
    together = flat.narrow and lengths.sum() >= _WORTH_LANES * lengths[0]
    (_side_by_side if together else _in_turn)(flat, codes, jobs, signals, every, result)


@jit()
def _in_turn(
    flat: Program,
    codes: np.ndarray,
    jobs: np.ndarray,
    signals: np.ndarray,
    every: int,
    result: np.ndarray,
) -> None:
    """One running sum passes over a whole wave's edges, so no branch depends on a node's size.

    It may wrap around: a node's total is a difference of two of its values.
    """
    starts, nodes, waves, places, weights, drops, tables, past, _, _ = flat
    size, channels = len(starts), codes.shape[1]
    window = max(past, 2)  # samples between moves of the history, which so stays in cache
    history = np.zeros((past + window) * size, np.int64)
    partial = np.zeros(len(weights) + 1, np.uint64)
    for job in range(len(jobs)):
        begin, end, written = jobs[job]
        due = begin + every - 1
        for i in range(past * size):
            history[i] = starts[i % size]
        row = 0
        for sample in range(begin, end):
            if row == window:
                _copy(history[window * size :], history, past * size)
                row = 0
            visible, now = history[row * size :], history[(row + past) * size :]
            _copy(codes[sample], now, channels)
            node = edge = running = np.uint64(0)
            for wave in waves:
                before, stop = running, np.uint64(nodes[wave - 1, 0])
                while edge < stop:
                    running += np.uint64(weights[edge] * (visible[places[edge]] >> drops[edge]))
                    edge += np.uint64(1)
                    partial[edge] = running
                while node < np.uint64(wave):
                    after = partial[np.uint64(nodes[node, 0])]
                    total, before = nodes[node, 1] + np.int64(after - before), after
                    if nodes[node, 8] >= 0:
                        own = partial[
                            nodes[np.int64(node) - 1, 0] if node else 0 : nodes[node, 0] + 1
                        ]
                        total = nodes[node, 1] + _products(own, nodes[node, 8])
                    low, high, kind = nodes[node, 3], nodes[node, 4], nodes[node, 5]
                    level = min(max(total >> nodes[node, 2], low), high)
                    if kind == TABLE:
                        level = tables[np.uint64(nodes[node, 6] + level)]
                    elif kind == SEARCH:
                        level = low + _passed(tables, nodes[node, 6], high - low, total)
                    now[np.uint64(nodes[node, 7])] = level
                    node += np.uint64(1)
            if sample == min(due, end - 1):
                for column in range(len(signals)):
                    result[written, column] = now[signals[column]]
                written, due = written + 1, due + every
            row += 1


@jit()
def _side_by_side(
    flat: Program,
    codes: np.ndarray,
    jobs: np.ndarray,
    signals: np.ndarray,
    every: int,
    result: np.ndarray,
) -> None:
    """In 32 bits. A partial sum may wrap around, since the whole one is known to fit."""
    starts, nodes, _, places, weights, drops, tables, past, _, _ = flat
    size, channels = len(starts), codes.shape[1]
    history, totals = np.zeros(((past + 1) * size, LANES), np.int32), np.empty(LANES, np.int32)
    for i in range(past * size):
        history[i] = starts[i % size]
    oldest = 0  # the history is a ring of samples
    for time in range(jobs[0, 1] - jobs[0, 0]):
        now, edge = (oldest + past * size) % len(history), 0
        for lane in range(len(jobs)):
            if jobs[lane, 0] + time < jobs[lane, 1]:
                for channel in range(channels):
                    history[now + channel, lane] = codes[jobs[lane, 0] + time, channel]
        for node in range(len(nodes)):
            stop, bias, shift, low, high, kind, first, signal, _ = nodes[node]
            totals[:] = bias
            while edge < stop:
                place = oldest + np.int64(places[edge])
                at = np.uint64(place - len(history) * (place >= len(history)))
                weight, drop = np.int32(weights[edge]), np.int32(min(drops[edge], 31))
                for lane in range(LANES):
                    totals[lane] += weight * _shifted(history[at, lane], drop)
                edge += 1
            at = np.uint64(now + signal)
            if kind == SEARCH:
                for lane in range(LANES):
                    history[at, lane] = low + _passed(tables, first, high - low, totals[lane])
                continue
            floor, ceiling = np.int32(max(low, -(2**31))), np.int32(min(high, 2**31 - 1))
            drop = np.int32(min(shift, 31))
            for lane in range(LANES):
                history[at, lane] = min(max(_shifted(totals[lane], drop), floor), ceiling)
            if kind != PLAIN:
                for lane in range(LANES):
                    history[at, lane] = tables[np.uint64(first + history[at, lane])]
        row, due = time // every, (time + 1) % every == 0
        for lane in range(len(jobs)):
            sample, end = jobs[lane, 0] + time, jobs[lane, 1]
            if sample == end - 1 or (sample < end and due):
                for column in range(len(signals)):
                    value = history[now + signals[column], lane]
                    result[jobs[lane, 2] + row, column] = value
        oldest = (oldest + size) % len(history)


def _shift_in_32_bits(context: object, value: Any, bits: Any) -> Any:
    """``value >> bits``. Numba's own widens to 64, which AVX2 cannot shift."""
    return numba.int32(numba.int32, numba.int32), lambda _, builder, __, args: builder.ashr(*args)


_shifted: Any = intrinsic(_shift_in_32_bits)


@numba.njit
def _products(running: np.ndarray, cut: int) -> int:
    """Of the terms in twos, which are the steps of a running sum."""
    total = 0
    for at in range(1, len(running), 2):
        a, b = np.int64(running[at] - running[at - 1]), np.int64(running[at + 1] - running[at])
        total += truncated_product(a, b, cut)
    return total


@numba.njit(inline="always")
def _copy(source: np.ndarray, target: np.ndarray, count: int) -> None:
    for i in range(count):
        target[i] = source[i]


@numba.njit(inline="always")
def _passed(thresholds: np.ndarray, first: int, count: int, total: int) -> int:
    """How many of `count` thresholds the total reaches, by a binary search without branches."""
    at = first
    while count > 1:
        half = count >> 1
        at += half * (thresholds[at + half - 1] <= total)
        count -= half
    return at - first + (thresholds[at] <= total)
