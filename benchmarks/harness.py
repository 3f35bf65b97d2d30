"""Time our code and a peer's in turn on the same work, once their results have been compared."""

import statistics
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import psutil


@dataclass(frozen=True)
class Race:
    """Two ways to do one piece of work. Each is called once untimed, then once in every round."""

    ours: Callable[[], Any]
    peer: Callable[[], Any] | None = None
    """None where no other tool does this work."""
    check: Callable[..., object] | None = None
    """Given our untimed result and the peer's, raises unless they agree."""


@dataclass(frozen=True)
class Case:
    """One row of the table. Over several races, its times and ratio are geometric means."""

    name: str
    races: Callable[[], Iterable[Race]]
    """Called only if the case is chosen. A generator may clean up after its `yield`."""
    target: float | None = None
    """The least ratio that we accept."""
    rounds: int = 5


@dataclass(frozen=True)
class Timing:
    name: str
    ours: float
    peer: float | None
    ratio: float | None


def measure(case: Case) -> Timing:
    medians = [_run(race, case.rounds) for race in case.races()]
    ours, *peer = map(statistics.geometric_mean, zip(*medians, strict=True))
    return Timing(case.name, ours, *((peer[0], peer[0] / ours) if peer else (None, None)))


def _run(race: Race, rounds: int) -> list[float]:
    sides = [race.ours, race.peer] if race.peer else [race.ours]
    results = [side() for side in sides]
    if race.check:
        race.check(*results)
    times = [[_time(side) for side in sides] for _ in range(rounds)]
    return [statistics.median(of_side) for of_side in zip(*times, strict=True)]


def _time(work: Callable[[], Any]) -> float:
    """CPU seconds, which other programs disturb less than the clock. Child processes count."""
    children_before, before = _seconds_in_children(), time.process_time()
    work()
    return time.process_time() - before + _seconds_in_children() - children_before


def _seconds_in_children() -> float:
    process = psutil.Process()
    ended = process.cpu_times()
    living = [child.cpu_times() for child in process.children(recursive=True)]
    return ended.children_user + ended.children_system + sum(t.user + t.system for t in living)
