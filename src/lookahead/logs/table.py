"""One table of a file, whatever the kind of file."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import polars as pl
import pyarrow as pa

from lookahead.logs.layout import roles_named_in
from lookahead.logs.settings import Columns

HEAD_ROWS = 50


@dataclass(frozen=True)
class Table:
    name: str  # As messages give it.
    header: tuple[str, ...]
    first_row: Sequence[str]
    # The columns at some positions, each named by its position.
    batches: Callable[[Sequence[int]], Iterator[pa.Table]]
    place: Callable[[int], str]  # Where the user finds the row with this index.
    encoding: str | None = None


def table_of(name: str, frame: pl.DataFrame, header: Sequence[str], first_row: int = 1) -> Table:
    """A table that is already in memory."""

    def batches(positions: Sequence[int]) -> Iterator[pa.Table]:
        columns = frame.select(pl.nth(at).alias(str(at)) for at in positions)
        yield columns.cast({pl.Int128: pl.String}).to_arrow()  # Arrow has no integers so long.

    first = [str(cell) for row in frame.head(1).rows() for cell in row]
    return Table(name, tuple(header), first, batches, lambda row: f"row {row + first_row}")


def find_header(rows: Iterable[tuple[str, ...]], columns: Columns) -> int:
    """The row that names most roles, since titles and export details may stand above it."""
    best, most = 0, (0, False)
    for number, cells in enumerate(rows):
        roles = roles_named_in(cells, columns)
        if roles >= 3:
            return number
        if (score := (roles, sum(map(bool, cells)) > 1)) > most:
            best, most = number, score
    return best
