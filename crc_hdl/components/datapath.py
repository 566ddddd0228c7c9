"""A scheduled dataflow graph as hardware: a reservoir, a readout or an argmax."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from amaranth.hdl import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from crc_model.circuit import ops
from crc_model.circuit.ops import SHIFT_REGISTER_DEPTH
from crc_model.circuit.pipeline import Pipeline

from .activation import activate
from .bits import add, compress, fit, look_up, named, step
from .multiplier import booth_row, multiply
from .state import Stage


class Probe(NamedTuple):
    """A node's value is ``bits + offset`` whenever `valid` is high.

    Each lane numbers its signals on from the one before.
    """

    signal: int
    bits: Value
    offset: int
    valid: Value


class Datapath(wiring.Component):
    """Takes a sample on any cycle, and answers exactly `pipeline.latency` cycles later.

    If the graph restarts, only a sample with `in_last` is answered. If it has a frame, only those
    and the last of each frame are, and `out_last` tells them apart. Each of the `inputs` and
    `outputs` is a port of its own, since one wide word would make Icarus many times slower.
    """

    def __init__(self, pipeline: Pipeline) -> None:
        self.pipeline = pipeline
        graph = pipeline.graph
        inputs = {f"in_{at}": In(graph.ops[port].width) for at, port in enumerate(graph.ports)}
        outputs = {f"out_{at}": Out(output.top) for at, output in enumerate(graph.outputs)}
        last = {"in_last": In(1)} if graph.restarts else {}
        last |= {"out_last": Out(1)} if graph.frame else {}
        super().__init__({"in_valid": In(1), **last, **inputs, "out_valid": Out(1), **outputs})
        self.inputs: list[Signal] = [getattr(self, name) for name in inputs]
        self.outputs: list[Signal] = [getattr(self, name) for name in outputs]
        self._valid = [Signal(name=f"valid_s{stage}") for stage in range(pipeline.latency + 1)]
        self._last = [Signal(name=f"last_s{stage}") for stage in range(pipeline.latency + 1)]

        # Each result at every stage from its own to the last that reads it.
        self._wires: list[dict[int, Signal]] = []
        seen, needed = Counter[str](), [any(each.values()) for each in graph.bits_read()]
        for index, (op, name) in enumerate(zip(graph.ops, graph.names, strict=True)):
            seen[name] += 1
            if seen[name] > 1:  # lane 1's twelfth must not become lane 11's second
                name += f"{'_' * name[-1].isdigit()}{seen[name]}"
            stage, reads = pipeline.stages[index], {when for when, *_ in pipeline.readers[index]}
            # Left alone, Yosys merges chained adders into compressors of twice the LUTs.
            chained = isinstance(op, ops.Add | ops.BoothRow | ops.Multiply) and stage in reads
            chained &= not pipeline.is_constant(index)
            chained &= needed[index]  # a stride leaves some lanes' sums unread
            wires = {stage: Signal(op.width, name=name, attrs={"keep": 1} if chained else {})}
            for later in range(stage + 1, max(reads, default=0) + 1):
                # A reset that nothing needs keeps a chain from becoming a shift-register LUT.
                resets = index in pipeline.flip_flops and not (later - stage) % SHIFT_REGISTER_DEPTH
                wires[later] = Signal(op.width, name=f"{name}_s{later}", reset_less=not resets)
            if isinstance(op, ops.Count):
                del wires[stage]
            self._wires.append(wires)

    def probes(self) -> Iterator[Probe]:
        """Each node at the stage that computes it."""
        flags = self._last if self.pipeline.graph.restarts else self._valid
        for signal, value in self.pipeline.graph.signals.items():
            stage = min(self._wires[value.bits.op]) if value.bits.high else 0
            yield Probe(signal, self._read(value.bits, stage), value.offset, flags[stage])

    def elaborate(self, platform: object) -> Module:
        m, pipeline, graph = Module(), self.pipeline, self.pipeline.graph
        flags = [(self._valid, self.in_valid)]
        if graph.restarts:
            flags.append((self._last, self.in_valid & self.in_last))
        for chain, first in flags:
            m.d.comb += chain[0].eq(first)
            m.d.sync += [later.eq(flag) for flag, later in pairwise(chain)]
        lasts = self._last if graph.restarts else [Const(0)] * len(self._valid)
        stages = [Stage(m, at, self._valid[at], lasts[at]) for at in range(pipeline.latency)]
        answers = stages[-1].ends_frame(graph.frame, graph.lead) if graph.frame else stages[-1].last
        if graph.frame:
            m.d.sync += self.out_valid.eq(answers)
            m.d.comb += self.out_last.eq(lasts[-1])
        else:
            m.d.comb += self.out_valid.eq(flags[-1][0][-1])

        m.d.comb += wire_up([self._wires[port][0] for port in graph.ports], self.inputs)
        for index, (op, wires) in enumerate(zip(graph.ops, self._wires, strict=True)):
            stage = pipeline.stages[index]
            values = [self._read(operand, stage) for operand in op.operands]
            if isinstance(op, ops.Count):
                stages[stage].count(op, values[0], wires[stage + 1])
            elif isinstance(op, ops.Delay):
                in_luts, name = pipeline.in_luts(index), wires[stage].name
                m.d.comb += wires[stage].eq(stages[stage].delay(op, values[0], in_luts, name))
            elif not isinstance(op, ops.Port):
                m.d.comb += wires[stage].eq(self._compute(m, op, values, wires[stage].name))
            for earlier in list(wires)[:-1]:
                if (delay := pipeline.held_by.get((index, earlier))) is not None:
                    m.d.comb += wires[earlier + 1].eq(self._wires[delay][earlier])
                elif pipeline.is_constant(index):
                    m.d.comb += wires[earlier + 1].eq(wires[earlier])
                elif graph.holds and earlier + 1 == pipeline.latency:
                    held = wires[earlier + 1]
                    m.d.sync += held.eq(Mux(answers, wires[earlier], held))
                else:
                    m.d.sync += wires[earlier + 1].eq(wires[earlier])
        m.d.comb += wire_up(self.outputs, [self._read(x, pipeline.latency) for x in graph.outputs])
        return m

    def _read(self, operand: ops.Operand, stage: int) -> Value:
        if not operand.high:
            return Const(0, 0)
        bits = fit(self._wires[operand.op][stage][operand.drop :], operand.width)
        return Cat(Const(0, operand.shift), bits)

    def _compute(self, m: Module, op: ops.Op, values: list[Value], name: str) -> Value:
        match op:
            case ops.Compressor():
                m.submodules[f"{name}_compressor"] = part = Module()
                return compress(part, op, values, name)
            case ops.Add():
                return named(m, add(op, *values), f"{name}_c")
            case ops.BoothRow():
                return booth_row(m, op, values, name)
            case ops.Multiply():
                return multiply(m, op, values, name)
            case ops.Greater():
                return values[0] > values[1]
            case ops.Step():
                return step(op, *values)
            case ops.Select():
                return Mux(*values)
            case ops.Lookup() if len(values) > 1:
                return look_up(op, Cat(values))
            case ops.Clip() | ops.Lookup() | ops.Comparators():
                m.submodules[f"{name}_activation"] = part = Module()
                total = named(m, values[0], f"{name}_total", op.operands[0].top)
                return named(part, activate(op, total), f"{name}_level", op.width)
        raise TypeError(f"No hardware for {op}")


def wire_up(sinks: Sequence[Value], sources: Sequence[Value]) -> list[object]:
    return [sink.eq(source) for sink, source in zip(sinks, sources, strict=True)]
