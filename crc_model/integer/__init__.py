"""The integer network that every front end ends in, and its exact evaluation."""

from .heads import Argmax, Stream
from .network import IntegerNetwork
from .nodes import Edge, FrameNode, Input, Node, ProductNode
from .slicer import Slicer
from .staircase import Identity, Saturate, Staircase, Thresholds

__all__ = [
    "Argmax",
    "Edge",
    "FrameNode",
    "Identity",
    "Input",
    "IntegerNetwork",
    "Node",
    "ProductNode",
    "Saturate",
    "Slicer",
    "Staircase",
    "Stream",
    "Thresholds",
]
