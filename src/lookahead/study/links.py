"""Which skills the fitted pupil model says wait on, or gain from, which."""

import numpy as np
import polars as pl

from lookahead.arrays import Floats
from lookahead.pupils.readable import ReadableModel

LEAST_STRENGTH = 0.15
PREREQUISITE, TRANSFER = "prerequisite", "transfer"


def link_table(fits: list[ReadableModel], skills: list[str]) -> pl.DataFrame:
    """From the strongest down. A link is `steady` if every refit finds half the least strength."""
    names, tables = pl.Series(skills), []
    strengths: dict[str, list[Floats]] = {
        PREREQUISITE: [fit.needs.T for fit in fits],
        TRANSFER: [fit.teaches for fit in fits],
    }
    for kind, each in strengths.items():
        whole, *refits = (fit[: len(skills), : len(skills)] for fit in each)
        links = np.nonzero(whole >= LEAST_STRENGTH)
        columns = {
            "skill": names.gather(links[0]),
            "helps": names.gather(links[1]),
            "strength": whole[links].astype(float),
            "steady": np.min(refits, axis=0)[links] >= LEAST_STRENGTH / 2,
        }
        tables.append(pl.DataFrame(columns).with_columns(kind=pl.lit(kind)))
    return pl.concat(tables).sort("strength", descending=True, maintain_order=True)


def leading_to(links: pl.DataFrame, target: str, most_skills: int) -> dict[str, int]:
    """Skills with their distances from the target, adding the strongest link's at each turn."""
    distance = {target: 0}
    while len(distance) < most_skills:
        known = list(distance)
        outer = links.filter(pl.col("helps").is_in(known), ~pl.col("skill").is_in(known))
        if outer.is_empty():
            break
        distance[outer["skill"][0]] = distance[outer["helps"][0]] + 1
    return distance
