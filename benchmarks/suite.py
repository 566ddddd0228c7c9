"""The benchmark's tasks. docs/results.md describes and credits the data."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from reservoirpy import datasets
from sklearn.datasets import load_digits

from crc_fpga.data import read_examples


class Task(NamedTuple):
    """`load` takes the data folder, and gives (x, y) for training and for testing."""

    load: Callable[[Path], tuple]
    metric: str
    luts: int


def divided(x, y, training):
    return (x[:training], y[:training]), (x[training:], y[training:])


def forecast(series, horizon, training):
    series = np.asarray(series, float)
    return divided(series[:-horizon], series[horizon:], training)


def columns(path, inputs, targets):
    data = read_examples(str(path), inputs=inputs, targets=targets)
    return data.x[0], data.y[0]


def henon(_):
    return forecast(datasets.henon_map(6101)[100:, :1], 1, 4000)


def narma10(_):
    u, y = np.random.default_rng(0).uniform(0, 0.5, (6000, 1)), np.zeros((6001, 1))
    for now in range(9, len(u)):
        past = y[now - 9 : now + 1].sum()
        y[now + 1] = 0.3 * y[now] + 0.05 * y[now] * past + 1.5 * u[now - 9] * u[now] + 0.1
    return divided(u, y[1:], 4000)


def mackey_glass(_):
    return forecast(datasets.mackey_glass(6510)[500:], 10, 4000)


def laser(_):
    return forecast(datasets.santafe_laser()[:6001], 1, 4000)


def lorenz(_):
    series = datasets.lorenz(10_000)
    return forecast((series - series.min()) * 2 / np.ptp(series) - 1, 1, 5000)


def silverbox(folder):
    x, y = columns(folder / "SNLS80mV.csv", ["V1"], ["V2"])
    return [(x[part], y[part]) for part in np.s_[40650:60650, 105712:127400]]


def archive(name, folder):
    files = (next(folder.glob(f"{name}_{part}.*")) for part in ("TRAIN", "TEST"))
    return [(data.x, data.y) for data in map(read_examples, map(str, files))]


def recorded(name, folder):
    arrays = np.load(folder / f"{name}.npz")
    parts = ([arrays[f"{side}_{part}"] for side in "xy"] for part in ("train", "test"))
    return [[each.astype(float).reshape(len(each), -1) for each in part] for part in parts]


def equaliser(_):
    """Jaeger and Haas's radio channel at 28 dB: echoes, a cubic amplifier and noise."""
    rng, echoes = np.random.default_rng(0), [8, -12, 100, 18, -10, 9.1, -5, 4, 3, 1]
    sent = rng.choice([-3.0, -1, 1, 3], 8000)
    mixed = np.convolve(sent, echoes)[: len(sent)] / 100
    heard = mixed + 0.036 * mixed**2 - 0.011 * mixed**3
    heard += rng.normal(0, heard.std() * 10 ** (-28 / 20), len(sent))
    return divided(heard[4:, None], sent[:-4, None], 5000)


def tanks(folder):
    path = folder / "dataBenchmark.csv"
    return [columns(path, [f"u{part}"], [f"y{part}"]) for part in ("Est", "Val")]


def sunspots(folder):
    data = read_examples(str(folder / "monthly-sunspots.csv"))
    return divided(data.x[0][:-1], data.y[0][:-1], 2000)


def transformer(folder):
    data = read_examples(str(folder / "ETTh1.csv"), targets=["OT"], horizon=1)
    return divided(data.x[0][:-1], data.y[0][:-1], 12_000)


def digits(_):
    data = load_digits()
    return divided(list(data.images), data.target.tolist(), 1200)


DEVELOPED_ON = {
    "henon": Task(henon, "rmse", 700),
    "narma10": Task(narma10, "nrmse", 700),
    "mackey-glass": Task(mackey_glass, "nrmse", 1150),
    "laser": Task(laser, "nrmse", 1150),
    "lorenz": Task(lorenz, "rmse", 1000),
    "silverbox": Task(silverbox, "nrmse", 1150),
    "full-duplex": Task(partial(recorded, "full_duplex"), "nrmse", 2300),
    "rf-amplifier": Task(partial(recorded, "rf_amplifier"), "nrmse", 2300),
    "wiener-hammerstein": Task(partial(recorded, "wiener_hammerstein"), "rmse", 2300),
    "handoutlines": Task(partial(archive, "HandOutlines"), "accuracy", 1150),
    "japanese-vowels": Task(partial(archive, "JapaneseVowels"), "accuracy", 1500),
    "pendigits": Task(partial(archive, "PenDigits"), "accuracy", 2300),
    "melbourne": Task(partial(archive, "MelbournePedestrian"), "accuracy", 2300),
    "ecg5000": Task(partial(archive, "ECG5000"), "accuracy", 700),
}
# Choose no setting by these: they show whether a gain carries over.
KEPT_ASIDE = {
    "equaliser": Task(equaliser, "nrmse", 500),
    "tanks": Task(tanks, "nrmse", 500),
    "sunspots": Task(sunspots, "nrmse", 500),
    "transformer": Task(transformer, "nrmse", 500),
    "digits": Task(digits, "accuracy", 1500),
}
TASKS = DEVELOPED_ON | KEPT_ASIDE
