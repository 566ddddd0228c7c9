"""Plots as inline SVG. Users' text stays out of them: it belongs in the captions."""

import io
from collections.abc import Mapping, Sequence

import numpy as np
from markupsafe import Markup
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator, PercentFormatter, StrMethodFormatter

from ..scores import METRICS

Pairs = Sequence[Sequence[float]]  # of LUTs and a score
BLUE, ORANGE, GREY, INK = "#1f66c1", "#d9730d", "#9aa3af", "#4b5563"
COLOURS = (BLUE, ORANGE, "#15865c", "#8b4fc4", "#c2364f")
STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "crc-fpga",  # the same page every time
    "font.size": 9,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "grid.color": "#eceef1",
    "legend.frameon": False,
    **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.color", "ytick.color"), INK),
}
styled = style.context(["default", STYLE])  # whatever the user's own settings are


@styled
def trace(truth: Sequence[float], predicted: Sequence[float], reference: str) -> Markup:
    figure = Figure((10, 2.9))
    margins = {"left": 0.075, "right": 0.995, "top": 0.9, "bottom": 0.09, "hspace": 0.15}
    above, below = figure.subplots(2, sharex=True, height_ratios=(3, 1), gridspec_kw=margins)
    above.plot(truth, color="#c3c9d2", linewidth=3.5, label=reference)
    above.plot(predicted, color=BLUE, linewidth=1, label="hardware")
    below.plot(np.subtract(predicted, truth), color=ORANGE, linewidth=1, label="difference")
    below.margins(x=0)
    above.margins(x=0)
    figure.legend(loc="upper right", ncols=3, borderaxespad=0)
    return _svg(figure)


@styled
def spectra(target: Sequence[float], error: Sequence[float]) -> Markup:
    figure = Figure((10, 3.2))
    axes = figure.add_axes((0.075, 0.15, 0.92, 0.75))
    frequencies = np.arange(len(target)) / len(target) - 0.5
    axes.plot(frequencies, target, color=BLUE, label="target")
    axes.plot(frequencies, error, color=ORANGE, label="error")
    axes.set(xlabel="cycles a sample", ylabel="dB", xlim=(-0.5, 0.5))
    figure.legend(loc="upper right", ncols=2, borderaxespad=0)
    return _svg(figure)


@styled
def tradeoff(
    metric: str, curve: Pairs, design: Sequence[float], baselines: Mapping[str, float], label: str
) -> Markup:
    legend = 1.12 + 0.16 * max(len(baselines) - 2, 0)  # inches
    height = legend + 2.38
    figure = Figure((4.9, height))
    axes = figure.add_axes((0.14, legend / height, 0.83, 2.31 / height))
    if curve:
        luts, scores = zip(*sorted(map(tuple, curve)), strict=True)
        axes.plot(luts, scores, ".-", color=BLUE, label="candidates (validation, estimated LUTs)")
    axes.plot(*design, "D", color=ORANGE, label=label)
    for (name, score), dashes in zip(
        baselines.items(), ("--", ":", "-.", (0, (8, 6))), strict=False
    ):
        axes.axhline(score, color=INK, linestyle=dashes, linewidth=1, label=name)
    _scale(axes, metric, [design, *curve], list(baselines.values()))
    figure.legend(loc="lower left", borderaxespad=0, labelspacing=0.15)
    return _svg(figure)


@styled
def precision_recall(design: Pairs, curve: Sequence[Pairs]) -> Markup:
    """Each pair is a precision and a recall: one by sample, and one by event."""
    figure = Figure((4.9, 3.5))
    axes = figure.add_axes((0.14, 0.13, 0.83, 0.78))
    for at, (label, colour) in enumerate({"by sample": BLUE, "by event": ORANGE}.items()):
        axes.plot(*np.array([each[at][::-1] for each in curve], float).T, color=colour, label=label)
        axes.plot(*np.array(design[at][::-1], float), "D", color=colour)
    axes.set(xlabel="recall", ylabel="precision", xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    figure.legend(loc="upper right", ncols=2, borderaxespad=0)
    return _svg(figure)


@styled
def front(metric: str, fronts: Mapping[str, Pairs], others: Pairs) -> Markup:
    figure = Figure((10, 4))
    axes = figure.add_axes((0.075, 0.12, 0.91, 0.8))
    if others:
        axes.plot(*zip(*others, strict=True), "o", color=GREY, fillstyle="none", label="beaten")
    for index, (name, points) in enumerate(fronts.items()):
        luts, scores = zip(*sorted(map(tuple, points)), strict=True)
        colour = COLOURS[index % len(COLOURS)]
        axes.plot(luts, scores, "o-", drawstyle="steps-post", color=colour, label=name)
    _scale(axes, metric, [*others, *(point for each in fronts.values() for point in each)], [])
    axes.set(xlabel="LUTs (Yosys)", ylabel=f"{METRICS[metric]} in validation")
    figure.legend(loc="upper right", ncols=6, borderaxespad=0)
    return _svg(figure)


def _svg(figure: Figure) -> Markup:
    text, blank = io.StringIO(), dict.fromkeys(("Creator", "Date", "Format", "Type"))
    figure.savefig(text, format="svg", metadata=blank)
    return Markup("<svg" + text.getvalue().partition("<svg")[2])


def _scale(axes: Axes, metric: str, points: Pairs, levels: list[float]) -> None:
    scores = [*levels, *(score for _, score in points)]
    axes.set(xlabel="LUTs", ylabel=METRICS[metric])
    axes.set_xlim(0, 1.1 * max(1, *(luts for luts, _ in points)))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.margins(y=0.08)
    if metric == "accuracy":
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    elif metric == "error_rate" and max(scores) > 0:
        axes.set_yscale("log")  # a rate of 0 leaves the plot at its foot
        axes.set_ylim(min(filter(None, scores)) / 3, min(2 * max(scores), 1))
    elif metric != "f1" and max(scores) > 8 * min(scores) > 0:
        axes.set_yscale("log")
        steps = (1, 2, 5) if max(scores) < 300 * min(scores) else (1,)
        axes.yaxis.set(
            major_locator=LogLocator(subs=steps),
            minor_locator=NullLocator(),
            major_formatter=StrMethodFormatter("{x:g}"),
        )
    else:
        axes.set_ylim(0, 1.1 * max(scores) or 1)
