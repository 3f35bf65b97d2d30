"""The kinds of school, each with sizes and rates drawn from a seed.

Rates are such that a perfect tutor raises the target's mean chance by about 0.3 in 20 exercises.
"""

import numpy as np
import polars as pl

from lookahead.arrays import Ints
from lookahead.schools.clicking import ClickingSchool
from lookahead.schools.gradual import GradualSchool
from lookahead.schools.school import School, draw_syllabus
from lookahead.schools.settings import ExampleSettings
from lookahead.schools.tutor import Term, as_answers, teach


def found_school(example: ExampleSettings) -> School:
    rng = np.random.default_rng([example.seed, *str(example.kind).encode()])
    skills = max(3, example.skills or int(rng.integers(4, 7)))
    syllabus = draw_syllabus(skills, example.exercises or skills * int(rng.integers(40, 61)), rng)
    if example.kind == "chain":
        return ClickingSchool(
            syllabus,
            chain=3,
            known_at_first=rng.uniform(0.15, 0.3),
            click=rng.uniform(0.15, 0.28, skills),
            best_difficulty=rng.uniform(-0.3, 0.7),
            advantage=rng.uniform(1.3, 1.8),
            forget=rng.uniform(0.002, 0.008),
        )
    is_null, is_gated = example.kind == "null-effect", example.kind in ("prerequisite", "mastery")
    first_ability = rng.uniform(-0.9, -0.2, skills)
    return GradualSchool(
        syllabus,
        sharpness=rng.lognormal(0, 0.15, len(syllabus.skill)),
        guess=rng.uniform(0.02, 0.2),
        first_ability=first_ability,
        rate=rng.uniform(0.18, 0.28, skills) * (0 if is_null else 1 if is_gated else 0.6),
        best_lead=rng.uniform(-0.5, 0.3),
        reach=rng.uniform(2.4, 3.4),
        ready_at=first_ability[-2] + rng.uniform(1.3, 1.8) if is_gated else None,
        growth=rng.uniform(0.005, 0.02) * is_null,
        kept_overnight=rng.uniform(0.93, 1),
    )


def school_term(example: ExampleSettings, lengths: Ints, rng: np.random.Generator) -> Term:
    return teach(found_school(example), lengths, rng, to_mastery=example.kind == "mastery")


def example_answers(example: ExampleSettings) -> pl.DataFrame:
    lengths = np.full(example.pupils, example.answers)
    term = school_term(example, lengths, np.random.default_rng(example.seed))
    return as_answers(found_school(example), term)
