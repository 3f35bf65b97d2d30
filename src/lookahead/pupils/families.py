"""Loading a pupil model of any family."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from lookahead.errors import InputError
lazy from lookahead.pupils.bkt import BKT
lazy from lookahead.pupils.dkt import DKT
lazy from lookahead.pupils.kt import KT
lazy from lookahead.pupils.logistic import Logistic

# Behind lambdas, each is imported only when a folder holds it: DKT alone costs a second.
FAMILIES: dict[str, Callable[[], Any]] = {
    "kt": lambda: KT,
    "dkt": lambda: DKT,
    "logistic": lambda: Logistic,
    "bkt": lambda: BKT,
}


def family_in(folder: Path) -> str:
    for family in FAMILIES:
        if (folder / f"{family}.json").exists():
            return family
    raise InputError(f"{folder} holds no pupil model.")


def load_model(folder: Path) -> Any:
    return load_family(family_in(folder), folder)


def load_family(family: str, folder: Path) -> Any:
    return FAMILIES[family]().load(folder)
