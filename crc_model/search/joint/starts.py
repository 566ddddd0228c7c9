"""The networks that growth begins from."""

from dataclasses import replace

import numpy as np

from ...real.derivatives import CONSTANT
from .fitting import Record
from .network import Extension, TiedNetwork
from .scaling import Scaling


def constant(scaling: Scaling) -> TiedNetwork:
    """Outputs that read nothing."""
    extension, outputs = Extension.of_inputs(scaling.paired[0]), list[int]()
    while len(outputs) < len(scaling.names):
        first = extension.unit(paired=bool(scaling.paired[1][len(outputs)]))
        outputs += range(first, len(extension.kinds))
    for output in outputs:
        extension.link(CONSTANT, output, 0)
    return extension.network(np.array(outputs)).tidy()


def differenced(record: Record) -> tuple[Record, np.ndarray]:
    """A record of the targets' changes from row to row, and the spreads that those were scaled by.

    The errors of a slow or integrating plant's model wander, and hide what it lacks. Their changes
    are nearly white.
    """
    follows = np.flatnonzero(np.diff(record.rows) == 1) + 1
    changes = record.targets[follows] - record.targets[follows - 1]
    spreads = np.sqrt(np.mean(changes**2, 0)) + 1e-12
    return replace(record, rows=record.rows[follows], targets=changes / spreads), spreads


def integrated(network: TiedNetwork, spreads: np.ndarray) -> TiedNetwork:
    """A network of such changes, with each output summed up again from a start of its own."""
    extension, outputs = Extension(network), []
    for output, spread in zip(network.outputs.tolist(), spreads, strict=True):
        total = extension.sum((output, spread, 0))
        extension.link(total, total, 1, 1)
        outputs.append(extension.sum((total, 1, 0)))
    return extension.network(np.array(outputs)).tidy()
