"""Which loops a network may have. All of a loop settles within a cycle, and so limits the clock."""

from dataclasses import dataclass
from math import inf, log

import numpy as np

from ...real.passes import PRODUCT
from . import tuned
from .network import TiedNetwork


@dataclass(frozen=True)
class Loops:
    """`sections` are units that read themselves, and a `long` loop passes several units."""

    sections: bool = False
    long: bool = False
    nanoseconds: float = inf  # that the slowest may take

    def allow(self, network: TiedNetwork) -> bool:
        """`network` is tidy, but for any loop with no delay."""
        if network.reach[0].diagonal().any():
            return False
        most = network.size if self.long else self.sections
        return network.longest_loop <= most and loop_nanoseconds(network) <= self.nanoseconds


def handicap(network: TiedNetwork) -> float:
    """The logarithm of the factor by which its loops must lower the loss, to pay for the clock."""
    return log((1, tuned.SECTION_GAIN, tuned.LOOP_GAIN)[min(network.longest_loop, 2)])


def loop_nanoseconds(network: TiedNetwork) -> float:
    """An estimate of the longest path within a loop, before there are widths."""
    taps, units, ever = network.taps, network.units, network.reach[1]
    taps = taps[ever[units[taps["source"]], units[taps["target"]]]]
    terms = np.bincount(taps["target"], minlength=network.size)
    own = tuned.LOOP_NS + tuned.ADDER_NS * np.log2(np.maximum(terms, 1))
    own = np.where(network.kinds == PRODUCT, tuned.PRODUCT_NS, own) * (terms > 0)
    ready = own.tolist()
    for target, source in taps[taps["delay"] == 0][["target", "source"]].tolist():
        ready[target] = max(ready[target], ready[source] + own[target])
    return max(ready)
