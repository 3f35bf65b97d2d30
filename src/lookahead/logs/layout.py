"""Which column of a table has which role."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from lookahead.errors import InputError, did_you_mean
from lookahead.logs.formats import (
    CORRECT,
    EXERCISE_TABLES,
    PLAIN,
    USUAL_NAMES,
    Format,
    format_of,
    plain_name,
)
from lookahead.logs.settings import Columns

MOST_COLUMNS_LISTED = 30


class NotALogError(InputError):
    """A table in which nothing suggests answers, such as the cover sheet of a workbook."""


@dataclass(frozen=True)
class Layout:
    format: Format
    header: tuple[str, ...]
    positions: dict[str, tuple[int, ...]]  # By role.

    @property
    def holds_answers(self) -> bool:
        return self.format not in EXERCISE_TABLES

    @property
    def used(self) -> list[int]:
        return sorted({at for positions in self.positions.values() for at in positions})

    def columns(self) -> dict[str, str]:
        """For people to read."""
        return {
            role: " + ".join(self.header[at] for at in positions)
            for role, positions in self.positions.items()
        }


def roles_named_in(cells: tuple[str, ...], columns: Columns) -> int:
    if format_of(cells) is not PLAIN:
        return len(USUAL_NAMES)
    return sum(
        bool(_named(cells, getattr(columns, role) or ()) or _candidates(cells, USUAL_NAMES[role]))
        for role in ("pupil", "exercise", "correct", "skill", "time")
    )


def layout_of(name: str, header: tuple[str, ...], columns: Columns) -> Layout:
    """A column that the settings name takes its role wherever a table has it."""
    chosen = {role: _named(header, names) for role, names in columns if names}
    chosen = {role: positions for role, positions in chosen.items() if positions}
    free = tuple("" if any(at in p for p in chosen.values()) else c for at, c in enumerate(header))
    known = format_of(header)
    has_pupil = "pupil" in chosen or _candidates(free, USUAL_NAMES["pupil"])
    if known is PLAIN and not (has_pupil or "correct" in chosen or _candidates(free, CORRECT)):
        known = format_of(header, EXERCISE_TABLES)
        chosen = {role: chosen[role] for role in chosen.keys() & known.roles.keys()}
    positions: dict[str, tuple[int, ...]] = {}
    for role in dict.fromkeys([*known.roles, *chosen]):
        if getattr(columns, role, None) != []:
            found = chosen.get(role) or _usual(name, free, role, known)
            positions |= {role: found} if found else {}
    layout = Layout(known, header, positions)
    _refuse_if_incomplete(name, layout, columns)
    return layout


def refuse_unknown_names(layouts: Sequence[Layout], columns: Columns, name: str) -> None:
    """A misspelt name must not pass just because a column with a usual name is there too."""
    for role, names in columns:
        if names and not any(_named(layout.header, names) for layout in layouts):
            known = [column for layout in layouts for column in layout.header]
            absent = next((n for n in names if not _named(known, [n])), names[0])
            hint = did_you_mean(absent, known) or f" {_listed(known)}"
            raise InputError(f'{name}: logs.columns.{role} is "{absent}", but no column is.{hint}')


def _named(header: Sequence[str], names: Iterable[str]) -> tuple[int, ...]:
    """The positions of all these names, or none."""
    plain = list(map(plain_name, header))
    try:
        return tuple(
            header.index(name) if name in header else plain.index(plain_name(name) or name)
            for name in names
        )
    except ValueError:
        return ()


@lru_cache(maxsize=1024)
def _candidates(header: tuple[str, ...], ranks: str) -> tuple[int, ...]:
    names = list(map(plain_name, header))
    for rank in ranks.split(" > "):
        pattern = rank.removeprefix("first ")
        if found := [at for at, name in enumerate(names) if re.fullmatch(pattern, name)]:
            return tuple(at for at in found if rank == pattern or names[at] == names[found[0]])
    return ()


def _usual(name: str, header: tuple[str, ...], role: str, known: Format) -> tuple[int, ...]:
    positions: tuple[int, ...] = ()
    for part in known.roles[role].split(" + "):
        found = _candidates(header, part)
        if (
            role in ("order", "answer_id") and known.signature
        ):  # ASSISTments 2012 has these in two spellings.
            found = found[:1]
        # DataShop's transactions give each further skill a column of the same name.
        if len(found) > 1 and not (role == "skill" and known.signature):
            if role == "answer_id":
                return ()
            first, second = (header[at] for at in found[:2])
            raise InputError(
                f'{name}: both "{first}" and "{second}" could be the {role} column. '
                f"Choose one with logs.columns.{role} in params.yaml."
            )
        positions += found
    if role == "time" and [plain_name(header[at]) for at in positions] == ["time"]:
        return _candidates(header, "date|day")[:1] + positions
    return positions


def _refuse_if_incomplete(name: str, layout: Layout, columns: Columns) -> None:
    has = layout.positions.keys()
    if not layout.holds_answers and "exercise" in has and has & {"skill", "key"}:
        return
    present = {
        "pupil": "pupil" in has or layout.format.pupil_is_file,
        "exercise": "exercise" in has or ("skill" in has and _skills_may_stand_in(layout, columns)),
        "correct": has & {"correct", "given"},
    }
    for role, is_there in present.items():
        if not is_there:
            named = getattr(columns, role)
            what = "says right or wrong" if role == "correct" else f"names the {role}"
            hint = f"Name it with logs.columns.{role} in params.yaml"
            if role == "exercise" and "skill" in has:
                hint += " (or set that to [] to take each skill as one exercise)"
            if named:
                hint = f'logs.columns.{role} is "{" + ".join(named)}"; correct that'
            needed = has & {"pupil", "exercise", "skill", "correct"}
            error = InputError if len(needed) > 1 else NotALogError
            raise error(
                f'{name} has no "{role}" column: none {what}. {_listed(layout.header)} '
                f"{hint}, or take the file out if it is not a log."
            )


def _skills_may_stand_in(layout: Layout, columns: Columns) -> bool:
    """For exercises, unless a column that we do not know might name those."""
    unknown = [name for at, name in enumerate(layout.header) if name and at not in layout.used]
    return layout.format is not PLAIN or columns.exercise == [] or not unknown


def _listed(header: Sequence[str]) -> str:
    names = [f'"{name[:40]}"' for name in dict.fromkeys(header) if name]
    return f"The columns are {', '.join(names[:MOST_COLUMNS_LISTED]) or 'unnamed'}."
