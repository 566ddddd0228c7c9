"""The integer network that every front end ends in, and its exact evaluation."""

from .network import Argmax, Edge, Input, IntegerNetwork, Node, Stream
from .staircase import Identity, Saturate, Staircase, Thresholds

__all__ = [
    "Argmax",
    "Edge",
    "Identity",
    "Input",
    "IntegerNetwork",
    "Node",
    "Saturate",
    "Staircase",
    "Stream",
    "Thresholds",
]
