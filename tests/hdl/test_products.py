# amaranth: UnusedElaboratable=no
"""Products of two signals: their arithmetic, and their hardware in LUTs and in DSP blocks."""

import numpy as np
import pytest

from crc_hdl import Core, emit
from crc_hdl.toolchain import yosys
from crc_model.circuit import Options, lower
from crc_model.integer import Edge, Input, IntegerNetwork, ProductNode, Stream, kernel, reference
from crc_model.integer.booth import product_range, truncated_product
from crc_model.integer.ranges import Range
from crc_model.model.stored import from_json, to_json
from crc_model.support.errors import CrcError
from crc_sim import Vectors, simulate_core, simulate_verilog, stress
from networks import product_network


def multiplier(bits, cut):
    node = ProductNode((Edge(0, 1), Edge(1, 1)), cut=cut)
    return IntegerNetwork((Input(bits, signed=True),) * 2, (node,), Stream((2,)))


@pytest.mark.parametrize("cut", range(9))
def test_a_truncated_product_is_too_small_by_at_most_one_a_row(cut):
    a, b = np.mgrid[-40:50, -70:64]
    found = truncated_product(a, b, cut)
    lost = a * b / 2**cut - found
    assert lost.min() == 0
    assert lost.max() <= (cut + 1) // 2
    low, high = product_range(Range(-40, 49), Range(-70, 63), cut)
    assert low <= found.min() <= found.max() <= high


def test_a_product_needs_its_factors_in_twos():
    with pytest.raises(CrcError, match="twos"):
        ProductNode((Edge(0, 1),))
    with pytest.raises(CrcError, match="weight 1"):
        ProductNode((Edge(0, 1), Edge(0, 2)))


@pytest.mark.parametrize("seed", range(60))
def test_kernel_and_amaranth_equal_the_reference(seed):
    network = product_network(seed)
    assert from_json(IntegerNetwork, to_json(network).encode(), "it") == network
    runs = stress(network, samples=80, seed=seed)
    for codes in (each for run in runs for each in run.sequences):
        values = reference.evaluate(network, codes)
        assert np.array_equal(kernel.run(network, [codes], range(network.size)), values)
        low, high = np.array(network.ranges.values, object).T
        assert ((low <= values) & (values <= high)).all()
    lanes = 2 if seed % 5 == 0 and not network.head.restarts else 1
    core = Core(network, Options([2, 5.3, 50][seed % 3], lanes=lanes, dsps=seed % 4 // 2 * 2))
    simulate_core(core, Vectors(network, core.interface, runs))


@pytest.mark.parametrize("seed", range(8))
def test_icarus_equals_the_reference(seed, icarus):
    network = product_network(seed)
    core = Core(network, Options(dsps=seed % 2 * 2))
    vectors = Vectors(network, core.interface, stress(network, samples=80, seed=seed))
    simulate_verilog(emit(core), "crc_core", vectors, icarus)


def test_yosys_takes_a_lut_for_each_bit_of_a_row():
    network = multiplier(12, 11)
    size, estimate = yosys.measure(emit(Core(network)), "crc_core"), lower(network).cost.luts
    assert size.luts == pytest.approx(estimate, rel=0.2)
    assert size.luts < 12 * 12 / 2
    assert not size.dsps


def test_an_exact_product_takes_a_dsp_block_only_if_allowed():
    network = multiplier(12, 0)
    assert " * " not in emit(Core(network))
    size = yosys.measure(emit(Core(network, Options(dsps=1))), "crc_core")
    assert size.dsps == lower(network, Options(dsps=1)).cost.dsps == 1
    assert size.luts < 8
