"""A Mackey-Glass generator: primed with real samples, the core runs on its own output."""

import numpy as np
from reservoirpy.datasets import mackey_glass

import crc_fpga

series = mackey_glass(3000, seed=0)[500:]
known, future = series[:-84], series[-84:]

design = crc_fpga.compile(known[:-1], known[1:], generate=True, luts=600, effort=0.1)
print(design.summary())

# The output at the last real sample is the first step into the future.
generated = design.predict(known, free=83)[-84:]
print(f"NRMSE over 84 steps: {np.sqrt(np.mean((generated - future) ** 2)) / series.std():.3f}")
design.save("build/mackey-glass")
