"""From a grown reservoir to an integer network, at any price of a LUT."""

from ..examples import Examples
from ..integer.heads import MAX_LENGTH
from ..model import Model
from ..model.loop import Loop, close
from ..readout.bounds import bounded_outputs
from ..readout.decision import decision_readout
from ..readout.elimination import eliminate
from ..readout.scores import score_readout
from ..readout.states import States
from ..readout.stream import stream_readout
from . import tuned
from .export import export
from .losses import Decisions
from .neurons import trait
from .quantize import Quantizer
from .selection import ForwardSelection
from .widths import WordLengths


class ReservoirQuantizer(Quantizer):
    """The higher the price, the fewer the features, the bits and the readout's digits.

    With a `loop`, the last inputs stand for the outputs, and are replaced by them.
    """

    def __init__(
        self, selection: ForwardSelection, data: Examples, loop: Loop | None = None
    ) -> None:
        if data.labelled_by_sample:
            data = data.sampled(*selection.hardest(tuned.READOUT_MINED * tuned.MAX_ROWS))
        super().__init__(data, selection.loss, selection.options)
        self.selection, self.loop, self.widths = selection, loop, WordLengths(selection)

    def model(self, price: float) -> Model:
        reservoir, ridge = self.selection.reservoir, self.selection.fit.ridge
        features = self._kept(price)
        needed = reservoir.demand(features) > 0
        dropped = self.widths.dropped(needed, price)
        if self.loop == "generator":  # whose inputs' codes are its outputs' too
            dropped[: reservoir.first] = 0
        states = States.of(*export(reservoir, features, dropped), self.data)
        bounded = trait("limits_length")[reservoir.neurons["memory"][needed[reservoir.first :]]]
        shortest, longest = self.selection.lengths
        lengths = shortest, longest if bounded.any() else MAX_LENGTH
        data, loss, options = self.data, self.loss, self.options
        if isinstance(loss, Decisions):
            model = decision_readout(states, data, loss.ranks, ridge, price)
        elif data.classes:
            model = score_readout(states, data, ridge, price, lengths)
        else:
            fed = states.codecs[-len(data.target_names) :] if self.loop else ()
            ridge, scales = ridge * tuned.READOUT_RIDGE, [codec.scale for codec in fed]
            model = stream_readout(states, data, ridge, price, scales, options, lengths)
            model = model if self.loop else bounded_outputs(model, states, data)
        return (close(model, self.loop) if self.loop else model).timed(data.timing)

    def _kept(self, price: float) -> list[int]:
        """The features that backward elimination leaves."""
        fit, features = self.selection.fit, self.selection.reservoir.features
        inverse = (fit.whitening.T @ fit.whitening)[1:, 1:]
        _, kept = eliminate(fit.weights, inverse, self.selection.area.savings(), price, fewest=1)
        return [features[index] for index in kept]
