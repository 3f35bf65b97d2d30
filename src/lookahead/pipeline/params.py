"""From params.yaml, config files and --config to validated settings and a results folder."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from ruamel.yaml import YAML, YAMLError

from lookahead.errors import InputError
from lookahead.settings import Settings

RESULTS = Path("results")
DEFAULT_RESULTS = {"approximators", "figures", "policy", "tables", "validation", "work"}
NULLS = ("", "~", "null", "Null", "NULL")


def read_settings(files: Sequence[Path], overrides: dict[str, Any] | None = None) -> Settings:
    """Each file changes the one before it, and the overrides change them all."""
    merged: dict[str, Any] = {}
    for layer in [*map(_read_yaml, files), overrides or {}]:
        merged = _merge(merged, layer)
    try:
        return Settings.model_validate(merged)
    except ValidationError as error:
        sources = " or ".join([file.name for file in files] + ["--config"] * bool(overrides))
        raise InputError("\n".join(_explain(sources, fault) for fault in error.errors())) from None


def results_folder(config_files: Sequence[Path]) -> Path:
    """A config file's results get a folder of its name, so no other run can replace them."""
    stems = [file.stem for file in config_files if file.resolve() != Path("params.yaml").resolve()]
    name = re.sub(r"[^\w-]", "-", "-".join(stems))
    return RESULTS / (f"{name}-config" if name in DEFAULT_RESULTS else name)


def _read_yaml(file: Path) -> dict[str, Any]:
    try:
        # Every value stays text until the schema types it, so the skill 007 is not the number 7.
        content = YAML(typ="base").load(file) or {}
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}.") from None
    except YAMLError as error:
        raise InputError(f"{file} is not valid YAML: {error}") from None
    if not isinstance(content, dict):
        raise InputError(f"{file} must hold lines of the form `key: value`.")
    return content


def _merge(base: Any, layer: Any) -> Any:
    if not isinstance(layer, dict):
        return None if layer in NULLS else layer
    base = base if isinstance(base, dict) else {}
    return base | {key: _merge(base.get(key), value) for key, value in layer.items()}


def _explain(sources: str, fault: Any) -> str:
    place = ", ".join(filter(None, [sources, ".".join(map(str, fault["loc"]))]))
    if fault["type"] == "value_error":
        return f"{place}: {fault['ctx']['error']}"
    return f"{place}: {fault['msg']}, but it is {fault['input']!r}."
