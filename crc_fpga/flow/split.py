"""The data that a design trains on and is reported on, and what the baselines make of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import add
from typing import Any

import numpy as np

from crc_model.examples import Examples, examples
from crc_model.examples.comparison import Confusion, compare
from crc_model.examples.detection import Detection
from crc_model.model import Model
from crc_model.model.free_run import free_run
from crc_model.model.robustness import robustness
from crc_model.readout.baseline import baselines
from crc_model.readout.equalisers import helpful_lookahead
from crc_model.readout.radio import Radio
from crc_model.support import defaults
from crc_model.support.errors import CrcError

from ..output.report import USELESS, Report
from ..output.scores import Scores, describe_scores

Fold = tuple[Model, Examples]  # a model, and examples that it has not seen
Pairs = list[tuple[Examples, Examples]]  # to train on, and to test on

FREE_STEPS = 100_000
FEW = "so few held-out examples give only a rough figure; more data or a test file would help"


@dataclass(frozen=True)
class Split:
    """The user's `data`, what to train on, what to report on, and the latter in words."""

    data: Examples
    train: Examples
    held_out: Examples
    tested_on: str
    seed: int
    apart: bool = False  # whether `held_out` was given apart from `data`
    with_outliers: Examples | None = None  # `held_out` with the rows that are not scored, if any
    false_alarms: float | None = None  # at which baselines are to detect, if not at their best F1
    _known: dict[tuple[int, ...], tuple[Pairs, dict[str, Scores]]] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )

    def report(self, model: Model, folds: Sequence[Fold] | None = None) -> Report:
        """How the model does on the held-out data or, with `folds`, how its method does.

        Parameters
        ----------
        model
            Trained on `train` or, with `folds`, on all of `data`.
        folds
            Models that were trained in the same way, each with the examples that it did not see.
            Together those are `data`. Test data that was given apart is used in their place.
        """
        if folds and not self.apart:
            models = [each.trained_on(self.data.lengths) for each, _ in folds]
            pairs = _each_against_the_rest([part for _, part in folds])
            train, tested_on = self.data, _cross_validation(self.data, len(folds))
        else:
            models, pairs = [model], [(self.train, self.held_out)]
            train, tested_on = self.train, self.tested_on
        trials = [(each, *pair) for each, pair in zip(models, pairs, strict=True)]
        data = reduce(add, (test for _, test in pairs))
        answers = np.concatenate([each.answers(test) for each, _, test in trials])
        comparison, others = compare(data.truth, answers, data.classes), self.baselines(pairs)
        confusion = comparison if isinstance(comparison, Confusion) else None
        return Report(
            trained_on=_share(train, self.data),
            tested_on=tested_on,
            tested=len(data),
            folds=len(pairs),
            scores=data.score(answers),
            baseline=others.pop("linear"),
            naive=others.pop("naive", {}),
            rivals=others,
            comparison=comparison,
            by_class=confusion.by_class(data.classes or ()) if confusion else (),
            disturbed=robustness(trials) if data.classes and data.per_sequence else (),
            detection=_detection(model, data, answers),
            radio=Radio.of(train, data, answers),
            free_run=free_run(model, data, FREE_STEPS) if model.network.is_generator else None,
            notes=(
                *self._caveats(model, data, answers),
                *self._counts(model, train, data),
                *[FEW] * (len(data) < 30),
            ),
        )

    def advice(self, report: Report) -> list[str]:
        """A forecast would only be told to look at its answer."""
        forecast = report.naive and not self.data.classes
        if self.data.per_sequence or forecast or not (found := helpful_lookahead(self.train)):
            return []
        more, share = found
        return [
            f"{more} later sample(s) would leave a linear filter {share:.0%} of its squared error; "
            f"if results can wait, try --lookahead {self.data.timing.lookahead + more}"
        ]

    def baselines(self, pairs: Pairs | None = None) -> dict[str, Scores]:
        """By default on the held-out data. They are kept, as a compile may try several models."""
        pairs = pairs or [(self.train, self.held_out)]
        if (key := tuple(id(test) for _, test in pairs)) not in self._known:
            # The pairs are held too, so that no id is reused.
            self._known[key] = pairs, baselines(pairs, self.seed, self.false_alarms)
        return dict(self._known[key][1])

    def _caveats(self, model: Model, data: Examples, answers: np.ndarray) -> Iterator[str]:
        """What the scores of values do not tell."""
        if data.classes:
            return
        if self.with_outliers:
            yield (
                f"{len(self.with_outliers) - len(data):,} held-out target(s) are outliers "
                f"and are not scored; with them: {describe_scores(model.score(self.with_outliers))}"
            )
        errors = np.sqrt(np.mean((answers - data.truth) ** 2, 0))
        for name, error, truth in zip(data.target_names, errors, data.truth.T, strict=True):
            if not np.ptp(truth):
                yield f"{name!r} is constant in the held-out data, which so tells little"
            elif len(errors) > 1 and error >= USELESS * truth.std():
                yield f"the output {name!r} is no better than a constant"

    def _counts(self, model: Model, train: Examples, tested: Examples) -> list[str]:
        given = [self.data, self.held_out] if self.apart else [self.data]
        fate = "count as missed" if tested.classes else "are scored although they would be refused"
        counts = {
            "input value(s) were missing, and held the one before": sum(e.gaps for e in given),
            "input value(s) were out of range, and saturated": sum(
                model.encode(each.inputs)[1] for each in given
            ),
            "training sequence(s) had a length too rare to learn, which the design refuses": sum(
                not model.takes(length) for length in train.lengths
            ),
            f"test sequence(s) were too short or long, and {fate}": sum(
                not model.takes(length) for length in tested.lengths
            ),
        }
        return [f"{count:,} {what}" for what, count in counts.items() if count]


