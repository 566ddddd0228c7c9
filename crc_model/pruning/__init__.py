"""Pruning on plain arrays: which neurons to keep, and how to mend what read the others."""

from .folding import fold
from .hsic import hsic_lasso
from .selection import METHODS, select

__all__ = ["METHODS", "fold", "hsic_lasso", "select"]
