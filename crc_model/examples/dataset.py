"""Inputs with their right answers, and how they are split and scored."""

import sys
import warnings
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..support.errors import CrcError, CrcWarning
from .detection import f1
from .outliers import are_glitches, are_outliers
from .splits import grouped_folds, held_out_rows, stratified_fold, stratified_folds
from .timing import EVERY_SAMPLE, Timing

Label = bool | int | float | str
MIN_SAMPLES = 50
MIN_SEQUENCES = 10
STRATUM = 10  # sequences of neighbouring targets, which a split treats as a class
BLOCKS = 50, 400  # the fewest and most of a stream with classes, which are dealt out to its folds
BLOCK = 4000  # rows of one, within those limits
LEAD = 400  # samples that bring a reservoir to its state in the middle of a series


@dataclass(frozen=True)
class Examples:
    """Series with the right answer at some of their samples. `examples` makes them."""

    inputs: list[np.ndarray]  # a (time, channels) array for each series, without gaps
    rows: np.ndarray  # the positions, in all samples end to end, that have an answer
    truth: np.ndarray  # those answers: (rows, targets) of reals, or indices into `classes`
    input_names: tuple[str, ...]
    target_names: tuple[str, ...] = ()
    classes: tuple[Label, ...] | None = None  # the labels, if classes are learnt
    gaps: int = 0  # how many input values were filled in
    per_sequence: bool = False  # whether each series has one answer, at its end
    groups: np.ndarray | None = None  # a number for each row. No split parts those of one number.
    weights: np.ndarray | None = None  # how many rows each stands for, if these are a sample
    timing: Timing = EVERY_SAMPLE  # already applied: `rows` are where results come
    rare: int | None = None  # of two classes by sample, one that is so rare that F1 judges it
    iq: tuple[str, ...] = ()  # names of inputs and targets that were declared I and Q, in twos

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def unit(self) -> str:
        """What the rows are, in a word."""
        return "sequences" if self.per_sequence else "samples"

    @property
    def labelled_by_sample(self) -> bool:
        return bool(self.classes) and not self.per_sequence

    @property
    def event(self) -> int:
        """Of two classes, the one that a detector raises an alarm for."""
        return 1 if self.rare is None else self.rare

    @property
    def row_weights(self) -> np.ndarray:
        return np.ones(len(self)) if self.weights is None else self.weights

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.array([len(series) for series in self.inputs])

    @cached_property
    def group_count(self) -> int:
        return 0 if self.groups is None else len(np.unique(self.groups))

    @property
    def _strata(self) -> np.ndarray:
        """What a split draws from alike: classes, or ranges of the first target of sequences."""
        if self.classes:
            return self.truth
        if not self.per_sequence:
            return np.zeros(len(self), int)
        ranks = np.argsort(np.argsort(self.truth[:, 0], kind="stable"))
        return ranks * max(len(self) // STRATUM, 1) // len(self)

    @cached_property
    def series_of_rows(self) -> np.ndarray:
        return np.searchsorted(np.cumsum(self.lengths), self.rows, side="right")

    @property
    def times(self) -> np.ndarray:
        """Where each row is within its series."""
        return self.rows - (np.cumsum(self.lengths) - self.lengths)[self.series_of_rows]

    def __add__(self, other: Examples) -> Examples:
        rows = np.append(self.rows, other.rows + self.lengths.sum())
        truth = np.concatenate([self.truth, other.truth])
        inputs, groups = self.inputs + other.inputs, None
        if self.groups is not None and other.groups is not None:
            groups = np.append(self.groups, other.groups)
        sampled = self.weights is not None or other.weights is not None
        weights = np.append(self.row_weights, other.row_weights) if sampled else None
        return replace(self, inputs=inputs, rows=rows, truth=truth, groups=groups, weights=weights)

    def subset(self, chosen: np.ndarray, lead: int = sys.maxsize) -> Examples:
        """Only the rows of a boolean mask, and up to `lead` of the samples that lead up to each."""
        series, times = self.series_of_rows[chosen], self.times[chosen]
        opens = np.append(True, (np.diff(series) > 0) | (np.diff(times) > lead))
        begins, ends = np.maximum(times[opens] - lead, 0), times[np.roll(opens, -1)] + 1
        pieces = zip(series[opens], begins, ends, strict=True)
        return replace(
            self.at(chosen),
            inputs=[self.inputs[index][begin:end] for index, begin, end in pieces],
            rows=times + (np.cumsum(ends - begins) - ends)[np.cumsum(opens) - 1],
        )

    def excerpt(self, rows: int) -> Examples:
        """About `rows` rows at most, evenly spread: stretches of a series, or whole sequences."""
        if (share := rows / len(self)) >= 1:
            return self
        if self.per_sequence:
            return self.subset(~stratified_fold(self._strata, 1 - share, seed=0, fold=0))
        stretch = len(self) / max(rows // (2 * LEAD), 1)
        return self.subset(np.arange(len(self)) % stretch < share * stretch, LEAD)

    def aside(self, fraction: float, seed: int, fold: int = 0) -> np.ndarray:
        """A mask of rows to set aside: whole groups or blocks, sequences, or a typical part.

        With fewer groups than folds, the folds repeat, so that none is empty.
        """
        if self.group_count > 1 or self.labelled_by_sample:
            folds = self.folds(max(round(1 / fraction), 2), seed)
            return folds[fold % len(folds)]
        if self.per_sequence:
            return stratified_fold(self._strata, fraction, seed, fold)
        return held_out_rows(self.series_of_rows, self.truth, fraction)

    def folds(self, count: int, seed: int) -> list[np.ndarray]:
        """Masks that hold every row once, and none of them empty: `count`, or as many as there
        are groups or rows. A single group is split as if there were none."""
        if self.groups is not None and self.group_count > 1:
            return grouped_folds(self.groups, self._strata, count, seed)
        if self.labelled_by_sample:  # events come in bursts, and may shun a recording's end
            blocks = np.arange(len(self)) * np.clip(len(self) // BLOCK, *BLOCKS) // len(self)
            return grouped_folds(blocks, self._strata, count, seed)
        if self.per_sequence:
            return stratified_folds(self._strata, count, seed)
        stretch = np.arange(len(self)) * count // len(self)
        return [stretch == fold for fold in np.unique(stretch)]

    def split(self, fraction: float, seed: int) -> tuple[Examples, Examples]:
        """What is kept, and what is set aside."""
        aside = self.aside(fraction, seed)
        return self.subset(~aside), self.subset(aside)

    def glitches(self) -> tuple[np.ndarray, np.ndarray]:
        """Masks of the inputs end to end, and of `truth`: outliers that are no real events."""
        inputs = np.concatenate(self.inputs)
        if self.classes or self.per_sequence or len(self) < MIN_SAMPLES:
            return np.apply_along_axis(are_outliers, 0, inputs), np.zeros((len(self), 1), bool)
        return are_glitches(inputs, self.rows, self.truth)

    def without_outliers(self) -> Examples:
        """To train on: one outlier would outweigh all others in a least-squares fit."""
        if self.classes or not (outlying := self.glitches()[1]).any():
            return self
        kept, (row, column) = outlying.sum(1) == 0, np.argwhere(outlying)[0]
        warnings.warn(
            f"{(~kept).sum():,} row(s) are left out of the fit, because a target is far outside "
            f"the range of all others with no cause in the inputs: the first has "
            f"{self.target_names[column]!r} = {self.truth[row, column]:g}.",
            CrcWarning,
            stacklevel=4,
        )
        return self.at(kept)

    def at(self, chosen: np.ndarray) -> Examples:
        """All the samples, with answers only at the rows of a boolean mask."""
        groups, weights = (x if x is None else x[chosen] for x in (self.groups, self.weights))
        rows, truth = self.rows[chosen], self.truth[chosen]
        return replace(self, rows=rows, truth=truth, groups=groups, weights=weights)

    def sampled(self, rows: np.ndarray, weights: np.ndarray) -> Examples:
        """Only the rows at some indices, each standing for `weights` times as many as before."""
        kept = self.at(rows)
        return replace(kept, weights=kept.row_weights * weights)

    def score(self, predicted: np.ndarray) -> dict[str, float]:
        """Accuracy, or RMSE and NRMSE, of a prediction for each row.

        NRMSE divides each target's error by its standard deviation. Classes by sample also have
        their error rate, and a rare one its F1.
        """
        if self.labelled_by_sample:
            missed = float(np.average(predicted != self.truth, weights=self.weights))
            scores = {"error_rate": missed, "accuracy": 1 - missed}
            if self.rare is None:
                return scores
            return {"f1": f1(predicted == self.rare, self.truth == self.rare), **scores}
        if self.classes:
            return {"accuracy": float(np.mean(predicted == self.truth))}
        errors, variances = np.mean((predicted - self.truth) ** 2, 0), self.truth.var(0)
        scores = {"rmse": float(np.sqrt(errors.mean()))}
        if np.ptp(self.truth, axis=0).all():
            scores["nrmse"] = float(np.sqrt(np.mean(errors / variances)))
        return scores

    def check_trainable(self, share: float = 1) -> None:
        """`share` is how much of the user's data these examples are, at least."""
        if self.classes:
            if len(self.classes) < 2:
                raise CrcError(
                    f"Every {self.unit[:-1]} has the label {self.classes[0]!r}. Give two classes "
                    f"or more{', or ask for an anomaly detector' * self.labelled_by_sample}."
                )
            least = MIN_SEQUENCES if self.per_sequence else MIN_SAMPLES
            if len(self) < share * max(least, 2 * len(self.classes)):
                raise CrcError(
                    f"{len(self)} {self.unit} in {len(self.classes)} classes are too few. Give at "
                    f"least {least} {self.unit}, and two a class on average."
                )
            return
        least, rows = (MIN_SEQUENCES, "sequences") if self.per_sequence else (MIN_SAMPLES, "rows")
        if len(self) < share * least:
            raise CrcError(f"{len(self)} {rows} with a target are too few. Give {least} or more.")
        for name, spread in zip(self.target_names, np.ptp(self.truth, axis=0), strict=True):
            if spread and not 1e-100 < spread < 1e100:
                raise CrcError(f"The target {name!r} spans {spread:.0e}. Give it in other units.")
            if not spread:
                raise CrcError(
                    f"The target {name!r} is constant in the rows to train on, so there is nothing "
                    "to learn. Choose another target."
                )
        self._refuse_copies()

    def check_groups(self, parts: int) -> None:
        """Refuse groups that cannot fill so many `parts`: to train, to validate and to test on."""
        if self.groups is None:
            return
        if self.group_count < parts:
            raise CrcError(
                f"{self.group_count} group(s) are too few: training, validation and testing each "
                f"need groups of their own. Give {parts} or more, or leave the groups out."
            )
        if self.classes:
            spread = np.bincount(np.unique([self.truth, self.groups], axis=1)[0])
            if spread.max() == 1:
                raise CrcError(
                    "Every class lies in a single group, so none could be both learnt and tested. "
                    "Give each class in several groups, or leave the groups out."
                )

    def _refuse_copies(self) -> None:
        inputs = np.concatenate(self.inputs)
        probe = np.linspace(0, len(self) - 1, 64).astype(int)
        for target, truth in zip(self.target_names, self.truth.T, strict=True):
            for i in np.flatnonzero((inputs[self.rows[probe]] == truth[probe, None]).all(0)):
                if np.array_equal(inputs[self.rows, i], truth):
                    raise CrcError(
                        f"The target {target!r} equals the input {self.input_names[i]!r} in every "
                        "row, so the network would only copy it. To forecast, shift the targets "
                        "(x[:-1], x[1:], or --horizon 1); or else leave that input out."
                    )
