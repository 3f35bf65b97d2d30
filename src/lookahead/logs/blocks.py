"""Files with a block of lines for each pupil, as knowledge-tracing benchmarks pass them round."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice

import pyarrow as pa

from lookahead.logs.formats import BLOCKS
from lookahead.logs.table import Table
from lookahead.logs.text import Text

PUPILS_IN_A_BATCH = 2_000
ABSENT = ["NA"]

Line = tuple[int, list[str]]


def block_table(text: Text, head: list[str]) -> Table | None:
    """The file with a row of lists for each pupil, or None if it is not made of blocks."""
    lines = [cells for _, cells in _lines(head)]
    header = max(BLOCKS, key=partial(_lines_that_fit, lines))
    if not _lines_that_fit(lines, header):
        return None
    batches, place = partial(_batches, text, header), partial(_place, text, len(header))
    return Table(text.source.name, header, [], batches, place, text.encoding)


def _lines_that_fit(lines: list[list[str]], header: tuple[str, ...]) -> int:
    done = 0
    while _fits(lines[done : done + len(header)], header):
        done += len(header)
    return done


def _lines(lines: Iterable[str]) -> Iterator[Line]:
    for number, line in enumerate(lines, 1):
        if line := line.strip().rstrip(","):
            yield number, line.split(",")


def _fits(block: Sequence[list[str]], header: tuple[str, ...]) -> bool:
    if len(block) != len(header):
        return False
    lengths = {len(cells) for cells in block[1:] if cells != ABSENT}
    answers = set(block[header.index("responses")])
    opens = len(block[0]) <= 2 and block[0][-1 if len(header) == 6 else 0].isdecimal()
    return opens and len(lengths) == 1 and answers <= {"0", "1"}


def _batches(text: Text, header: tuple[str, ...], positions: Sequence[int]) -> Iterator[pa.Table]:
    rows = _rows(text, header)
    while batch := list(islice(rows, PUPILS_IN_A_BATCH)):
        yield pa.table({str(at): [row[at] for row in batch] for at in positions})


def _rows(text: Text, header: tuple[str, ...]) -> Iterator[list[str]]:
    lines = _lines(text.lines())
    while block := list(islice(lines, len(header))):
        (line, opening), *lists = block
        if not _fits([cells for _, cells in block], header):
            complaint = f"a pupil needs {len(header)} lines, whose lists are equally long."
            raise text.fault(line, f"{complaint} Is the file cut short?")
        # Six lines open with id and length, four with index and id, and some with a length alone.
        pupil = opening[0 if len(header) == 6 else -1]
        if len(opening) == 1:
            pupil = f"{text.source.file.stem} {line}"
        yield [pupil, *("" if cells == ABSENT else ",".join(cells) for _, cells in lists)]


def _place(text: Text, size: int, row: int) -> str:
    line, _ = next(islice(_lines(text.lines()), row * size, None))
    return f"the pupil from line {line}"
