"""Which reader a file or a built-in name needs."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from crc_model.errors import CrcError

from . import npy
from .built_in import BUILT_IN, SEQUENCES, SERIES
from .delimited import read_table
from .limits import check_size
from .sequences import Sequences, read_row_sequences
from .table import Table
from .uea import read_ts

Layout = Literal["series", "sequences"]


@dataclass(frozen=True)
class Source:
    name: str
    kind: Literal["built-in", "ts", "npy", "ucr", "table"]

    @classmethod
    def of(cls, name: str, layout: Layout | None) -> "Source":
        if layout not in (None, "series", "sequences"):
            raise CrcError(f"There is no layout '{layout}'. Use series or sequences.")
        path = Path(name)
        with _opening(name):
            # A file wins over a built-in set. A folder, likely an earlier output, does not.
            if name.lower() in BUILT_IN and not path.is_file():
                return cls(name.lower(), "built-in")
            if path.is_dir():
                raise CrcError(f"'{name}' is a folder. Name a data file in it.")
            if not path.exists():
                raise CrcError(
                    f"There is no file '{name}'. Check the path, or name a built-in set: "
                    f"{', '.join(BUILT_IN)}."
                )
            check_size(name, path.stat().st_size)
        if path.suffix.lower() == ".npy":
            return cls(name, "npy")
        if path.name.lower().endswith((".ts", ".ts.gz")):
            return cls(name, "ts")
        archived = re.search(r"_(TRAIN|TEST)(?i:\.(tsv|txt)(\.gz)?)$", path.name)
        return cls(name, "ucr" if archived else "table")

    def read(self, layout: Layout | None, *, labelled: bool | None = True) -> Table | Sequences:
        """In `layout`, or else in the source's own. `labelled` is for a sequence per row."""
        with _opening(self.name):
            found = self._read(layout, labelled)
        if isinstance(found, Sequences) and layout == "series":
            return Table.of(self.name, found.x)
        return found

    def _read(self, layout: Layout | None, labelled: bool | None) -> Table | Sequences:
        path = Path(self.name)
        match self.kind, layout:
            case "built-in", _ if self.name in SEQUENCES:
                return SEQUENCES[self.name]()
            case "built-in", "sequences":
                return Sequences([SERIES[self.name].make()], None)
            case "built-in", _:
                return Table.of(self.name, [SERIES[self.name].make()], SERIES[self.name].names)
            case "ts", _:
                return read_ts(path)
            case "npy", "sequences":
                return npy.read_sequences(path, labelled=labelled)
            case "npy", _:
                return Table.of(self.name, npy.read_series(path))
            case ("ucr", None) | (_, "sequences"):
                return read_row_sequences(path, labelled=labelled)
            case _:
                return read_table(path)


@contextmanager
def _opening(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CrcError(
            f"Cannot read {name}: {error.strerror}. Check the path and its permissions."
        ) from None
