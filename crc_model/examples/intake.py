"""Users' `x` and `y` as examples: which columns are channels, and whether `y` holds labels."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from numbers import Integral, Real
from typing import Any, Literal

import numpy as np

from ..support.arguments import check_type
from ..support.errors import CrcError, CrcWarning
from .columns import PARTS, is_clock, looks_like_labels, matching
from .dataset import Examples
from .frames import columns_of, is_frame, signal_names
from .groups import group_numbers
from .labels import as_classes, as_indices, by_time, is_text, rare_class
from .pairs import checked_pairs
from .series import MAX_ROWS, MAX_VALUES, as_series, fill_gaps, is_many, without_error_codes
from .timing import EVERY_SAMPLE, Timing

MAX_UNASKED = 16  # a longer row of numbers for each sequence is likelier a series of a wrong length


def examples(
    x: Any,
    y: Any,
    *,
    input_names: Sequence[str] | None = None,
    target_names: Sequence[str] | None = None,
    warmup: int | None = None,
    classify: bool | None = None,
    groups: Any = None,
    lookahead: int = 0,
    stride: int = 1,
    iq: str | Sequence[str] | None = None,
    forecast: bool = False,
    like: Examples | None = None,
) -> Examples:
    """Check users' data, and fill its gaps.

    Parameters
    ----------
    x
        A series as (time, channels), or a list or 3-D array of series. Data frames will do.
    y
        Targets or labels by time in the same form, or for each sequence of `x` a label, a number
        or a row.
    input_names, target_names
        What the channels are called or, of a data frame, the columns to use.
    warmup
        Samples at the start of each series that get no answer: by default a twentieth, up to 100.
    classify
        Whether what each sequence has is a label. By default it is, unless there are fractions.
        What each sample has is by default a label only if it is text.
    groups
        The group of each series or of each sample, or the column of `x` that holds it.
    lookahead, stride
        The samples by which a result may follow its row, and the samples to a result.
    iq
        The names of inputs and targets that are I and Q, in twos.
    forecast
        Whether the targets are the next samples of `x`, in place of `y`.
    like
        The training examples, if this data is for testing what was trained on them.
    """
    if warmup is not None and not (isinstance(warmup, Integral) and warmup >= 0):
        raise CrcError(f"warmup must be 0 or more whole samples, not {warmup!r}.")
    for what, given_names in ("input_names", input_names), ("target_names", target_names):
        if not isinstance(given_names, Iterable | None):
            raise CrcError(f"{what} must be a list of names, not {given_names!r}.")
    check_type("classify", classify, np.bool_ | bool | None, "True or False")
    column = groups if isinstance(groups, str) else None
    series, names = _named(x, "inputs", input_names, like.input_names if like else None, column)
    if (samples := sum(map(len, series))) > MAX_ROWS or samples * len(names) > MAX_VALUES:
        raise CrcError(
            f"The inputs have {samples:,} samples of {len(names)} channel(s). The limits are "
            f"{MAX_ROWS:,} samples and {MAX_VALUES:,} values. Use a part of them."
        )
    inputs, gaps = fill_gaps(readings := _readings(series, "input"))
    lengths = np.array([len(each) for each in inputs])
    ends, known = np.cumsum(lengths) - 1, like.target_names if like else None
    if like and (like.per_sequence or like.classes):
        classify = bool(like.classes)
    cells = by_time(y, lengths, many=is_many(x))
    if forecast or (y is None and like and like.target_names == like.input_names):
        rows, truth = _targets(
            [np.vstack([each[1:], np.nan * each[:1]]) for each in readings], inputs, warmup
        )
        found = Examples(inputs, rows, truth, names, names, None, gaps)
    elif cells and (is_text(cells) if classify is None else classify):
        unlabelled = Examples(inputs, ends, ends, names, ("class",), None, gaps)
        found = _by_sample(unlabelled, cells, warmup, like)
    elif is_many(x) and _are_numbers(y, inputs, classify):
        if is_frame(y) and target_names is None:  # one that rises evenly is a sweep, not a clock
            target_names = [name for name in columns_of(y) if not is_clock(name) and name != column]
        targets, answers = _named(y, "targets", target_names, known, column, many=False)
        [truth] = _readings(targets, "target")
        found = Examples(inputs, ends, truth, names, answers, None, gaps, per_sequence=True)
    elif is_many(x) and not is_many(y) and (_is_column(y, inputs) or _is_flat(y)):
        labels = np.asarray(y, object)[:, 0] if _is_column(y, inputs) else y
        if len(labels) != len(inputs):
            raise CrcError(
                f"There are {len(inputs)} sequences but {len(labels)} labels. Give one for each."
            )
        classes, truth = as_classes(labels, like.classes if like else None)
        found = Examples(inputs, ends, truth, names, (), classes, gaps, per_sequence=True)
    elif classify and not like:
        raise CrcError(
            "To classify, give a label for each sample, or a list or 3-D array of sequences and a "
            "label for each."
        )
    else:
        targets, answers = _named(y, "targets", target_names, known, column, many=is_many(x))
        rows, truth = _targets(_readings(targets, "target"), inputs, warmup)
        found = Examples(inputs, rows, truth, names, answers, None, gaps)
        if not is_many(x) and np.ndim(y) == 1 and len(names) > 3 and looks_like_labels(truth):
            warnings.warn(
                f"x was read as one series of {len(names)} channels, and y as a quantity. If each "
                "row is a sequence with a label, pass x[:, :, None]. For a class at each sample, "
                "pass classify=True.",
                CrcWarning,
                stacklevel=3,
            )
    if like and (given := _shape(found)) != (wanted := _shape(like)):
        raise CrcError(f"The test data has {given}, but the training data has {wanted}.")
    if groups is not None:
        numbers = group_numbers(groups, x, lengths, whole=found.per_sequence)
        found = replace(found, groups=numbers[found.rows])
    found = _timed(found, lookahead, stride, like)
    if iq is not None:
        found = replace(found, iq=checked_pairs(found, iq))
    if found.classes and found.labelled_by_sample:
        return replace(found, rare=like.rare if like else rare_class(found.truth, found.classes))
    return _answered(found) if found.per_sequence and not found.classes else found


def _readings(series: list[np.ndarray], what: str) -> list[np.ndarray]:
    series, codes = without_error_codes(series)
    if len(codes):
        listed = ", ".join(f"{code:.10g}" for code in np.unique(codes))
        warnings.warn(
            f"{len(codes):,} {what} value(s) are error codes, and count as missing: {listed}.",
            CrcWarning,
            stacklevel=4,
        )
    return series


def _shape(data: Examples) -> str:
    answers = "labels" if data.classes else f"{len(data.target_names)} target(s)"
    answers += " by sample" * data.labelled_by_sample
    answers += " for each sequence" * (data.per_sequence and not data.classes)
    return f"{len(data.input_names)} input(s) and {answers}"


def _is_flat(y: Any) -> bool:
    return np.asarray(y, object).ndim == 1 and all(np.ndim(each) == 0 for each in y)


def _is_column(y: Any, inputs: list[np.ndarray]) -> bool:
    """Whether `y` is a frame or an array of one column, with a row for each sequence."""
    return getattr(y, "shape", None) == (len(inputs), 1) and max(map(len, inputs)) > 1


def _are_numbers(y: Any, inputs: list[np.ndarray], classify: bool | None) -> bool:
    """Whether `y` has a number to predict for each sequence, or a row of them."""
    if classify or any(map(is_frame, y if isinstance(y, list) else ())):
        return False
    try:
        shape = np.shape(y)
    except ValueError:  # series of several lengths
        return False
    if len(shape) == 2:
        by_time = all(len(each) == shape[1] for each in inputs)
        if by_time or shape[0] != len(inputs) or (classify is None and shape[1] > MAX_UNASKED):
            return False
    elif len(shape) != 1 or not _is_flat(y):
        return False
    if classify is not None:
        return True
    values = np.asarray(y, object).ravel()
    return all(isinstance(each, Real) for each in values) and any(
        np.isfinite(float(each)) and each % 1 for each in values
    )


def _answered(data: Examples) -> Examples:
    """Less the sequences that lack a target."""
    if len(data.truth) != len(data):
        raise CrcError(
            f"There are {len(data)} sequences but {len(data.truth)} targets. Give one for each."
        )
    if (known := ~np.isnan(data.truth).any(1)).all():
        return data
    if not known.any():
        raise CrcError("No sequence has all its targets. Give them.")
    told = f"{(~known).sum():,} sequence(s) lack a target, and are left out."
    warnings.warn(told, CrcWarning, stacklevel=4)
    return data.subset(known)


def _targets(
    targets: list[np.ndarray], inputs: list[np.ndarray], warmup: int | None
) -> tuple[np.ndarray, np.ndarray]:
    given, wanted = [len(each) for each in targets], [len(each) for each in inputs]
    if given != wanted:
        raise CrcError(
            f"The inputs have {wanted[:5]} samples but the targets {given[:5]}. Give a target row "
            "for each sample, or a list of sequences and a label or a number for each. For a row "
            "of numbers for each, pass classify=False."
        )
    truth = np.vstack(targets)
    settled = [np.arange(n) >= (min(n // 20, 100) if warmup is None else warmup) for n in given]
    rows = np.flatnonzero(np.concatenate(settled) & ~np.isnan(truth).any(1))
    if not len(rows):
        raise CrcError("No row after the warm-up has all its targets. Give more data.")
    return rows, truth[rows]


def _by_sample(
    data: Examples, cells: list[np.ndarray], warmup: int | None, like: Examples | None
) -> Examples:
    classes, indices = as_indices(cells, like.classes if like else None)
    rows, truth = _targets(indices, data.inputs, warmup)
    return replace(data, rows=rows, truth=truth[:, 0].astype(int), classes=classes)


def _timed(data: Examples, lookahead: int, stride: int, like: Examples | None) -> Examples:
    """With each answer at the sample that is to give it."""
    timing = like.timing if like else Timing.of(data.times, lookahead, stride)
    if timing == EVERY_SAMPLE:
        return data
    if data.per_sequence:
        raise CrcError(
            "A lookahead and a stride need a target or a label for each sample, and these "
            "sequences have one each. Leave those options out."
        )
    kept = data.at(timing.answers(data.times, data.lengths[data.series_of_rows]))
    if not len(kept):
        raise CrcError(
            "No row with an answer would get a result. Give longer series, and with a stride put "
            "the answers on the same rows of it as in training."
        )
    return replace(kept, rows=kept.rows + timing.lookahead, timing=timing)


def _named(
    data: Any,
    what: Literal["inputs", "targets"],
    given: Sequence[str] | None,
    known: Sequence[str] | None,
    grouped_by: str | None,
    *,
    many: bool | None = None,
) -> tuple[list[np.ndarray], tuple[str, ...]]:
    """`given` are the user's names for the channels, and `known` those of the training data."""
    names = [given] if isinstance(given, str) else [] if given is None else list(map(str, given))
    first = data[0] if isinstance(data, list | tuple) and is_many(data) else data
    if grouped_by and matching(grouped_by, names):
        raise CrcError(f"{grouped_by!r} holds the groups. Leave it out of the {what}.")
    chosen = None
    if is_frame(first) and not known:
        columns = columns_of(first)
        for at in matching(grouped_by, list(columns))[:1] if grouped_by else ():
            del columns[list(columns)[at]]
        chosen = _choose(columns, names, what)
    series = as_series(data, what, many=many, names=known or chosen)
    count = series[0].shape[1]
    if not (names or chosen) and isinstance(name := getattr(data, "name", None), str):
        names = [name] if np.ndim(data) == 1 else []  # a pandas Series

    split = getattr(getattr(first, "dtype", None), "kind", "") == "c"
    prefix = "u" if what == "inputs" else "y"
    names = names or chosen or [f"{prefix}{index}" for index in range(count >> split)]
    if split and 2 * len(names) == count:
        names = [name + part for name in names for part in PARTS]
    if len(names) != count or len(set(names)) != count:
        raise CrcError(f"{count} channel(s) need as many different names, not {names}.")
    return series, tuple(names)


def _choose(columns: dict[str, np.ndarray], given: list[str], what: str) -> list[str]:
    """The columns that are named, or else all but dates and row numbers."""
    if given and all(len(matching(name, list(columns))) == 1 for name in given):
        return given
    if len(given) == len(columns):
        return list(columns)
    signals = signal_names(columns)
    if left := [name for name in columns if name not in signals]:
        warnings.warn(
            f"The {what} are {signals}. Left out as dates or row numbers: {left}. To use one, "
            f"list the columns in {what[:-1]}_names.",
            CrcWarning,
            stacklevel=5,
        )
    return signals
