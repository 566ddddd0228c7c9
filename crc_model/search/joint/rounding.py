"""Give every signal a last bit and every weight a few signed digits, at the price of a LUT."""

from typing import NamedTuple

import numpy as np

from ...readout.rounding import Rounder, few_digits
from ...readout.stream import STEP_PRICES
from ...real.derivatives import CONSTANT, SEED
from ...real.passes import HARD_TANH, LINEAR, PRODUCT
from . import tuned
from .area import delay_luts
from .fitting import Quadratic, Run, fitted


class Rounded(NamedTuple):
    """A run whose every weight, but the biases, is a few digits between the signals' `steps`."""

    run: Run
    steps: np.ndarray
    widths: np.ndarray  # no digit of a weight on a signal lies more bits than this below 1


def rounded(model: Quadratic, price: float, input_widths: np.ndarray) -> Rounded:
    """In a few turns, the weights that matter most first. Those still free are then fitted anew."""
    run, links = model.run, model.run.network.links
    gains = _noise_gains(model, price)
    steps = _steps(model, np.sqrt(STEP_PRICES * price / gains), input_widths)
    widths = np.ceil(np.log2(2 + np.ptp(run.ends, axis=0) / steps)).astype(int)
    ratios = steps[links["source"]] / steps[links["target"]]
    # The loss that noise of one squared step in a link's target causes
    worths = (gains * steps**2)[links["target"]]
    copies = np.bincount(run.network.seeds["parameter"])

    held, biases = model.anchors, np.flatnonzero(links["source"] == CONSTANT)
    model = Quadratic(run, held)
    powers = model.stiffness * run.network.weights[model.free] ** 2
    waiting = model.free[np.argsort(-powers, kind="stable")]
    waiting = waiting[~np.isin(waiting, biases)]

    def choices(place: int, ideal: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        link = model.free[place]
        if links["source"][link] == CONSTANT:
            return ideal[:, None], np.zeros((len(ideal), 1))
        width, relative = widths[links["source"][link]], price / worths[link]
        values, penalties = few_digits(ideal * ratios[link], width, relative)
        return values / ratios[link], penalties * worths[link] * copies[link]

    damping, most = tuned.ROUNDING_DAMPING
    for turn in np.array_split(waiting, min(len(waiting), tuned.TURNS) or 1):
        order = np.searchsorted(model.free, [*waiting, *np.intersect1d(biases, model.free)])
        now, ideal = np.searchsorted(model.free, turn), model.run.network.weights[model.free]
        rest, tried = np.delete(np.arange(len(ideal)), now), list[tuple[float, Run]]()
        # The weights must stay where the quadratic holds, and only a run can tell how far that is.
        while damping < tuned.LAST_DAMPING:
            hessian = model.hessian + np.diag(damping * model.stiffness)
            change = Rounder(hessian, order)(ideal, choices)[0] - ideal
            inverse = np.zeros_like(hessian)
            inverse[np.ix_(rest, rest)] = np.linalg.inv(hessian[np.ix_(rest, rest)])
            change[rest] = -(inverse @ hessian[:, now] @ change[now])[rest]
            run = model.corrected(model.moved(model.run, change), inverse)
            tried.append((run.loss, run))
            if run.loss - model.run.loss < 2 * change @ hessian @ change + price * len(turn):
                break
            damping *= tuned.STIFFER
        held, waiting, damping = np.append(held, turn), waiting[len(turn) :], min(damping, most)
        model = fitted(min(tried, key=lambda each: each[0])[1], 2, held)
    return Rounded(model.run, steps, widths)


def _steps(model: Quadratic, ideal: np.ndarray, input_widths: np.ndarray) -> np.ndarray:
    """Near the `ideal` ones, and such that each anchor is a power of two."""
    network, taps, links = model.run.network, model.run.network.taps, model.run.network.links
    anchors = dict(zip(links["target"][model.anchors].tolist(), model.anchors, strict=True))
    tapped, fan_in = network.tapped, network.fan_in
    # Where bits take no adder, they are cheaper.
    wired = (fan_in < 2) & (network.kinds == LINEAR)
    ideal = ideal * np.where(wired, np.sqrt(tuned.WIRE_BIT + delay_luts(tapped)), 1)
    ideal = np.minimum(ideal, np.ptp(model.run.ends, axis=0) / 2 + 1e-12)

    steps = np.ones(network.size)
    for unit in np.unique(network.units).tolist():
        members, finest = network.units == unit, -np.inf
        if unit < network.channels:
            scale, finest = 1.0, -input_widths[unit]
        elif network.kinds[unit] == PRODUCT:
            scale, finest = steps[taps["source"][taps["target"] == unit][:2]].prod(), 0
        elif unit in anchors:
            scale = abs(network.weights[anchors[unit]]) * steps[links["source"][anchors[unit]]] or 1
            finest = 0 if fan_in[unit] == 1 and network.kinds[unit] != HARD_TANH else finest
        else:
            scale = 1.0
        octave = np.rint(np.mean(np.log2(ideal[members] / scale)))
        steps[members] = scale * 2.0 ** max(
            min(octave, -2 if unit < network.channels else 99), finest
        )
    return steps


def _noise_gains(model: Quadratic, price: float) -> np.ndarray:
    """A slow signal's truncation is no white noise, and a slow loop amplifies it all the more.

    So this also sends the very error of each anchor's term to the outputs, and adds what the
    rounding of a loop's bias would cost.
    """
    run, network, links = model.run, model.run.network, model.run.network.links
    gains = np.bincount(network.units, run.noise_gains)[network.units] / (1 + network.paired)
    if not network.on_loop.any():
        return gains

    def effects(targets: np.ndarray, errors: np.ndarray) -> np.ndarray:
        """The loss that each row of errors causes. An output's offset takes up the mean."""
        seeds = np.zeros(len(targets), SEED)
        seeds["target"], seeds["parameter"], seeds["sign"] = targets, range(len(targets)), 1
        seeds["source"] = network.size + seeds["parameter"]
        found = run.jacobian(seeds, np.vstack([run.values, errors], dtype=np.float32))
        return found.reshape(*run.residuals.shape, -1).var(0, float).sum(0)

    looped = np.unique(network.units[network.on_loop])
    gains[looped] += effects(looped, np.ones((len(looped), run.values.shape[1]))) / 2
    anchors = links[model.anchors]
    inputs = np.unique(network.units[: network.channels])
    units = np.append(inputs, anchors["target"])
    terms = run.values[np.append(inputs, anchors["source"])]
    terms *= np.append(np.ones(len(inputs)), network.weights[model.anchors])[:, None]
    for _ in range(2):
        errors = terms / np.sqrt(STEP_PRICES * price / gains[units, None]) % 1 - 0.5
        found = 12 * effects(units, errors)
        gains[units] = np.maximum(gains[units], np.sqrt(gains[units] * found))
    return gains[network.units]
