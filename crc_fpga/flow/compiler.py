"""From examples to a design that is verified, and that Yosys has counted within its budget."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np

from crc_model.circuit import Options, lower
from crc_model.circuit.options import Family
from crc_model.examples import examples
from crc_model.examples.detection import Detection
from crc_model.model import Model
from crc_model.search import AnomalySearch, Feedback, count_neurons, search
from crc_model.support import defaults
from crc_model.support.arguments import check_progress
from crc_model.support.errors import CrcError
from crc_model.support.interrupts import interruptible
from crc_model.support.progress import Progress, silent

from ..design import Design
from ..output.report import Report
from ..output.scores import Scores
from .recipe import Recipe, check_answers, crc_settings
from .signoff import sign_off
from .split import Split, hold_out


def compile(
    x: Any,
    y: Any = None,
    *,
    luts: int | None = None,
    error: float | None = None,
    accuracy: float | None = None,
    mhz: float | None = None,
    family: Family = "ecp5",
    lanes: int = 1,
    max_latency: int | None = None,
    dsps: int = 0,
    method: str = "search",
    feedback: Feedback = "auto",
    generate: bool = False,
    scores: bool = False,
    lookahead: int = 0,
    stride: int = 1,
    iq: str | Sequence[str] | None = None,
    false_alarms: float | None = None,
    anomaly: bool = False,
    seed: int = 0,
    test: tuple[Any, Any] | None = None,
    groups: Any = None,
    classify: bool | None = None,
    warmup: int | None = None,
    effort: float = 1,
    name: str = defaults.NAME,
    input_names: Sequence[str] | None = None,
    target_names: Sequence[str] | None = None,
    progress: Progress = silent,
    **settings: Any,
) -> Design:
    """Train a network for the hardware, count its LUTs with Yosys, and verify it by simulation.

    Parameters
    ----------
    x, y
        A series as (time, channels) with its targets or labels by time; a list or 3-D array of
        such series; or sequences in that form, each with a label, a number or a row of numbers.
    luts
        The ceiling on LUTs. Flip-flops are held to twice as many. The "crc" method has no
        ceiling unless it is given one.
    error, accuracy
        Ask instead for the smallest design that reaches this NRMSE, or this share of right
        classes, on validation data and with a margin for chance.
    mhz, family
        The clock to design for, on an "ecp5" or an "ice40".
    lanes
        Samples of the stream that each clock takes.
    max_latency
        The most cycles from an input to its output.
    dsps
        How many products of signals, or weights of the readout, may be ``*`` for a DSP block.
    method
        "search" grows a network for the hardware. "crc" is the paper's flow, whose `settings`
        (`units`, `keep`, `bits` and more) are those of `crc_model.crc.settings.Settings`.
    feedback
        Whether the search's network may read its own output, and how it is trained to: "auto",
        "off", "teacher" or "force".
    generate
        Make a generator, which can run on its own output. `y` is then `x` one step later.
    scores
        Make a classifier's core give every class's score after the class.
    lookahead, stride
        The result for a row may use so many later rows, and one row in `stride` gets a result.
    iq
        The names of the inputs and targets that are I and Q, in twos. Complex arrays need none.
    false_alarms
        Of two classes by sample: the share of the samples without an event that may raise an
        alarm. By default a rare class gets its best F1.
    anomaly
        Learn from normal data alone, with no `y`. The class is 1 where data is unlike it, and at a
        share `false_alarms` of normal samples: by default 0.01.
    test
        The `(x, y)` to report the error on. Without it, a tenth of the data is held out.
    groups
        The subject or device of each sequence, series or row: an array, or the name of a column
        of `x`, which is then no input. No group lies on both sides of a split.
    classify
        Whether what each sequence has is a class, or a number to predict. By default it is a
        class, unless there are fractions. Numbers by time are classes only if this is True.
    warmup
        Samples at the start of each series whose targets are ignored.
    effort
        Scales the time spent searching.
    seed
        The same seed gives the same Verilog.
    name
        The Verilog module's name.
    input_names, target_names
        What the channels are called or, of a data frame, the columns to use.
    progress
        Called now and then with the name of a step and the share of it that is done.
    """
    check_progress(progress)
    options = Options(mhz=mhz, family=family, lanes=lanes, max_latency=max_latency, dsps=dsps)
    crc = crc_settings(method, settings)
    aims = luts, error, accuracy, options, crc, feedback, generate
    recipe = Recipe(*aims, seed, effort, name, scores, false_alarms, anomaly)
    check_answers(y, anomaly)
    data = examples(
        x,
        y,
        input_names=input_names,
        target_names=target_names,
        warmup=warmup,
        classify=classify,
        groups=groups,
        lookahead=lookahead,
        stride=stride,
        iq=iq,
        forecast=anomaly,
    )
    data.check_trainable()
    recipe.check(data)
    return compile_split(hold_out(data, test, warmup, seed), recipe, progress)


@interruptible()
def compile_split(split: Split, recipe: Recipe, progress: Progress = silent) -> Design:
    method = _by_crc if recipe.crc else _for_anomalies if recipe.anomaly else _by_search
    return method(replace(split, false_alarms=recipe.false_alarms), recipe, progress)


def _by_search(split: Split, recipe: Recipe, progress: Progress) -> Design:
    budget, goal = recipe.budget(split.data), recipe.goal
    found = search(
        split.train,
        budget,
        goal=goal,
        false_alarms=recipe.false_alarms,
        seed=recipe.seed,
        effort=recipe.effort,
        feedback=recipe.feedback,
        generate=recipe.generate,
        lengths=split.data.lengths,
        spare=None if split.apart else split.held_out,
        options=recipe.options,
        progress=progress,
    )
    stages = cache(lambda: found.stages(split.held_out))

    def judge(model: Model) -> Report:
        report = split.report(model, found.folds())
        missed = _missed(goal, found.assured, report.scores) if goal else ()
        return replace(
            report,
            notes=(*missed, *report.notes, *([] if recipe.generate else split.advice(report))),
            stages=stages(),
            tradeoff=found.tradeoff,
            neurons=count_neurons(model.network),
        )

    return _within_budget(found.within, judge, split, replace(recipe, luts=budget), progress)


def _for_anomalies(split: Split, recipe: Recipe, progress: Progress) -> Design:
    budget, share = recipe.budget(split.data), recipe.false_alarms or defaults.FALSE_ALARMS
    work = recipe.seed, recipe.effort, recipe.options, progress
    found = AnomalySearch(split.train, budget, share, *work)

    def judge(model: Model) -> Report:
        report, alarms = split.report(found.forecaster), model.answers(split.held_out) > 0
        note = (
            f"the errors are those of the forecast, whose residual is averaged over about "
            f"{recipe.options.lanes << found.shift} samples; the alarm was set for "
            f"{100 * share:g}% of normal ones"
        )
        return replace(
            report,
            detection=Detection.of(alarms, np.zeros_like(alarms), alarms),
            notes=(note, *found.caveats, *report.notes),
            neurons=count_neurons(found.forecaster.network),
        )

    return _within_budget(found.within, judge, split, replace(recipe, luts=budget), progress)


def _by_crc(split: Split, recipe: Recipe, progress: Progress) -> Design:
    from crc_model.crc.method import train

    assert recipe.crc
    forms = recipe.crc.options
    options = replace(recipe.options, thresholds=forms.thresholds, products=forms.products)
    found = train(
        split.train,
        recipe.crc,
        seed=recipe.seed,
        effort=recipe.effort,
        lengths=split.data.lengths,
        options=options,
        progress=progress,
    )
    stages = cache(lambda: found.stages(split.held_out))

    def judge(model: Model) -> Report:
        report = split.report(model)
        notes = (*found.notes(model, split.held_out), *report.notes)
        return replace(report, notes=notes, stages=stages(), neurons=found.finisher.neurons(model))

    return _within_budget(found.within, judge, split, replace(recipe, options=options), progress)


def _within_budget(
    within: Callable[[int], Model | None],
    judge: Callable[[Model], Report],
    split: Split,
    recipe: Recipe,
    progress: Progress,
) -> Design:
    """The cost model only estimates, so aim lower until Yosys agrees."""
    budget = recipe.luts and int(recipe.luts)
    aim = budget or sys.maxsize
    while model := within(aim):
        model = model.trained_on(split.data.lengths)
        cost = lower(model.network, recipe.options).cost  # what `within` held to the aim
        model = model.with_scores() if recipe.scores else model
        if not budget and cost.luts > defaults.MAX_LUTS:
            raise CrcError(
                f"The design would take about {cost.luts:,} LUTs, and the limit is "
                f"{defaults.MAX_LUTS:,}. Use fewer neurons or bits."
            )
        held_out, judged = split.held_out.inputs, partial(judge, model)
        design = sign_off(model, recipe.name, recipe.options, budget, held_out, judged, progress)
        assert design.report and design.report.size
        if not budget or design.report.size.budget <= budget:
            return design
        aim = cost.budget * budget * 99 // (design.report.size.budget * 100)
    if not budget:
        raise CrcError(
            "The network has learnt nothing from its inputs. Allow more neurons or bits."
        )
    raise CrcError(f"No network that learns from this data fits {budget} LUTs. Allow more.")


def _missed(goal: float, assured: bool, scores: Scores) -> tuple[str, ...]:
    met = scores["accuracy"] >= goal if "accuracy" in scores else scores.get("nrmse", 0) <= goal
    notes = {
        "with too little margin to count on; more data, LUTs or effort would help": not assured,
        "but the held-out data did not": not met,
    }
    return tuple(f"the validation data reached {goal:g}, {how}" for how in notes if notes[how])
