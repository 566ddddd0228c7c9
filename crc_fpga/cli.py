"""The command line. Each command imports what it needs, so that --help answers at once."""

import csv
import signal
import sys
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Argument, Option

from crc_model.errors import CrcError

from . import crc_options as crc
from . import defaults
from .console import progress, say

if TYPE_CHECKING:
    import numpy as np

    from .design import Design

app = typer.Typer(
    help="Compile a time series into a verified, multiplier-free echo state network for an FPGA.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

DATA_HELP = (
    "A CSV, UCR .tsv, UEA .ts or .npy file, or a built-in set: henon, laser, mackey-glass, "
    "narma10, lorenz or digits."
)
Data = Annotated[str, Argument(help=DATA_HELP)]
Folder = Annotated[Path, Argument(metavar="DIR", help="A folder that compile wrote.")]
Layout = Annotated[
    Literal["series", "sequences"] | None,
    Option(help="Whether a row is a time step or a labelled sequence. [default: by file name]"),
]
Free = Annotated[
    int, Option(metavar="STEPS", help="A generator then runs this many steps on its own output.")
]


@app.command()
def compile(
    data: Data,
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="Where to write.")],
    inputs: Annotated[str | None, Option(metavar="A,B", help="The input columns.")] = None,
    targets: Annotated[str | None, Option(metavar="C,D", help="The target columns.")] = None,
    horizon: Annotated[int | None, Option(help="Predict this many rows ahead.")] = None,
    test: Annotated[
        str | None, Option(metavar="FILE", help="Report on this. [default: a tenth of DATA]")
    ] = None,
    layout: Layout = None,
    luts: Annotated[
        int | None,
        Option(
            help=f"The most LUTs to use. [default: {defaults.LUTS}, or "
            f"{defaults.LUTS_PER_CLASS} a class if that is more; for crc, no limit]"
        ),
    ] = None,
    method: Annotated[
        Literal["search", "crc"],
        Option(help="Grow a network for the hardware, or follow the CRC paper."),
    ] = "search",
    feedback: Annotated[
        Literal["auto", "off", "teacher", "force"],
        Option(help="Whether the network may read its own output, and how it learns to."),
    ] = "auto",
    generate: Annotated[
        bool, Option("--generate", help="Make a core that can run on its own output.")
    ] = False,
    effort: Annotated[float, Option(help="Scales the time spent searching.")] = 1,
    warmup: Annotated[
        int | None, Option(help="Ignore this many targets at a series' start. [default: up to 100]")
    ] = None,
    seed: Annotated[int, Option(help="The same seed gives the same Verilog.")] = 0,
    name: Annotated[str, Option(help="The Verilog module's name.")] = defaults.NAME,
    units: crc.Units = None,
    keep: crc.Keep = None,
    tolerance: crc.Tolerance = None,
    prune: crc.Prune = None,
    bits: crc.Bits = None,
    input_bits: crc.InputBits = None,
    input_to_readout: crc.InputToReadout = None,
    finetune: crc.Finetune = None,
    activation: crc.Activation = None,
    scales: crc.Scales = None,
    readout: crc.Readout = None,
    thresholds: crc.Thresholds = None,
    products: crc.Products = None,
) -> None:
    """Train a network, write it as Verilog, verify that and count its LUTs."""
    settings = crc.given(locals())
    from crc_hdl.verilog import check_name

    from . import compiler, folder
    from .data import read_examples
    from .report import table

    check_name(name)
    folder.check_writable(output, folder.file_names(name))
    horizon = 1 if generate and horizon is None else horizon
    with progress() as show:
        train = read_examples(
            data, inputs=_names(inputs), targets=_names(targets), horizon=horizon, layout=layout
        )
        unseen = None
        if test is not None:
            unseen = read_examples(
                test,
                inputs=train.input_names,
                targets=train.target_names,
                horizon=train.horizon,
                layout=layout or ("series" if train.target_names else "sequences"),
            )
        design = compiler.compile(
            train.x,
            train.y,
            luts=luts,
            method=method,
            feedback=feedback,
            generate=generate,
            seed=seed,
            test=(unseen.x, unseen.y) if unseen else None,
            warmup=warmup,
            effort=effort,
            name=name,
            input_names=train.input_names,
            target_names=train.target_names,
            progress=show,
            **settings,
        )
        design.save(output)
    say(table([("Data", train.description)]))
    say(design.summary())
    say(table([("Wrote", f"{', '.join(folder.file_names(name))} in {output}")]))


@app.command()
def predict(
    folder: Folder,
    data: Data,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The CSV to write.")],
    free: Free = 0,
    layout: Layout = None,
) -> None:
    """Write exactly what the hardware gives: a row per sample, or a label per sequence."""
    import numpy as np

    from .data import write_predictions
    from .design import load

    design = load(folder)
    _protect(output, folder, design, data)
    predicted = design.predict(_inputs(design, data, layout), free)
    if design.model.classes:
        write_predictions(output, ["class"], predicted.tolist())
    else:
        write_predictions(
            output, [each.name for each in design.model.outputs], np.vstack(predicted)
        )


@app.command()
def verify(
    folder: Folder,
    data: Annotated[str | None, Argument(help=DATA_HELP)] = None,
    simulator: Annotated[
        Literal["amaranth", "icarus", "verilator"] | None,
        Option(help="What runs all of DATA. [default: Icarus or Verilator, if installed]"),
    ] = None,
    vcd: Annotated[Path | None, Option(metavar="FILE", help="Write a waveform.")] = None,
    free: Free = 0,
    layout: Layout = None,
) -> None:
    """Simulate the hardware, and compare it with the model bit for bit."""
    from .design import load
    from .report import describe_checks

    design = load(folder)
    if vcd:
        _protect(vcd, folder, design, data)
    with progress() as show:
        x = None if data is None else _inputs(design, data, layout)
        checked = design.verify(x, free=free, simulator=simulator, vcd=vcd, progress=show)
    say(f"Verified: {describe_checks(checked)}")


@app.command()
def synth(
    folder: Folder,
    target: Annotated[Literal["xcup"], Option(help="UltraScale+ fabric, by Yosys.")] = "xcup",
) -> None:
    """Count the Verilog's LUTs and flip-flops."""
    from .design import load
    from .report import describe_size

    design = load(folder)
    with progress() as show:
        size = design.size(show)
    say(f"{describe_size(size)}, {size.carries:,} carry cells")


def main() -> None:
    warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}", error=True)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up as for Ctrl-C
    try:
        app()
    except (CrcError, OSError) as error:
        say(f"error: {error}", error=True)
        sys.exit(1)


def _names(listed: str | None) -> list[str] | None:
    """Names between commas. Quotes protect a comma within one."""
    return None if listed is None else next(csv.reader([listed], skipinitialspace=True))


def _protect(output: Path, folder: Path, design: "Design", data: str | None) -> None:
    from .folder import file_names

    kept = [Path(data or folder), *(folder / name for name in file_names(design.name))]
    if output.exists() and any(path.exists() and output.samefile(path) for path in kept):
        raise CrcError(f"Writing to {output} would destroy it. Choose another output file.")


def _inputs(design: "Design", data: str, layout: Layout) -> list["np.ndarray"]:
    from .data import read_inputs

    names = [each.name for each in design.model.inputs]
    return read_inputs(data, names, classifier=bool(design.model.classes), layout=layout)
