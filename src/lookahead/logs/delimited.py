"""CSV and its dialects. Arrow reads the rows; the slower csv module says where a fault is."""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any

import pyarrow as pa
import pyarrow.csv

from lookahead.errors import InputError
from lookahead.logs.formats import never_quotes
from lookahead.logs.lending import lent
from lookahead.logs.limits import LONGEST_LINE
from lookahead.logs.settings import Columns
from lookahead.logs.table import Table, find_header
from lookahead.logs.text import SET_ENCODING, Text

SEPARATORS = "\t;|,"  # A header that holds two of them is split by the earlier.

csv.field_size_limit(LONGEST_LINE)


def delimited_table(text: Text, head: list[str], columns: Columns) -> Table:
    top = find_header(map(_cells, head), columns)
    header, separator = _cells(head[top]), _separator(head[top])
    quoted = head[top].startswith('"') or separator != "\t" or not never_quotes(header)
    rows = csv.reader(head[top + 1 :], delimiter=separator, quoting=_quoting(quoted))
    first_row = next((row for row in rows if "".join(row).strip()), [])
    # Some systems end every row with a separator but not the header, or the other way round.
    spare = [*header[len(first_row) :], *first_row[len(header) :]]
    body = _Body(text, top + 1, len(first_row if spare == [""] else header), separator, quoted)
    return Table(text.source.name, header, first_row, body.batches, body.place, text.encoding)


def _quoting(quoted: bool) -> Any:
    return csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE


@lru_cache
def _separator(line: str) -> str:
    sniffer = csv.Sniffer()
    sniffer.preferred = list(SEPARATORS)
    try:
        return sniffer.sniff(line[:2000].strip("\n"), SEPARATORS).delimiter
    except csv.Error:  # The line is a single cell.
        return ","


def _cells(line: str) -> tuple[str, ...]:
    cells = next(csv.reader([line], delimiter=_separator(line), skipinitialspace=True))
    return tuple(map(str.strip, cells))


@dataclass(frozen=True)
class _Body:
    """The rows below a header."""

    text: Text
    lines_above: int
    width: int
    separator: str
    quoted: bool

    def batches(self, positions: Sequence[int]) -> Iterator[pa.Table]:
        wanted = pa.schema((str(position), pa.string()) for position in positions)
        quotes_verified = False
        try:
            with self.text.source.open() as stream:
                for batch in self._reader(stream, {*positions, self.width - 1}):
                    # A quote left open swallows lines, and in the last column keeps the width.
                    if not quotes_verified and any(map(_holds_line_break, batch.columns)):
                        self._verify(positions)
                        quotes_verified = True
                    yield pa.table(batch.select(wanted.names).cast(wanted))
        except (pa.ArrowInvalid, UnicodeError) as error:
            if self._verify(positions):
                raise InputError(f"{self.text.source.name} cannot be read: {error}") from None

    def place(self, row: int) -> str:
        lines = (line for line, cells in self._rows(strict=False) if len(cells) == self.width)
        return f"line {next(islice(lines, row, None))}"

    def _reader(self, stream: object, positions: set[int]) -> pa.RecordBatchReader:
        types = {str(position): pa.binary() for position in positions}
        return pyarrow.csv.open_csv(
            lent(stream),
            pyarrow.csv.ReadOptions(
                column_names=[str(position) for position in range(self.width)],
                skip_rows=self.lines_above,
                encoding=self.text.encoding,
                block_size=LONGEST_LINE,
            ),
            pyarrow.csv.ParseOptions(
                delimiter=self.separator,
                quote_char=self.quoted and '"',
                newlines_in_values=self.quoted,
                invalid_row_handler=lent(
                    lambda row: "skip" if self._is_blank(row.text) else "error"
                ),
            ),
            pyarrow.csv.ConvertOptions(include_columns=list(types), column_types=types),
        )

    def _is_blank(self, line: str) -> bool:
        return not line.replace(self.separator, "").strip()

    def _rows(self, strict: bool) -> Iterator[tuple[int, list[str]]]:
        """The cells of each row, with the line on which it starts."""
        lines = islice(self.text.lines(), self.lines_above, None)
        quoting = _quoting(self.quoted)
        reader = csv.reader(lines, delimiter=self.separator, quoting=quoting, strict=strict)
        line = self.lines_above + 1
        try:
            for cells in reader:
                yield line, cells
                line = self.lines_above + reader.line_num + 1
        except csv.Error:
            complaint = "a quote is opened and not closed. Is the file cut short?"
            raise self.text.fault(line, complaint) from None

    def _verify(self, positions: Sequence[int]) -> bool:
        """Refuse the first faulty row, or else say whether there are rows at all."""
        has_rows = False
        for line, cells in self._rows(strict=True):
            if self._is_blank("".join(cells)):
                continue
            has_rows = True
            if len(cells) != self.width:
                cause = "Is the file cut short?"
                if len(cells) > self.width:
                    cause = f"A value that holds {self.separator!r} needs quotes around it."
                complaint = f"the table has {self.width} columns, but this row has {len(cells)}."
                raise self.text.fault(line, f"{complaint} {cause}")
            if any("\ufffd" in cells[position] for position in positions):
                raise self.text.fault(line, f"this is not {self.text.encoding}. {SET_ENCODING}")
        return has_rows


def _holds_line_break(column: pa.Array) -> bool:
    _, _, values = column.buffers()
    return values is not None and any(end in values.to_pybytes() for end in (b"\n", b"\r"))
