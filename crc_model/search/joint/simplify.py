"""Rewrite a network into an equal one with fewer parts, which pruning alone would not find."""

from dataclasses import replace

import numpy as np

from ...real.derivatives import CONSTANT
from ...real.passes import LINEAR, RECTIFIER
from .fitting import Run
from .network import Extension, TiedNetwork


def simplified(run: Run) -> Run | None:
    """None if there is nothing to do. Moving a bias past a delay changes the first few samples."""
    network = run.network
    always = (network.kinds == RECTIFIER) & (run.values[:, run.record.rows].min(1) > 0)
    found = replace(network, kinds=np.where(always, LINEAR, network.kinds))
    while simpler := _merged(found) or _bypassed(found):
        found = simpler
    return Run(found, run.record) if always.any() or found.edges is not network.edges else None


def _merged(network: TiedNetwork) -> TiedNetwork | None:
    """With one link for any that have the same edges."""
    seeds, shapes = network.seeds, dict[int, tuple]()
    for target, source, delay, parameter, sign in seeds.tolist():
        shapes[parameter] = (*shapes.get(parameter, ()), target, source, delay, sign)
    first, weights = dict[tuple, int](), network.weights.copy()
    twins = [each for each, shape in shapes.items() if first.setdefault(shape, each) != each]
    for each in twins:
        weights[first[shapes[each]]] += weights[each]
    return network.weighted(weights).without(np.array(twins)) if twins else None


def _bypassed(network: TiedNetwork) -> TiedNetwork | None:
    """Without some linear unit whose readers can do its work with no more links than now."""
    edges, links, units = network.edges, network.links, network.units
    taps = links[links["source"] != CONSTANT]
    fan_in, fan_out = (
        np.bincount(taps[end], minlength=network.size) for end in ("target", "source")
    )
    free = (network.kinds == LINEAR) & (units == np.arange(network.size))
    free[taps["target"][taps["source"] == taps["target"]]] = False
    free[: network.channels] = free[network.outputs] = False
    for unit in np.flatnonzero(free & ~network.factors & ((fan_in <= 1) | (fan_out == 1))):
        own, reads = units[edges["target"]] == unit, np.append(units, -1)[edges["source"]] == unit
        if fan_in[unit] > 1 and edges["delay"][reads].any():
            continue  # its one delay line serves all its terms
        extension = Extension(replace(network, edges=edges[~reads]))
        numbers = dict[tuple[int, int], int]()
        for target, part, delay, outer, sign in edges[reads].tolist():
            for _, source, before, inner, turned in edges[own & (edges["target"] == part)].tolist():
                weight = network.weights[outer] * network.weights[inner]
                if source == CONSTANT:
                    extension.link(CONSTANT, target, sign * weight)
                    continue
                if (outer, inner) not in numbers:
                    numbers[outer, inner] = len(extension.weights)
                    extension.weights.append(weight)
                edge = target, source, delay + before, numbers[outer, inner], sign * turned
                extension.edges.append(edge)
        return _upright(extension.network().tidy())
    return None


def _upright(network: TiedNetwork) -> TiedNetwork:
    """With the sign of each link's first edge in its weight, so that equal links look alike."""
    signs, edges = np.ones(len(network.weights) + 1, int), network.edges.copy()
    firsts = network.seeds[network.seeds["target"] == network.units[network.seeds["target"]]]
    signs[firsts["parameter"]] = firsts["sign"]
    edges["sign"] *= signs[edges["parameter"]]
    return replace(network, edges=edges, weights=network.weights * signs[:-1])
