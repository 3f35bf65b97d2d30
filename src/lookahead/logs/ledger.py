"""Where each row came from, and what became of it."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NoReturn

import polars as pl

from lookahead.errors import InputError


@dataclass
class Ledger:
    """Rows carry the columns `file`, an index into these lists, and `row`."""

    names: list[str] = field(default_factory=list)
    places: list[Callable[[int], str]] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)

    def enter(self, name: str, place: Callable[[int], str]) -> int:
        self.names.append(name)
        self.places.append(place)
        return len(self.names) - 1

    def drop(self, rows: pl.DataFrame, which: pl.Series, cause: str) -> pl.DataFrame:
        if count := int(which.sum()):
            self.dropped[cause] += count
            return rows.filter(~which.fill_null(False))
        return rows

    def refuse(self, rows: pl.DataFrame, which: pl.Series, complaint: str) -> NoReturn:
        """Name the first of these rows."""
        file, row = rows.select("file", "row").row(which.arg_true()[0])
        raise InputError(f"{self.names[file]}, {self.places[file](row)}: {complaint}")


def quoted(value: object) -> str:
    """A user's value, made short and harmless to a terminal."""
    return f'"{printable(str(value)[:60])}"'


def printable(text: str) -> str:
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
