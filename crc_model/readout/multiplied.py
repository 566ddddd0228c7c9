"""Give the costliest weights of a finished readout to DSP blocks."""

from collections import defaultdict
from dataclasses import replace
from heapq import nlargest

from ..circuit.multipliers import dsp_products, fits_dsp
from ..circuit.sharing import signed_digits
from ..integer import Edge, Node, ProductNode
from ..integer.ranges import Range
from ..model import Model


def with_dsp_weights(model: Model, dsps: int) -> Model:
    """Each such weight's shifted terms become one product with a constant, which loses less.

    Only values by sample have them, and only with the blocks that products of signals leave.
    """
    network, head = model.network, model.network.head
    spare = dsps and dsps - len(dsp_products(network, network.ancestors(head.outputs), dsps))
    if not spare or head.decides or head.per_sequence:
        return model
    read = {edge.source for node in network.nodes for edge in node.edges}
    weights = defaultdict[tuple[int, int, int], list[Edge]](list)
    for output in set(head.outputs) - read:
        for edge in network.node(output).edges if type(network.node(output)) is Node else ():
            weights[output, edge.source, edge.delay].append(edge)

    def saving(key: tuple[int, int, int]) -> int:
        values, edges = network.ranges.values[key[1]], weights[key]
        terms = [max(values.width - e.drop, 0) for e in edges for _ in signed_digits(e.weight)]
        whole = _whole(edges)[0]
        return (sum(terms) - max(terms, default=0)) * fits_dsp(values, Range(whole, whole))

    chosen = [key for key in nlargest(spare, sorted(weights), key=saving) if saving(key)]
    nodes, outputs, codecs = list(network.nodes), list(head.outputs), list(model.outputs)
    for at, output in enumerate(head.outputs):
        edges, lost = list(network.node(output).edges), 0.0
        for key in (key for key in chosen if key[0] == output):
            (whole, drop), signal = _whole(weights[key]), len(network.inputs) + len(nodes)
            nodes += (
                Node((), whole, start=whole),
                ProductNode((Edge(key[1], 1, key[2]), Edge(signal, 1))),
            )
            edges = [each for each in edges if each not in weights[key]]
            edges.append(Edge(signal + 1, 1, drop=drop))
            lost += edges[-1].truncation - sum(each.truncation for each in weights[key])
        if tuple(edges) != network.node(output).edges:
            outputs[at] = len(network.inputs) + len(nodes)
            nodes.append(replace(network.node(output), edges=tuple(edges)))
            codecs[at] = replace(codecs[at], offset=codecs[at].offset + lost * codecs[at].scale)
    network = replace(network, nodes=tuple(nodes), head=replace(head, outputs=tuple(outputs)))
    return replace(model, network=network.without_dead_nodes(), outputs=tuple(codecs))


def _whole(edges: list[Edge]) -> tuple[int, int]:
    """Their weight as an integer, and the bits by which that is too large."""
    drop = max(edge.drop for edge in edges)
    return sum(edge.weight << drop - edge.drop for edge in edges), drop
