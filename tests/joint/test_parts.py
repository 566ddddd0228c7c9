"""The parts of joint fitting, each against an outside answer."""

from random import Random

import numpy as np
import pytest
from scipy.signal import lfilter

from crc_model.circuit import Options, lower
from crc_model.examples import examples
from crc_model.examples.pairs import Pairs
from crc_model.model.channels import channels
from crc_model.readout.multiplied import with_dsp_weights
from crc_model.real.derivatives import CONSTANT
from crc_model.search.joint.area import Area
from crc_model.search.joint.export import export
from crc_model.search.joint.fitting import Quadratic, Record, Run, fitted
from crc_model.search.joint.loops import Loops
from crc_model.search.joint.network import Extension
from crc_model.search.joint.proposals import Proposals
from crc_model.search.joint.pruning import pruned
from crc_model.search.joint.rounding import rounded
from crc_model.search.joint.scaling import Scaling
from crc_model.search.joint.selection import attached
from crc_model.search.joint.simplify import simplified

SAMPLES = 600


def record(channels=1, outputs=1, seed=0, lengths=(SAMPLES,)):
    rng, samples = np.random.default_rng(seed), sum(lengths)
    inputs = rng.uniform(-0.45, 0.45, (channels, samples)).astype(np.float32)
    rows = np.arange(20, samples)
    return Record(inputs, np.array(lengths), rows, rng.normal(size=(len(rows), outputs)))


def with_targets(given, targets):
    return Record(given.inputs, given.lengths, given.rows, targets[given.rows])


def filtered_square(a1=1.2, a2=-0.6, gain=2.0):
    """A second-order section, and its square."""
    extension = Extension.of_inputs(np.zeros(1, bool))
    section = extension.sum((0, 1, 1))
    extension.link(section, section, a1, 1)
    extension.link(section, section, a2, 2)
    output = extension.sum((extension.product(section, section), gain, 0), (0, 0.5, 0))
    return extension.network(np.array([output])).tidy()


def random_run(seed):
    """A few additions of any family, with small weights, on real signals or on pairs."""
    rng, paired = Random(seed), seed % 2 == 1
    extension = Extension.of_inputs(np.full(2, paired))
    first = extension.sum((0, 1, 0))
    outputs = np.array([first, first + 1 if paired else extension.sum((1, 1, 2))])
    given, loops = record(2, 2, seed, (SAMPLES - 200, 200)), Loops(True, True)
    run = Run(extension.network(outputs).tidy(), given)
    for _ in range(10):
        proposals = Proposals(run, rng, loops)
        if not (addition := proposals.draw()):
            continue
        network = attached(proposals.extension.network(), addition, run.network.size)
        network.weights[-len(addition.links) :] = rng.choice([-0.03, 0.02])
        trial = Run(network.tidy(), given) if loops.allow(network.tidy()) else run
        run = trial if np.abs(trial.values).max() < 30 else run
    return run


def test_a_section_and_a_square_equal_scipy_in_each_series():
    given = record(lengths=(400, 200))
    parts = np.split(given.inputs[0].astype(float), [400])
    wanted = [2 * lfilter([0, 1], [1, -1.2, 0.6], x) ** 2 + x / 2 for x in parts]
    assert given.values(filtered_square())[-1] == pytest.approx(np.concatenate(wanted), abs=1e-5)


def test_links_between_pairs_are_complex_arithmetic():
    extension, given = Extension.of_inputs(np.ones(2, bool)), record(2)
    factor, output = extension.sum((0, 1, 1)), extension.unit(paired=True)
    term = extension.product(factor, extension.sum((extension.product(factor, factor), 1, 0)))
    for turn, weight in enumerate([2, 3, 5, 7]):
        extension.link(term, output, weight, 0, turn)
    network = extension.network(np.array([output, output + 1])).tidy()
    x = lfilter([0, 1], 1, [1, 1j] @ given.inputs)
    wanted = (2 - 3j) * x * abs(x) ** 2 + (5 + 7j) * x.conj() * abs(x) ** 2
    assert [1, 1j] @ given.values(network)[network.outputs] == pytest.approx(wanted, abs=1e-5)


