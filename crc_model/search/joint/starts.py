"""The networks that growth begins from."""

from dataclasses import replace

import numpy as np

from ...examples import Examples
from ...integer import IntegerNetwork, kernel
from ...real.derivatives import CONSTANT
from ...real.passes import HARD_TANH, LINEAR, RECTIFIER
from .fitting import Record, Run
from .loops import Loops
from .network import Extension, TiedNetwork
from .scaling import Scaling
from .simplify import simplified


def constant(scaling: Scaling) -> TiedNetwork:
    """Outputs that read nothing."""
    extension, outputs = Extension.of_inputs(scaling.paired.inputs), list[int]()
    while len(outputs) < len(scaling.names):
        first = extension.unit(paired=bool(scaling.paired.targets[len(outputs)]))
        outputs += range(first, len(extension.kinds))
    for output in outputs:
        extension.link(CONSTANT, output, 0)
    return extension.network(np.array(outputs)).tidy()


def of_reservoir(
    reservoir: IntegerNetwork, scaling: Scaling, data: Examples, loops: Loops
) -> TiedNetwork:
    """The float twin of a grown reservoir, with a readout of zeros on its outputs.

    A clip stays only where the data reaches it. Without `loops`, a leak becomes a plain gain.
    """
    extension, channels = (
        Extension.of_inputs(np.zeros(len(reservoir.inputs), bool)),
        scaling.channels,
    )
    fields = zip(channels, reservoir.inputs, np.concatenate(data.inputs).T, strict=True)
    codes = np.column_stack([each.codes(x, field.width) for each, field, x in fields]).astype(int)
    values = kernel.run(reservoir, [codes], range(reservoir.size))
    # A signal's code is ``origin + scale * value``.
    scales = [2.0**field.width for field in reservoir.inputs]
    origins = [scale / 2 for scale in scales]
    for signal, node in reservoir.numbered_nodes():
        high, own = reservoir.ranges.values[signal].high or 1, values[:, signal]
        kind = HARD_TANH if own.max() == high else LINEAR if own.min() else RECTIFIER
        scales.append(high / 2)
        origins.append({HARD_TANH: high / 2, LINEAR: node.start, RECTIFIER: 0}[kind])
        terms = [(e.source, e.weight / 2**e.drop, e.delay) for e in node.edges]
        leak = 1 - sum(weight for source, weight, _ in terms if source == signal)
        if not loops.sections:
            terms = [(at, weight / leak, delay) for at, weight, delay in terms if at != signal]
        bias = node.bias + sum(weight * origins[at] for at, weight, _ in terms) - origins[signal]
        extension.unit(kind)
        extension.link(CONSTANT, signal, bias / scales[signal])
        for source, weight, delay in terms:
            extension.link(source, signal, weight * scales[source] / scales[signal], delay)
    features = [(feature, 0.0, 0) for feature in reservoir.head.outputs]
    outputs = np.array([extension.sum(*features) for _ in scaling.names])
    run = Run(extension.network(outputs).tidy(), scaling.record(data))
    return (simplified(run) or run).network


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
