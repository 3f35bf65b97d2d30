"""Users' own code, named in params.yaml by import path."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from lookahead.errors import InputError
from lookahead.imports import imported_names


def load_plugin(path: str) -> Any:
    try:
        return resolve_name(path)
    except (ImportError, AttributeError) as error:
        raise InputError(f"params.yaml, comparison: {path} cannot be imported: {error}.") from None


def plugin_files(paths: Iterable[str]) -> list[Path]:
    """Each plug-in's module, and all that those in the study's folder import from it."""
    modules = [path.rpartition(".")[0] for path in paths]
    files = set()
    for module in modules:
        if not (found := [file for root in (".", *sys.path) for file in _files(module, root)]):
            raise InputError(f"params.yaml, comparison: there is no module {module}.")
        files.add(found[0])
    waiting = [file for file in files if not file.is_absolute()]
    while waiting:
        source = waiting.pop()
        names = imported_names(source, ".".join(source.parent.parts))
        imported = {file for name in names for file in _files(name, ".")}
        waiting += imported - files
        files |= imported
    return sorted(files)


def _files(module: str, root: str) -> Iterator[Path]:
    stem = Path(root, *module.split("."))
    return filter(Path.is_file, [stem.with_suffix(".py"), stem / "__init__.py"])
