"""Users' own code, named in params.yaml by import path."""

import ast
import sys
from collections.abc import Iterable, Iterator
from importlib.util import resolve_name as absolute_name
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from lookahead.errors import InputError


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
        imported = {file for module in _imports(waiting.pop()) for file in _files(module, ".")}
        waiting += imported - files
        files |= imported
    return sorted(files)


def _files(module: str, root: str) -> Iterator[Path]:
    stem = Path(root, *module.split("."))
    return filter(Path.is_file, [stem.with_suffix(".py"), stem / "__init__.py"])


def _imports(file: Path) -> Iterator[str]:
    try:
        tree = ast.parse(file.read_bytes())
    except SyntaxError as error:
        raise InputError(f"{file}, line {error.lineno}: {error.msg}.") from None
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = absolute_name(
                "." * node.level + (node.module or ""), ".".join(file.parent.parts)
            )
            yield from (module, *(f"{module}.{alias.name}" for alias in node.names))
