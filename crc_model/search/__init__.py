"""The default method: design the reservoir for the hardware, under a LUT budget."""

from .method import Feedback, Result, search

__all__ = ["Feedback", "Result", "search"]
