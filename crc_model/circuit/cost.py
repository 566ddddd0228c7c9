"""The cost model: LUTs and flip-flops as Yosys maps a pipeline to UltraScale+."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce
from math import ceil
from operator import or_

from .ops import SHIFT_REGISTER_DEPTH, Clip, Count, Delay, Multiply, Plane
from .pipeline import Pipeline

FLIP_FLOPS_PER_LUT = 2  # as on a device
USABLE = 0.97  # of the flip-flops, since their count is only an estimate


@dataclass(frozen=True)
class Cost:
    """A count of an FPGA's resources."""

    luts: int = 0  # of six inputs
    flip_flops: int = 0
    dsps: int = 0
    rams: int = 0  # block RAMs
    cells: int = 0  # the logic cells of one device family, or 0 where no family's were counted

    def __add__(self, other: Cost) -> Cost:
        return Cost(**{kind: count + getattr(other, kind) for kind, count in vars(self).items()})

    @property
    def budget(self) -> int:
        """The smallest LUT budget that holds this."""
        return max(self.luts, -(-self.flip_flops // FLIP_FLOPS_PER_LUT))


def estimate(pipeline: Pipeline) -> Cost:
    graph = pipeline.graph
    luts, flip_flops = 0.0, pipeline.latency * (1 + graph.restarts)
    if graph.frame:  # its counter, and the flag that comes of it
        bits = (graph.frame - 1).bit_length() + 1
        luts, flip_flops = luts + 4, flip_flops + bits + 1

    planes = []
    for index, read_at in _reads(pipeline):
        op, stage = graph.ops[index], pipeline.stages[index]
        used = reduce(or_, read_at.values(), 0)
        if not used or pipeline.is_constant(index):
            continue
        luts += op.luts(registered=stage not in read_at)
        if isinstance(op, Count):  # even its lowest bits, which nothing may read
            flip_flops += op.width - used.bit_count()
        if isinstance(op, Plane):
            planes.append(op)
        registers = _registers(pipeline, index, read_at, index not in pipeline.flip_flops)
        luts, flip_flops = luts + registers.luts, flip_flops + registers.flip_flops
    dsps = sum(isinstance(op, Multiply) for op in graph.ops)
    return Cost(round(luts), flip_flops, dsps) + _serializer(planes) + _restarts(pipeline)


def balance(pipelines: list[Pipeline]) -> list[Pipeline]:
    """Spend spare flip-flops on the shortest chains of registers, to save their LUTs."""
    trades = []
    for part, pipeline in enumerate(pipelines):
        for index, read_at in _reads(pipeline):
            shifted = _registers(pipeline, index, read_at, True)
            if shifted.luts and not pipeline.is_constant(index):
                more = _registers(pipeline, index, read_at, False).flip_flops - shifted.flip_flops
                trades.append((more / shifted.luts, part, index, Cost(-shifted.luts, more)))
    total, chosen = sum(map(estimate, pipelines), Cost()), defaultdict(set)
    for _, part, index, change in sorted(trades):
        if (after := total + change).flip_flops <= USABLE * FLIP_FLOPS_PER_LUT * after.luts:
            total = after
            chosen[part].add(index)
    return [replace(each, flip_flops=frozenset(chosen[at])) for at, each in enumerate(pipelines)]


def _restarts(pipeline: Pipeline) -> Cost:
    """What the state of each stage shares in order to restart, or to wait for shift registers."""
    resets, flags = set(), defaultdict[tuple[int, type], int](int)
    for index, (stage, op) in enumerate(zip(pipeline.stages, pipeline.graph.ops, strict=True)):
        if isinstance(op, Delay | Count):
            waits = op.length - 1 if isinstance(op, Delay) and pipeline.in_luts(index) else 0
            if waits or pipeline.graph.restarts:
                resets.add((stage, type(op), waits))
            flags[stage, type(op)] = max(flags[stage, type(op)], waits, isinstance(op, Count))
    return Cost(len(resets), sum(flags.values()))


def _serializer(planes: list[Plane]) -> Cost:
    """A LUT chooses among four bits of a feature, and a flip-flop takes the one that is left."""
    if not planes:
        return Cost()
    steps = planes[0].steps
    if planes[0].hurried:  # each bit comes with its flag, and a LUT makes one of six
        luts = sum(ceil((2 * plane.feature.width - 1) / 5) for plane in planes)
        return Cost(luts + 2, len(planes) + steps)
    selects = 2 * ceil((steps - 1) / 3)
    luts = sum(max(ceil((plane.feature.width - 1) / 3), 1) for plane in planes)
    return Cost(luts + selects, len(planes) + steps + selects)


def _reads(pipeline: Pipeline) -> Iterator[tuple[int, dict[int, int]]]:
    """Each operation, with the bits of its result that are needed at each stage."""
    stages = [*pipeline.stages, pipeline.latency]
    for index, readers in enumerate(pipeline.graph.bits_read()):
        read_at: dict[int, int] = defaultdict(int)
        for reader, bits in readers.items():
            read_at[stages[reader]] |= bits
        yield index, read_at


def _registers(pipeline: Pipeline, index: int, read_at: dict[int, int], in_luts: bool) -> Cost:
    """What delays an operation's result or carries it on, with long chains `in_luts` or not."""
    op, stage, luts, flip_flops = pipeline.graph.ops[index], pipeline.stages[index], 0, 0
    if isinstance(op, Delay):
        bits = reduce(or_, read_at.values(), 0).bit_count()
        shifts = in_luts and op.length > SHIFT_REGISTER_DEPTH
        luts, flip_flops = bits * shifts, bits * (1 if shifts else op.length)
    stops = sorted({stage, *read_at})
    for at, begin in enumerate(stops[:-1]):
        carried = read_at[begin] if at else -1
        for end in stops[at + 1 :]:
            count, carried = (carried & read_at[end]).bit_count(), carried & ~read_at[end]
            # Registers with a reset or an enable of their own stay flip-flops.
            forced = int(not at and isinstance(op, Clip | Count))
            forced += pipeline.graph.holds and end == pipeline.latency
            length = end - begin - ((index, begin) in pipeline.held_by)
            if in_luts and length - forced >= SHIFT_REGISTER_DEPTH:
                luts, length = luts + count, forced
            flip_flops += count * length
    return Cost(luts, flip_flops)
