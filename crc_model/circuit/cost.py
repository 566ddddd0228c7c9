"""The cost model: LUTs and flip-flops as Yosys maps a pipeline to UltraScale+."""

from dataclasses import dataclass
from itertools import pairwise

from .ops import Clip, Delay, mask
from .pipeline import Pipeline

FLIP_FLOPS_PER_LUT = 2  # as on a device
SHIFT_REGISTER_DEPTH = 3  # from this length on, a chain of plain registers becomes one LUT


@dataclass(frozen=True)
class Cost:
    luts: int = 0
    flip_flops: int = 0

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.luts + other.luts, self.flip_flops + other.flip_flops)

    @property
    def budget(self) -> int:
        """The smallest LUT budget that holds this."""
        return max(self.luts, -(-self.flip_flops // FLIP_FLOPS_PER_LUT))


def price(pipeline: Pipeline) -> Cost:
    graph = pipeline.graph
    luts, flip_flops = 0.0, pipeline.latency * (1 + graph.restarts)
    if graph.restarts:  # reset or restart, once for each stage that has state
        staged = zip(pipeline.stages, graph.ops, strict=True)
        luts += len({stage for stage, op in staged if isinstance(op, Delay)})

    used: dict[int, int] = {}  # the bits of each operation that anything reads
    for index in reversed(range(len(graph.ops))):
        op, stage = graph.ops[index], pipeline.stages[index]
        read_at: dict[int, int] = {}
        for when, operand, reader in pipeline.readers[index]:
            bits = mask(0, operand.width)
            if reader is not None and isinstance(graph.ops[reader], Delay):
                bits &= used.get(reader, -1) >> operand.shift
            read_at[when] = read_at.get(when, 0) | bits << operand.drop
        used[index] = 0
        for bits in read_at.values():
            used[index] |= bits
        if pipeline.is_constant(index):
            continue
        luts += op.luts(registered=stage not in read_at)
        if isinstance(op, Delay):
            flip_flops += used[index].bit_count()

        for bit in range(op.width):
            stops = sorted({stage, *(when for when, bits in read_at.items() if bits >> bit & 1)})
            for begin, end in pairwise(stops):
                forced = begin == stage and isinstance(op, Clip)  # that register has a reset
                length = end - begin - ((index, begin) in pipeline.held_by)
                if length - forced >= SHIFT_REGISTER_DEPTH:
                    luts, length = luts + 1, forced
                flip_flops += length
    return Cost(round(luts), flip_flops)