def hold_out(data: Examples, test: tuple[Any, Any] | None, warmup: int | None, seed: int) -> Split:
    data.check_groups(3 if test is None else 2)
    if test is None:
        train, given = data.split(defaults.HELD_OUT, seed)
    elif isinstance(test, tuple | list) and len(test) == 2:
        train, given = data, examples(*test, warmup=warmup, like=data)
    else:
        raise CrcError("Give the test data as a pair: test=(x, y).")
    train, apart = train.without_outliers(), test is not None
    held_out = _scored(given, train)
    with_outliers = given if len(held_out) < len(given) else None
    which = _in_words(held_out, data, apart)
    return Split(data, train, held_out, which, seed, apart, with_outliers)


def _detection(model: Model, data: Examples, answers: np.ndarray) -> Detection | None:
    if not data.labelled_by_sample or len(data.classes or ()) != 2:
        return None
    return Detection.of(answers == data.event, data.truth == data.event, model.margins(data))


def _scored(held_out: Examples, train: Examples) -> Examples:
    """Less the rows whose targets are glitches: one would make any design's NRMSE about 1."""
    if held_out.classes or held_out.per_sequence:
        return held_out
    outlying = (train + held_out).glitches()[1][len(train) :].sum(1) > 0
    return held_out if outlying.all() else held_out.at(~outlying)


def _each_against_the_rest(parts: list[Examples]) -> Pairs:
    return [(reduce(add, parts[:at] + parts[at + 1 :]), part) for at, part in enumerate(parts)]


def _share(train: Examples, data: Examples) -> str:
    part = "all" if len(train) == len(data) else f"{len(train):,} of"
    return f"{part} {len(data):,} {data.unit}"


def _cross_validation(data: Examples, folds: int) -> str:
    whole = f"{data.group_count:,} groups" if data.group_count else ""
    return (
        f"each of the {len(data):,} {data.unit}{whole and f' in {whole}'} once, in a {folds}-fold "
        "cross-validation of the method, which is not a test of this very network"
    )


def _in_words(held_out: Examples, data: Examples, apart: bool) -> str:
    count = f"{len(held_out):,} {data.unit}"
    if apart:
        return f"{count} of the test data"
    if data.group_count:
        groups = f"{held_out.group_count:,} of the {data.group_count:,} groups"
        return f"{count} from {groups}, unseen in training"
    if data.labelled_by_sample:
        return f"{count} in blocks from all over the data, unseen in training"
    if data.classes:
        return f"{count} of {len(set(held_out.truth))} class(es), unseen in training"
    if data.per_sequence:
        return f"{count}, unseen in training"
    if len(data.inputs) > 1:
        series = f"{len(held_out.inputs):,} of the {len(data.inputs):,} series"
        return f"{count} from {series}, unseen in training"
    return f"the last {count}, unseen in training"
