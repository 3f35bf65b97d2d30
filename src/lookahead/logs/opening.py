"""From a file to its tables, by the kind of file."""

import io
import json
import lzma
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from zipfile import BadZipFile

import fastexcel
import polars as pl
import pyarrow as pa
import pyarrow.parquet

from lookahead.errors import InputError
from lookahead.logs.blocks import block_table
from lookahead.logs.delimited import delimited_table
from lookahead.logs.settings import LogSettings
from lookahead.logs.sources import Source, limit_unpacked
from lookahead.logs.table import HEAD_ROWS, Table, table_of
from lookahead.logs.text import Text, encoding_of
from lookahead.logs.workbooks import sheets_of

SHORTEST_ROW = len("1,1,1\n")
DAMAGE = (
    *(OSError, EOFError, UnicodeError, NotImplementedError, BadZipFile, zlib.error, lzma.LZMAError),
    *(pa.ArrowException, pl.exceptions.PolarsError, fastexcel.FastExcelError),
)


@contextmanager
def refusing_damage(name: str) -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        raise InputError(f"{name} cannot be read: {cause.rstrip('.')}.") from None


def tables_in(source: Source, settings: LogSettings) -> list[Table]:
    suffix = source.file.suffix.lower()
    if suffix in (".parquet", ".pq"):
        return [_parquet(source)]
    if suffix in (".xlsx", ".xlsm"):
        return sheets_of(source, settings.columns)
    if suffix in (".xls", ".ods", ".numbers", ".zip", ".tar", ".tgz", ".7z", ".rar"):
        raise InputError(f"{source.name} cannot be read. Unpack it, or save it as CSV or xlsx.")
    text = Text(source, settings.encoding or encoding_of(source))
    head = list(islice(text.lines(), HEAD_ROWS))
    if not (start := "".join(head).lstrip()):
        raise InputError(f"{source.name} is empty.")
    if suffix in (".jsonl", ".ndjson", ".json"):
        return [_json(text, is_array=start.startswith("["))]
    return [block_table(text, head) or delimited_table(text, head, settings.columns)]


def _parquet(source: Source) -> Table:
    def batches(positions: Sequence[int]) -> Iterator[pa.Table]:
        names = [header[at] for at in positions]
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(source.content()))
        for batch in file.iter_batches(2**20, columns=names):
            yield pa.table(batch.select(names)).rename_columns(list(map(str, positions)))

    content = source.content()
    rows = pyarrow.parquet.read_metadata(pa.BufferReader(content)).num_rows
    limit_unpacked(source.name, rows * SHORTEST_ROW, len(content))
    top = pl.read_parquet(content, n_rows=1)
    header = tuple(top.columns)
    first_row = [str(cell) for row in top.rows() for cell in row]
    return Table(source.name, header, first_row, batches, lambda row: f"row {row + 1}")


def _json(text: Text, is_array: bool) -> Table:
    content = io.BytesIO()
    content.writelines(line.encode() for line in text.lines())
    content.seek(0)
    try:
        frame = (pl.read_json if is_array else pl.read_ndjson)(content, infer_schema_length=None)
    except pl.exceptions.PolarsError:
        for number, line in enumerate(() if is_array else text.lines(), 1):
            _verify_json(text, number, line)
        raise
    return table_of(text.source.name, frame, frame.columns)


def _verify_json(text: Text, number: int, line: str) -> None:
    try:
        json.dumps(json.loads(line.strip() or "{}"), allow_nan=False)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "write null for NaN")
        raise text.fault(number, f"this is not a JSON object ({cause}).") from None
