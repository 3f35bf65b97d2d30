"""Reading every table of every file, a batch at a time."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa

from lookahead.errors import InputError
from lookahead.logs.formats import FORMATS, PLAIN, plain_name
from lookahead.logs.layout import Layout, NotALogError, layout_of
from lookahead.logs.ledger import Ledger, quoted
from lookahead.logs.opening import refusing_damage, tables_in
from lookahead.logs.rows import rows_of
from lookahead.logs.settings import LogSettings
from lookahead.logs.sources import Source, sources_in
from lookahead.logs.table import Table
from lookahead.progress import progress

ROWS_IN_A_BATCH = 500_000
COMPANIONS = {name for known in FORMATS for name in known.companions}
DATE = r"\d{1,4}[-/.]\d\d?[-/.]\d{2,4}"


@dataclass
class Pile:
    """Tables with one header. Small ones wait for each other: EdNet has 784,309."""

    layout: Layout
    first_name: str
    files: int = 0
    encodings: set[str] = field(default_factory=set)
    waiting: list[pa.Table] = field(default_factory=list)
    waiting_rows: int = 0
    rows: list[pl.DataFrame] = field(default_factory=list)

    def add(self, batch: pa.Table, settings: LogSettings, ledger: Ledger) -> None:
        if self.waiting and batch.schema != self.waiting[0].schema:
            self.flush(settings, ledger)
        self.waiting.append(batch)
        self.waiting_rows += len(batch)
        if self.waiting_rows >= ROWS_IN_A_BATCH:
            self.flush(settings, ledger)

    def flush(self, settings: LogSettings, ledger: Ledger) -> None:
        if self.waiting:
            batch = pl.DataFrame(pa.concat_tables(self.waiting).combine_chunks())
            self.waiting, self.waiting_rows = [], 0
            self.rows.append(rows_of(batch, self.layout, settings, ledger))


def gather(files: Sequence[Path], settings: LogSettings, ledger: Ledger) -> list[Pile]:
    piles: dict[tuple[str, ...], Pile] = {}
    for file in progress(files, "files"):
        with refusing_damage(str(file)):
            sources = list(sources_in(file))
        for source in sources:
            with refusing_damage(source.name):
                for table, pile in _piled(source, piles, settings, ledger):
                    _read(source, table, pile, settings, ledger)
    for pile in piles.values():
        with refusing_damage(pile.first_name):
            pile.flush(settings, ledger)
    return list(piles.values())


def _piled(
    source: Source, piles: dict[tuple[str, ...], Pile], settings: LogSettings, ledger: Ledger
) -> Iterator[tuple[Table, Pile]]:
    """A workbook may have sheets that are no logs, as long as one is."""
    tables, others = tables_in(source, settings), []
    is_companion = source.file.stem in COMPANIONS
    for table in tables:
        try:
            if table.header not in piles:
                layout = layout_of(table.name, table.header, settings.columns)
                _refuse_unclaimed_times(table, layout, settings)
                piles[table.header] = Pile(layout, table.name)
        except InputError as error:
            if not (is_companion or isinstance(error, NotALogError)):
                raise
            others.append(error)
        else:
            yield table, piles[table.header]
    if len(others) == len(tables) and not is_companion:
        raise others[0]
    if others:
        what = source.file.name if is_companion else f"{len(others)} of a workbook's sheets"
        ledger.notes.append(f"Left out, as it holds no answers: {what}.")


def _read(source: Source, table: Table, pile: Pile, settings: LogSettings, ledger: Ledger) -> None:
    layout, file, done = pile.layout, ledger.enter(table.name, table.place), 0
    pile.files += 1
    pile.encodings |= {table.encoding} if table.encoding else set()
    for batch in table.batches(layout.used):
        count = len(batch)
        batch = batch.append_column("file", pa.array(np.full(count, file, dtype=np.uint32)))
        batch = batch.append_column("row", pa.array(np.arange(done, done + count, dtype=np.uint32)))
        if layout.format.pupil_is_file and "pupil" not in layout.positions:
            batch = batch.append_column("pupil", pa.repeat(source.file.stem, count))
        pile.add(batch, settings, ledger)
        done += count


def _refuse_unclaimed_times(table: Table, layout: Layout, settings: LogSettings) -> None:
    """File order would silently stand in for times whose column has a name that we do not know."""
    if layout.format is not PLAIN or "time" in layout.positions or settings.columns.time == []:
        return
    for at, (name, cell) in enumerate(zip(table.header, table.first_row, strict=False)):
        is_timely = re.search("time|date|when", plain_name(name))
        pattern = rf"{DATE}|1\d{{9}}" if is_timely else rf"{DATE}[T, ]+\d\d?:\d\d"
        if at not in layout.used and re.match(pattern, cell.strip()):
            raise InputError(
                f"{table.name}: {quoted(name)} holds times, but its name does not say that they "
                "are the answers'. Set logs.columns.time in params.yaml to that name, or to [] "
                "if the file's order is the answers' order."
            )
