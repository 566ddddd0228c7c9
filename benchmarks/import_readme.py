"""The model of ReservoirPy's README, imported with default settings and beside `compile`.

python benchmarks/import_readme.py [--yosys] [SEED ...]
"""

import argparse
import time

import numpy as np
from reservoirpy import ESN
from reservoirpy.datasets import mackey_glass, to_forecasting

import crc_fpga

WARMUP = 100

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("seeds", nargs="*", type=int, default=range(5), help="of the reservoir")
parser.add_argument("--yosys", action="store_true", help="count each import's LUTs, and verify it")
arguments = parser.parse_args()
x, x_test, y, y_test = to_forecasting(mackey_glass(2000), test_size=0.2)


def relative(predicted, wanted, start=0):
    return np.sqrt(np.mean((predicted - wanted)[start:] ** 2)) / wanted[start:].std()


for seed in arguments.seeds:
    model = ESN(units=100, sr=1.25, lr=0.3, ridge=1e-5, seed=seed).fit(x, y, warmup=WARMUP)
    wall, cpu = time.perf_counter(), time.process_time()
    design = crc_fpga.from_reservoirpy(model, x, y)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    model.reset()
    theirs, ours, report = model.run(x_test), design.predict(x_test), design.report
    print(
        f"seed {seed}: {wall:.0f} s ({cpu:.0f} s of CPU), {report.neurons} neurons, about "
        f"{report.estimate.luts:,} LUTs, deviation {report.deviation:.2%} held out and "
        f"{relative(ours, theirs):.2%} on the test, NRMSE {relative(ours, y_test, WARMUP):.4f} "
        f"(float {relative(theirs, y_test, WARMUP):.4f})",
        flush=True,
    )
    if arguments.yosys:
        print("  ", design.size(), design.verify(x_test), flush=True)

design = crc_fpga.compile(x, y)
error = relative(design.predict(x_test), y_test, WARMUP)
print(f"compile: {design.report.size.luts:,} LUTs by Yosys, NRMSE {error:.2g}")
