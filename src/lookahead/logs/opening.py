"""From a file to its tables, by the kind of file."""

import io
import json
import lzma
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from zipfile import BadZipFile, ZipFile

import fastexcel
import polars as pl
import pyarrow as pa
import pyarrow.parquet

from lookahead.errors import InputError
from lookahead.logs.blocks import block_table
from lookahead.logs.delimited import delimited_table
from lookahead.logs.settings import LogSettings
from lookahead.logs.sources import Source, limit_members
from lookahead.logs.table import HEAD_ROWS, Table, find_header, table_of
from lookahead.logs.text import Text, encoding_of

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
        return _sheets(source, settings)
    if suffix in (".xls", ".ods", ".numbers", ".zip", ".tar", ".tgz", ".7z", ".rar"):
        raise InputError(f"{source.name} cannot be read. Unpack it, or save it as CSV or xlsx.")
    text = Text(source, settings.encoding or encoding_of(source))
    head = list(islice(text.lines(), HEAD_ROWS))
    if not (start := "".join(head).lstrip()):
        raise InputError(f"{source.name} is empty.")
    if suffix in (".jsonl", ".ndjson", ".json"):
        return [_json(text, is_array=start.startswith("["))]
    return [block_table(text, head) or delimited_table(text, head, settings.columns)]


def _content(source: Source) -> bytes:
    with source.open() as stream:
        return stream.read()


def _parquet(source: Source) -> Table:
    def batches(positions: Sequence[int]) -> Iterator[pa.Table]:
        names = [header[at] for at in positions]
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(_content(source)))
        for batch in file.iter_batches(2**20, columns=names):
            yield pa.table(batch.select(names)).rename_columns(list(map(str, positions)))

    top = pl.read_parquet(_content(source), n_rows=1)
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


def _sheets(source: Source, settings: LogSettings) -> list[Table]:
    content = _content(source)
    limit_members(ZipFile(io.BytesIO(content)), source.name, len(content))
    book = fastexcel.read_excel(content)
    tables = []
    for name in book.sheet_names:
        sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
        if sheet.visible != "visible" or not sheet.height:
            continue
        frame = sheet.to_polars()
        head = [
            tuple(cell.strip() for cell in row) for row in frame[:HEAD_ROWS].fill_null("").rows()
        ]
        top = find_header(head, settings.columns)
        tables.append(
            table_of(f'{source.name}, sheet "{name}"', frame[top + 1 :], head[top], top + 2)
        )
    if not tables:
        raise InputError(f"{source.name} is empty.")
    return tables
