"""An estimate of a float network's LUTs, once a price has set all its widths and digits."""

import numpy as np

from ...circuit.ops import SHIFT_REGISTER_BITS
from ...readout.stream import STEP_PRICES
from ...real.derivatives import CONSTANT
from ...real.passes import LINEAR, PRODUCT
from . import tuned
from .fitting import Quadratic


def term_bits(powers: np.ndarray, price: float) -> np.ndarray:
    """Of a term that adds so much power to the outputs."""
    return np.log2(1 + tuned.CREST * np.sqrt(powers / (STEP_PRICES * price)))


def link_luts(powers: np.ndarray, unique: np.ndarray, price: float) -> np.ndarray:
    """Of edges whose terms have these `powers`, of which other weights cannot supply `unique`.

    The first sets the width of a term, and both how many signed digits its weight needs.
    """
    bits = term_bits(powers, price)
    exact = np.log2(1 + (powers * unique) ** 0.25 / np.sqrt(tuned.DIGIT_PRICES * price))
    lost = tuned.DIGIT_BITS * np.arange(tuned.MAX_DIGITS)[:, None]
    needed = np.clip((exact - lost + tuned.DIGIT_BITS - 1) / tuned.DIGIT_BITS, 0, 1)
    needed[0] = 1
    return tuned.TERM_BIT * np.sum(needed * np.maximum(bits - lost + 1, 0), 0)


def signal_luts(kinds: np.ndarray, bits: np.ndarray, fan_in: np.ndarray) -> np.ndarray:
    """Beyond its links, of which the first needs no adder."""
    product = bits * (bits / 4 + tuned.PRODUCT_BIT) * (fan_in / 2)
    return np.where(kinds == PRODUCT, product, tuned.CLIP_LUTS * (kinds != LINEAR) - bits / 2)


def delay_luts(samples: np.ndarray | int) -> np.ndarray:
    """For each bit. Long lines are shift registers."""
    return tuned.DELAY_BIT * np.minimum(samples, SHIFT_REGISTER_BITS + samples / 4)


def in_dsps(products: np.ndarray, bits: np.ndarray, dsps: int) -> np.ndarray:
    """The widest signals whose counts of `products` fit so many DSP blocks."""
    widest = np.flatnonzero(products)[np.argsort(-bits[products > 0], kind="stable")]
    return widest[np.cumsum(products[widest]) <= dsps]


class Area:
    """In LUTs: `links` by parameter, and `signals` with their delay lines.

    The widest products take the `dsps`, of which some may be left `spare`.
    """

    def __init__(self, model: Quadratic, price: float, dsps: int) -> None:
        run, network, fan_in = model.run, model.run.network, model.run.network.fan_in
        links, squares = network.links, network.weights**2
        copies = np.bincount(network.seeds["parameter"], minlength=len(links))
        unique = np.zeros(len(links))
        unique[model.free] = squares[model.free] / model.inverse.diagonal()
        unique[model.anchors] = 0

        steps = np.sqrt(STEP_PRICES * price / run.noise_gains)
        self.bits = np.log2(1 + np.ptp(run.ends, axis=0) / steps)
        swings = np.ptp(run.ends, axis=0)[links["source"]] / tuned.CREST
        powers = squares * swings**2 * run.noise_gains[links["target"]]
        self.links = copies * link_luts(powers, unique / copies, price)
        biases = links["source"] == CONSTANT
        self.links[biases] = tuned.BIAS_BIT * self.bits[links["target"][biases]]

        own = signal_luts(network.kinds, self.bits, fan_in)
        products = np.where(network.kinds == PRODUCT, fan_in // 2, 0)
        own[in_dsps(products, self.bits, dsps)] = tuned.DSP_LUTS
        self.spare = dsps - int(products.sum())
        own += tuned.CLIP_LUTS * network.on_loop * (network.kinds == LINEAR)
        self.signals = own * (fan_in > 0) + self.bits * delay_luts(network.tapped)
        self.total = float(self.links.sum() + self.signals.sum())
