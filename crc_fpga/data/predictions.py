"""Predictions as a CSV file."""

import csv
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import numpy as np

from crc_model.errors import CrcError

from .cells import is_number

_CHUNK = 50_000  # rows formatted at a time, to bound memory


def write_predictions(
    path: Path, names: Sequence[str], rows: np.ndarray | Sequence[str | int]
) -> None:
    """Write a header, then a row per sample at full precision or a label per sequence."""
    try:
        with _replacing(path) as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(map(_inert, names))
            if isinstance(rows, np.ndarray) and rows.ndim == 2:
                for start in range(0, len(rows), _CHUNK):
                    columns = [map(repr, c) for c in rows[start : start + _CHUNK].T.tolist()]
                    file.write("\n".join(map(",".join, zip(*columns, strict=True))) + "\n")
            else:
                writer.writerows([_inert(str(label))] for label in rows)
    except OSError as error:
        raise CrcError(
            f"Cannot write {path}: {error.strerror}. Name a file in a folder you can write to."
        ) from None


def _inert(text: str) -> str:
    """Keep a spreadsheet from running the text as a formula. A lone sign is none."""
    formula = len(text) > 1 and text.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{text}" if formula and not is_number(text) else text


@contextmanager
def _replacing(path: Path) -> Iterator[TextIO]:
    """A file that takes the place of `path` only once it is whole."""
    if path.exists() and not path.is_file():  # a pipe or /dev/stdout must not be replaced
        with path.open("w", encoding="utf-8", newline="") as file:
            yield file
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("x", encoding="utf-8", newline="") as file:
            yield file
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
