"""Networks of values by sample whose weights, thresholds and poles are all fitted together.

`network` defines them, and `fitting` moves their weights. `proposals`, `selection` and `pruning`
change their shape, in the turns of `growth`. `race` and `committee` choose among many, and
`rounding` and `export` make an integer network of the best.
"""

from .method import JointSearch, can_fit_jointly

__all__ = ["JointSearch", "can_fit_jointly"]
