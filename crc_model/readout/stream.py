"""A regression readout of few signed digits, with every term cut to the bits that matter."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ..circuit import Options, with_free_biases
from ..examples import Examples
from ..integer import Node, Stream
from ..integer.heads import MAX_LENGTH
from ..model import Codec, Model
from .fit import least_squares, standardise
from .rounding import round_to_digits, weight_edges
from .states import States

STEP_PRICES = 9  # a bit on a term costs a LUT, and removes three quarters of step^2 / 12
SCALES = 6  # output steps tried within an octave; each lines the digits up differently


def stream_readout(
    states: States,
    data: Examples,
    ridge: float,
    price: float,
    units: Sequence[float] = (),
    options: Options | None = None,
    lengths: tuple[int, int] = (1, MAX_LENGTH),
    taught: np.ndarray | None = None,
) -> Model:
    """Finish a regression model. A LUT is worth `price` in the sum of squared NRMSEs.

    With `units`, each output's scale is its unit times a power of two, as feedback needs. With a
    result a sequence, those lie within `lengths`. Values that are `taught` for each row of `states`
    stand in for the targets.
    """
    features, _, spreads = standardise(states.values)
    targets, _, deviations = standardise((data.truth if taught is None else taught).T)
    fit = least_squares(features, targets.T, ridge)
    hessian = features @ features.T / features.shape[1] + ridge * np.eye(len(features))
    hessian *= np.outer(spreads, spreads)

    nodes, codecs, steps = [], [], output_steps(price)
    for index, (weights, deviation) in enumerate(zip(fit.weights.T, deviations, strict=True)):
        if units:
            unit = units[index] / deviation
            steps = unit * 2 ** (
                np.floor(np.log2(np.sqrt(STEP_PRICES * price) / unit)) + np.arange(2)
            )
        tried = ((*digit_sum(states, weights, spreads, hessian, s, price), s) for s in steps)
        _, node, step = min(tried, key=lambda each: each[0])
        nodes.append(node)
        codecs.append(Codec(data.target_names[index], float(step * deviation), 0.0))

    head = partial(Stream, results="sequence", min_length=lengths[0], max_length=lengths[1])
    network = states.ending_in(nodes, head if data.per_sequence else Stream)
    network = network if data.per_sequence else with_free_biases(network, options)
    model = Model(network, states.codecs, tuple(codecs))
    offsets = np.mean(data.truth - states.answers(model, data), 0)
    codecs = [replace(c, offset=float(o)) for c, o in zip(codecs, offsets, strict=True)]
    return replace(model, outputs=tuple(codecs))


def output_steps(price: float) -> np.ndarray:
    return np.sqrt(STEP_PRICES * price) * 2 ** (np.arange(SCALES) / SCALES - 0.5)


def digit_sum(
    states: States,
    weights: np.ndarray,
    spreads: np.ndarray,
    hessian: np.ndarray,
    step: float,
    price: float,
) -> tuple[float, Node]:
    """A sum in units of `step`, after its cost. `weights` are on states over their `spreads`."""
    widths = [states.network.ranges.values[signal].width for signal in states.signals]
    ideal, order = weights / spreads / step, np.argsort(-np.abs(weights), kind="stable")
    found, cost = round_to_digits(ideal, hessian, order, widths, price / step**2)
    terms = zip(states.signals, found, widths, strict=True)
    return cost * step**2, Node(tuple(edge for term in terms for edge in weight_edges(*term)))
