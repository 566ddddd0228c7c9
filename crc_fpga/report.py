"""What was measured of a design, and the summary that tells it."""

from dataclasses import dataclass, field

from crc_hdl.toolchain.yosys import Size
from crc_model.free_run import LOST, FreeRun


@dataclass(frozen=True)
class Report:
    """`scores` are the integer network's, and `baseline` a linear model's, on `tested_on`.

    `stages` holds the scores of the networks that led to it, under the names that it prints.
    """

    tested_on: str
    scores: dict[str, float]
    baseline: dict[str, float]
    budget: int | None
    size: Size
    verified: dict[str, int]  # samples, by simulator
    notes: tuple[str, ...] = ()
    stages: dict[str, dict[str, float]] = field(default_factory=dict)
    neurons: int | None = None  # if not every node is one
    free_run: FreeRun | None = None  # of a generator

    @property
    def beats_baseline(self) -> bool:
        if "accuracy" in self.scores:
            return self.scores["accuracy"] > self.baseline["accuracy"]
        metric = "nrmse" if "nrmse" in self.scores else "rmse"
        return self.scores[metric] < self.baseline[metric]

    def lines(self) -> list[tuple[str, str]]:
        verdict = "" if self.beats_baseline else "; the network is no better"
        budget = f"; the budget was {self.budget:,} LUTs" if self.budget else ""
        return [
            ("Held out", self.tested_on),
            *((stage, describe_scores(scores)) for stage, scores in self.stages.items()),
            ("Quantized" if self.stages else "Network", describe_scores(self.scores)),
            ("Linear", describe_scores(self.baseline) + verdict),
            *(_free_run(self.free_run) if self.free_run else ()),
            ("Size", describe_size(self.size) + budget),
            ("Verified", describe_checks(self.verified)),
            *(("Note", note) for note in self.notes),
        ]


def describe_size(size: Size) -> str:
    return f"{size.luts:,} LUTs, {size.flip_flops:,} flip-flops (Yosys, UltraScale+)"


def describe_checks(checked: dict[str, int]) -> str:
    runs = " and ".join(f"{count:,} samples in {name.title()}" for name, count in checked.items())
    hint = "" if len(checked) > 1 else "; Icarus or Verilator would run the Verilog text too"
    return f"bit-exact over {runs}{hint}"


def table(lines: list[tuple[str, str]]) -> str:
    return "\n".join(f"{label:<9} {text}" for label, text in lines)


def describe_scores(scores: dict[str, float]) -> str:
    return ", ".join(
        f"accuracy {value:.1%}" if metric == "accuracy" else f"{metric.upper()} {value:.3g}"
        for metric, value in scores.items()
    )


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
