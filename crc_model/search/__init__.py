"""The default method: design the reservoir for the hardware, under a LUT budget."""

from .method import Result, search

__all__ = ["Result", "search"]
