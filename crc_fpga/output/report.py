"""What was measured of a design, and the summary that tells it."""

from dataclasses import dataclass, field
from itertools import groupby

from crc_hdl.toolchain.yosys import Size
from crc_model.circuit import Cost
from crc_model.examples.comparison import ClassScores, Confusion, Trace
from crc_model.examples.detection import Detection
from crc_model.model.free_run import LOST, FreeRun
from crc_model.model.robustness import Disturbed
from crc_model.readout.radio import Radio

from .scores import Scores, describe_scores, describe_share, loss, main_metric

LINEAR = {False: "a linear filter", True: "a linear classifier"}
NAIVE = {False: "repeating the last value", True: "naming the commonest class"}
MEAN = "predicting the mean"
INTERVALS = "; 95% intervals are in brackets"
SHOWN_CLASSES = 4
USELESS = 0.98  # an NRMSE that chance cannot tell from 1, which is that of predicting the mean


@dataclass(frozen=True)
class Report:
    """What was measured of a design as it was made.

    Parameters
    ----------
    trained_on, tested_on
        The data that the network was trained on, and the held-out data, in words.
    tested, folds
        How many examples were held out, and in how many folds. With more than one, the scores
        are those of a network for each fold, which was trained like this one but without it.
    scores, baseline, naive
        Of the integer network, a linear model and a naive guess on that data. Any may be empty.
    rivals
        The scores of stronger models in floating point, by name.
    by_class
        A classifier's recall and precision.
    disturbed
        How it fares on the same sequences at other gains, offsets and lengths.
    detection
        How one with two classes by sample fares as a detector.
    radio
        How one of complex signals fares, in decibels.
    stages
        The scores of the networks that led to this one, under the names that the summary prints.
    budget, size, estimate
        The ceiling on LUTs, Yosys's count, and where Yosys has not run the cost model's.
    verified
        The samples that each simulator checked.
    tradeoff
        Estimated LUTs, each with the NRMSE or accuracy that they reached in validation.
    comparison
        With the right answers or, for an import, with the float model's.
    free_run
        How a generator does on its own output.
    deviation, tolerance, agreement
        Of an import: its RMS difference from the float model as a share of that one's standard
        deviation, the most that was allowed, and how often the two pick the same class.
    """

    tested_on: str
    scores: Scores
    baseline: Scores
    budget: int | None = None
    size: Size | None = None
    verified: dict[str, int] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    stages: dict[str, Scores] = field(default_factory=dict)
    neurons: int | None = None
    free_run: FreeRun | None = None
    naive: Scores = field(default_factory=dict)
    tradeoff: tuple[tuple[int, float], ...] = ()
    comparison: Trace | Confusion | None = None
    estimate: Cost | None = None
    deviation: float | None = None
    tolerance: float | None = None
    agreement: float | None = None
    trained_on: str = ""
    tested: int | None = None
    folds: int = 1
    rivals: dict[str, Scores] = field(default_factory=dict)
    by_class: tuple[ClassScores, ...] = ()
    disturbed: tuple[Disturbed, ...] = ()
    detection: Detection | None = None
    radio: Radio | None = None

    @property
    def imported(self) -> bool:
        return self.deviation is not None

    @property
    def metric(self) -> str | None:
        return main_metric(self.scores) if self.scores else None

    @property
    def baselines(self) -> dict[str, Scores]:
        return self._plain_baselines | self.rivals

    @property
    def best_baseline(self) -> str | None:
        return min(self.baselines, key=lambda name: loss(self.baselines[name]), default=None)

    @property
    def unbeaten(self) -> list[str]:
        """The linear and naive baselines that are as good as the network, or better."""
        ours = self.scores
        names = [name for name, each in self._plain_baselines.items() if loss(each) <= loss(ours)]
        return names + [MEAN] * (ours.get("nrmse", 0) >= USELESS and MEAN not in names)

    @property
    def never_named(self) -> list[ClassScores]:
        """The classes that the held-out data has, and the network did not answer once."""
        return [each for each in self.by_class if each.count and not each.named]

    @property
    def _has_shares(self) -> bool:
        return self.metric == "accuracy" or self.agreement is not None

    @property
    def _names(self) -> tuple[str, str]:
        """Of the linear and the naive baseline."""
        classifier = "accuracy" in self.scores
        if self.rivals and not classifier:  # a number for each sequence
            return "a linear regression", MEAN
        return LINEAR[classifier], NAIVE[classifier]

    @property
    def _plain_baselines(self) -> dict[str, Scores]:
        named = zip(self._names, (self.baseline, self.naive), strict=True)
        return {name: scores for name, scores in named if scores}

    @property
    def all_stages(self) -> dict[str, Scores]:
        last = "Quantized" if "Float" in self.stages and not self.imported else "Network"
        return {**self.stages, last: self.scores} if self.scores else {}

    def lines(self) -> list[tuple[str, str]]:
        unbeaten, best = " or ".join(self.unbeaten), self.rivals and self.best_baseline
        unchecked = "not yet, as a core this large is slow to simulate; call design.verify()"
        lines = [
            ("Trained", self.trained_on and f"on {self.trained_on}"),
            ("Held out", self.tested_on + INTERVALS * bool(self.tested and self._has_shares)),
            ("Deviation", self._deviation()),
            ("Agreement", self._agreement()),
            *((stage, self._told(scores)) for stage, scores in self.all_stages.items()),
            ("Linear", self._told(self.baseline)),
            ("Naive", f"{self._told(self.naive)}, by {self._names[1]}" if self.naive else ""),
            ("Baseline", f"at best {self._told(self.baselines[best])}, by {best}" if best else ""),
            ("Radio", _radio(self.radio) if self.radio else ""),
            ("Classes", self._classes()),
            *(_detection(self.detection) if self.detection else ()),
            *self._robustness(),
            ("Warning", unbeaten and f"the network is no better than {unbeaten}"),
            ("Warning", self._never_named()),
            *(_free_run(self.free_run) if self.free_run else ()),
            ("Size", self._size()),
            ("Verified", describe_checks(self.verified) if self.verified else unchecked),
            *(("Note", note) for note in self.notes),
        ]
        return [(label, text) for label, text in lines if text]

    def _told(self, scores: Scores) -> str:
        return describe_scores(scores, self.tested)

    def _agreement(self) -> str:
        if self.agreement is None:
            return ""
        return f"{describe_share(self.agreement, self.tested)} of the classes"

    def _classes(self) -> str:
        def worse(each: ClassScores) -> float:
            return min(share for share in (each.recall, each.precision) if share is not None)

        met = [each for each in self.by_class if each.count or each.named]
        if met and min(map(worse, met)) == 1:
            return "recall/precision 100%/100% for each that was held out"
        many = len(met) > SHOWN_CLASSES
        told = ", ".join(
            f"{each.label!r} {_percent(each.recall)}/{_percent(each.precision)}"
            for each in (sorted(met, key=worse)[:SHOWN_CLASSES] if many else met)
        )
        return told and f"recall/precision{f' of the worst {SHOWN_CLASSES}' * many}: {told}"

    def _never_named(self) -> str:
        labels = [repr(each.label) for each in self.never_named]
        more = len(labels) - SHOWN_CLASSES
        told = ", ".join(labels[:SHOWN_CLASSES]) + f" and {more} more" * (more > 0)
        return told and f"on the held-out data the network never names {told}"

    def _robustness(self) -> list[tuple[str, str]]:
        return [
            (kind.title(), "; ".join(f"{e.size}: {describe_disturbed(e, self.tested)}" for e in of))
            for kind, of in groupby(self.disturbed, lambda each: each.kind)
        ]

    def _deviation(self) -> str:
        if self.deviation is None or self.tolerance is None:
            return ""
        return (
            f"{100 * self.deviation:.3g}% of the float outputs' standard deviation; "
            f"the tolerance was {100 * self.tolerance:.3g}%"
        )

    def _size(self) -> str:
        if self.size:
            budget = f"; the budget was {self.budget:,} LUTs" if self.budget else ""
            return describe_size(self.size) + budget
        cost = self.estimate
        assert cost
        return (
            f"about {cost.luts:,} LUTs, {cost.flip_flops:,} flip-flops "
            "(an estimate, often low; design.size() asks Yosys)"
        )


