"""Draw candidate neurons, at random or as variations of good ones."""

import numpy as np

from .neurons import NEURON, TAPS
from .reservoir import Reservoir

PROBES = 192  # samples on which a candidate's sum is sized up
STATE_BITS = 30
HEADROOM = 1.4


class Proposals:
    """Candidates for one reservoir, `precision` bits finer than the spread of their sums."""

    def __init__(self, reservoir: Reservoir, rng: np.random.Generator, classifier: bool) -> None:
        self.reservoir, self.rng, self.classifier = reservoir, rng, classifier
        self.precision = 8 if classifier else 13
        length = np.mean(np.diff(reservoir.bounds))
        self.slowest = int(np.clip(np.ceil(np.log2(length)), 1, 12 if classifier else 7))
        self.refresh()

    def refresh(self) -> None:
        """Look at the reservoir anew, on new samples."""
        reservoir = self.reservoir
        self.probes = self.rng.choice(reservoir.samples, PROBES)
        values = reservoir.values(list(range(reservoir.size)), self.probes)
        spreads = np.maximum(values.std(1), reservoir.ceilings / 64)
        self.gains = -np.rint(np.log2(spreads)).astype(int)
        neurons = reservoir.neurons
        self.hidden = reservoir.first + np.flatnonzero(~is_tap(neurons))

    def clock(self) -> np.ndarray:
        """A count of the samples so far, with which other neurons can tell early from late."""
        clock = np.zeros(1, NEURON)
        clock["knee"], clock["span"], clock["accumulates"], clock["leak"] = (
            -1,
            1,
            True,
            self.slowest,
        )
        clock["ceiling"] = self.reservoir.max_length / 2**self.slowest
        return clock

    def random(self, count: int) -> np.ndarray:
        rng, neurons = self.rng, np.zeros(count, NEURON)
        taps = rng.choice([1, 2, 3], count, p=[0.3, 0.55, 0.15])
        for tap in range(TAPS):
            self._draw_tap(neurons, np.flatnonzero(taps > tap), tap)
        everyone = np.arange(count)
        self._draw_clip(neurons, everyone)
        self._draw_state(neurons, everyone)
        neurons["quantile"][(taps == 1) & (rng.random(count) < 0.4)] = -1
        return self._settle(neurons)

    def variations(self, parents: np.ndarray, count: int) -> np.ndarray:
        rng = self.rng
        neurons = parents[rng.integers(len(parents), size=count)]
        chances = np.array([0.2, 0.25, 0.3, 0.07, 0.5, 0.1, 0.1, 0.15, 0.08])
        new, moved, scaled, flipped, bent, clip, state, slowed, removed = (
            np.flatnonzero(rng.random(count) < chance) for chance in chances
        )
        tap = rng.integers(TAPS, size=count)
        used = np.argmax(rng.random((count, TAPS)) * (neurons["sign"] != 0), axis=1)
        step = rng.choice([-1, 1], count)
        self._draw_tap(neurons, new, tap[new])
        neurons["delay"][moved, used[moved]] += step[moved]
        neurons["gain"][scaled, used[scaled]] += rng.choice([-1, 1], len(scaled))
        neurons["sign"][flipped, used[flipped]] *= -1
        neurons["sign"][removed, used[removed]] = 0
        bent = bent[neurons["quantile"][bent] >= 0]
        nudged = neurons["quantile"][bent] + rng.normal(0, 0.06, len(bent))
        neurons["quantile"][bent] = np.clip(nudged, 0, 0.99)
        self._draw_clip(neurons, clip)
        self._draw_state(neurons, state)
        slowed = slowed[(neurons["leak"][slowed] > 0) & ~neurons["accumulates"][slowed]]
        neurons["leak"][slowed] = np.clip(neurons["leak"][slowed] + step[slowed], 0, self.slowest)
        neurons["delay"] = np.clip(neurons["delay"], 0, self.reservoir.max_delay)
        return self._settle(neurons[neurons["sign"].any(1)])

    def _draw_tap(self, neurons: np.ndarray, at: np.ndarray, tap: int | np.ndarray) -> None:
        rng, count, reservoir = self.rng, len(at), self.reservoir
        sources = rng.integers(reservoir.first, size=count)
        reach = np.ceil((reservoir.max_delay + 1) ** np.sqrt(rng.random(count)))
        delays = (rng.random(count) * reach).astype(int) * (rng.random(count) < 0.8)
        if len(self.hidden):
            deep = rng.random(count) < 0.45
            sources = np.where(deep, rng.choice(self.hidden, count), sources)
            delays = np.where(
                deep, np.minimum(rng.geometric(0.55, count) - 1, reservoir.max_delay), delays
            )
        neurons["source"][at, tap], neurons["delay"][at, tap] = sources, delays
        neurons["sign"][at, tap] = rng.choice([-1, 1], count)
        neurons["gain"][at, tap] = self.gains[sources] + 1 - rng.geometric(0.6, count)

    def _draw_clip(self, neurons: np.ndarray, at: np.ndarray) -> None:
        share, kind = self.rng.random((2, len(at))), self.rng.random((2, len(at)))
        neurons["quantile"][at] = np.where(kind[0] < 0.9, 0.99 * share[0], -1)
        neurons["reach"][at] = np.where(kind[1] < 0.3, 0.1 + 0.7 * share[1], HEADROOM)

    def _draw_state(self, neurons: np.ndarray, at: np.ndarray) -> None:
        kind = self.rng.random(len(at))
        leaks = self.rng.integers(1, self.slowest, len(at), endpoint=True)
        accumulates = (kind < 0.2) & self.classifier
        leaky = kind < (0.75 if self.classifier else 0.15)
        neurons["accumulates"][at] = accumulates
        neurons["leak"][at] = np.where(accumulates, self.slowest, leaks * leaky)

    def _settle(self, neurons: np.ndarray) -> np.ndarray:
        """Place each clip among real samples, at round numbers, and choose the last bit."""
        reservoir, sign = self.reservoir, neurons["sign"]
        # A sum of only negative terms would need inverters, so take its mirror image.
        mirrored = (sign <= 0).all(1)
        sign[mirrored] *= -1
        neurons["source"] *= sign != 0
        neurons["delay"] *= sign != 0
        source, gain = neurons["source"], neurons["gain"]
        steps = reservoir.exponents[source] + gain
        places = (source * reservoir.signals.shape[1] - neurons["delay"])[..., None] + self.probes
        sums = np.einsum("nt,ntp->np", np.ldexp(sign, steps), reservoir.signals.take(places))
        sums.sort(axis=1)
        reaches = np.ldexp(reservoir.ceilings[source], gain)
        highest = np.sum(reaches * (sign > 0), 1)
        spread = np.maximum(sums.std(1), reaches.max(1) / 4096)
        octave = np.floor(np.log2(spread)).astype(int)

        linear = neurons["quantile"] < 0
        place = np.maximum(neurons["quantile"], 0) * (PROBES - 1)
        everyone, below = np.arange(len(neurons)), place.astype(int)
        knee = sums[everyone, below] + (place - below) * np.diff(sums)[everyone, below]
        knee = np.ldexp(np.rint(np.ldexp(knee, 4 - octave)), octave - 4)
        loans = np.sum(np.ldexp(1.0, np.frexp(reaches)[1]) * (sign < 0), 1)
        neurons["knee"] = knee = np.where(linear, -loans, np.minimum(knee, highest - spread / 16))

        # Limits with few ones are cheap, and 7/8 of a power of two wastes little of its width.
        wanted = np.maximum(neurons["reach"] * (sums[:, -1] - knee), spread / 4)
        mantissa, power = np.frexp(wanted)
        span = np.ldexp(np.rint(mantissa * 4) / 4, power)
        is_open = neurons["reach"] >= HEADROOM
        power = power + (mantissa > 0.875)
        span = np.where(is_open, np.ldexp(0.875, power), span)
        unclipped = linear | (is_open & (highest - knee < np.ldexp(1.0, power)))
        neurons["span"] = np.where(unclipped, highest - knee, np.minimum(span, highest - knee))

        growth = np.where(neurons["accumulates"], reservoir.max_length, 2 ** neurons["leak"])
        neurons["ceiling"] = neurons["span"] * growth / 2 ** neurons["leak"]
        largest = np.maximum(neurons["span"] * growth, reaches.sum(1) + np.abs(knee))
        finest = steps.min(1, where=sign != 0, initial=STATE_BITS)
        neurons["exponent"] = np.maximum.reduce(
            [finest, octave - self.precision, np.frexp(largest)[1] - STATE_BITS]
        )
        return neurons


def is_tap(neurons: np.ndarray) -> np.ndarray:
    """Which neurons only pass on a delayed signal."""
    return (
        (np.abs(neurons["sign"]).sum(1) == 1) & (neurons["quantile"] < 0) & (neurons["leak"] == 0)
    )
