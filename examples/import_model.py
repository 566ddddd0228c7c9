"""Train a model with ReservoirPy, and turn it into hardware that gives the same outputs."""

import numpy as np
from reservoirpy import ESN
from reservoirpy.datasets import mackey_glass, to_forecasting

import crc_fpga

x_train, x_test, y_train, y_test = to_forecasting(mackey_glass(2000), test_size=0.2)
model = ESN(units=30, sr=0.6, lr=0.5, input_connectivity=0.5, ridge=1e-3, seed=0)
model.fit(x_train, y_train)

design = crc_fpga.from_reservoirpy(model, x_train, y_train)
print(design.summary())

model.reset()  # the hardware starts from a zero state
theirs, ours = model.run(x_test), design.predict(x_test)
print(f"Deviation on new data: {np.sqrt(np.mean((ours - theirs) ** 2)) / theirs.std():.1%}")
design.save("build/imported")
