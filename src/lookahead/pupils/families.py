"""Loading a pupil model of any family."""

from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from lookahead.errors import InputError

if TYPE_CHECKING:  # Each is imported when a folder holds it: DKT alone costs a second.
    from lookahead.pupils import bkt, dkt, kt, logistic  # noqa: F401

FAMILIES = {"kt": "KT", "dkt": "DKT", "logistic": "Logistic", "bkt": "BKT"}


def family_in(folder: Path) -> str:
    for family in FAMILIES:
        if (folder / f"{family}.json").exists():
            return family
    raise InputError(f"{folder} holds no pupil model.")


def load_model(folder: Path) -> Any:
    return load_family(family_in(folder), folder)


def load_family(family: str, folder: Path) -> Any:
    return resolve_name(f"lookahead.pupils.{family}:{FAMILIES[family]}").load(folder)
