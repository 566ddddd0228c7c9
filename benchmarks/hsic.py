"""Time and memory of one-shot HSIC LASSO against pyHSICLasso, as a Markdown table.

    python benchmarks/hsic.py

Both get one core, the same reservoir states and a fresh process. Time is the call's processor
time. Memory is the process's peak, with the interpreter, the libraries and the data.
"""

import contextlib
import io
import multiprocessing
import resource
import sys
import time

import numpy as np
from threadpoolctl import threadpool_limits

SHAPES = (5000, 200), (2000, 1000)
COUNT = 50


def task(rows, neurons):
    """A tanh reservoir under noise, and a product of past inputs."""
    rng = np.random.default_rng(0)
    inputs, win, bias = (rng.uniform(-1, 1, size) for size in (rows, neurons, neurons))
    w = rng.normal(0, 0.9 / np.sqrt(neurons), (neurons, neurons))
    states = np.zeros((rows, neurons))
    for row in range(rows):
        states[row] = np.tanh(w @ states[row - 1] + win * inputs[row] + bias)
    return states, np.roll(inputs, 1) * np.roll(inputs, 2) + 0.5 * np.roll(inputs, 3)


def ours():
    from crc_model.pruning import hsic_lasso

    return lambda states, target: hsic_lasso(states, target, COUNT).tolist()


def theirs():
    from pyHSICLasso import HSICLasso

    def solve(states, target):
        solver = HSICLasso()
        solver.input(states, target)
        with contextlib.redirect_stdout(io.StringIO()):
            solver.regression(COUNT, n_jobs=1)
        return [index for index in solver.get_index() if solver.beta[index, 0] > 0]

    return solve


def measure(library, shape):
    solve = library()
    with threadpool_limits(1):
        data, began = task(*shape), time.process_time()
        picks = solve(*data)
        seconds = time.process_time() - began
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return picks, seconds, peak / (2**20 if sys.platform == "darwin" else 2**10)


def main():
    print("| Rows x neurons | Ours | pyHSICLasso | Speed-up | Share of memory | Picks |")
    print("|---|--:|--:|--:|--:|---|")
    for shape in SHAPES:
        with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
            runs = [pool.apply(measure, (library, shape)) for library in (ours, theirs)]
        (picks, seconds, memory), (their_picks, their_seconds, their_memory) = runs
        cells = [
            f"{shape[0]:,} x {shape[1]:,}",
            *(f"{run[1]:.2f} s, {run[2]:,.0f} MiB" for run in runs),
            f"{their_seconds / seconds:.0f}x",
            f"{memory / their_memory:.0%}",
            f"the same {len(picks)}" if set(picks) == set(their_picks) else "differ",
        ]
        print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
