"""From params.yaml, config files and --config to validated settings and a results folder."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from unicodedata import normalize

from ruamel.yaml import YAML, YAMLError

from lookahead.errors import InputError
from lookahead.settings import Settings
from lookahead.validation import validated

RESULTS = Path("results")
DEFAULT_RESULTS = {"approximators", "figures", "policy", "tables", "validation", "work"}
NULLS = ("", "~", "null", "Null", "NULL")


def read_settings(
    files: Sequence[Path], overrides: dict[str, Any] | None = None, overrides_are: str = "--config"
) -> Settings:
    """Each file changes the one before it, and the overrides change them all."""
    merged: dict[str, Any] = {}
    for layer in [*map(_read_yaml, files), overrides or {}]:
        merged = _merge(merged, layer)
    sources = " or ".join([file.name for file in files] + [overrides_are] * bool(overrides))
    return validated(Settings, merged, sources)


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
    if isinstance(layer, str):
        # Spelt as the reader spells skills, whatever the editor or the page that it came from.
        return None if layer in NULLS else normalize("NFC", layer).replace("\xa0", " ")
    if not isinstance(layer, dict):
        return layer
    base = base if isinstance(base, dict) else {}
    return base | {key: _merge(base.get(key), value) for key, value in layer.items()}
