"""KT from a user's own embeddings and biases."""

import re
from pathlib import Path

import numpy as np
import polars as pl

from lookahead.errors import InputError
from lookahead.logs.cells import as_text
from lookahead.logs.formats import plain_name
from lookahead.logs.ledger import quoted
from lookahead.logs.log import Catalogue
from lookahead.logs.opening import refusing_damage, tables_in
from lookahead.logs.settings import LogSettings
from lookahead.logs.sources import sources_in
from lookahead.pupils.kt import KT

# Row numbers as pandas and R write them, and skills, would pass for a place of the embedding.
NOT_A_PLACE = re.compile(r"|unnamed\d+|index(level\d+)?|skill(id)?")


def read_kt(path: Path, catalogue: Catalogue, step: float) -> KT:
    """Every column but `exercise` and `bias` is part of the embedding. States start at zero."""
    with refusing_damage(str(path)):
        header, table = _exercise_bias_and_places(path)
    names = table.to_series(0).fill_null("").str.normalize("NFC")
    numbers = pl.all().str.replace(",", ".", literal=True).cast(pl.Float32, strict=False)
    values = table[:, 1:].select(numbers).to_numpy(order="c")
    wrong = ~np.isfinite(values)
    wrong[:, 1:] |= values[:, 1:] < 0
    for row, column in np.argwhere(wrong)[:1].tolist():
        raise InputError(
            f"{path}, exercise {quoted(names[row])}: {quoted(header[column + 1])} is "
            f"{quoted(table[row, column + 1] or '')}, but a bias is a number and an embedding "
            "holds numbers from 0 up."
        )
    for name in names.filter(names.is_duplicated()).head(1):
        raise InputError(f"{path} has more than one row for the exercise {quoted(name)}.")
    row_of = {name: row for row, name in enumerate(names)}
    if missing := [name for name in catalogue.exercises if name not in row_of]:
        raise InputError(
            f"{path} has no row for {len(missing):,} of the logs' exercises, "
            f"such as {quoted(missing[0])}."
        )
    values = values[[row_of[name] for name in catalogue.exercises]]
    return KT(values[:, 1:].copy(), values[:, 0].copy(), np.zeros_like(values[0, 1:]), step)


def _exercise_bias_and_places(path: Path) -> tuple[list[str], pl.DataFrame]:
    """Those columns' names, and their cells as text."""
    tables = [table for source in sources_in(path) for table in tables_in(source, LogSettings())]
    for table in tables:
        names = list(map(plain_name, table.header))
        places = [at for at, name in enumerate(names) if not NOT_A_PLACE.fullmatch(name)]
        if len(places) > 2 and names.count("exercise") == names.count("bias") == 1:
            places.sort(key=lambda at: (names[at] != "exercise", names[at] != "bias"))
            if not (batches := list(map(pl.DataFrame, table.batches(places)))):
                raise InputError(f"{path} has no rows below the header.")
            cells = pl.DataFrame([as_text(column) for column in pl.concat(batches)])
            filled = cells.filter(pl.any_horizontal(pl.all().is_not_null()))
            return [table.header[at] for at in places], filled
    found = ", ".join(quoted(name) for table in tables for name in table.header[:10])
    raise InputError(
        f'{path} needs the columns "exercise" and "bias", and one for each place of the '
        f"embedding, but it has {found or 'none'}."
    )
