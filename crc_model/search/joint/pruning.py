"""Remove the links and units that do not pay for their LUTs, the other weights making up for them.

This is Optimal Brain Surgeon on groups of weights. The loss is not quadratic, so each removal is
tried on the data before it is kept.
"""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

import numpy as np

from ...real.derivatives import CONSTANT
from . import tuned
from .area import Area, delay_luts
from .fitting import Quadratic, Run
from .network import Extension, TiedNetwork
from .simplify import simplified


class Cut(NamedTuple):
    zeroed: np.ndarray  # parameters
    lost: np.ndarray  # those, and the ones of the units that then feed nothing
    luts: float


def pruned(model: Quadratic, area: Area, price: float) -> Run | None:
    """What is left if a LUT has to remove `price`, or None if that is all."""
    run, inverse = model.run, model.inverse
    place, toll = model.place, run.toll
    gone, zeroed, failures = np.zeros(len(place), bool), list[int](), 0

    def plan(cut: Cut) -> tuple[float, float, np.ndarray, np.ndarray]:
        """The loss that it should cost and may cost, the parameters' places, and their pull."""
        lost = cut.lost[place[cut.lost] >= 0]
        at, change = place[lost], run.network.weights[lost] * np.isin(lost, cut.zeroed)
        pull = np.linalg.solve(inverse[np.ix_(at, at)], change)
        return float(change @ pull), price * cut.luts + toll * len(lost), at, pull

    cuts = [
        cut
        for cut in _cuts(model, area, price, toll)
        if len(cut.zeroed) and min(place[cut.zeroed]) >= 0
    ]
    for cut in sorted(cuts, key=lambda each: np.divide(*plan(each)[:2])):
        if gone[cut.lost].any() or failures >= tuned.FAILURES:
            continue
        cost, allowed, at, pull = plan(cut)
        if cost > allowed:
            continue
        across = inverse[:, at]
        fewer = inverse - across @ np.linalg.solve(across[at], across.T)
        fewer[at], fewer[:, at], change = 0, 0, -across @ pull
        change[place[cut.zeroed]] = -run.network.weights[cut.zeroed]
        most = model.objective(run) + allowed
        if model.objective(trial := model.moved(run, change)) > most:
            trial = (
                model.corrected(trial, fewer) if trial.loss < tuned.CORRECTABLE * most else trial
            )
        if model.objective(trial) > most:
            failures += 1
            continue
        run, inverse, gone[cut.lost] = trial, fewer, True
        zeroed += cut.zeroed.tolist()
    return Run(run.network.without(np.array(zeroed)), run.record) if zeroed else None


def amputated(model: Quadratic, area: Area, rng: Random) -> Run:
    """Without a unit drawn at random, whatever that costs. It is the way out of a local minimum.

    Its readers take its mean instead, so that the rest stays where it worked.
    """
    run, network = model.run, model.run.network
    cuts = [cut for cut in _unit_cuts(network, area) if len(cut.zeroed)]
    if not cuts:
        return run
    anchored = [np.isin(cut.zeroed, model.anchors).any() for cut in cuts]
    shares = [
        tuned.ANCHORED**each / len(cut.lost) for cut, each in zip(cuts, anchored, strict=True)
    ]
    zeroed = np.concatenate(
        [cut.zeroed for cut in rng.choices(cuts, shares, k=1 + len(cuts) // tuned.AMPUTATED)]
    )
    extension = Extension(network)
    for target, source, _, parameter, sign in network.seeds.tolist():
        if parameter in zeroed and not network.paired[target]:
            extension.link(CONSTANT, target, sign * network.weights[parameter] * run.means[source])
    found = Run(extension.network().without(zeroed), run.record)
    return simplified(found) or found


def _cuts(model: Quadratic, area: Area, price: float, toll: float) -> Iterator[Cut]:
    """All that reads a unit, and single links that look idle."""
    network, links = model.run.network, model.run.network.links
    yield from _unit_cuts(network, area)
    # A bias costs little, and a factor of a product is the only place to do without one.
    needed = (links["source"] == CONSTANT) & ~network.factors[links["target"]]
    luts = area.links + _shortened(network, area)
    worth = network.weights[model.free] ** 2 / model.inverse.diagonal()
    idle = worth < tuned.SUSPECT * (price * luts[model.free] + toll)
    for parameter in model.free[idle & ~needed[model.free]]:
        yield Cut(alone := np.array([parameter]), alone, luts[parameter])


def _unit_cuts(network: TiedNetwork, area: Area) -> Iterator[Cut]:
    links, units, taps = network.links, network.units, network.taps
    reads = np.zeros((network.size, network.size), bool)
    reads[units[taps["target"]], units[taps["source"]]] = True
    np.fill_diagonal(reads, False)
    kept = np.isin(np.arange(network.size), units[network.outputs])
    kept[: network.channels] = True
    for unit in np.flatnonzero((units == np.arange(network.size)) & ~kept & ~network.factors):
        dead = np.arange(network.size) == unit
        while (more := reads[dead].any(0) & ~reads[~dead].any(0) & ~dead & ~kept).any():
            dead |= more
        inside = dead[links["target"]]
        lost = inside | (out := (links["source"] == unit) & ~inside)
        luts = area.links[lost].sum() + area.signals[dead[units]].sum()
        yield Cut(np.flatnonzero(out), np.flatnonzero(lost), luts)


def _shortened(network: TiedNetwork, area: Area) -> np.ndarray:
    """By parameter, the LUTs of delay line that only it needs."""
    links, found = network.links, np.zeros(len(network.links))
    order = np.lexsort((links["delay"], links["source"]))
    sources, delays = links["source"][order], links["delay"][order]
    last = np.append(np.diff(sources) != 0, True)
    before = np.where(np.roll(last, 1), 0, np.roll(delays, 1))
    bits = area.bits[sources] * (1 + network.paired[sources])
    found[order] = last * bits * (delay_luts(delays) - delay_luts(before))
    return found
