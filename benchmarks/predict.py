"""`Design.predict` against ReservoirPy's `run`, on a 200-unit model, in CPU time.

python benchmarks/predict.py
"""

import time

from reservoirpy import ESN
from reservoirpy.datasets import mackey_glass

import crc_fpga

UNITS, REPEATS = 200, 3

series = mackey_glass(20_001)
x, y = series[:2000], series[1:2001]
model = ESN(units=UNITS, sr=1.25, lr=0.3, ridge=1e-5, seed=0).fit(x, y, warmup=100)
loads = {
    "one series of 20,000": series[:-1],
    "1,000 series of 50": [series[start : start + 50] for start in range(0, 19_000, 19)],
}


def seconds(function, data):
    """The best of a few runs, of which the first may compile."""
    taken = []
    for _ in range(REPEATS):
        began = time.process_time()
        function(data)
        taken.append(time.process_time() - began)
    return min(taken)


design = crc_fpga.from_reservoirpy(model, x, keep=UNITS)  # the slowest case: no neuron is removed
print(f"{design.report.neurons} neurons, about {design.report.estimate.luts:,} LUTs")
for name, data in loads.items():
    theirs, ours = seconds(model.run, data), seconds(design.predict, data)
    print(f"{name}: run {theirs:.3f} s, predict {ours:.3f} s, {theirs / ours:.1f}x")
