"""From examples to a design that is verified, and that Yosys has counted within its budget."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from numbers import Integral, Real
from typing import Any

import numpy as np

from crc_hdl.toolchain.yosys import Size
from crc_hdl.verilog import check_name
from crc_model.baseline import linear_baseline
from crc_model.circuit import lower
from crc_model.errors import CrcError
from crc_model.examples import Examples, examples
from crc_model.model import Model
from crc_model.progress import Progress, silent
from crc_model.search import search

from . import defaults
from .design import Design
from .report import Report

SIMULATED_SAMPLES = 3000


def compile(
    x: Any,
    y: Any,
    *,
    luts: int | None = None,
    seed: int = 0,
    test: tuple[Any, Any] | None = None,
    warmup: int | None = None,
    effort: float = 1,
    name: str = defaults.NAME,
    input_names: Sequence[str] | None = None,
    target_names: Sequence[str] | None = None,
    progress: Progress = silent,
) -> Design:
    """Train a network for the hardware, count its LUTs with Yosys, and verify it by simulation.

    Parameters
    ----------
    x, y
        A series as (time, channels) with its targets by time; a list or 3-D array of such series;
        or sequences in that form with a label for each.
    luts
        The ceiling on LUTs. Flip-flops are held to twice as many.
    test
        The `(x, y)` to report the error on. Without it, a tenth of the data is held out.
    warmup
        Samples at the start of each series whose targets are ignored.
    effort
        Scales the time spent searching.
    name
        The Verilog module's name.
    """
    check_name(name)
    _check_settings(luts, seed, effort)
    data = examples(
        x,
        y,
        input_names=input_names or _columns(x),
        target_names=target_names or _columns(y),
        warmup=warmup,
    )
    data.check_trainable()
    train, held_out, tested_on = _hold_out(data, test, warmup, seed)
    budget = int(luts or max(defaults.LUTS, defaults.LUTS_PER_CLASS * len(data.classes or ())))

    found = search(train, budget, seed=seed, effort=effort, lengths=data.lengths, progress=progress)
    design, size = _confirm(found.within, budget, name, progress)
    model = design.model
    design = replace(design, excerpt=_excerpt(model, held_out))
    report = Report(
        tested_on=tested_on,
        scores=model.score(held_out),
        baseline=linear_baseline(train, held_out, seed),
        budget=budget,
        size=size,
        verified=design.verify(progress=progress),
        notes=_notes(model, data, held_out if test else None),
    )
    return replace(design, report=report)


def _check_settings(luts: int | None, seed: int, effort: float) -> None:
    if luts is not None and not (
        isinstance(luts, Integral) and defaults.MIN_LUTS <= luts <= defaults.MAX_LUTS
    ):
        raise CrcError(
            f"No design fits a budget of {luts!r} LUTs. Give a whole number from "
            f"{defaults.MIN_LUTS} to {defaults.MAX_LUTS:,}."
        )
    if not isinstance(seed, Integral) or seed < 0:
        raise CrcError(f"The seed must be a whole number from 0 up, not {seed!r}.")
    if not isinstance(effort, Real) or not 0 < effort <= 100:
        raise CrcError(f"The effort must be above 0 and at most 100, not {effort!r}.")


def _columns(table: Any) -> list[str] | None:
    return list(table.columns) if hasattr(table, "columns") else None


def _hold_out(
    data: Examples, test: tuple[Any, Any] | None, warmup: int | None, seed: int
) -> tuple[Examples, Examples, str]:
    """What to train on, what to report on, and the latter in words."""
    unit = "sequences" if data.classes else "samples"
    if test is not None:
        given = examples(*test, warmup=warmup, like=data)
        return data, given, f"{len(given):,} {unit} of the test data"
    train, held_out = data.split(defaults.HELD_OUT, seed)
    which = f"{len(held_out):,} {unit}"
    which = f"{which} drawn from all classes" if data.classes else f"the last {which}"
    return train, held_out, f"{which}, unseen in training"


def _confirm(
    within: Callable[[int], Model | None], budget: int, name: str, progress: Progress
) -> tuple[Design, Size]:
    """The cost model only estimates, so aim lower until Yosys agrees."""
    aim = budget
    while model := within(aim):
        design = Design.of(model, name)
        if (size := design.size(progress)).budget <= budget:
            return design, size
        aim = lower(model.network).cost.budget * budget * 99 // (size.budget * 100)
    raise CrcError(f"No network that learns from this data fits {budget} LUTs. Allow more.")


def _excerpt(model: Model, data: Examples) -> tuple[np.ndarray, ...]:
    """Enough real input codes to simulate with, and few enough to be quick."""
    series = [each[-SIMULATED_SAMPLES:] for each in data.inputs if model.takes(len(each))]
    count = np.searchsorted(np.cumsum([len(each) for each in series]), SIMULATED_SAMPLES) + 1
    return tuple(model.encode(series[:count])[0]) if series else ()


def _notes(model: Model, data: Examples, test: Examples | None) -> tuple[str, ...]:
    everything = data + test if test else data
    counts = {
        "input value(s) were missing, and held the one before": data.gaps
        + (test.gaps if test else 0),
        "input value(s) were out of range, and saturated": model.encode(everything.inputs)[1],
        "test sequence(s) were too short or long, and count as missed": sum(
            not model.takes(length) for length in everything.lengths
        ),
    }
    return tuple(f"{count:,} {what}" for what, count in counts.items() if count)
