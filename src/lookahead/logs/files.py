"""Which files under a folder are logs. Snakemake asks at every start, so this imports little."""

import os
import re
from pathlib import Path, PurePath

NOTES = ("readme", "notes", "licence", "license", "copying", "changelog", "citation")
LITTER = ("thumbs.db", "desktop.ini", "__macosx", "_success")
NOT_TABLES = (
    *(".md", ".rst", ".pdf", ".doc", ".docx", ".html", ".png", ".jpg", ".py", ".ipynb", ".r"),
    *(".yaml", ".yml", ".dvc", ".lock", ".bak", ".tmp", ".crc", ".md5", ".sha256"),
)


def find_logs(folder: Path) -> list[Path]:
    """Every file under the folder that the reader would look at, exercise tables included."""
    found = []
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = [name for name in folders if not is_clutter(name)]
        found += [Path(parent, name) for name in names if not is_clutter(name)]
    return sorted(found, key=in_natural_order)


def is_clutter(name: str) -> bool:
    """Whether a file or folder of this name is a note, a backup or an editor's leavings."""
    name = name.casefold()
    return (
        name.startswith((".", "~$"))
        or name.endswith(("~", *NOT_TABLES))
        or name in LITTER
        or PurePath(name).stem in NOTES
    )


def in_natural_order(path: Path | str) -> list[str]:
    """A sort key that puts week-9 before week-10: without times, file order is answer order."""
    return [re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(path)), str(path)]
