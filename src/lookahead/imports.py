"""What a Python file imports, found without running it."""

import ast
from collections.abc import Iterator
from importlib.util import resolve_name
from pathlib import Path

from lookahead.errors import InputError


def imported_names(file: Path, package: str) -> Iterator[str]:
    """Every name that may be a module. Relative imports start from `package`."""
    try:
        tree = ast.parse(file.read_bytes())
    except SyntaxError as error:
        raise InputError(f"{file}, line {error.lineno}: {error.msg}.") from None
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (module, *(f"{module}.{alias.name}" for alias in node.names))
