"""nextpnr, and the Lattice parts on which it measures a core."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from crc_model.support.errors import CrcError

from . import process, yowasp

SITES = {
    "ICESTORM_LC": "logic cells",
    "ICESTORM_RAM": "block RAMs",
    "TRELLIS_COMB": "LUT4s",
    "TRELLIS_FF": "flip-flops",
    "DP16KD": "block RAMs",
}


@dataclass(frozen=True)
class Part:
    name: str
    synthesis: str
    arguments: str
    cells: dict[str, str]  # by Yosys's name, what to call them


PARTS = {
    "ecp5": Part(
        "ECP5-85F, speed grade 8",
        "synth_ecp5 -nobram",
        "--85k --speed 8 --package CABGA756",
        {"LUT4": "LUT4s", "CCU2C": "carry cells", "TRELLIS_FF": "flip-flops"},
    ),
    "ice40": Part(
        "iCE40 UP5K",
        "synth_ice40 -dsp -nobram",
        "--up5k --package sg48",
        {"SB_LUT4": "LUT4s", "SB_CARRY": "carry cells", "SB_DFF": "flip-flops"},
    ),
}


def run(family: str, arguments: Sequence[str], folder: Path) -> dict[str, Any]:
    """Its report, whether or not timing is met."""
    tool, report = f"nextpnr-{family}", folder / "nextpnr.json"
    report.unlink(missing_ok=True)
    words = [word for word in arguments if word != "--quiet"]  # which would hide what is too large
    words += ["--timing-allow-fail", "--report", report.name]
    try:
        process.run(tool, yowasp.command(f"nextpnr_{family}", tool) + words, folder)
    except process.ToolError as error:
        check_fit(error.log)
        raise
    return json.loads(report.read_bytes())


def check_fit(log: str) -> None:
    """Raise if the log shows that the device is too small."""
    remedy = "Compile it with fewer --luts, or choose a larger device."
    for kind, *counts in re.findall(r"^Info:\s+(\w+):\s+(\d+)/\s*(\d+)\s+\d+%", log, re.MULTILINE):
        used, there = map(int, counts)
        if used > there:
            raise CrcError(
                f"The design does not fit: with the logic around it, it needs {used:,} "
                f"{SITES.get(kind, kind)}, which is {used - there:,} more than the device's "
                f"{there:,}. {remedy}"
            )
    if "Unable to place cell" in log or "Failed to expand region" in log:
        raise CrcError(
            f"The design does not fit: nextpnr finds no place for all its cells. {remedy}"
        )
