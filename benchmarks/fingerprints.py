"""Checksums of the Verilog of small, seeded compiles and imports, to hold while code moves.

    python benchmarks/fingerprints.py FILE [CASE ...]

The first run of a case records it in FILE, and later runs compare with that. Another kind of
processor may round differently, so the record is not part of the project.
"""

import argparse
import hashlib
import json
import sys
from pathlib import Path

import numpy as np
from reservoirpy.nodes import Reservoir, Ridge

import crc_fpga

rng = np.random.default_rng(0)
X = rng.uniform(-1, 1, (700, 2))
Y = np.abs(np.roll(X[:, :1], 2)) + X[:, 1:] / 2
RINGING = np.zeros((len(X), 1))
for t in range(2, len(X)):
    RINGING[t] = 1.6 * RINGING[t - 1] - 0.9 * RINGING[t - 2] + X[t, 0]
WAVE = np.sin(0.3 * np.arange(701.0))[:, None]
LABELS = [["quiet", "loud", "high"][i % 3] for i in range(90)]
SEQUENCES = [
    rng.normal(size=(rng.integers(12, 31), 2)) * [1 + 4 * (c == "loud"), 1] + [0, 3 * (c == "high")]
    for c in LABELS
]


def search(x, y, **options):
    return crc_fpga.compile(x, y, **{"luts": 200, "effort": 0.01} | options)


def crc(x, y, **options):
    small = {"units": 24, "keep": 5, "bits": 4, "effort": 0.15}
    return crc_fpga.compile(x, y, method="crc", **small | options)


def imported(units=6, labelled=False, refit=False, **options):
    bias = np.random.default_rng(0).uniform(-0.5, 0.5, units)
    reservoir = Reservoir(units, sr=0.7, lr=0.7, rc_connectivity=0.5, bias=bias, seed=0)
    if not labelled:
        model = (reservoir >> Ridge(1e-2)).fit(X, Y)
        return crc_fpga.from_reservoirpy(model, X, Y if refit else None, **options)
    classes = sorted(set(LABELS))
    rows = np.equal.outer(LABELS, classes) * 1.0
    hot = [np.tile(row, (len(x), 1)) for x, row in zip(SEQUENCES, rows, strict=True)]
    model = (reservoir >> Ridge(1e-2)).fit(SEQUENCES, hot)
    return crc_fpga.from_reservoirpy(model, SEQUENCES, classes=classes, **options)


CASES = {
    "regressor": lambda: search(X, Y),
    "joint": lambda: search(X, RINGING * Y, effort=0.2),
    "smallest": lambda: search(X, Y, error=0.1),
    "feedback": lambda: search(X[:, :1], RINGING, feedback="teacher"),
    "force": lambda: search(X[:, :1], RINGING, feedback="force"),
    "generator": lambda: search(WAVE[:-1], WAVE[1:], generate=True),
    "lanes": lambda: search(X, Y, lanes=2, luts=300, mhz=188),
    "classifier": lambda: search(SEQUENCES, LABELS, luts=300),
    "fast-classifier": lambda: search(SEQUENCES, LABELS, luts=300, mhz=188, accuracy=0.8),
    "crc": lambda: crc(X, Y, luts=300),
    "crc-tuned": lambda: crc(X, Y, bits=6, finetune=30),
    "crc-classifier": lambda: crc(SEQUENCES, LABELS),
    "import": lambda: imported(tolerance=0.1),
    "import-pruned": lambda: imported(12, refit=True, tolerance=0.05, keep=6),
    "import-classifier": lambda: imported(labelled=True, tolerance=0.1),
}


def main(record, names):
    known, changed = json.loads(record.read_text()) if record.exists() else {}, False
    for name in names or CASES:
        design = CASES[name]()
        checksum = hashlib.sha256(design.verilog.encode()).hexdigest()[:16]
        found = f"{checksum}, about {design.circuit.cost.luts} LUTs, {design.report.scores}"
        if name not in known:
            record.write_text(json.dumps(known := known | {name: found}, indent=1))
        same = known[name].startswith(checksum)
        print(f"{name}: {found}" + f"  CHANGED from {known[name]}" * (not same), flush=True)
        changed |= not same
    return changed


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("record", type=Path, metavar="FILE")
    parser.add_argument("names", nargs="*", metavar="CASE", help=", ".join(CASES))
    sys.exit(main(**vars(parser.parse_args())))