@pytest.mark.parametrize("seed", range(12))
def test_derivatives_equal_finite_differences(seed):
    run = random_run(seed)
    network, found = run.network, run.jacobian(run.network.seeds)
    for parameter, step in enumerate(np.eye(len(network.weights)) * 2e-5):
        up, down = (Run(network.weighted(network.weights + s), run.record) for s in (step, -step))
        wanted = (down.residuals - up.residuals).ravel() / 4e-5
        # A few samples lie at a kink.
        off = np.abs(found[:, parameter] - wanted) > 0.02 * np.abs(wanted).max() + 0.05
        assert off.mean() < 0.03


@pytest.mark.parametrize("seed", range(12))
def test_a_simpler_network_gives_the_same_values(seed):
    run = random_run(seed)
    simpler = simplified(run) or run
    assert len(simpler.network.weights) <= len(run.network.weights)
    assert np.median(np.abs(simpler.residuals - run.residuals)) < 1e-3


def test_a_wire_and_a_twin_link_are_simplified_away():
    extension = Extension.of_inputs(np.zeros(1, bool))
    output = extension.sum((extension.sum((0, 2, 1), bias=1), 3, 1), (0, 1, 2))
    network = simplified(Run(extension.network(np.array([output])).tidy(), record())).network
    links = zip(network.links[["source", "delay"]].tolist(), network.weights, strict=True)
    assert dict(links) == {(CONSTANT, 0): 3, (0, 2): 7}


def test_fitting_finds_the_poles():
    given = record()
    given = with_targets(given, given.values(filtered_square())[-1:].T)
    found = fitted(Run(filtered_square(0.9, -0.3, 1), given), 30).run
    links = found.network.links
    poles = found.network.weights[links["source"] == links["target"]]
    assert poles == pytest.approx([1.2, -0.6], abs=1e-3)
    assert found.loss < 1e-6


def test_pruning_removes_an_idle_unit_and_keeps_the_rest():
    given, true = record(), filtered_square()
    given = with_targets(given, given.values(true)[-1:].T + 0.01 * record(seed=1).inputs.T)
    extension = Extension(true)
    factor = extension.sum((0, 1, 5))
    extension.link(extension.product(factor, factor), true.outputs[0], 0.1)
    model = fitted(Run(extension.network().tidy(), given), 10)
    assert pruned(model, Area(model, 1e-8, 0), 1e-8).network.size == true.size


def quantized(run, price, dsps=0):
    """The integer model of a run, and examples whose targets are the float network's outputs."""
    given, outputs = run.record, run.values[run.network.outputs].T
    ends = np.cumsum(given.lengths)[:-1]
    data = examples(np.split(given.inputs.T, ends), np.split(outputs, ends), warmup=20)
    paired = run.network.paired[[0, 1]]
    plain = [type(each)(each.name, -0.5, 1.0, 0.0, 16) for each in channels(data)]
    scaling = Scaling(plain, data.target_names, np.zeros(2), np.ones(2), Pairs(paired, paired))
    model = Quadratic(Run(run.network, scaling.record(data)))
    return export(rounded(model, price, np.full(2, 16)), scaling, dsps), data


@pytest.mark.parametrize("seed", range(12))
def test_the_integer_network_follows_the_float_one_as_closely_as_the_price_says(seed):
    sizes = []
    for price in 1e-7, 1e-9:
        model, data = quantized(random_run(seed), price, dsps=seed % 3)
        sizes.append(lower(model.network, Options(dsps=seed % 3)).cost)
        errors = model.answers(data) - data.truth
        squares = np.sort(np.sum((errors - errors.mean(0)) ** 2, 1))[:-2]  # a steep clip may flip
        assert squares.mean() < 2 * price * sizes[-1].luts
        assert sizes[-1].dsps <= seed % 3
    assert sizes[0].luts < sizes[1].luts


def test_weights_in_dsp_blocks_save_luts_and_keep_the_results():
    model, data = quantized(random_run(0), 1e-9)
    moved = with_dsp_weights(model, 2)
    before, after = (lower(each.network, Options(dsps=2)).cost for each in (model, moved))
    assert (before.dsps, after.dsps) == (0, 2)
    assert after.luts < before.luts
    steps = (moved.answers(data) - model.answers(data)) / [each.scale for each in model.outputs]
    assert np.abs(steps).max() < 4
    assert np.abs(steps.mean(0)).max() < 0.2
