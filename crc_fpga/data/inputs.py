"""A source as the inputs of a design that is already trained."""

from collections.abc import Sequence

import numpy as np

from crc_model.errors import CrcError

from .source import Layout, Source
from .table import Table, listing


def read_inputs(
    source: str, names: Sequence[str], *, classifier: bool, layout: Layout | None = None
) -> list[np.ndarray]:
    """Every row of the columns `names`, as a (time, channels) array per series or sequence."""
    origin = Source.of(source, layout)
    if layout is None and classifier and len(names) == 1 and origin.kind in ("table", "npy"):
        found = origin.read("sequences", labelled=None)
    else:
        found = origin.read(layout)
    if isinstance(found, Table):
        return found.take(_match(found, names, exact=classifier))
    if classifier or origin.kind != "ucr" or layout == "sequences":
        table = Table.of(origin.name, found.x)
        return table.take(_match(table, names, exact=classifier))
    raise CrcError(
        f"{source} is named like a file of labelled sequences, but the design is not a "
        "classifier. Pass --layout series or --layout sequences to say which it holds."
    )


def _match(table: Table, names: Sequence[str], *, exact: bool) -> list[int]:
    """The columns to feed. With `exact`, a source without names may have no channel to spare."""
    if table.named:
        return [table.find(name) for name in names]
    by_name = [table.find(name) for name in names] if set(names) <= set(table.names) else None
    if len(table.names) == len(names):
        return by_name or list(range(len(names)))
    if not exact:
        signals = table.signals()
        if len(signals) != len(names):
            if by_name:
                return by_name
        elif by_name is None or sorted(by_name) == signals:
            return by_name or signals
    raise CrcError(
        f"{table.source} has {len(table.names)} unnamed columns or channels, and the design takes "
        f"{len(names)}: {listing(names)}. Add a header with those names, or keep just those."
    )
