"""What one search has been asked for."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, get_args

import numpy as np

from ..circuit import Options
from ..circuit.timing import loop_fits
from ..examples import Examples
from ..examples.task import check_learnable, length_limits
from ..model.channels import Channel, channels
from ..readout.equalisers import class_ranks
from ..support.errors import CrcError
from ..support.progress import Progress, silent
from . import tuned
from .drift import Drift
from .jobs import Jobs
from .losses import CrossEntropy, Decisions, Loss, SquaredError
from .mining import telling_stretches

Feedback = Literal["auto", "off", "teacher", "force"]


@dataclass
class SearchTask:
    """The arguments of `search`, and what follows from them.

    Parameters
    ----------
    data
        The training examples.
    luts
        The budget, in LUTs of the cost model.
    goal
        An NRMSE or an accuracy, to get the smallest design that reaches it and not the best.
    false_alarms
        The share of the samples without an event at which a detector may raise an alarm.
    seed
        Of every random draw.
    effort
        A factor on the work done.
    feedback
        Whether and how outputs are trained to be read back.
    generate
        Whether the outputs can stand in for the inputs.
    lengths
        Of the sequences that the hardware must take, in samples. By default those in `data`.
    spare
        Examples that were set aside for the report. A method that gives folds may learn from them.
    input_bits
        The fewest that an input keeps.
    jointly
        Whether a network of values by sample may have all its weights fitted together.
    sliced, reach, drift, missed
        What pilots have found: whether one sum tells classes by sample apart, the longest delay
        besides the lookahead, what to train under, and how badly each row was missed.
    options
        The clock and the lanes that loops must suit.
    progress
        Takes the name of a step, and the share of it that is done.
    """

    data: Examples
    luts: int
    goal: float | None = None
    false_alarms: float | None = None
    seed: int = 0
    effort: float = 1
    feedback: Feedback = "auto"
    generate: bool = False
    lengths: np.ndarray | None = None
    spare: Examples | None = None
    input_bits: int = 1
    jointly: bool = True
    sliced: bool = True
    reach: int = tuned.MAX_DELAY
    drift: Drift | None = None
    missed: np.ndarray | None = None
    options: Options = field(default_factory=Options)
    progress: Progress = silent

    def __post_init__(self) -> None:
        self.loss = self._loss()
        self.allowed_error = self.loss.allowed_error(self.goal or 0)
        self.jobs = Jobs(self.progress)
        self.must_feed_back = self.generate or self.feedback not in ("auto", "off")

    def _loss(self) -> Loss:
        data = self.data
        if not data.labelled_by_sample:
            return CrossEntropy() if data.classes else SquaredError()
        runs = np.bincount(data.truth[np.append(True, np.diff(data.truth) != 0)])
        shortest = np.min(np.bincount(data.truth)[runs > 0] / runs[runs > 0])
        ranks = class_ranks(data) if self.sliced else None
        return Decisions(ranks, None if self.goal else data.rare, len(data) / shortest)

    @property
    def detects(self) -> bool:
        """Whether validation data sets a threshold between two classes."""
        return bool(self.false_alarms) or (self.data.rare is not None and not self.goal)

    @property
    def copies(self) -> int:
        """Of the readout, which lanes without a result do not need."""
        return max(self.options.lanes // self.data.timing.stride, 1)

    def excerpt(self, among: np.ndarray, rows: int) -> Examples:
        """What to fit about so many `rows` on, of the rows of a mask."""
        if self.data.labelled_by_sample:
            return telling_stretches(self.data, among, self.missed, tuned.SPAN * rows)
        return (self.data if among.all() else self.data.subset(among)).excerpt(rows)

    @cached_property
    def channels(self) -> list[Channel]:
        return channels(self.data)

    @property
    def length_limits(self) -> tuple[int, int]:
        lengths = self.data.lengths if self.lengths is None else self.lengths
        return length_limits(lengths) if self.data.per_sequence else (1, 1)

    @property
    def can_count(self) -> bool:
        """Whether results come once a sequence, and a counter over one meets the clock."""
        width = self.loss.useful_bits + self.length_limits[1].bit_length()
        return self.data.per_sequence and loop_fits("accumulator", width, self.options)

    def check(self) -> None:
        data, feedback, known = self.data, self.feedback, get_args(Feedback)
        check_learnable(data)
        if feedback not in known:
            raise CrcError(f"feedback is one of {', '.join(known)}, not {feedback!r}.")
        if data.classes and feedback not in ("auto", "off"):
            if data.per_sequence or self.detects:
                raise CrcError(
                    "This classifier has no output to feed back. Leave feedback at auto."
                )
            if feedback == "force":
                raise CrcError("Decision feedback is trained by a teacher. Choose that, or auto.")
        if self.generate and not _forecasts_its_inputs(data):
            raise CrcError(
                "A generator feeds its outputs back as its inputs, so the targets must be the "
                "inputs one step later. Name the same columns as inputs and targets, with "
                "horizon 1."
            )
        if self.generate and feedback == "off":
            raise CrcError("A generator runs on its own output, so feedback cannot be off.")
        if self.generate and self.goal:
            raise CrcError("A generator has no single error to aim for. Give it a budget of LUTs.")


def _forecasts_its_inputs(data: Examples) -> bool:
    inner = ~np.isin(data.rows + 1, np.cumsum(data.lengths))
    following = np.concatenate(data.inputs)[data.rows[inner] + 1]
    return not data.classes and np.array_equal(following, data.truth[inner])
