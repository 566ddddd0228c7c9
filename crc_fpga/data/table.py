"""Series with named columns, whatever they were read from."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from crc_model.errors import CrcError

from .limits import check_channels

_CALENDAR = re.compile(
    r"(date|time|date.?time|time.?stamp|year|month|week|day|hour|minute|unnamed: 0)( ?[(\[].*)?"
)
_COUNTER = re.compile(r"date|time|epoch|index|^(t|n|i|id|idx|no|row|step|sample|#)$")


@dataclass(frozen=True)
class Table:
    source: str
    names: tuple[str, ...]
    named: bool  # False if the names are only positions
    # A column of all series, end to end. Parsed on demand, so an unused one may hold anything.
    column: Callable[[int], np.ndarray]
    numeric: tuple[int, ...]
    lengths: tuple[int, ...]  # of each series
    remarks: tuple[str, ...] = ()

    @classmethod
    def of(cls, source: str, series: Sequence[np.ndarray], names: Sequence[str] = ()) -> "Table":
        """From a (time, channels) array per series."""
        values = np.concatenate(series)
        columns = tuple(range(values.shape[1]))
        check_channels(source, len(columns))
        shown = tuple(names) or tuple(map(column_name, columns))
        lengths = tuple(map(len, series))
        return cls(source, shown, bool(names), lambda i: values[:, i], columns, lengths)

    def find(self, name: str) -> int:
        found = [i for i, own in enumerate(self.names) if own == name]
        found = found or [i for i, own in enumerate(self.names) if _fold(own) == _fold(name)]
        if not found:
            raise CrcError(
                f"{self.source} has no column '{name}'. Its columns are {listing(self.names, 20)}"
                f"{'' if self.named else ' (it has no header)'}. Correct the name or the header."
            )
        if len(found) > 1:
            raise CrcError(f"{self.source} has {len(found)} columns named '{name}'. Rename them.")
        return found[0]

    def take(self, columns: Sequence[int]) -> list[np.ndarray]:
        """A (time, columns) array per series."""
        values = np.column_stack([self.column(i) for i in columns])
        return np.split(values, np.cumsum(self.lengths[:-1], dtype=int))

    def signals(self) -> list[int]:
        """The numeric columns that hold values, other than dates and row numbers."""
        columns = [i for i in self.numeric if not _CALENDAR.fullmatch(_fold(self.names[i]))]
        columns = [i for i in columns if not np.isnan(self.column(i)).all()]
        return [i for i in columns if not self._counts_rows(i)] or columns[-1:]

    def _counts_rows(self, i: int) -> bool:
        values = self.column(i)[: self.lengths[0]]
        steps = np.diff(values[~np.isnan(values)] / 2)  # halved, so that no step overflows
        if _COUNTER.search(_fold(self.names[i])) and (steps >= 0).all():
            return True
        # Time under any name, or none, rises evenly or stands first.
        rises = len(steps) > 1 and (steps > 0).all()
        return bool(rises and (i == 0 or np.allclose(steps, steps[0], rtol=1e-6, atol=0)))


def column_name(index: int) -> str:
    return f"col{index + 1}"


def listing(names: Sequence[str], most: int = 8) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def _fold(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
