"""The derivatives of a float network's run, carried backwards or forwards in time.

`values` and `slopes` are (samples, signals). A slope is a value's derivative by its own sum.
"""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic

from ..support.jit import jit
from .passes import PRODUCT, Sparse

CONSTANT = -1  # the source of a bias
# The term ``sign * source[t - delay]``, which a parameter weights in the sum of `target`
SEED = np.dtype([(name, np.int64) for name in ("target", "source", "delay", "parameter", "sign")])
BLOCK = 64  # parameters whose derivatives are carried together
CEILING = np.float32(1e9)  # keeps those of an unstable network finite
FLOOR = np.float32(1e-15)  # keeps a fading derivative from the denormal numbers, which are slow


@jit()
def backward(
    network: Sparse, times: np.ndarray, values: np.ndarray, slopes: np.ndarray, found: np.ndarray
) -> None:
    """Backpropagation through time (Werbos, 1990, "Backpropagation through time: what it does
    and how to do it"), as far back as each time 0.

    Turns a loss's direct derivatives by each value, as (samples, signals), into total ones.
    """
    firsts, sources, delays, weights, _, rates, kinds = network[:7]
    for now in range(len(found) - 1, -1, -1):
        for signal in range(len(rates) - 1, -1, -1):
            passed, first = found[now, signal] * slopes[now, signal], firsts[signal]
            if rates[signal] != 1 and times[now]:
                found[now - 1, signal] += (1 - rates[signal]) * found[now, signal]
            for edge in range(first, firsts[signal + 1]):
                if kinds[signal] == PRODUCT:
                    other = values[now, sources[first + ((edge - first) ^ 1)]]
                    found[now, sources[edge]] += other * passed
                elif delays[edge] <= times[now]:
                    found[now - delays[edge], sources[edge]] += weights[edge] * passed


