"""The search from end to end."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.ndimage import uniform_filter1d
from threadpoolctl import threadpool_limits

from ..circuit import Options
from ..errors import CrcError
from ..examples import Examples
from ..model import Model
from ..progress import Progress, silent
from .effort import Effort
from .finish import Finisher
from .inputs import channels
from .jobs import Jobs
from .trials import Trials, merit

DRAFTS = (0.92, 1.06)  # of the best size


@dataclass(frozen=True)
class Result:
    finisher: Finisher
    price: float

    @threadpool_limits.wrap(1)
    def within(self, luts: int) -> Model | None:
        """The best model that the cost model puts within `luts`, if any still reads its input."""
        found = self.finisher.within(luts, self.price)
        network = found.model.network
        read = any(e.source < len(network.inputs) for node in network.nodes for e in node.edges)
        return found.model if read and found.cost.budget <= luts else None


def search(
    data: Examples,
    luts: int,
    *,
    seed: int = 0,
    effort: float = 1,
    lengths: np.ndarray | None = None,
    options: Options | None = None,
    progress: Progress = silent,
) -> Result:
    """Choose regularisation, size and widths on a fifth of `data`, then learn from all of it.

    A classifier will take sequences of all `lengths`: by default those in `data`.
    """
    data.check_trainable()
    if not np.ptp(np.concatenate(data.inputs), axis=0).any():
        raise CrcError(
            "Every input is constant, so there is nothing to learn. Choose other inputs."
        )
    limits = _limits(data.lengths if lengths is None else lengths) if data.classes else (1, 1)
    plan, jobs = Effort.of(data, luts, effort), Jobs(progress)
    trials = Trials(data, channels(data), limits, luts, plan, options or Options(), seed, jobs.tick)
    with threadpool_limits(1):
        tried = list(product(plan.settings, range(plan.repeats)))
        curves = jobs.run("Comparing settings", trials.curve, tried)
        errors = np.reshape(curves, (len(plan.settings), plan.repeats, -1)).mean(1)
        merits = uniform_filter1d(merit(errors, trials.sizes), 7, mode="nearest")
        best, at = np.unravel_index(merits.argmin(), merits.shape)
        setting = plan.settings[best]
        sizes = trials.sizes[at] * np.array(DRAFTS)
        if at >= len(trials.sizes) - 4:  # still gaining at the end
            sizes = trials.sizes[-1] * np.array(DRAFTS)

        drafts = jobs.run("Growing", trials.draft, [(setting, s, n) for n, s in enumerate(sizes)])
        draft = min(drafts, key=lambda each: each.merit)
        [finisher] = jobs.run("Refining", trials.complete, [(setting, draft)])
    return Result(finisher, draft.price)


def _limits(lengths: np.ndarray) -> tuple[int, int]:
    """Room above the longest sequence and, where lengths vary, below the shortest."""
    shortest, longest = int(lengths.min()), int(lengths.max())
    return shortest - (shortest < longest) * (shortest // 5), 1 << (2 * longest - 1).bit_length()
