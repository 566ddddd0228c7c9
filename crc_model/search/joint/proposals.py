"""Draw additions to a network: new units, and links that would bring them into some sum.

An addition is a series of named choices. A variation of it makes one or two of them anew.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import cos, exp, log, pi
from random import Random
from typing import Any

import numpy as np
from scipy.signal import fftconvolve

from ...real.derivatives import CONSTANT
from ...real.passes import HARD_TANH, PRODUCT, RECTIFIER
from . import tuned
from .fitting import Run
from .loops import Loops
from .network import Extension

Term = tuple[int, float, int]  # source, weight, delay


@dataclass
class Addition:
    """New `signals`, and `links` as (source, delay, turn) into the sum of `target`.

    If it `wraps`, they go to a new unit that passes the target on to all its readers.
    """

    choices: dict[str, Any] = field(default_factory=dict)
    target: int = 0
    wraps: bool = False
    links: list[tuple[int, int, int | None]] = field(default_factory=list)
    signals: range = range(0)
    taps: list[tuple[int, int]] = field(default_factory=list)  # (unit, delay) that were there


class Proposals:
    """For one run. All the additions' units go to one `extension`."""

    def __init__(self, run: Run, rng: Random, loops: Loops) -> None:
        self.run, self.rng, self.loops, network = run, rng, loops, run.network
        self.extension, self.paired = Extension(network), network.paired.tolist()
        units = np.unique(network.units)
        self.sums = units[network.kinds[units] != PRODUCT].tolist()
        self.outputs = np.unique(network.units[network.outputs]).tolist()
        self.units = [units[network.paired[units] == kind].tolist() for kind in (False, True)]
        self.inputs = [[u for u in each if u < network.channels] for each in self.units]
        links = network.links[network.links["source"] != CONSTANT]
        self.links = links[["target", "source", "delay"]].tolist()
        self.spreads, self.means = run.spreads.tolist(), run.means.tolist()
        self.longest = min(tuned.MAX_DELAY, int(run.record.lengths.max()) // 4)
        self.echo = self._echo()
        self.addition = Addition()

    def draw(self, like: Addition | None = None) -> Addition | None:
        """A new addition or a variation, unless it breaks a rule."""
        self.addition = addition = Addition(dict(like.choices) if like else {})
        if like:
            for name in self.rng.choices([*like.choices][1:], k=self.rng.choice([1, 1, 2])):
                addition.choices.pop(name, None)
        extension, first = self.extension, len(self.extension.kinds)
        family = self._choose(
            "family", lambda: self.rng.choices([*tuned.SHARES], [*tuned.SHARES.values()])[0]
        )
        addition.target = self._choose("target", self._target)
        addition.wraps = self._happens("wraps", tuned.WRAPS)
        getattr(self, family)()
        addition.signals = range(first, len(extension.kinds))
        return addition if addition.links and self._is_allowed(addition) else None

    def _is_allowed(self, addition: Addition) -> bool:
        network, target = self.run.network, addition.target
        (instant, ever), own = network.reach, [d for unit, d in addition.taps if unit == target]
        may_loop = self.loops.long or (self.loops.sections and not addition.signals)
        may_loop &= max(own, default=0) <= tuned.LOOP_DELAY
        addition.wraps = bool(own) and (addition.wraps or not may_loop)
        addition.wraps |= 0 in own or target < network.channels
        return all(
            self.loops.long and (delay or not instant[unit, target])
            for unit, delay in addition.taps
            if unit != target and ever[unit, target]
        )

    # The families, by their names in `tuned.SHARES`

    def link(self) -> None:
        """One more tap in a sum, or in its feedback."""
        source, delay = self._tap("a", self.paired[self.addition.target])
        if source >= 0:
            self._feed(source, delay)

    def rectifier(self) -> None:
        """With its threshold at a sum that the data gives."""
        if self.paired[self.addition.target]:
            return self.product()
        if terms := self._terms("a"):
            saturates = self._happens("saturates", tuned.SATURATING)
            self._feed(self._clipped(terms) if saturates else self._rectified(terms))

    def product(self) -> None:
        """Of two sums, or a square. For a pair, ``x[t - k] * f(|x[t - m]|)``."""
        extension, paired = self.extension, self.paired[self.addition.target]
        if not (a := self._factor("a", paired)):
            return
        if paired:
            b = self._gain()
        else:
            square = self._happens("square", tuned.SQUARES)
            b = a if square else self._factor("b", False)
        if b:
            self._feed(extension.product(a, b))

    def power(self) -> None:
        """The dot product of two pairs, such as ``|x|**2``."""
        if not self.paired[self.addition.target] and self.units[True]:
            self._feed(self._dot())

    def lag(self) -> None:
        """A one-pole low-pass filter, which when slowest is an integrator."""
        source, delay = self._tap("a", self.paired[self.addition.target])
        if source >= 0 and self.loops.sections:
            rate = self._logarithmic("rate", 0.3 / self.run.record.lengths.max(), 0.5)
            gain = rate**0.5 / self.spreads[source]
            unit = self._centred([(source, gain, delay)])
            self.extension.link(unit, unit, 1 - rate, 1)
            self._feed(unit)

    def resonator(self) -> None:
        """A second-order section, read at two samples so that any phase can be had."""
        source, delay = self._tap("a", False)
        if source >= 0 and self.loops.sections and not self.paired[self.addition.target]:
            angle = self._choose("angle", self._angle)
            radius = exp(-angle * self._logarithmic("damping", *tuned.DAMPINGS))
            unit = self._centred([(source, min(angle, 1) ** 1.5 / self.spreads[source], delay)])
            self.extension.link(unit, unit, 2 * radius * cos(angle), 1)
            self.extension.link(unit, unit, -(radius**2), 2)
            self._feed(unit)
            self._feed(unit, 1)

    def stop(self) -> None:
        """Prandtl's stop, which follows a signal's changes between two limits: hysteresis."""
        source, delay = self._tap("a", False)
        if source >= 0 and self.loops.sections and not self.paired[self.addition.target]:
            gain = 1 / self.spreads[source] / self._logarithmic("play", *tuned.PLAYS)
            terms = (source, gain, delay), (source, -gain, delay + 1)
            unit = self.extension.sum(*terms, kind=HARD_TANH)
            self.extension.link(unit, unit, 1, 1)
            self._feed(unit)

    # Their parts

    def _feed(self, source: int, delay: int = 0) -> None:
        """A complex weight is two links."""
        turns: tuple[int | None, ...] = (None,)
        if self.paired[self.addition.target]:
            mirrored = self._happens("mirrored", tuned.MIRRORED)
            turns = (2, 3) if mirrored else (0, 1)
        self.addition.links += [(source, delay, turn) for turn in turns]

    def _gain(self) -> int:
        """A real factor: a signal that there is, or a function of the envelope."""
        if self._happens("known", tuned.KNOWN) and self.units[False]:
            if self._happens("bent", tuned.BENT):
                return self.extension.sum((self._rectified(self._terms("b")), 1, 0))
            return self._factor("b", False)
        return self.extension.sum((self._dot(), 1, 0))

    def _dot(self) -> int:
        a = self._factor("c", True)
        square = self._happens("square", tuned.ENVELOPES)
        turn = 0 if square else self._choose("turn", lambda: self.rng.randrange(2))
        return self.extension.product(a, a if square else self._factor("d", True, turn))

    def _factor(self, name: str, paired: bool, turn: int = 0) -> int:
        """A sum of its own, so that it can gain taps later. It is 0 if there is no signal."""
        if not paired:
            terms = self._terms(name)
            return self._centred(terms) if terms else 0
        source, delay = self._tap(name, True)
        unit = self.extension.unit(paired=True)
        self.extension.link(source, unit, 1 / self.spreads[source], delay, turn)
        return unit

    def _centred(self, terms: list[Term]) -> int:
        return self.extension.sum(*terms, bias=-sum(w * self.means[s] for s, w, _ in terms))

    def _rectified(self, terms: list[Term]) -> int:
        return self.extension.sum(*terms, bias=-self._sample("low", terms), kind=RECTIFIER)

    def _clipped(self, terms: list[Term]) -> int:
        low, high = sorted(self._sample(name, terms) for name in ("low", "high"))
        half = max((high - low) / 2, tuned.PLAYS[0])
        scaled = [(source, weight / half, delay) for source, weight, delay in terms]
        return self.extension.sum(*scaled, bias=-low / half - 1, kind=HARD_TANH)

    def _sample(self, name: str, terms: list[Term]) -> float:
        """The sum at a random row."""
        rows, values = self.run.record.rows, self.run.values
        row = self._choose(name, lambda: rows[self.rng.randrange(len(rows))])
        return sum(weight * float(values[at, max(row - delay, 0)]) for at, weight, delay in terms)

    def _terms(self, name: str) -> list[Term]:
        count = self._choose(f"{name} taps", lambda: self.rng.choices((1, 2, 3), tuned.TAPS)[0])
        terms = []
        for number in range(count if self.units[False] else 0):
            source, delay = self._tap(f"{name}{number}", False)
            gain = self._choose(f"{name}{number} gain", lambda: self.rng.choice(tuned.GAINS))
            terms.append((source, gain / self.spreads[source], delay))
        return terms

    def _target(self) -> int:
        return self.rng.choice(self.outputs if self.rng.random() < tuned.DIRECT else self.sums)

    def _tap(self, name: str, paired: bool) -> tuple[int, int]:
        """A unit and a delay, often beside one that is read already. The unit is -1 if none is."""
        rng, target = self.rng, self.addition.target

        def source() -> int:
            lot, near = rng.random(), [s for t, s, _ in self.links if t == target]
            near = [each for each in (*near, target) if self.paired[each] == paired]
            inputs, units = self.inputs[paired], self.units[paired]
            among = near if lot < tuned.NEAR else inputs if lot > 1 - tuned.INPUTS else units
            return rng.choice(among or units or [-1])

        def delay() -> int:
            lot, read = rng.random(), [d for _, s, d in self.links if s == unit]
            if lot < tuned.BESIDE and read:
                return max(rng.choice(read) + rng.choice((-2, -1, -1, 0, 0, 1, 1, 2)), 0)
            if unit < self.run.network.channels:
                if lot > 1 - tuned.ECHOES:
                    return self.echo
                return int(rng.random() * (self.longest + 1) ** rng.random() ** 0.5)
            return int(rng.expovariate(tuned.DEEP_DELAY))

        unit = self._choose(f"{name} source", source)
        if unit >= 0 and self.paired[unit] != paired:  # a variation has changed the target's kind
            unit = source()
        self.addition.taps.append(tap := (unit, self._choose(f"{name} delay", delay)))
        return tap

    def _happens(self, name: str, chance: float) -> bool:
        return self._choose(name, lambda: self.rng.random() < chance)

    def _logarithmic(self, name: str, low: float, high: float) -> float:
        return self._choose(name, lambda: exp(self.rng.uniform(log(low), log(high))))

    def _choose[T](self, name: str, draw: Callable[[], T]) -> T:
        if name not in self.addition.choices:
            self.addition.choices[name] = draw()
        return self.addition.choices[name]

    def _angle(self) -> float:
        """In radians a sample, most often where the error is loudest."""
        powers = self.run.spectrum
        [at] = self.rng.choices(
            range(len(powers) // 2 + 1), powers[: len(powers) // 2 + 1].tolist()
        )
        return max(2 * pi * (at + self.rng.random() - 0.5) / len(powers), tuned.LOWEST_ANGLE)

    def _echo(self) -> int:
        """The delay, however long, at which some input is most like the error."""
        record, rng = self.run.record, self.rng
        errors = np.zeros(record.inputs.shape[1], np.float32)
        errors[record.rows] = self.run.residuals[:, rng.randrange(record.targets.shape[1])]
        channel = record.inputs[rng.randrange(len(record.inputs))]
        likeness = fftconvolve(errors, channel[::-1] - channel.mean())[len(errors) - 1 :]
        return int(
            np.abs(likeness[: min(tuned.LONG_DELAY, record.lengths.max() // 4) + 1]).argmax()
        )
