"""LUTs at equal error, beside HGQ2 with alkaid.

    python benchmarks/peer.py FOLDER OUT [TASK ...]

The peer trains for ten times the CPU time of our default compile of the task, tools included.
We then compile for a ladder of budgets, and the smallest of ours whose test error is no higher
stands beside each of the peer's designs. What OUT already holds is not made again.
"""

import argparse
import os
import warnings
from pathlib import Path

import numpy as np
from hgq_perceptron import perceptrons
from kept_runs import compiled, kept
from suite import TASKS

import crc_fpga

WINDOWS = {"henon": 2, "narma10": 16, "laser": 10, "full-duplex": 13}  # samples that the peer sees
LADDER = 40, 80, 160, 320, 640, 1280, 2560
WARMUP, MORE_TIME = 200, 10


def nrmse(predicted, truth):
    squares = (predicted - truth)[WARMUP:] ** 2
    return float(np.sqrt(np.mean(squares.mean(0) / truth[WARMUP:].var(0))))


def cpu_seconds(train):
    before = sum(os.times()[:4])
    crc_fpga.compile(*train)
    return sum(os.times()[:4]) - before


def rows(name, folder, out):
    train, test = TASKS[name].load(folder)
    seconds = kept(out / f"{name}-seconds.json", lambda: cpu_seconds(train))

    def theirs():
        designs = perceptrons(train, test, WINDOWS[name], MORE_TIME * seconds)
        return [(luts, nrmse(predicted, test[1])) for luts, predicted in designs]

    for luts, error in kept(out / f"{name}-hgq.json", theirs):
        for budget in LADDER:
            design, _ = compiled(train, out / f"{name}-{budget}", luts=budget)
            if (ours := nrmse(design.predict(test[0]), test[1])) <= error:
                break
        size = design.report.size.luts
        ratio = f"{size / luts:.2f}" if ours <= error else "not reached"
        yield name, f"{seconds:.0f}", f"{error:.3g}", f"{luts:,}", f"{ours:.3g}", f"{size:,}", ratio


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("tasks", nargs="*", default=list(WINDOWS))
    given = parser.parse_args()
    warnings.simplefilter("ignore", crc_fpga.CrcWarning)
    given.out.mkdir(parents=True, exist_ok=True)
    print("| Task | Our CPU seconds | Peer's NRMSE | Its LUTs | Our NRMSE | Our LUTs | Ratio |")
    print("|---|" + "--:|" * 6)
    for name in given.tasks:
        for row in rows(name, given.folder, given.out):
            print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()
