"""The visible sheets of an xlsx file, as tables."""

import io
import re
from zipfile import ZipFile

import fastexcel

from lookahead.errors import InputError
from lookahead.logs.limits import MOST_CELLS_OF_A_SHEET
from lookahead.logs.settings import Columns
from lookahead.logs.sources import Source, limit_members
from lookahead.logs.table import HEAD_ROWS, Table, find_header, table_of

# Only a sheet that reaches past column Z can pass the limit, so only such cells are sought.
FAR_VALUE = re.compile(rb'<c r="([A-Z]{2,3})\d+"[^>/]*>')
ROW = re.compile(rb'<row r="(\d{1,9})"')


def sheets_of(source: Source, columns: Columns) -> list[Table]:
    content = source.content()
    with ZipFile(io.BytesIO(content)) as archive:
        limit_members(archive, source.name, len(content))
        for member in archive.namelist():
            _limit_cells(source.name, archive.read(member))
    book, tables = fastexcel.read_excel(content), []
    for name in book.sheet_names:
        sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
        if sheet.visible == "visible" and sheet.height:
            frame = sheet.to_polars()
            head = [tuple(map(str.strip, row)) for row in frame[:HEAD_ROWS].fill_null("").rows()]
            top = find_header(head, columns)
            place = f'{source.name}, sheet "{name}"'
            tables.append(table_of(place, frame[top + 1 :], head[top], first_row=top + 2))
    if not tables:
        raise InputError(f"{source.name} is empty.")
    return tables


def _limit_cells(name: str, sheet: bytes) -> None:
    """fastexcel makes room for every empty cell too, and ends the process if it cannot."""
    if not (columns := FAR_VALUE.findall(sheet)):
        return
    last = max(columns, key=lambda letters: (len(letters), letters)).decode()
    width = sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(last)))
    height = max(map(int, ROW.findall(sheet)), default=0)
    if width * height > MOST_CELLS_OF_A_SHEET:
        raise InputError(
            f"{name}: a sheet reaches column {last} and row {height:,}, past the limit of "
            f"{MOST_CELLS_OF_A_SHEET:,} cells. Delete any stray value, or save it as CSV."
        )