def describe_size(size: Size) -> str:
    dsps = f", {size.dsps:,} DSP block(s)" * bool(size.dsps)
    return f"{size.luts:,} LUTs, {size.flip_flops:,} flip-flops{dsps} (Yosys, UltraScale+)"


def describe_checks(checked: dict[str, int]) -> str:
    runs = " and ".join(f"{count:,} samples in {name.title()}" for name, count in checked.items())
    hint = "" if len(checked) > 1 else "; Icarus or Verilator would run the Verilog text too"
    return f"bit-exact over {runs}{hint}"


def table(lines: list[tuple[str, str]]) -> str:
    return "\n".join(f"{label:<9} {text}" for label, text in lines)


def describe_disturbed(found: Disturbed, count: int | None) -> str:
    if not found.tolerated:
        return "the core does not take that length"
    some = f" of the {found.tolerated:,} whose length the core takes" * (found.tolerated != count)
    return describe_share(found.right / found.tolerated, found.tolerated) + some


def _percent(share: float | None) -> str:
    """Only a share with no miss reads 100%."""
    return "-" if share is None else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def _radio(found: Radio) -> str:
    return (
        f"the error is {found.error:.2f} dB of the target's power; "
        f"a memory polynomial's in floating point is {found.polynomial:.2f} dB"
    )


def _detection(found: Detection) -> list[tuple[str, str]]:
    false = f"{100 * found.false_alarms:.3g}% of the samples without an event raise one"
    precision, recall = map(_percent, found.by_event)
    events = f"{recall} of {found.events:,} found; {precision} of {found.alarms:,} alarms right"
    return [("Events", events if found.events else ""), ("Alarms", false)]


def _free_run(run: FreeRun) -> list[tuple[str, str]]:
    steps = f"{'all ' * (run.tracked == run.horizon)}{run.tracked} free steps"
    fate = "it still moves" if run.period is None else f"it repeats every {run.period} steps"
    fate = "it is stuck" if run.period == 1 else fate
    return [
        ("Tracks", f"{steps} within {LOST} standard deviations (median of {run.starts} starts)"),
        (
            "Lasts",
            f"{'yes' if run.alive else 'NO'}: after {run.steps:,} free steps {fate}, with "
            f"{run.spread_ratio:.0%} of the true standard deviation and its mean "
            f"{run.mean_shift:.2f} of one off",
        ),
    ]
