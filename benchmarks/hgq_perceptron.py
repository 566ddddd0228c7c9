"""The peer: a perceptron on the latest samples, trained by HGQ2 and compiled by alkaid.

Its time is shared among runs with different schedules. The penalty on size rises throughout each,
which so passes through designs of every size. It is counted as combinational logic without its
delay line, which favours it.
"""

import os
import tempfile
import time
from pathlib import Path

import numpy as np

from crc_hdl.toolchain import yosys

LAYERS = 32, 16
BATCH = 256
RUNS = (5e-3, 8), (1.5e-3, 8), (5e-3, 3), (5e-4, 3)  # Adam's rate, and how often it decays to 0
PENALTIES = 3e-5, 1e-2  # of an EBOP, HGQ's estimate of size, against the log of the squared error
SIZES = 500, 1200, 2500  # EBOPs. Yosys takes too long over much more.
VALIDATION = 0.15


def perceptrons(train, test, window, seconds):
    """For each of `SIZES`, the LUTs and the test predictions of the best on validation data."""
    os.environ["KERAS_BACKEND"] = "jax"
    (x, y), (unseen, _) = train, test
    seen, unseen = (_windows((each - x.mean(0)) / x.std(0), window) for each in (x, unseen))
    centre, scale = y.mean(0), np.sqrt(y.var(0).mean())
    taught, best = ((y - centre) / scale).astype("f4"), dict.fromkeys(SIZES, (np.inf, None))
    for schedule in RUNS:
        model = _model(seen.shape[1], y.shape[1])
        _train(model, seen[window:], taught[window:], seconds / len(RUNS), schedule, best)
    for weights in {id(each): each for _, each in best.values() if each}.values():
        model.set_weights(weights)
        luts, logic = _compiled(model, np.vstack([seen, unseen]))
        yield luts, logic.predict(unseen).reshape(len(unseen), -1) * scale + centre


def _windows(series, window):
    padded = np.vstack([np.zeros((window - 1, series.shape[1])), series])
    return np.hstack([padded[lag : lag + len(series)] for lag in range(window)]).astype("f4")


def _model(inputs, outputs):
    """Every layer is also read by the last, which lets a linear part pass."""
    import keras
    from hgq.config import LayerConfigScope, QuantizerConfigScope
    from hgq.layers import QDense

    keras.utils.set_random_seed(0)
    constants = {"default_q_type": "kbi", "overflow_mode": "SAT_SYM", "b0": 8, "i0": 1}
    signals = {"default_q_type": "kif", "overflow_mode": "WRAP", "f0": 9}
    with (
        QuantizerConfigScope(place=("weight", "bias"), **constants),
        QuantizerConfigScope(place="datalane", **signals),
        LayerConfigScope(enable_ebops=True, beta0=PENALTIES[0]),
    ):
        layers = [keras.Input((inputs,))]
        for units in LAYERS:
            layers.append(QDense(units, activation="relu")(layers[-1]))
        return keras.Model(layers[0], QDense(outputs)(keras.layers.Concatenate()(layers)))


def _train(model, x, y, seconds, schedule, best):
    """Update the `best` loss and weights by size. Schedules follow the CPU time that is gone."""
    import keras
    from hgq.utils.sugar import BetaScheduler, FreeEBOPs

    began, (highest, restarts) = time.process_time(), schedule

    def gone():
        return (time.process_time() - began) / seconds

    def note(_, logs):
        fits = [s for s in SIZES if logs["ebops"] <= s and logs["val_mse"] < best[s][0]]
        best.update(dict.fromkeys(fits, fits and (logs["val_mse"], model.get_weights())))
        model.stop_training = gone() >= 1

    def loss(truth, guess):
        return keras.ops.log(keras.ops.mean(keras.ops.square(truth - guess)) + 1e-9)

    def rate(_):
        return highest * float(0.501 + 0.499 * np.cos(np.pi * (gone() * restarts % 1)))

    cut = round(len(x) * (1 - VALIDATION))
    steps = {"steps_per_execution": -(-cut // BATCH), "jit_compile": True}
    model.compile(keras.optimizers.Adam(highest), loss, metrics=["mse"], **steps)
    callbacks = [
        FreeEBOPs(),
        BetaScheduler(lambda _: PENALTIES[0] * (PENALTIES[1] / PENALTIES[0]) ** gone()),
        keras.callbacks.LearningRateScheduler(rate),
        keras.callbacks.LambdaCallback(on_epoch_end=note),
    ]
    validation = {"validation_data": (x[cut:], y[cut:]), "validation_batch_size": len(x)}
    model.fit(x[:cut], y[:cut], BATCH, 10**7, verbose=0, callbacks=callbacks, **validation)


def _compiled(model, inputs):
    """Its ranges cover the test inputs too, so that nothing wraps around."""
    from alkaid.codegen import RTLModel
    from alkaid.converter import trace_model
    from alkaid.trace import FVArray, trace
    from hgq.utils import trace_minmax

    trace_minmax(model, inputs, batch_size=4096)
    # alkaid takes these settings from an array's variables, and a pruned layer may have none.
    FVArray.__new__.__defaults__ = None, (1, 1, -1)
    logic = trace(*trace_model(model))
    with tempfile.TemporaryDirectory() as folder:
        RTLModel(logic, folder, "peer", ternary_fuse=False).write()
        verilog = "\n".join(each.read_text() for each in sorted(Path(folder, "src").rglob("*.v")))
    # As in our own cores, this keeps Yosys from merging adders into twice the LUTs.
    total = "wire [BW_ADD-1:0] accum;"
    return yosys.measure(verilog.replace(total, f"(* keep *) {total}"), "peer").luts, logic
