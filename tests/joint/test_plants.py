"""Small plants that only a joint fit can follow, judged on new data."""

import numpy as np
import pytest
from scipy.signal import butter, lfilter
from threadpoolctl import threadpool_limits

import crc_fpga
from crc_model.circuit import Options, lower
from crc_model.examples import examples
from crc_model.examples.pairs import Pairs
from crc_model.integer import Edge, Input, IntegerNetwork, Node, ProductNode, Saturate, Stream
from crc_model.model import Codec, Model
from crc_model.readout.radio import Radio
from crc_model.search import search
from crc_model.search.joint import JointSearch
from crc_model.search.joint.committee import committee
from crc_model.search.joint.race import recovers
from crc_model.search.task import SearchTask
from crc_model.support.errors import CrcError

EFFORT = 0.03


def drive(seed, samples=2500, band=0.3):
    u = lfilter(*butter(2, band), np.random.default_rng(seed).normal(size=samples))
    return np.clip(u / u.std(), -2.5, 2.5)


def product(u):
    return u * np.roll(u, 3) + 0.3 * np.roll(u, 1)


def resonance(u):
    return lfilter([0, 1], [1, -1.9, 0.98], u)


def dead_time(u):
    return lfilter([0] * 90 + [1], [1, -0.5], u)


def backlash(u):
    y = np.zeros(len(u))
    for t in range(1, len(u)):
        y[t] = np.clip(y[t - 1], u[t] - 0.7, u[t] + 0.7)
    return y


def compiled(plant, luts=300, samples=2500, effort=EFFORT, **settings):
    data = examples(u := drive(0, samples), plant(u))
    with threadpool_limits(1):
        joint = JointSearch(SearchTask(data, luts, effort=effort, **settings))
        model = joint.result().within(luts)
    return model, model.score(examples(u := drive(1), plant(u), warmup=200))["nrmse"]


@pytest.mark.parametrize(
    ("plant", "effort", "mark"),
    [
        (product, 0.03, 0.005),
        (resonance, 0.03, 0.005),
        (dead_time, 0.03, 0.005),
        (backlash, 0.1, 0.05),
    ],
)
def test_a_plant_is_followed(plant, effort, mark):
    assert compiled(plant, effort=effort)[1] < mark


def test_an_integrator_does_not_drift_away():
    def level(u):
        return np.cumsum(u - lfilter([0.002], [1, -0.998], u))

    assert compiled(level)[1] < 0.02


def tank(u):
    """A level that drains by its square root, and overflows."""
    level = [1.0]
    for inflow in u:
        level.append(min(level[-1] + 0.1 * (inflow - level[-1] ** 0.5), 1.8))
    return np.array(level[1:])


def test_a_short_record_that_is_overfitted_gets_a_committee():
    y = tank(u := 1 + 0.3 * drive(0, 400, 0.03))
    task = SearchTask(examples(u, y), 300, effort=0.15)
    taught, loss = committee(task, 4e9)
    assert len(taught) > 5 * len(task.data)
    true = [tank(x[:, 0]) for x in taught.inputs]
    missed = np.concatenate(true)[taught.rows] - taught.truth[:, 0]
    assert np.std(missed) < 0.2 * y.std()
    assert loss < 0.2**2


def test_one_that_is_not_gets_none():
    u = drive(0, 600)
    noisy = u + np.random.default_rng(1).normal(0, 0.3, len(u))
    assert committee(SearchTask(examples(u, noisy), 300, effort=0.02), 1e9) is None


def test_a_fast_clock_and_lanes_rule_loops_out():
    options = Options(mhz=188, lanes=2)
    model, error = compiled(product, 600, options=options)
    assert lower(model.network, options).megahertz >= 188
    assert error < 0.005


def test_the_smallest_design_for_an_error_has_a_product():
    model = search(examples(u := drive(0), product(u)), 300, goal=0.02, effort=0.15).within(300)
    error = model.score(examples(u := drive(1), product(u)))["nrmse"]
    assert any(isinstance(node, ProductNode) for node in model.network.nodes)
    assert error < 0.02
    assert lower(model.network).cost.budget < 100


def test_a_loop_that_an_overload_latches_is_found_out():
    def model(feedback):
        node = Node((Edge(0, 1), Edge(1, feedback, 1, 4)), 0, Saturate(0, -1000, 1000))
        bend = Node((Edge(1, 1),), -200, Saturate(0, 0, 1000))
        node = Node((*node.edges, Edge(2, feedback, 1)), 0, node.staircase)
        network = IntegerNetwork((Input(10, signed=True),), (node, bend), Stream((1,)))
        return Model(network, (Codec("u", 1, 0),), (Codec("y", 1, 0),))

    u = np.rint(20 * drive(0, 300))
    assert recovers(model(0), examples(u, 1.01 * u))
    assert not recovers(model(2), examples(u, 1.01 * u))


def radio(seed, samples=2500):
    x = (drive(seed, samples) + 1j * drive(seed + 9, samples)) / 3
    return x, (0.8 + 0.3j) * x - (0.1 - 0.2j) * np.roll(x * abs(x) ** 2, 1)


def test_complex_arrays_get_complex_terms_dsp_blocks_and_a_radio_report(tmp_path):
    design = crc_fpga.compile(*radio(0), luts=300, dsps=2, effort=0.15)
    x, y = radio(1)
    error = np.mean(abs(design.predict(x).view(complex).ravel() - y)[50:] ** 2) / np.var(y)
    assert 10 * np.log10(error) == pytest.approx(design.report.radio.error, abs=2)
    assert design.report.radio.error < -42
    assert design.report.radio.polynomial < -80
    assert design.report.size.dsps == design.verilog.count(" * ") == 2
    design.save(tmp_path)
    assert crc_fpga.load(tmp_path).summary() == design.summary()
    assert "2 DSP block(s)" in design.summary()
    assert "<h2>Spectra</h2>" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_spectra_lie_where_the_tones_are():
    tone = np.exp(2j * np.pi * np.outer(np.arange(1000), [0.125, -0.25]))
    data = examples(tone[:, 0] + 0.1, tone[:, 0])
    answers = (tone[data.rows] @ [1, 0.01])[:, None].view(float)
    found = Radio.of(data, data, answers)
    assert found.error == pytest.approx(-40)
    assert (np.argmax(found.target_spectrum), np.argmax(found.error_spectrum)) == (64 + 16, 64 - 32)


def test_pairs_are_declared_or_seen():
    x, y = (each[:, None].view(float) for each in radio(0))
    names = {"input_names": ["heat", "i", "q"], "target_names": ["a", "b"]}
    table = np.column_stack([1 + drive(3), x])
    declared = Pairs.of(examples(table, y, iq="i, q,a,b", **names))
    assert (declared.inputs.tolist(), declared.declared) == ([False, True, True], True)
    assert not Pairs.of(examples(table, y)).targets.any()
    assert Pairs.of(examples(x, y)).targets.all()
    assert not Pairs.of(examples(x * [1, 3], y)).targets.any()
    for iq, cause in ("i,q,a", "each I"), ("q,i,a,b", "in a row"), ("i,q", "of each"), (7, "names"):
        with pytest.raises(CrcError, match=cause):
            examples(table, y, iq=iq, **names)
