"""The fast evaluation, equal to the reference bit for bit."""

from collections.abc import Sequence

import numba
import numpy as np

from . import reference
from .network import IntegerNetwork
from .staircase import Saturate, Thresholds

_WINDOW = 64  # samples evaluated between moves of the history, which so stays in cache
_LIMIT = 1 << 62


def run(
    network: IntegerNetwork,
    sequences: Sequence[np.ndarray],
    signals: Sequence[int],
    *,
    last: bool = False,
) -> np.ndarray:
    """Values of `signals`: a row per sample of all sequences, or with `last` per sequence."""
    if network.ranges.dtype.hasobject:
        rows = slice(-1 if last else 0, None)
        return np.vstack([reference.evaluate(network, s)[rows, list(signals)] for s in sequences])

    edges = [edge for node in network.nodes for edge in node.edges]
    past = network.max_delay
    nodes, thresholds, edge_end = [], list[int](), 0
    for node in network.nodes:
        shift, low, high, first = 0, -_LIMIT, _LIMIT, len(thresholds)
        match node.staircase:
            case Saturate() as steps:
                shift, low, high = steps.shift, steps.low, steps.high
            case Thresholds() as steps:
                low, high = steps.low, steps.high
                thresholds += steps.thresholds
        edge_end += len(node.edges)
        nodes.append((edge_end, node.bias, shift, low, high, first, len(thresholds)))
    return _run(
        np.ascontiguousarray(np.concatenate(sequences), np.int64),
        np.cumsum([len(sequence) for sequence in sequences]),
        np.array(network.starts, np.int64),
        np.array(nodes, np.int64),
        np.array([(past - e.delay) * network.size + e.source for e in edges], np.uint64),
        np.array([edge.weight for edge in edges], np.int64),
        np.array([min(edge.drop, 63) for edge in edges], np.int64),
        np.array(thresholds, np.int64),
        np.array(signals, np.int64),
        past,
        last,
    )


@numba.njit(cache=True, nogil=True)
def _run(
    codes: np.ndarray,
    ends: np.ndarray,
    starts: np.ndarray,
    nodes: np.ndarray,
    places: np.ndarray,
    weights: np.ndarray,
    drops: np.ndarray,
    thresholds: np.ndarray,
    signals: np.ndarray,
    past: int,
    last: bool,
) -> np.ndarray:
    size, channels = len(starts), codes.shape[1]
    window = max(_WINDOW, past)
    history = np.empty((past + window) * size, np.int64)
    result = np.empty((len(ends) if last else len(codes), len(signals)), np.int64)
    begin = 0
    for sequence in range(len(ends)):
        for i in range(past * size):
            history[i] = starts[i % size]
        row = 0
        for sample in range(begin, ends[sequence]):
            if row == window:
                for i in range(past * size):
                    history[i] = history[window * size + i]
                row = 0
            visible, now = history[row * size :], history[(row + past) * size :]
            for channel in range(channels):
                now[channel] = codes[sample, channel]
            edge = np.uint64(0)
            for node in range(len(nodes)):
                total, end = nodes[node, 1], np.uint64(nodes[node, 0])
                while edge < end:
                    total += weights[edge] * (visible[places[edge]] >> drops[edge])
                    edge += np.uint64(1)
                low, first, count = nodes[node, 3], nodes[node, 5], nodes[node, 6] - nodes[node, 5]
                if count:
                    at = first
                    while count > 1:  # a binary search without branches
                        half = count >> 1
                        at += half * (thresholds[at + half - 1] <= total)
                        count -= half
                    now[channels + node] = low + at - first + (thresholds[at] <= total)
                else:
                    now[channels + node] = min(max(total >> nodes[node, 2], low), nodes[node, 4])
            if not last or sample == ends[sequence] - 1:
                for column in range(len(signals)):
                    result[sequence if last else sample, column] = now[signals[column]]
            row += 1
        begin = ends[sequence]
    return result
