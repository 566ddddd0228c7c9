"""The graphs behind a classifier's reservoir: a bit-serial readout, and the argmax."""

from collections import defaultdict
from dataclasses import replace

from ..integer import IntegerNetwork
from .activation import Form, activate
from .adders import tree
from .graph import Graph, Value
from .ops import LUT_INPUTS, ZERO, Add, Delay, Greater, Operand, Select
from .products import table
from .reservoir import Tap, tap, zeros


def serial_readout(
    network: IntegerNetwork, features: dict[Tap, Value], steps: int, form: Form
) -> Graph:
    """Scores by distributed arithmetic, from one bit of every feature a step, highest first.

    Scores are needed once a sequence. Six weights of any value then cost one LUT a result bit.
    """
    graph = Graph(restarts=True)
    planes = {
        each: graph.port(1, f"{network.name(each[0])}_bit")
        for each, value in features.items()
        if value.bits.high
    }
    for score in dict.fromkeys(network.head.outputs):
        node, name = network.node(score), network.name(score)
        weights: dict[Tap, int] = defaultdict(int)
        for edge in node.edges:
            weights[tap(edge)] += edge.weight
        # Weights of like size go together, so that most tables are narrow.
        live = sorted(
            (t for t in weights if weights[t] and t in planes), key=lambda t: -abs(weights[t])
        )
        groups = [live[at : at + LUT_INPUTS] for at in range(0, len(live), LUT_INPUTS)]
        tables = [table(graph, {planes[t]: weights[t] for t in group}, name) for group in groups]
        plane = tree(graph, tables, f"{name}_plane")

        offset = node.bias + plane.offset * ((1 << steps) - 1)
        offset += sum(weight * features[each].offset for each, weight in weights.items())
        total = Value(_accumulate(graph, plane.bits, steps, name), offset)
        zero, sums = zeros(network)[score], network.ranges.sums[score]
        bits = activate(graph, total, sums, node.staircase, zero, form, name)
        graph.signals[score] = Value(bits, zero)
    graph.outputs = [graph.signals[score].bits for score in network.head.outputs]
    return graph


def _accumulate(graph: Graph, plane: Operand, steps: int, name: str) -> Operand:
    """``total = 2 * total + plane``"""
    if steps == 1 or not plane.high:
        return plane
    before = plane.largest * ((1 << steps - 1) - 1)
    delay = Delay((ZERO,), before, 0)
    held = graph.append(delay, f"{name}_z1")
    op = Add((held << 1, plane), 2 * before + plane.largest, False, 0)
    total = graph.append(op, f"{name}_total")
    graph.ops[held.op] = replace(delay, operands=(total.at_most(before),))
    return total


def argmax(scores: list[Operand]) -> Graph:
    """A knockout between neighbours, in which the later wins only if it is greater."""
    graph = Graph(restarts=True)
    players = [
        (graph.port(score.largest, f"score{index}"), graph.constant(index, f"class{index}"))
        for index, score in enumerate(scores)
    ]
    while len(players) > 1:
        winners = []
        for (a, a_index), (b, b_index) in zip(players[::2], players[1::2], strict=False):
            wins = graph.append(Greater((b, a), 1), "wins")
            best = Select((wins, b, a), max(a.high, b.high) if len(players) > 2 else 0)
            index = Select((wins, b_index, a_index), b_index.high)
            winners.append((graph.append(best, "best"), graph.append(index, "index")))
        players = winners + players[2 * len(winners) :]
    graph.outputs = [players[0][1]]
    return graph
