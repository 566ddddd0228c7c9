"""Networks that read their own output: trained by teacher forcing, validated running free."""

from copy import copy, deepcopy
from dataclasses import replace
from functools import partial
from itertools import accumulate, chain

import numpy as np

from ..examples.dataset import MIN_SAMPLES, Examples
from ..examples.series import fill_gaps
from ..model.free_run import free_run, tracking_errors
from ..model.loop import Loop
from ..readout.equalisers import class_ranks
from ..support.defaults import MIN_LUTS
from ..support.errors import CrcError
from . import tuned
from .effort import effort_for
from .force import force
from .model_selection import ModelSelection
from .quantize import PricedModel, SearchResult
from .reservoir_quantizer import ReservoirQuantizer
from .selection import ForwardSelection
from .task import SearchTask


def with_teacher(data: Examples) -> Examples | None:
    """Add the previous targets or ranks of classes as inputs, if enough rows have a known past."""
    truth = class_ranks(data)[data.truth, None] if data.classes else data.truth
    taught = np.full((data.lengths.sum() + 1, truth.shape[1]), np.nan)
    taught[data.rows + 1] = truth
    ends = np.cumsum(data.lengths)
    taught[ends] = np.nan
    known = np.convolve(np.isnan(taught[:-1, 0]), np.ones(tuned.MAX_DELAY + 1))[data.rows] == 0
    if known.sum() < max(len(data) / 2, 2 * MIN_SAMPLES):
        return None
    [filled], _ = fill_gaps([taught[:-1]])
    inputs = np.split(np.hstack([np.concatenate(data.inputs), filled]), ends[:-1])
    names = data.input_names + data.target_names
    return replace(data.at(known), inputs=inputs, input_names=names)


def promising_loop(plain: ModelSelection, luts: int, losses: np.ndarray) -> LoopTrials | None:
    """Feedback, if a glance shows it far ahead of `losses` at its size, and meeting the clock."""
    task, share = plain.task, tuned.LOOP_SHARES[1]
    if task.data.per_sequence or task.feedback == "off" or luts < MIN_LUTS:
        return None
    # A class that lasts would only learn to repeat itself.
    if task.data.classes and (
        task.detects or not task.sliced or np.mean(np.diff(task.data.truth) != 0) < tuned.SYMBOLS
    ):
        return None
    if not (taught := with_teacher(task.data)):
        return None
    loop = LoopTrials(task, taught, luts)
    glances = [(noise, (share,), 1, ["teacher"]) for noise in tuned.TEACHER_NOISES[1::2]]
    glanced = loop.task.jobs.run("Trying feedback", loop.trial, glances)
    least = min((each.verdict.loss for [each] in glanced if each.on_time), default=np.inf)
    size = max(tuned.OVERSHOOT * share * luts / task.copies, plain.sizes[0])
    return loop if least * tuned.FEEDBACK_GAIN < losses[:, plain.sizes <= size].min() else None


def required_loop(task: SearchTask) -> LoopTrials:
    taught = task.data if task.generate else with_teacher(task.data)
    if not taught:
        raise CrcError("Feedback needs long runs of rows whose targets are all known.")
    return LoopTrials(task, taught, task.luts)


