"""Runs as clock cycles: what drives the core on each, and what it has to answer."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from crc_hdl.ports import all_input_fields, output_fields, pack, word_width
from crc_model.errors import CrcError
from crc_model.integer import Argmax, IntegerNetwork, kernel, reference

from .stimulus import Run


class Mismatch(CrcError):
    """The hardware and the integer network differ."""


class Origin(NamedTuple):
    """The sample behind a result, with every signal's value there if the reference gave them."""

    run: Run
    sequence: int
    sample: int
    values: np.ndarray | None


class Cycle(NamedTuple):
    rst: bool
    valid: bool
    last: bool
    data: int
    origin: Origin | None = None  # set if this cycle's sample gives a result
    result: int = 0


class Vectors:
    """The cycles of some runs. Results come from the reference or, with `fast`, the kernel."""

    def __init__(
        self, network: IntegerNetwork, latency: int, runs: Sequence[Run], *, fast: bool = False
    ) -> None:
        self.network, self.latency, self.fast = network, latency, fast
        self.inputs, self.outputs = all_input_fields(network), output_fields(network)
        self.samples = sum(len(sequence) for run in runs for sequence in run.sequences)
        self.cycles: list[Cycle] = []
        self._rng = random.Random(0)
        for run in runs:
            self.cycles.append(self._noise()._replace(rst=True, valid=True))
            self.cycles += self._play(run)
            if not run.cut:
                self.cycles += [self._noise() for _ in range(latency)]
            elif isinstance(network.head, Argmax):  # begin a sequence that never ends
                self.cycles.append(self._noise()._replace(valid=True, last=False))

        # By cycle: the earlier cycle whose result is due, unless a reset has dropped it.
        self.due: list[Cycle | None] = []
        reset = 0
        for now, cycle in enumerate(self.cycles):
            reset = now if cycle.rst else reset
            alive = now - latency > reset and self.cycles[now - latency].origin
            self.due.append(self.cycles[now - latency] if alive else None)

    def where(self, origin: Origin) -> str:
        sequence = f" of sequence {origin.sequence}" if len(origin.run.sequences) > 1 else ""
        return f"sample {origin.sample}{sequence} ({origin.run.label})"

    def check(self, now: int, valid: int | None, word: int | None) -> None:
        """Raise unless the outputs on this cycle are right. None stands for unknown bits."""
        due = self.due[now]
        if self.cycles[now].rst or (valid == bool(due) and (not due or word == due.result)):
            return
        if not due or not due.origin:
            raise Mismatch(f"out_valid is not low on cycle {now}, when no result is due.")
        where = f"{self.where(due.origin)}, cycle {now}"
        if valid != 1:
            raise Mismatch(f"out_valid is not high for {where}.")
        if word is None:
            raise Mismatch(f"out_data has unknown bits for {where}.")
        for index, field in enumerate(self.outputs):
            if (got := field.read(word)) != (expected := field.read(due.result)):
                raise Mismatch(
                    f"Output {index} of out_data is {got} in hardware but {expected} in the model "
                    f"at {where}."
                )

    def _noise(self) -> Cycle:
        """An idle cycle, with anything at all on the lines that must not be read."""
        bits = self._rng.getrandbits
        return Cycle(False, False, bool(bits(1)), bits(word_width(self.inputs)))

    def _play(self, run: Run) -> Iterator[Cycle]:
        outputs, classifier = self.network.head.outputs, isinstance(self.network.head, Argmax)
        rows = None
        if self.fast:
            results = kernel.run(self.network, run.sequences, outputs, last=classifier)
        else:
            values = [reference.evaluate(self.network, each) for each in run.sequences]
            every = np.vstack([each[-1:] if classifier else each for each in values])
            results, rows = every[:, list(outputs)], iter(every)
        words = iter(pack(self.outputs, results.argmax(1)[:, None] if classifier else results))
        for number, sequence in enumerate(run.sequences):
            for sample, data in enumerate(pack(self.inputs, sequence)):
                for _ in range(self._rng.choice([0, 0, 1, 1, 2, 5]) if run.idle else 0):
                    yield self._noise()
                last = sample == len(sequence) - 1
                if classifier and not last:
                    yield Cycle(False, True, False, data)
                else:
                    origin = Origin(run, number, sample, next(rows) if rows else None)
                    yield Cycle(False, True, last, data, origin, next(words))
