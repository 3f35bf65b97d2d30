"""Prints docs/parameters.md from the schema of params.yaml."""

import json
from collections.abc import Iterator
from typing import Any

from pydantic_core import to_jsonable_python

from lookahead.schema import Section
from lookahead.settings import Settings

INTRODUCTION = """\
# Parameters

<!-- Written by `make docs` from the schema's docstrings. Edit those. -->

Settings live in `params.yaml`, and a key that is left out takes its default. They are checked
before any job starts: an unknown key is an error. A change reruns only the jobs that depend on it.

| To change a setting | Command | Results |
|---|---|---|
| For good | Edit `params.yaml` | `results/` |
| For one run | `snakemake results/figures --config 'seeds=[1, 2]'` | `results/` |
| As a DVC experiment | `dvc exp run -S pupil_models.kt.width=64` | `results/` |
| In a second study | `snakemake results/figures --configfile wide.yaml` | `results/wide/` |

A config file changes only the keys that it names. With `dvc exp run`, write `-S +split.test=0.3`
for a key that `params.yaml` does not have."""


def manual() -> str:
    return "\n\n".join([INTRODUCTION, *_tables(Settings(), [], None)]) + "\n"


def _tables(section: Section, path: list[str], about: str | None) -> Iterator[str]:
    """The section's own keys, then each of its sections."""
    fields = type(section).model_fields
    inner = {name: value for name, value in section if isinstance(value, Section)}
    yield f"## `{'.'.join(path)}`" if path else "## Top level"
    if about:
        yield about
    rows = [
        f"| `{name}` | `{_as_yaml(value)}` | {_one_line(fields[name].description)} |"
        for name, value in section
        if name not in inner
    ]
    yield "\n".join(["| Key | Default | Meaning |", "|---|---|---|", *rows])
    for name, value in inner.items():
        yield from _tables(value, [*path, name], fields[name].description)


def _as_yaml(value: Any) -> str:
    return json.dumps(to_jsonable_python(value)).replace('"', "")


def _one_line(description: str | None) -> str:
    return " ".join((description or "").split()).replace("|", r"\|")


if __name__ == "__main__":
    print(manual(), end="")
