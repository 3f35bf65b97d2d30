"""KT from a user's own embeddings and biases."""

from pathlib import Path

import numpy as np
import polars as pl

from lookahead.errors import InputError
from lookahead.logs.log import Catalogue
from lookahead.pupils.kt import KT


def read_kt(path: Path, catalogue: Catalogue, step: float) -> KT:
    """Every column but `exercise` and `bias` is part of the embedding. States start at zero."""
    try:
        is_parquet = path.suffix.lower() == ".parquet"
        table = pl.read_parquet(path) if is_parquet else pl.read_csv(path, infer_schema=False)
    except pl.exceptions.PolarsError as error:
        raise InputError(f"{path} cannot be read as a table: {error}") from None
    table = table.rename(lambda name: name.strip().lower()).filter(
        pl.any_horizontal(pl.all().is_not_null())
    )
    if not {"exercise", "bias"} < set(table.columns):
        raise InputError(
            f'{path} needs comma-separated columns "exercise", "bias" and one for each place of '
            f"the embedding, but it has {', '.join(table.columns)}."
        )
    names = table["exercise"].cast(pl.String).str.strip_chars()
    columns = ["bias", *table.drop("exercise", "bias").columns]
    as_text = pl.col(columns).cast(pl.String).str.strip_chars()
    values = table.select(as_text.cast(pl.Float32, strict=False)).to_numpy(order="c")
    wrong = ~np.isfinite(values) | (values < 0) & (np.arange(len(columns)) > 0)
    for row, column in np.argwhere(wrong)[:1].tolist():
        raise InputError(
            f'{path}, exercise "{names[row]}": "{columns[column]}" is {table[row, columns[column]]}, '
            "but a bias is a number and an embedding holds numbers from 0 up."
        )
    for name in names.filter(names.is_duplicated()).head(1):
        raise InputError(f'{path} has more than one row for the exercise "{name}".')
    row_of = {name: row for row, name in enumerate(names)}
    if missing := [name for name in catalogue.exercises if name not in row_of]:
        raise InputError(
            f'{path} has no row for {len(missing):,} of the logs\' exercises, such as "{missing[0]}".'
        )
    values = values[[row_of[name] for name in catalogue.exercises]]
    return KT(values[:, 1:].copy(), values[:, 0].copy(), np.zeros_like(values[0, 1:]), step)
