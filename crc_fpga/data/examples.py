"""A source as a task: what goes in, and what should come out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from crc_model.errors import CrcError

from .built_in import SERIES
from .cells import is_number
from .sequences import Sequences
from .source import Layout, Source
from .table import Table, column_name, listing


@dataclass(frozen=True)
class Data:
    """Examples to learn from or test on. NaN marks a missing value."""

    x: list[np.ndarray]  # float64 (time, channels) per series or sequence
    y: list[np.ndarray] | list[str] | list[int]  # (time, targets) per series, or a label each
    input_names: tuple[str, ...]
    target_names: tuple[str, ...]  # empty for classification
    description: str  # one line on how the source was read
    horizon: int = 0  # already applied: y[t] is what the targets hold this many rows after x[t]


def read_examples(
    source: str,
    *,
    inputs: Sequence[str] | None = None,
    targets: Sequence[str] | None = None,
    horizon: int | None = None,
    layout: Layout | None = None,
) -> Data:
    """Read a file or a built-in set. docs/data.md gives the formats and the defaults."""
    if horizon is not None and horizon < 0:
        raise CrcError(f"The horizon is {horizon}. Give a number of steps ahead, 0 or more.")
    origin = Source.of(source, layout)
    found = origin.read(layout)
    if isinstance(found, Sequences):
        if found.labels is not None or layout == "sequences":
            return _classification(origin.name, found, inputs, bool(targets or horizon))
        found = Table.of(origin.name, found.x)

    ahead = 1
    if origin.kind == "built-in" and (series := SERIES.get(origin.name)):
        ahead = series.horizon
        if series.targets and not inputs and not targets:
            inputs = [name for name in series.names if name not in series.targets]
            targets = series.targets
    ins, outs = _choose(found, _find(found, inputs), _find(found, targets), horizon)
    if horizon is None:
        horizon = ahead if ins == outs and not (inputs and targets) else 0
    return _regression(found, ins, outs, horizon)


def _find(table: Table, names: Sequence[str] | None) -> list[int]:
    columns = [table.find(name) for name in names or ()]
    for i in columns:
        if columns.count(i) > 1:
            raise CrcError(f"Column '{table.names[i]}' is listed twice. Name it once.")
    return columns


def _choose(
    table: Table, ins: list[int], outs: list[int], horizon: int | None
) -> tuple[list[int], list[int]]:
    """Fill in the inputs or targets that the user left open."""
    if ins and outs:
        return ins, outs
    if ins and horizon != 0:
        return ins, ins
    signals = table.signals()
    signals = [i for i in signals if _varies(table.column(i))] or signals
    for i in signals:
        table.find(table.names[i])  # a design finds its columns by name, so none may repeat
    others = [i for i in signals if i not in ins + outs]
    if ins:
        return ins, others or ins
    if outs:
        return (sorted(others + outs) if horizon else others or outs), outs
    if not signals:
        raise CrcError(
            f"{table.source} has no column of numbers besides dates and times. "
            f"Choose from {listing(table.names)} with --inputs."
        )
    return signals, signals


def _varies(values: np.ndarray) -> bool:
    return bool(np.nanmin(values) < np.nanmax(values))


def _regression(table: Table, ins: list[int], outs: list[int], horizon: int) -> Data:
    if horizon == 0 and (both := [i for i in outs if i in ins]):
        raise CrcError(
            f"'{table.names[both[0]]}' is both an input and a target, so at horizon 0 the network "
            "would only copy it. Pass --horizon 1 or more to forecast it, or name other columns."
        )
    for i in ins + outs:
        if np.isnan(table.column(i)).all():
            raise CrcError(f"{table.source}: column '{table.names[i]}' is empty. Choose another.")
    if min(table.lengths) <= horizon:
        raise CrcError(
            f"{table.source} has too few rows ({min(table.lengths):,}) for horizon {horizon:,}. "
            "Give a longer series, with time running down the rows, or a shorter --horizon."
        )
    x = [series[: len(series) - horizon] for series in table.take(ins)]
    y = [series[horizon:] for series in table.take(outs)]

    input_names, target_names = (tuple(table.names[i] for i in side) for side in (ins, outs))
    unused = [name for i, name in enumerate(table.names) if i not in ins + outs]
    shape = "a series of" if len(x) == 1 else f"{len(x):,} series, in all"
    parts = [
        f"{table.source}: {shape} {_count(sum(table.lengths), 'row')}",
        *table.remarks,
        f"inputs {listing(input_names)}",
        f"targets {listing(target_names)}",
        f"{_count(horizon, 'step')} ahead" if horizon else "horizon 0",
        *([f"not used: {listing(unused)}"] if unused else []),
    ]
    return Data(x, y, input_names, target_names, "; ".join(parts), horizon)


def _classification(
    source: str, found: Sequences, inputs: Sequence[str] | None, forecasting: bool
) -> Data:
    names = tuple(map(column_name, range(found.x[0].shape[1])))
    if found.labels is None:
        raise CrcError(f"{source} has no labels to learn. Add them, or pass --layout series.")
    if forecasting or (inputs and tuple(inputs) != names):
        raise CrcError(
            f"{source} was read as labelled sequences, which take no --inputs, --targets or "
            "--horizon. Leave those out, or pass --layout series."
        )
    classes = set(found.labels)
    for number, label in enumerate(found.labels, 1):
        if label in ("", "?", "NaN", "nan"):
            raise CrcError(f"{source}: sequence {number} has no label. Label or delete it.")
    measured = [c for c in map(str, classes) if is_number(c) and re.search(r"[.,]0*[1-9]", c)]
    if len(measured) > max(10, len(found.x) // 2):
        raise CrcError(
            f"{source} was read as labelled sequences, but labels such as {min(measured)} look "
            "like measurements. Start each row with its class, or pass --layout series."
        )
    shortest, longest = min(map(len, found.x)), max(map(len, found.x))
    steps = ("" if shortest == longest else f"{shortest:,} to ") + _count(longest, "step")
    description = (
        f"{source}: {_count(len(found.x), 'labelled sequence')} of {steps}; "
        f"{_count(len(names), 'channel')}; {_count(len(classes), 'label')}"
    )
    return Data(found.x, found.labels, names, (), description)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
