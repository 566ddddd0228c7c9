"""Choose the additions that remove most loss per LUT, beyond what moving the weights could."""

from dataclasses import replace
from random import Random
from typing import NamedTuple

import numpy as np

from ...real.derivatives import CONSTANT, SEED
from ...real.passes import PRODUCT
from . import tuned
from .area import Area, delay_luts, link_luts, signal_luts, term_bits
from .fitting import Quadratic
from .loops import Loops
from .network import Extension, TiedNetwork, link_edges
from .proposals import Addition, Proposals

LINKS = 2  # of an addition, at most


class Offer(NamedTuple):
    merit: float  # the loss that it removes for each LUT
    addition: Addition
    columns: np.ndarray  # (residuals, links): the outputs' derivatives by its links
    luts: float
    toll: float


class Selection:
    """One step of growth. A LUT is worth `price`."""

    def __init__(
        self, model: Quadratic, area: Area, price: float, rng: Random, loops: Loops
    ) -> None:
        self.model, self.area, self.price, self.toll = model, area, price, model.run.toll
        self.run, self.rng, self.loops = model.run, rng, loops
        self.proposals, self.rows = Proposals(model.run, rng, loops), len(model.run.residuals)
        self.basis = (model.slopes @ model.whitening.T / self.rows**0.5).astype(np.float32)
        settled = model.slopes @ (model.inverse @ model.descent(model.run))
        self.residuals = (model.run.residuals.ravel() - settled).astype(np.float32)
        self.values = model.run.values

    def grown(self, count: int) -> tuple[TiedNetwork, float]:
        """With up to `count` additions, whose links are still 0, and the merit of the first."""
        draw, keep = self.proposals.draw, max(tuned.ELITE, 2 * count)
        candidates = max(tuned.CANDIDATES, tuned.CHOICE * count)
        if offers := self._offers([draw() for _ in range(candidates)], keep):
            shares = [1 / (2 + rank) for rank in range(len(offers))]
            parents = self.rng.choices(offers, shares, k=candidates // 2)
            offers += self._offers([draw(each.addition) for each in parents], keep)
        if chosen := self._unlike(offers, count):
            return self._with([each.addition for each in chosen]), chosen[0].merit
        return self.run.network, 0

    @np.errstate(all="ignore")  # an unstable candidate overflows, and has no merit
    def _offers(self, drawn: list[Addition | None], keep: int) -> list[Offer]:
        """The best few."""
        distinct = {(each.target, *each.links): each for each in drawn if each}
        additions = sorted(distinct.values(), key=lambda each: each.target)
        if not additions:
            return []
        extended = self.proposals.extension.network()
        self.values = self.run.record.values(extended, self.values)
        seeds, places = list[tuple[int, ...]](), np.full((len(additions), LINKS), -1)
        count = 0
        for each, place in zip(additions, places, strict=True):
            for number, (source, delay, turn) in enumerate(each.links):
                seeds += link_edges(source, each.target, delay, count, turn)
                place[number], count = count, count + 1
        columns = self.run.jacobian(np.array(seeds, SEED), self.values)

        # Each addition's own least-squares problem, on what the weights cannot supply
        used, known = places >= 0, self.basis.T @ columns
        own = np.einsum("ij,ij->j", columns, columns).astype(float)
        gram = np.zeros((len(additions), LINKS, LINKS))
        left = np.maximum(own - np.sum(known.astype(float) ** 2, 0), 0) + _floor(own)
        gram[:, range(LINKS), range(LINKS)] = np.where(used, left[places], 1)
        for at in np.flatnonzero(used[:, 1]):
            if additions[at].links[0][2] is None:  # the parts of a complex weight are orthogonal
                a, b = places[at]
                shared = columns[:, a] @ columns[:, b] - known[:, a] @ known[:, b]
                most = 0.9999 * np.sqrt(left[a] * left[b])
                gram[at, 0, 1] = gram[at, 1, 0] = np.clip(shared, -most, most)
        slopes = (self.residuals @ columns)[places] * used
        weights = np.linalg.solve(gram, slopes[..., None])[..., 0]
        gains = np.sum(slopes * weights, 1) / self.rows
        luts, tolls = self._costs(additions, extended, weights, gains, used)
        merits = np.nan_to_num((gains - tolls) / luts)
        return [
            Offer(merits[at], additions[at], columns[:, places[at][used[at]]], luts[at], tolls[at])
            for at in np.argsort(-merits)[:keep]
            if gains[at] > tolls[at] / 2
        ]

    def _costs(
        self,
        additions: list[Addition],
        extended: TiedNetwork,
        weights: np.ndarray,
        gains: np.ndarray,
        used: np.ndarray,
    ) -> tuple[np.ndarray, np.ndarray]:
        """LUTs and tolls. New units are taken to be as wide as the terms that they give."""
        targets, paired = np.array([each.target for each in additions]), extended.paired
        sources = np.array([each.links[0][0] for each in additions])
        sampled = self.values[sources, :: -(-self.values.shape[1] // tuned.PROBES)]
        powers = weights**2 * (sampled.var(1, float) * self.run.noise_gains[targets])[:, None]
        copies = 1 + paired[targets]
        unique = np.minimum(powers, (gains / copies)[:, None])
        luts = link_luts(powers.ravel(), unique.ravel(), self.price).reshape(-1, LINKS)
        luts, bits = np.sum(luts * used, 1) * copies, term_bits(powers.max(1), self.price)

        owner = np.full(extended.size, -1)
        for at, each in enumerate(additions):
            owner[each.signals.start : each.signals.stop] = at
        new = np.flatnonzero(owner >= 0)
        fan_in = extended.fan_in[new]
        products, width = extended.kinds[new] == PRODUCT, bits[owner[new]]
        own = signal_luts(extended.kinds[new], width, fan_in)
        own[products & (self.area.spare > 0)] = tuned.DSP_LUTS
        own += ~products * width * tuned.TERM_BIT * (tuned.NEW_DIGITS * (fan_in - 1) + 1)
        luts += np.bincount(owner[new], own, len(additions))
        inner = np.bincount(owner[new], ~products * ~paired[new] * fan_in, len(additions))

        tapped, widths = (
            self.run.network.tapped,
            self.area.bits * (1 + paired[: len(self.area.bits)]),
        )
        for at, each in enumerate(additions):
            for unit, delay in each.taps:
                if delay > tapped[unit]:
                    luts[at] += widths[unit] * (delay_luts(delay) - delay_luts(tapped[unit]))
        return luts + 1, self.toll * (used.sum(1) + inner)

    def _unlike(self, offers: list[Offer], count: int) -> list[Offer]:
        """Forward selection among them, as many offers remove the same error."""
        if not offers:
            return []
        columns = np.hstack([each.columns for each in offers])
        own = np.einsum("ij,ij->j", columns, columns)
        columns -= self.basis @ (self.basis.T @ columns)
        columns = columns.astype(float)
        gram = columns.T @ columns + np.diag(_floor(own))
        slopes, chosen = self.residuals @ columns, list[Offer]()
        ends = np.cumsum([len(each.addition.links) for each in offers])
        parts = [
            slice(end - len(o.addition.links), end) for o, end in zip(offers, ends, strict=True)
        ]
        waiting = list(zip(offers, parts, strict=True))
        while waiting and len(chosen) < count:
            gains = [slopes[at] @ np.linalg.solve(gram[at, at], slopes[at]) for _, at in waiting]
            merits = [
                (g / self.rows - o.toll) / o.luts for g, (o, _) in zip(gains, waiting, strict=True)
            ]
            least = max(self.price, chosen[0].merit * tuned.FLOAT if chosen else 0)
            if max(merits) < least:
                break
            offer, at = waiting.pop(int(np.argmax(merits)))
            chosen.append(offer._replace(merit=max(merits)))
            shares = np.linalg.solve(gram[at, at], gram[at]).T
            slopes, gram = slopes - shares @ slopes[at], gram - shares @ gram[at]
        return chosen

    def _with(self, additions: list[Addition]) -> TiedNetwork:
        """Each addition is sound alone. One that clashes with those before it is left out."""
        extended, old = self.proposals.extension.network(), self.run.network.size
        # First the units alone, since the closure of all the candidates would take long.
        kept = np.arange(extended.size) < old
        for each in additions:
            kept[each.signals.start : each.signals.stop] = True
        network = replace(extended, edges=extended.edges[kept[extended.edges["target"]]])
        found = self.run.network
        for addition in additions:
            trial = attached(network, addition, old)
            if self.loops.allow(tidy := trial.tidy()):
                network, found = trial, tidy
        return found


def _floor(powers: np.ndarray) -> np.ndarray:
    """What single precision cannot tell of a column's power, and so never counts as new."""
    return 1e-6 * powers + 1e-20


def attached(network: TiedNetwork, addition: Addition, old: int) -> TiedNetwork:
    """With an addition's links, at 0. Its units are among the signals from `old` on.

    Those keep reading a target that is wrapped, or they would close a loop through the wrapper.
    """
    extension, target = Extension(network), addition.target
    if addition.wraps:
        wrapper = extension.sum((target, 1, 0))
        moved = np.append(np.arange(network.size), CONSTANT)
        moved[:-1][network.units == target] += wrapper - target
        edges = network.edges.copy()
        readers = (edges["target"] < old) & (network.units[edges["target"]] != target)
        edges["source"][readers] = moved[edges["source"][readers]]
        extension.base = replace(network, edges=edges, outputs=moved[network.outputs])
        target = wrapper
    for source, delay, turn in addition.links:
        extension.link(source, target, 0, delay, turn or 0)
    return extension.network()
