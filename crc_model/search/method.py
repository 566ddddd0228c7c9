"""The search from end to end."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Literal, get_args

import numpy as np
from threadpoolctl import threadpool_limits

from ..circuit import Options
from ..errors import CrcError
from ..examples import Examples
from ..model import Model
from ..progress import Progress, silent
from .effort import Effort
from .feedback import Judged, LoopTrials, Strategy, check_generative, with_teacher
from .finish import Finished
from .inputs import channels
from .jobs import Jobs
from .trials import Trials

Feedback = Literal["auto", "off", "teacher", "force"]
DRAFTS = (0.95, 1.1)  # of the best size
NOISES = (0.0004, 0.002, 0.01, 0.05)  # on the teacher, in standard deviations of the target
SHARES = (0.2, 0.45, 0.7, 1.0)  # of the budget
FEEDBACK_GAIN = 2  # it slows the clock, so it has to halve the squared error


@dataclass(frozen=True)
class Result:
    finish: Callable[[int], Finished | None]

    def within(self, luts: int) -> Model | None:
        """The best model that the cost model puts within `luts`, if that leaves any."""
        with threadpool_limits(1):
            found = self.finish(luts)
        return found.model if found and found.fits(luts) else None


def search(
    data: Examples,
    luts: int,
    *,
    seed: int = 0,
    effort: float = 1,
    feedback: Feedback = "auto",
    generate: bool = False,
    lengths: np.ndarray | None = None,
    options: Options | None = None,
    progress: Progress = silent,
) -> Result:
    """Grow reservoirs, and choose their regularisation, size and widths on a fifth of `data`.

    A classifier will take sequences of all `lengths`: by default those in `data`.
    """
    check_task(data, feedback, generate)
    plan, jobs, options = Effort.of(data, luts, effort), Jobs(progress), options or Options()
    strategies = get_args(Strategy) if feedback == "auto" else (feedback,)
    looped = partial(LoopTrials, luts=luts, effort=plan, options=options, seed=seed, tick=jobs.tick)
    with threadpool_limits(1):
        if generate:
            loop = looped(data, "generator")
            strategies = strategies[:1]  # with no input to hold it, FORCE drifts out of phase
            return Result(partial(loop.best, _close_loop(loop, strategies, jobs)))
        taught = None if data.classes or feedback == "off" else with_teacher(data)
        if feedback not in ("auto", "off"):
            if not taught:
                raise CrcError("Feedback needs long runs of rows whose targets are all known.")
            loop = looped(taught, "feedback")
            return Result(partial(loop.best, _close_loop(loop, strategies, jobs)))

        limits = (
            length_limits(data.lengths if lengths is None else lengths) if data.classes else (1, 1)
        )
        trials = Trials(data, channels(data), limits, luts, plan, options, seed, jobs.tick)
        tried = list(product(plan.settings, range(plan.repeats)))
        curves = jobs.run("Comparing settings", trials.curve, tried)
        errors = np.reshape(curves, (len(plan.settings), plan.repeats, -1)).mean(1)
        if taught:
            loop = looped(taught, "feedback")
            glances = [(noise, SHARES[1:2], 1, strategies[:1]) for noise in NOISES[1::2]]
            glanced = min(each.error for [each] in jobs.run("Trying feedback", loop.trial, glances))
            if (
                glanced * FEEDBACK_GAIN
                < errors[:, trials.sizes <= trials.sizes[-1] * SHARES[1]].min()
            ):
                judged = _close_loop(loop, strategies, jobs)
                best = loop.best(judged, luts)
                if best and loop.error(best.model) * FEEDBACK_GAIN < errors.min():
                    return Result(partial(loop.best, judged))
        return Result(_open_loop(trials, errors, jobs))


def _open_loop(trials: Trials, errors: np.ndarray, jobs: Jobs) -> Callable[[int], Finished]:
    setting, size = trials.choose(errors)
    sizes = [(setting, share * size, number) for number, share in enumerate(DRAFTS)]
    draft = min(jobs.run("Growing", trials.draft, sizes), key=lambda each: each.merit)
    [finisher] = jobs.run("Refining", trials.complete, [(setting, draft)])
    return partial(finisher.within, least=draft.price)


def _close_loop(loop: LoopTrials, strategies: tuple[Strategy, ...], jobs: Jobs) -> list[Judged]:
    cycles = int(np.clip(loop.effort.cycles // 5, 1, 3))
    trials = [(noise, SHARES, cycles, strategies) for noise in NOISES]
    return [
        each for found in jobs.run("Growing with feedback", loop.trial, trials) for each in found
    ]


def check_task(data: Examples, feedback: Feedback = "off", generate: bool = False) -> None:
    data.check_trainable(share=0.7)
    if not np.ptp(np.concatenate(data.inputs), axis=0).any():
        raise CrcError("Every input is constant, so nothing can be learnt. Choose other inputs.")
    if feedback not in get_args(Feedback):
        raise CrcError(f"feedback is one of {', '.join(get_args(Feedback))}, not {feedback!r}.")
    if data.classes and feedback in get_args(Strategy):
        raise CrcError("A classifier has no output to feed back. Leave feedback at auto.")
    if generate:
        check_generative(data)
        if feedback == "off":
            raise CrcError("A generator runs on its own output, so feedback cannot be off.")


def length_limits(lengths: np.ndarray) -> tuple[int, int]:
    """Room above the longest sequence and, where lengths vary, below the shortest."""
    shortest, longest = int(lengths.min()), int(lengths.max())
    return shortest - (shortest < longest) * (shortest // 5), 1 << (2 * longest - 1).bit_length()
