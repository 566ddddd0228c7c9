"""A Mackey-Glass generator on data that it has not seen, with every free run simulated.

python benchmarks/generator.py
"""

import time

import numpy as np
from reservoirpy.datasets import mackey_glass

import crc_fpga

PRIMER, STEPS, LONG_RUN = 300, 84, 100_000

series = mackey_glass(10_500, seed=1)[500:]
known, unseen = series[:5000], series[5000:]
began = time.perf_counter()
design = crc_fpga.compile(known[:-1], known[1:], generate=True, luts=2300)
print(design.summary(), f"Compiled in {time.perf_counter() - began:.0f} s", sep="\n")

starts = np.linspace(PRIMER, len(unseen) - STEPS - 1, 20).astype(int)
primers = [unseen[start - PRIMER : start] for start in starts]
print("Simulated:", design.verify(primers, free=STEPS), design.verify(primers[0], free=LONG_RUN))

# The output at the last primed sample predicts unseen[start]; the free steps come after it.
runs = zip(starts, design.predict(primers, free=STEPS), strict=True)
errors = [np.sqrt(np.mean((run[-STEPS:] - unseen[at + 1 :][:STEPS]) ** 2)) for at, run in runs]
print(f"NRMSE over {STEPS} free steps, median of 20 starts: {np.median(errors) / unseen.std():.2g}")
last = design.predict(primers[0], free=LONG_RUN)[-len(unseen) :]
print(f"Mean after {LONG_RUN:,} free steps: {last.mean():.4f} (true {unseen.mean():.4f})")
print(f"Standard deviation: {last.std():.4f} (true {unseen.std():.4f})")