def jacobian(
    network: Sparse,
    times: np.ndarray,
    values: np.ndarray,
    slopes: np.ndarray,
    seeds: np.ndarray,
    rows: np.ndarray,
    outputs: np.ndarray,
) -> np.ndarray:
    """Derivatives as (rising rows, outputs, parameters), by real-time recurrent learning (Williams
    and Zipser, 1989, "A learning algorithm for continually running fully recurrent neural
    networks").

    The `seeds` need not be edges, and may read further columns of `values`: then these are the
    derivatives by weights that are still 0. It is quickest if parameters rise with their targets.
    """
    count = seeds["parameter"].max(initial=-1) + 1
    found = np.empty((len(rows), len(outputs), count), np.float32)
    seeds = seeds[np.argsort(seeds["target"], kind="stable")]
    for first in range(0, count, BLOCK):
        block = seeds[seeds["parameter"] // BLOCK == first // BLOCK]
        plan = _plan(network, block["target"].copy(), outputs)
        _carry(network, times, values, slopes, block, *plan, rows, outputs, found, first)
    return found


@jit()
def _plan(
    network: Sparse, targets: np.ndarray, outputs: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Only what depends on `targets` has derivatives, each kept in a ring of recent samples.

    By such a signal: itself, where its ring begins, the ring's mask, and where its edges and seeds
    end. By an edge between two of them: its source's ring and mask, its delay, and for a product
    the other factor or else its own number.
    """
    firsts, sources, delays = network[:3]
    size = len(firsts) - 1
    moves, masks, before = np.zeros(size, np.bool_), (network.rates != 1).astype(np.int64), -1
    moves[targets], moves[outputs] = True, True
    while before < moves.sum():
        before = int(moves.sum())
        for reader in range(size):
            for edge in range(firsts[reader], firsts[reader + 1]):
                moves[reader] |= moves[sources[edge]]
                while masks[sources[edge]] < delays[edge]:
                    masks[sources[edge]] = 2 * masks[sources[edge]] + 1
    ends = np.cumsum((masks + 1) * moves)
    nodes, edges = np.empty((before, 5), np.uint64), np.empty((len(sources), 4), np.uint64)
    count = 0
    for place, signal in enumerate(np.flatnonzero(moves)):
        first = firsts[signal]
        for edge in range(first, firsts[signal + 1]):
            source, which = sources[edge], edge
            if moves[source]:
                if network.activations[signal] == PRODUCT:
                    which = sources[first + ((edge - first) ^ 1)]
                edges[count] = ends[source] - masks[source] - 1, masks[source], delays[edge], which
                count += 1
        ring, seeded = ends[signal] - masks[signal] - 1, np.sum(targets <= signal)
        nodes[place] = signal, ring, masks[signal], count, seeded
    return nodes, edges


@jit(fastmath=True)
def _carry(
    network: Sparse,
    times: np.ndarray,
    values: np.ndarray,
    slopes: np.ndarray,
    seeds: np.ndarray,
    nodes: np.ndarray,
    edges: np.ndarray,
    rows: np.ndarray,
    outputs: np.ndarray,
    found: np.ndarray,
    first: int,
) -> None:
    weights, rates, kinds, at = network.weights, network.rates, network.activations, np.uint64
    recent = np.zeros((nodes[-1, 1] + nodes[-1, 2] + at(1), BLOCK), np.float32)
    total, row = np.zeros(BLOCK, np.float32), 0
    read, width = np.searchsorted(nodes[:, 0], outputs), min(found.shape[2] - first, BLOCK)
    for now in range(at(rows[-1] + 1)):
        time, edge, number = at(times[now]), at(0), at(0)
        for node in range(len(nodes)):
            signal, ring, mask = nodes[node, 0], nodes[node, 1], nodes[node, 2]
            while number < nodes[node, 4]:
                seed, number = seeds[number], number + at(1)
                if seed["source"] == CONSTANT:
                    total[at(seed["parameter"] - first)] += seed["sign"]
                elif at(seed["delay"]) <= time:
                    term = values[now - at(seed["delay"]), at(seed["source"])]
                    total[at(seed["parameter"] - first)] += np.float32(seed["sign"]) * term
            while edge < nodes[node, 3]:
                delay = edges[edge, 2]
                if delay <= time:
                    slot, which = edges[edge, 0] + ((now - delay) & edges[edge, 1]), edges[edge, 3]
                    factor = values[now, which] if kinds[signal] == PRODUCT else weights[which]
                    _add_scaled(total, np.float32(factor), recent, slot)
                edge += at(1)
            slope, slot = np.float32(slopes[now, signal]), ring + (now & mask)
            for each in range(BLOCK):
                recent[slot, each] = min(max(slope * total[each], -CEILING), CEILING) + FLOOR
                total[each] = 0
            if rates[signal] != 1 and time:
                kept, before = np.float32(1 - rates[signal]), ring + ((now - at(1)) & mask)
                _add_scaled(recent[slot], kept, recent, before)
        if now == rows[row]:
            for output in range(len(outputs)):
                slot = nodes[read[output], 1] + (now & nodes[read[output], 2])
                for each in range(at(width)):
                    found[row, output, at(first) + each] = recent[slot, each]
            row += 1


def _add_scaled_block(context: object, total: Any, weight: Any, table: Any, row: Any) -> Any:
    """``total += weight * table[row]`` as one vector. A loop would test its arrays for overlap."""

    def build(target: Any, builder: Any, signature: Any, given: Any) -> None:
        vector, lane = ir.VectorType(ir.FloatType(), BLOCK), ir.IntType(32)
        sums, rows = (
            builder.bitcast(
                target.make_array(signature.args[at])(target, builder, given[at]).data,
                vector.as_pointer(),
            )
            for at in (0, 2)
        )
        scale = builder.insert_element(vector(None), given[1], lane(0))
        scale = builder.shuffle_vector(scale, scale, ir.VectorType(lane, BLOCK)(None))
        term = builder.fmul(
            scale, builder.load(builder.gep(rows, [given[3]]), align=4), flags=["fast"]
        )
        builder.store(
            builder.fadd(builder.load(sums, align=4), term, flags=["fast"]), sums, align=4
        )

    return numba.void(total, weight, table, row), build


_add_scaled: Any = intrinsic(_add_scaled_block)
