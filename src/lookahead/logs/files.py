"""Which files under a folder are logs. Snakemake asks at every start, so this imports little."""

import os
import re
from pathlib import Path, PurePath

from lookahead.errors import InputError

NOTES = ("readme", "notes", "licence", "license", "copying", "changelog", "citation")
LITTER = ("thumbs.db", "desktop.ini", "__macosx", "_success")
NOT_TABLES = (
    *(".md", ".rst", ".pdf", ".doc", ".docx", ".html", ".png", ".jpg", ".py", ".ipynb", ".r"),
    *(".yaml", ".yml", ".dvc", ".lock", ".bak", ".tmp", ".crc", ".md5", ".sha256"),
)


def find_logs(folder: Path) -> list[Path]:
    """Every file under the folder that the reader would look at, exercise tables included."""
    if not folder.is_dir():
        return []
    found = []
    for parent, folders, names in os.walk(folder, onerror=_refuse, followlinks=True):
        folders[:] = [name for name in folders if not _is_litter(name)]
        found += [Path(parent, name) for name in names if not is_clutter(PurePath(name))]
    return sorted(found, key=in_natural_order)


def is_clutter(file: PurePath) -> bool:
    """Whether a file is a note, a backup or some program's leavings."""
    name, suffix = file.name.casefold(), file.suffix.casefold()
    is_note = name.startswith(NOTES) and suffix in ("", ".txt")
    return is_note or suffix in NOT_TABLES or any(map(_is_litter, file.parts))


def _is_litter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.endswith("~") or name.casefold() in LITTER


def _refuse(error: OSError) -> None:
    raise InputError(f"{error.filename} cannot be read: {error.strerror}.")


def in_natural_order(path: Path | str) -> list[str]:
    """A sort key that puts week-9 before week-10: without times, file order is answer order."""
    return [re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(path)), str(path)]
