"""The options that `compile` and `explore` share."""

from dataclasses import asdict, dataclass
from typing import Annotated, Any, Literal

from typer import Option

from crc_model.support import defaults


@dataclass(frozen=True)
class DesignOptions:
    """Each is a keyword of `crc_fpga.compile`."""

    family: Annotated[
        Literal["ecp5", "ice40"], Option(help="The devices on which to meet that clock.")
    ] = "ecp5"
    lanes: Annotated[int, Option(help="Samples of the stream that each clock takes.")] = 1
    max_latency: Annotated[
        int | None, Option(metavar="CYCLES", help="The most from an input to its output.")
    ] = None
    dsps: Annotated[
        int, Option(metavar="N", help="Let N products or readout weights take a DSP block each.")
    ] = 0
    feedback: Annotated[
        Literal["auto", "off", "teacher", "force"],
        Option(help="Whether the network may read its own output, and how it learns to."),
    ] = "auto"
    generate: Annotated[
        bool, Option("--generate", help="Make a core that can run on its own output.")
    ] = False
    scores: Annotated[
        bool, Option("--scores", help="Make a classifier give every class's score too.")
    ] = False
    lookahead: Annotated[
        int, Option(metavar="N", help="A row's result may use N later rows, and comes so late.")
    ] = 0
    stride: Annotated[int, Option(metavar="N", help="Give a result every N samples.")] = 1
    iq: Annotated[
        str | None,
        Option(metavar="I,Q,...", help="Inputs and targets that are complex signals, in twos."),
    ] = None
    false_alarms: Annotated[
        float | None,
        Option(
            metavar="SHARE",
            help="Of the samples without an event, those that may raise an alarm. [default: for "
            f"the best F1, or {defaults.FALSE_ALARMS} with --anomaly]",
        ),
    ] = None
    anomaly: Annotated[
        bool, Option("--anomaly", help="Learn normal data, and raise an alarm at any other.")
    ] = False
    effort: Annotated[float, Option(help="Scales the time spent searching.")] = 1
    warmup: Annotated[
        int | None, Option(help="Ignore this many targets at a series' start. [default: up to 100]")
    ] = None
    name: Annotated[str, Option(help="The Verilog module's name.")] = defaults.NAME


def _option(text: str, *flags: str, metavar: str | None = None) -> Any:
    return Option(*flags, metavar=metavar, help=f"crc: {text}")


Bits = Annotated[
    int | None, _option("of weights and states, 2 to 16, or 32 for the baseline. [default: 8]")
]


@dataclass(frozen=True)
class CrcOptions:
    """For --method crc, whose `Settings` hold the defaults. A sweep takes several `Bits`."""

    units: Annotated[int | None, _option("neurons before pruning. [default: 200]")] = None
    keep: Annotated[int | None, _option("neurons after pruning. [default: all]")] = None
    tolerance: Annotated[
        float | None, _option("in place of --keep, let pruning raise the error by this share.")
    ] = None
    prune: Annotated[
        str | None,
        _option(
            "hsic, hsic-once, pyhsiclasso, spearman, pca, lasso, omp or random. [default: hsic]",
            metavar="NAME",
        ),
    ] = None
    input_bits: Annotated[
        int | None, _option("of inputs. [default: --bits, but at least 12, or 8 for sequences]")
    ] = None
    input_to_readout: Annotated[
        bool | None, _option("let the readout read the inputs too.", "--input-to-readout")
    ] = None
    finetune: Annotated[
        int | None, _option("quantization-aware training. [default: 0]", metavar="STEPS")
    ] = None
    activation: Annotated[
        str | None,
        _option("single, or split for the paper's Eq. 1. [default: single]", metavar="FORM"),
    ] = None
    scales: Annotated[
        str | None, _option("power-of-two or free. [default: power-of-two]", metavar="KIND")
    ] = None
    readout: Annotated[
        str | None,
        _option("digits, or plain for weights of --bits bits. [default: digits]", metavar="FORM"),
    ] = None
    thresholds: Annotated[
        str | None, _option("cheapest, table or comparators. [default: cheapest]", metavar="FORM")
    ] = None
    products: Annotated[
        str | None, _option("cheapest, adders or tables. [default: cheapest]", metavar="FORM")
    ] = None

    def given(self, **more: Any) -> dict[str, Any]:
        """These and `more`, less what was left at its default."""
        return {name: value for name, value in (asdict(self) | more).items() if value is not None}
