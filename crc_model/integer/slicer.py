"""A slicer cuts one signal at rising thresholds, into a class for each interval.

It needs no head of its own: it is an `Argmax` of scores that are straight lines in that signal.
"""

from collections.abc import Sequence
from typing import NamedTuple

from .nodes import Edge, Node, ProductNode
from .ranges import Range
from .staircase import Identity


class Slicer(NamedTuple):
    """The class is ``classes[i]``, where `signal` reaches `i` of the rising `thresholds`."""

    signal: int
    thresholds: tuple[int, ...]
    classes: tuple[int, ...]

    def scores(self) -> list[Node]:
        """For every class in turn. Each overtakes the one below at their threshold, with no tie."""
        lines = {
            index: Node(
                (Edge(self.signal, 2 * rank),) * (rank > 0), rank - 2 * sum(self.thresholds[:rank])
            )
            for rank, index in enumerate(self.classes)
        }
        return [lines[index] for index in range(len(lines))]

    @classmethod
    def of(cls, scores: Sequence[Node], values: Sequence[Range]) -> Slicer | None:
        """The upper envelope of `scores`, if they are lines in one signal within `values`."""
        taps = {(edge.source, edge.delay, edge.drop) for node in scores for edge in node.edges}
        if len(taps) != 1 or not all(map(_is_linear, scores)):
            return None
        [(signal, delay, drop)] = taps
        if delay or drop:
            return None
        lines = [(sum(edge.weight for edge in node.edges), node.bias) for node in scores]
        (value, high), steps = values[signal], dict[int, int]()
        while value <= high:
            heights = [slope * value + bias for slope, bias in lines]
            steps[value] = best = heights.index(max(heights))
            own, height = lines[best][0], heights[best]
            value += min(
                (
                    -((heights[index] - height - (index > best)) // (slope - own))
                    for index, (slope, _) in enumerate(lines)
                    if slope > own
                ),
                default=high - value + 1,
            )
        return cls(signal, tuple(steps)[1:], tuple(steps.values()))


def _is_linear(node: Node) -> bool:
    return node.staircase == Identity() and not isinstance(node, ProductNode)
