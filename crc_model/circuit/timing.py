"""The delay model: nanoseconds on an ECP5 of speed grade 8, routing included.

It is fitted to the slowest paths that nextpnr reports, so that it errs on the slow side.
"""

from math import ceil, log2
from typing import Literal

from . import ops
from .options import Options

Loop = Literal["leaky", "accumulator"]

LUT_NS = 0.75
CARRY_NS = 1.5  # onto a carry chain and off it again
CARRY_BIT_NS = 0.028
FORCE_NS = 0.8  # from a test to all the bits that it sets or resets
BOOTH_NS = 1.3  # from a digit to all the bits of its row
DSP_NS = 4.2  # an estimate, with the wires to the block and back
FAN_OUT_NS = 0.1  # for each doubling of a result's readers
LOOP_NS = 0.5  # more for logic that leads into a loop, whose result goes to two registers
FAR_NS = 4.3  # for a stage's first operation, if its wires run between lanes that lie far apart
ENABLE_NS = 1.7  # from the valid flag to all the state
RESTART_NS = 2.7  # and from the last flag, which a LUT joins with the reset
SERIALIZER_NS = 4.8  # to a decoder that Yosys shares among the features, and on to each of them
READERS, WIDE_SUM = 8, 24  # what to expect of a neuron, and of a sum's bits, before they are built


def nanoseconds(op: ops.Op) -> float:
    """From registers to an operation's last bit."""
    match op:
        case ops.Add() if op.has_chain:
            logic = LUT_NS if isinstance(op, ops.Compressor | ops.Tally) else 0
            return _chain(op.width - op.first_bit) + logic
        case ops.BoothRow():
            return _chain(op.width - max(op.shift, 0)) + BOOTH_NS
        case ops.Multiply():
            return DSP_NS
        case ops.Clip():
            edges = [edge for edge in (op.under, op.over) if edge]
            tested = op.operands[0].top - min(map(ops.trailing_zeros, edges), default=0)
            return _test(tested) + FORCE_NS + detour(op)
        case ops.Count():
            return _chain(op.width) + LUT_NS
        case ops.Step():
            return _test(op.inputs)
        case ops.Select():
            return LUT_NS + FORCE_NS
        case ops.Lookup():
            return LUT_NS * (1 + max(op.index_width - 4, 0) / 2)
        case ops.Comparators():
            return _chain(op.operands[0].top) + _test(len(op.thresholds)) + FORCE_NS
        case ops.Greater():
            return _chain(max(operand.top for operand in op.operands)) + LUT_NS / 2
    return 0


def detour(op: ops.Op) -> float:
    """The part of an operation's time that it takes only behind other logic."""
    return LUT_NS / 2 if isinstance(op, ops.Clip) and op.under and op.over else 0


def head_start(source: ops.Op, operand: ops.Operand, reader: ops.Op) -> float:
    """What a carry chain gains by rippling alongside the one that feeds it."""
    if isinstance(reader, ops.BoothRow) and operand == reader.operands[0]:
        return BOOTH_NS  # the row is chosen meanwhile
    if not isinstance(source, ops.Add) or not isinstance(reader, ops.Add):
        return 0
    if isinstance(reader, ops.Compressor) or not source.has_chain or not reader.has_chain:
        return 0
    if isinstance(source, ops.Tally):  # its top bit passes a LUT after the whole chain
        return 0
    first = max(source.first_bit - operand.drop + operand.shift, reader.first_bit)
    return CARRY_BIT_NS * max(min(operand.top, reader.width) - first, 0)


def fan_out(readers: int) -> float:
    return FAN_OUT_NS * log2(max(readers, 1))


def loop_fits(kind: Loop, width: int, options: Options) -> bool:
    """Whether a neuron with `width` bits of state meets the options' clock, in a loop that
    stays within one lane.

    A leaky one is ``s - (s >> k) + drive``, and an accumulator a saturating ``s + drive``.
    """
    if options.mhz is None:
        return True
    step = 2 * CARRY_NS + fan_out(2) if kind == "leaky" else CARRY_NS + LUT_NS
    ripple = CARRY_BIT_NS * (width + 2)
    return step + fan_out(READERS) + ripple <= options.logic_ns


def compressors_fit(options: Options, far_apart: bool = False) -> bool:
    """Whether a stage has time for a wide compressor. Plain adders take more LUTs."""
    near = _chain(WIDE_SUM) + LUT_NS + fan_out(READERS)
    return (FAR_NS + CARRY_NS if far_apart else near) <= options.logic_ns


def hurries_planes(options: Options) -> bool:
    """Whether the wires into and out of a serializer, which span the core, need a cycle each.

    Its step is then a flag for each bit, which takes more LUTs, and its bits get a second register.
    """
    return options.logic_ns < SERIALIZER_NS and not options.max_latency


def _chain(bits: int) -> float:
    return CARRY_NS + CARRY_BIT_NS * bits


def _test(bits: int) -> float:
    """A tree of four-input LUTs that reduces so many bits to one."""
    return LUT_NS * ceil(log2(max(bits, 2)) / 2)
