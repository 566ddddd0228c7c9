"""Feeds a classifier's bit-serial readout."""

from amaranth.hdl import Cat, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out


class Serializer(wiring.Component):
    """Takes `count` features at once, and gives a bit of each for `steps` cycles, highest first.

    Members
    -------
    in_valid : In(1)
        High at most once in `steps` cycles.
    in_data : In(count * steps)
    out_valid : Out(1)
    out_last : Out(1)
        High with the lowest bits, `steps` cycles after `in_valid`.
    out_data : Out(count)
    """

    def __init__(self, count: int, steps: int) -> None:
        self.count, self.steps = count, steps
        inputs = {"in_valid": In(1), "in_data": In(count * steps)}
        super().__init__(
            {**inputs, "out_valid": Out(1), "out_last": Out(1), "out_data": Out(count)}
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        phase = Signal(self.steps)
        m.d.sync += phase.eq(Cat(self.in_valid, phase))
        m.d.comb += [self.out_valid.eq(phase.any()), self.out_last.eq(phase[-1])]
        for index in range(self.count):
            feature = self.in_data.word_select(index, self.steps)
            bits = Signal(self.steps, name=f"feature{index}", reset_less=True)
            m.d.sync += bits.eq(Cat(feature[0], Mux(self.in_valid, feature[1:], bits[:-1])))
            m.d.comb += self.out_data[index].eq(bits[-1])
        return m
