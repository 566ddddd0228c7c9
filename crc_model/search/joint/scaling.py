"""How examples become the scaled record that a float network is fitted to."""

from dataclasses import dataclass, replace

import numpy as np

from ...examples import Examples
from ...examples.pairs import Pairs
from ...model.channels import Channel
from .fitting import Record


@dataclass(frozen=True, eq=False)
class Scaling:
    """An input's codes span -1/2 to 1/2, and a target has mean 0 and variance 1.

    The two parts of a pair share their scale, and such inputs are centred on 0.
    """

    channels: list[Channel]
    names: tuple[str, ...]
    means: np.ndarray
    deviations: np.ndarray
    paired: Pairs

    @classmethod
    def of(cls, data: Examples, channels: list[Channel], paired: Pairs) -> Scaling:
        channels, variances = list(channels), data.truth.var(0)
        for both in np.flatnonzero(paired.inputs).reshape(-1, 2):
            channels[both[0]], channels[both[1]] = _around_zero([channels[at] for at in both])
        for both in np.flatnonzero(paired.targets).reshape(-1, 2):
            variances[both] = variances[both].mean()
        deviations = np.sqrt(np.where(variances, variances, 1))
        return cls(channels, data.target_names, data.truth.mean(0), deviations, paired)

    def record(self, data: Examples) -> Record:
        low, span = np.array([(each.low, each.span) for each in self.channels]).T
        inputs = np.clip((np.concatenate(data.inputs) - low) / span, 0, 1) - 0.5
        targets = (data.truth - self.means) / self.deviations
        return Record(np.ascontiguousarray(inputs.T, np.float32), data.lengths, data.rows, targets)


def _around_zero(pair: list[Channel]) -> list[Channel]:
    span = 2 * max(max(-each.low, each.low + each.span) for each in pair)
    width = max(each.width for each in pair)
    if all(each.span == 2**each.width for each in pair):  # whole numbers keep their scale
        span = 2.0 ** (width := int(np.ceil(np.log2(span))))
    return [replace(each, low=-span / 2, span=span, width=width) for each in pair]
