"""Hashes of values, files and code."""

import hashlib
import json
from functools import cache
from pathlib import Path
from typing import Any

from lookahead.imports import imported_names

PACKAGE = Path(__file__).parents[1]


def hash_value(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:20]


def hash_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class RememberedHashes:
    """File hashes kept between runs, so that a run with nothing to do reads no large file."""

    def __init__(self, store: Path) -> None:
        self._store = store
        self._known = json.loads(store.read_bytes()) if store.exists() else {}

    def of(self, path: Path) -> str | None:
        """The file's hash, or None if there is no such file."""
        if not path.is_file():
            return None
        stat = path.stat()
        # Unlike mtime, ctime cannot be set back.
        identity = [stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns]
        if self._known.get(str(path), [None])[0] != identity:
            self._known[str(path)] = [identity, hash_file(path)]
        return self._known[str(path)][1]

    def save(self) -> None:
        draft = self._store.with_suffix(".draft")
        draft.write_text(json.dumps(self._known))
        draft.replace(self._store)


@cache
def hash_code(module: str) -> str:
    """A hash of the module and of every module of this package that it imports, at any depth."""
    reached, waiting = set(), [module]
    while waiting:
        name = waiting.pop()
        if name not in reached and _source(name).is_file():
            reached.add(name)
            waiting += _imports(name)
    return hash_value({name: _texts(name) for name in reached})


def _source(module: str) -> Path:
    return PACKAGE.parent / f"{module.replace('.', '/')}.py"


@cache
def _texts(module: str) -> list[str]:
    """The module's source, and the files that it owns: those beside it with the same stem."""
    source = _source(module)
    owned = sorted(source.parent.glob(f"{source.stem}.*"))
    return [path.read_text(encoding="utf-8") for path in owned]


@cache
def _imports(module: str) -> list[str]:
    names = imported_names(_source(module), module.rpartition(".")[0])
    return [name for name in names if name.startswith(f"{PACKAGE.name}.")]
