"""The size of a core by Yosys, in UltraScale+ fabric with no RAM. A DSP block is only for ``*``."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from crc_model.circuit import Cost
from crc_model.support.errors import CrcError

from . import yowasp
from .names import check_identifier
from .process import folder_of, run

SYNTHESIS = "synth_xilinx -family xcup -abc9 -nobram -nolutram -nowidelut -noiopad -noclkbuf"
KINDS = ("LUT", "INV", "SRL"), ("FD",), ("CARRY",), ("DSP",)  # the cells in each field of a Size
FREE = ("MUXF", "$scopeinfo")


@dataclass(frozen=True)
class Size:
    """Inverters and shift registers count as LUTs."""

    luts: int
    flip_flops: int
    carries: int
    dsps: int = 0

    @property
    def budget(self) -> int:
        return Cost(self.luts, self.flip_flops).budget


def for_lattice(synthesis: str, start: str = "") -> list[str]:
    """A ``synth_ice40`` or ``synth_ecp5`` command, with the wires cut into bits before ABC9.

    Yosys 0.72 lifts the gates out for ABC9, and meanwhile ties their bits of a wire whose other
    bits stay driven to one constant z. That joins all such bits for good: they come back as one
    net with several drivers, or with no word as x. A wire of one bit is never partly driven.
    """
    return [f"{synthesis} -run {start}:map_luts", "splitnets", f"{synthesis} -run map_luts:"]


def run_script(
    script: list[str], folder: Path, meanwhile: Callable[[], None] = lambda: None
) -> None:
    command = [*yowasp.command("yosys", "yosys"), "-q", "-p", "; ".join(script)]
    run("Yosys", command, folder, meanwhile)


def measure(verilog: str, top: str, meanwhile: Callable[[], None] = lambda: None) -> Size:
    """`meanwhile` fills the wait."""
    check_identifier(top)
    script = [
        "read_verilog -sv core.v",
        f"hierarchy -check -top {top}",
        "proc; flatten; opt",
        SYNTHESIS,
        "tee -q -o cells.json stat -json",
    ]
    with folder_of({"core.v": verilog}) as folder:
        run_script(script, folder, meanwhile)
        cells = json.loads((folder / "cells.json").read_bytes())["design"]["num_cells_by_type"]
    if other := [cell for cell in cells if not cell.startswith(sum(KINDS, FREE))]:
        raise CrcError(f"The Verilog maps to {', '.join(other)} cells, which have no LUT count.")
    return Size(*(sum(n for cell, n in cells.items() if cell.startswith(kind)) for kind in KINDS))
