"""Error, size and compile time of the default method on eleven tasks, as a Markdown table.

    python benchmarks/tasks.py FOLDER [TASK ...] [--seed S]

FOLDER holds the UCR and UEA archive files and the Silverbox file SNLS80mV.csv. The compiler is
given the training part and a budget, and nothing else.
"""

import argparse
import time
import warnings
from pathlib import Path

import numpy as np
from reservoirpy import datasets

import crc_fpga
from crc_fpga.data import read_examples
from crc_model.baseline import linear_baseline
from crc_model.examples import examples

WARMUP = 200


def forecast(series, horizon, training):
    x, y = series[:-horizon], series[horizon:]
    return (x[:training], y[:training]), (x[training:], y[training:])


def lorenz(_):
    series = datasets.lorenz(10_000)
    return forecast(np.interp(series, (series.min(), series.max()), (-1, 1)), 1, 5000)


def narma10(_):
    data = read_examples("narma10")
    [x], [y] = data.x, data.y
    return (x[:3500], y[:3500]), (x[3500:], y[3500:])


def silverbox(folder):
    data = read_examples(str(folder / "SNLS80mV.csv"), inputs=["V1"], targets=["V2"])
    return [(data.x[0][part], data.y[0][part]) for part in np.s_[40650:60650, 105712:127400]]


def archive(name):
    def load(folder):
        files = (next(folder.glob(f"{name}_{part}.*")) for part in ("TRAIN", "TEST"))
        return [(data.x, data.y) for data in map(read_examples, map(str, files))]

    return load


TASKS = {
    "henon": (lambda _: forecast(datasets.henon_map(6101)[100:, 0], 1, 4000), "rmse", 460),
    "narma10": (narma10, "nrmse", 700),
    "mackey-glass": (
        lambda _: forecast(datasets.mackey_glass(6510)[500:], 10, 4000),
        "nrmse",
        1150,
    ),
    "laser": (lambda _: forecast(datasets.santafe_laser()[:6001], 1, 4000), "nrmse", 1150),
    "lorenz": (lorenz, "rmse", 1000),
    "silverbox": (silverbox, "nrmse", 1150),
    "HandOutlines": (archive("HandOutlines"), "accuracy", 1150),
    "JapaneseVowels": (archive("JapaneseVowels"), "accuracy", 1500),
    "PenDigits": (archive("PenDigits"), "accuracy", 2300),
    "MelbournePedestrian": (archive("MelbournePedestrian"), "accuracy", 2300),
    "ECG5000": (archive("ECG5000"), "accuracy", 700),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("tasks", nargs="*", default=TASKS)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", crc_fpga.CrcWarning)

    print("| Task | Metric | Network | Linear | Budget | LUTs | Flip-flops | Latency | Seconds |")
    print("|---|---|" + "--:|" * 7)
    for name in arguments.tasks:
        load, metric, luts = TASKS[name]
        train, test = load(arguments.folder)
        began = time.perf_counter()
        design = crc_fpga.compile(*train, luts=luts, seed=arguments.seed)
        seconds = time.perf_counter() - began
        seen = examples(*train)
        unseen = examples(*test, warmup=WARMUP, like=seen)
        scores = design.model.score(unseen)[metric], linear_baseline(seen, unseen)[metric]
        size = design.report.size
        counts = luts, size.luts, size.flip_flops, design.latency, round(seconds)
        cells = [name, metric, *(f"{each:.3g}" for each in scores), *(f"{n:,}" for n in counts)]
        print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