class LoopTrials:
    """The last inputs of `data` are what the outputs should have been a step earlier."""

    def __init__(self, task: SearchTask, data: Examples, luts: int) -> None:
        self.task = replace(task, data=data, luts=luts, missed=None)
        self.task.loss, self.effort = task.loss, effort_for(task, luts)  # with the teacher's ranks
        self.loop: Loop = "generator" if task.generate else "feedback"
        # A loop may remember for any length of time, so it is judged from each series' start.
        aside = data.aside(1 / tuned.FOLDS, task.seed + bool(data.classes))
        self.training, self.validation = (
            self.task.excerpt(~aside, self.effort.rows),
            data.subset(aside),
        )

    def result(self) -> SearchResult:
        judged = self.run()
        points = sorted((each.luts, each.verdict.error) for each in judged)
        least = accumulate((error for _, error in points), min)
        front = tuple(point for point, best in zip(points, least, strict=True) if point[1] == best)
        return SearchResult(partial(self._best, judged), min(judged, key=_rank).quantizer, front)

    def run(self) -> list[PricedModel]:
        """A trial at every strength of noise."""
        strategies = ["teacher", "force"] if self.task.feedback == "auto" else [self.task.feedback]
        # With no input to hold it, FORCE drifts out of phase. It has no rule for classes.
        if self.loop == "generator" or self.task.data.classes:
            strategies = strategies[:1]
        cycles = int(np.clip(self.effort.cycles // tuned.FEWER_CYCLES, 1, tuned.MAX_LOOP_CYCLES))
        trials = [(noise, tuned.LOOP_SHARES, cycles, strategies) for noise in tuned.TEACHER_NOISES]
        return list(chain(*self.task.jobs.run("Growing with feedback", self.trial, trials)))

    def trial(
        self, noise: float, shares: tuple[float, ...], cycles: int, strategies: list[str]
    ) -> list[PricedModel]:
        """Grow to each share of the budget, with `noise` on the teacher, and judge it there."""
        rng = np.random.default_rng([self.task.seed, 3, round(1 / noise), len(shares)])
        task, data, spreads = self.task, self.training, np.ravel(self.task.data.truth.std(0))
        scale = np.append(np.zeros(len(task.channels) - len(spreads)), spreads)
        noisy = [x + noise * scale * rng.normal(size=x.shape) for x in data.inputs]
        data = replace(data, inputs=noisy)
        setting = self.effort.settings[0]
        setting = setting if data.classes else replace(setting, ridge=tuned.LOOP_RIDGE)
        selection = ForwardSelection(task, data, setting, rng)

        found = []
        for share in shares:
            luts = max(round(share * task.luts), 1)
            for _ in range(cycles):
                selection.cycle(luts / task.copies, task.jobs.tick)
            quantizer = ReservoirQuantizer(deepcopy(selection), data, self.loop)
            least = tuned.LOOP_PRICE * (selection.fit.objective + tuned.LEAST_LOSS) / luts
            quantized = quantizer.within(luts, least, tuned.LOOP_TRIES)
            for strategy in strategies:
                if strategy == "force":
                    quantizer = copy(quantizer)
                    quantizer.data, quantizer.built = force(selection, self.training)[0], {}
                    quantized = quantizer.within(luts, quantized.price, tries=1)
                found.append(self._judged(quantized))
            task.jobs.tick(1 / len(shares))
        return found

    def _best(self, judged: list[PricedModel], luts: int) -> PricedModel | None:
        """The best of those that fit, the overall best being quantized anew if it does not."""
        first = min(judged, key=_rank)
        if first.luts > luts:
            judged = [*judged, self._judged(first.quantizer.within(luts, first.price))]
        return min((each for each in judged if each.fits(luts)), key=_rank, default=None)

    def _judged(self, quantized: PricedModel) -> PricedModel:
        """On the validation data, of the integer network with no teacher."""
        judged = quantized.judged(self.validation, self.task.data.truth)
        if self.loop != "generator":
            return judged
        errors = np.maximum.accumulate(tracking_errors(quantized.model, self.validation), axis=1)
        loss = float(np.exp(np.log(np.minimum(errors, 1) + tuned.LEAST_SQUARES).mean()))
        lasts = free_run(quantized.model, self.validation, tuned.FREE_STEPS).alive
        verdict = judged.verdict._replace(loss=loss if lasts else loss * tuned.DEAD)
        return replace(judged, verdict=verdict)


def _rank(judged: PricedModel) -> tuple[bool, float]:
    """Lower is better. Meeting the clock comes first."""
    return not judged.on_time, judged.merit
