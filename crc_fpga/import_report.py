"""What was measured of an imported design, and the summary that tells it."""

from dataclasses import dataclass

from crc_hdl.toolchain.yosys import Size
from crc_model.circuit import Cost

from .report import describe_checks, describe_scores, describe_size


@dataclass(frozen=True)
class ImportReport:
    """`deviation` is the RMS difference from the float model's outputs on `tested_on`, as a share
    of their standard deviation, and `agreement` how often a classifier picks the same class.

    `scores` and `float_scores` are against `y`. `size` is None unless Yosys ran, and `verified`
    is empty unless a simulator did.
    """

    tested_on: str
    deviation: float
    tolerance: float
    agreement: float | None
    scores: dict[str, float]
    float_scores: dict[str, float]
    neurons: int
    estimate: Cost
    budget: int | None
    size: Size | None
    verified: dict[str, int]  # samples, by simulator
    notes: tuple[str, ...]

    def lines(self) -> list[tuple[str, str]]:
        deviation = (
            f"{100 * self.deviation:.3g}% of the float outputs' standard deviation; "
            f"the tolerance was {100 * self.tolerance:.3g}%"
        )
        size = (
            f"{describe_size(self.size)}; the budget was {self.budget:,} LUTs"
            if self.size
            else f"about {self.estimate.luts:,} LUTs, {self.estimate.flip_flops:,} flip-flops "
            "(an estimate, often low; design.size() asks Yosys)"
        )
        unchecked = "not yet, as a core this large is slow to simulate; call design.verify()"
        lines = [
            ("Held out", self.tested_on),
            ("Deviation", deviation),
            ("Agreement", "" if self.agreement is None else f"{self.agreement:.1%} of the classes"),
            ("Float", describe_scores(self.float_scores)),
            ("Network", describe_scores(self.scores)),
            ("Size", size),
            ("Verified", describe_checks(self.verified) if self.verified else unchecked),
            *(("Note", note) for note in self.notes),
        ]
        return [(label, text) for label, text in lines if text]
