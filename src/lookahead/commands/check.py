"""`lookahead check`: what the logs hold, before any training."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from lookahead.errors import InputError
from lookahead.logs.settings import LogSettings
lazy from lookahead.logs.overview import overview
lazy from lookahead.logs.reading import read
lazy from lookahead.pipeline.params import read_settings

PARAMS = Path("params.yaml")
RAW = Path("data/raw")


def _like(setting: str) -> Any:
    return Option(help=LogSettings.model_fields[setting].description)


def check(
    paths: Annotated[
        list[Path] | None, Argument(help="Files or folders. By default, data/raw.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print the counts as one object.")] = False,
    out: Annotated[Path | None, Option(help="Write the answer table, as CSV or Parquet.")] = None,
    column: Annotated[
        list[str] | None,
        Option(metavar="ROLE=NAME", help="A role's column, as in pupil=Login. `time=` is none."),
    ] = None,
    pass_mark: Annotated[str | None, _like("pass_mark")] = None,
    date_order: Annotated[str | None, _like("date_order")] = None,
    time_unit: Annotated[str | None, _like("time_unit")] = None,
    skill_separator: Annotated[str | None, _like("skill_separator")] = None,
    encoding: Annotated[str | None, _like("encoding")] = None,
    retries: Annotated[str | None, _like("retries")] = None,
    target_skill: Annotated[str | None, Option(help="The skill to teach.")] = None,
) -> None:
    """Say what the logs hold. Options change the settings of params.yaml, if there is one here."""
    paths = paths or [RAW]
    if out:
        _refuse_to_overwrite(out, paths)
    logs = {
        "columns": _columns(column or []),
        "pass_mark": pass_mark,
        "date_order": date_order,
        "time_unit": time_unit,
        "skill_separator": skill_separator,
        "encoding": encoding,
        "retries": retries,
    }
    options = _given({"logs": _given(logs), "target_skill": target_skill})
    settings = read_settings([PARAMS] if PARAMS.exists() else [], options, "an option")
    reading = read(paths, settings.logs)
    if out:
        _write(reading.answers, out)
    if as_json:
        print(json.dumps(reading.summary()))
        print(*reading.notes, sep="\n", end="\n" * bool(reading.notes), file=sys.stderr)
    else:
        lines = overview(reading, settings.logs, settings.target_skill)
        typer.echo("\n".join(lines).encode(sys.stdout.encoding, "backslashreplace"))


def _given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value}


def _columns(pairs: list[str]) -> dict[str, list[str]]:
    columns: dict[str, list[str]] = {}
    for pair in pairs:
        role, equals, name = pair.partition("=")
        if not equals:
            raise InputError(f'--column takes ROLE=NAME, as in pupil=Login, but it is "{pair}".')
        columns.setdefault(role, []).extend([name] if name else [])
    return columns


def _refuse_to_overwrite(out: Path, paths: list[Path]) -> None:
    for path in [*paths, RAW]:
        if out.resolve().is_relative_to(path.resolve()):
            raise InputError(f"--out {out} would replace or join the logs in {path}.")


def _write(answers: Any, out: Path) -> None:
    try:
        with out.open("wb") as file:
            if out.suffix.lower() == ".parquet":
                answers.write_parquet(file)
            else:
                answers.write_csv(file, datetime_format="%Y-%m-%d %H:%M:%S%.f")
    except OSError as error:
        raise InputError(f"--out {out} cannot be written: {error.strerror or error}.") from None
