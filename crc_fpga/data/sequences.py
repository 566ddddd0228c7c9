"""Sequences to classify, and the UCR archive's layout of one in each row."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import mode

import numpy as np

from crc_model.errors import CrcError

from .cells import MISSING, decimal_mark, is_number, is_quantity, to_floats
from .rows import Rows, counts_up, read_rows, trimmed


@dataclass(frozen=True)
class Sequences:
    x: list[np.ndarray]  # (time, channels) each
    labels: list[str] | list[int] | None


def read_row_sequences(path: Path, *, labelled: bool | None) -> Sequences:
    """A sequence per row, after its label. With `labelled=None`, the values tell if it has one."""
    rows = _without_header(read_rows(path))
    decimal = decimal_mark(cell for cells in rows.sample() for cell in cells[:100])
    width = mode(rows.widths())
    if labelled is None and width == 2:  # far likelier to be time and value
        raise CrcError(
            f"{path} has two columns, and a classifier expects a sequence per row. "
            "Pass --layout series if it is one sequence, with a row per time step."
        )
    firsts, rests = zip(*(_row(rows, i, width, decimal) for i in range(len(rows))), strict=True)
    values = np.array(rests)
    if all(is_number(cell) or cell in MISSING for cell in firsts) and labelled is None:
        both = np.column_stack([to_floats(firsts, rows.where, decimal), values])
        if not starts_with_labels(path, both):
            return Sequences(unpadded(both, rows.where), None)
    return Sequences(unpadded(values, rows.where), list(firsts))


def starts_with_labels(path: Path, values: np.ndarray) -> bool:
    """Whether rows of numbers start with a class: a whole number ahead of fractions."""
    fractional = values % 1 > 0
    if not fractional.any():
        raise CrcError(
            f"{path}: each row's first number may be a label or a sample. "
            "Put a label (any will do) first in each row, and pass --layout sequences."
        )
    return not fractional[:, 0].any()


def unpadded(values: np.ndarray, where: Callable[[int], str]) -> list[np.ndarray]:
    """Each row as a one-channel sequence, without the NaNs that pad it."""
    present = ~np.isnan(values)
    if not present.any(axis=1).all():
        raise CrcError(
            f"{where(int(present.any(axis=1).argmin()))} has a label and no values. Delete it, "
            "or pass --layout series if the file has a row per time step."
        )
    ends = values.shape[1] - present[:, ::-1].argmax(axis=1)
    return [row[:end, None] for row, end in zip(values, ends, strict=True)]


def _without_header(rows: Rows) -> Rows:
    for start in range(len(rows)):
        values = trimmed(rows.cells(start)[1:])
        if rows.texts[start].startswith("# "):
            continue
        if any(map(is_quantity, values)) or (values and MISSING.issuperset(values)):
            heading = rows.cells(start)[0].lower() in ("", "label", "class", "target", "y")
            numbered = heading and (counts_up(values) or counts_up(["0", *values]))
            return rows.after(start + (numbered and start + 1 < len(rows)))
    raise CrcError(
        f"{rows.path} has no row with a label followed by numbers. "
        "Pass --layout series if it has a row per time step."
    )


def _row(rows: Rows, row: int, width: int, decimal: str) -> tuple[str, np.ndarray]:
    cells = rows.cells(row)
    if len(cells) < width or any(cells[width:]):
        raise CrcError(
            f"{rows.where(row)}: expected {width} cells, found {len(cells)}. "
            "Pad shorter sequences with NaN, and delete lines that are not data."
        )
    return cells[0], to_floats(
        cells[1:width], lambda i: f"{rows.where(row)}, column {i + 2}", decimal
    )
