"""The tutor who writes a school's log. It sees answers and rough difficulties, never abilities."""

from dataclasses import dataclass
from datetime import datetime

import numpy as np
import polars as pl

from lookahead.arrays import Floats, Ints
from lookahead.schools.school import School

AIM = np.log(0.8 / 0.2)
EXPLORE = 0.25
CHANGE_SKILL = 0.14
MASTERY_STREAK = 5
SESSION = 20
TERM_STARTS = datetime(2024, 9, 2, 9)


@dataclass(frozen=True)
class Term:
    """What happened to one intake. Pupil p gave the first lengths[p] of the answers."""

    exercise: Ints  # (pupils, steps)
    correct: Ints
    lengths: Ints
    states: Floats  # The truth after each pupil's last answer.


def teach(
    school: School, lengths: Ints, rng: np.random.Generator, to_mastery: bool = False
) -> Term:
    """Runs of one skill, aimed at 80%. With `to_mastery`, a streak ends a skill for good."""
    syllabus, pupils = school.syllabus, np.arange(len(lengths))
    states, lengths = school.enrol(len(pupils), rng), lengths.copy()
    exercises = np.zeros((len(pupils), lengths.max(initial=0)), dtype=np.int32)
    answers = np.zeros(exercises.shape, dtype=np.uint8)
    rating, streak = np.zeros((2, len(pupils), syllabus.skills))
    skill = rng.integers(syllabus.skills, size=len(pupils))
    for step in range(exercises.shape[1]):
        unfinished = streak < (MASTERY_STREAK if to_mastery else np.inf)
        lengths = np.where(unfinished.any(axis=1), lengths, np.minimum(lengths, step))
        moves = (rng.random(len(pupils)) < CHANGE_SKILL) | ~unfinished[pupils, skill]
        skill[moves] = (rng.random((moves.sum(), syllabus.skills)) + unfinished[moves]).argmax(
            axis=1
        )

        aimed = syllabus.nearest(skill, rng.normal(rating[pupils, skill] - AIM, 0.4))
        first, end = np.searchsorted(syllabus.skill, [skill, skill + 1])
        exercise = np.where(rng.random(len(pupils)) < EXPLORE, rng.integers(first, end), aimed)
        again = exercise == exercises[:, step - 1]
        exercise[again] += np.where(exercise + 1 < end, 1, -1)[again]

        before = school.rest(states) if step and step % SESSION == 0 else states
        chance = school.chances(before, exercise[:, None])[:, 0]
        correct = (rng.random(len(pupils)) < chance).astype(np.uint8)
        states = np.where(
            (step < lengths)[:, None], school.update(before, exercise, correct), states
        )
        exercises[:, step], answers[:, step] = exercise, correct
        expected = 1 / (1 + np.exp(syllabus.difficulty[exercise] - rating[pupils, skill]))
        rating[pupils, skill] += 0.4 * (correct - expected)
        streak[pupils, skill] = (streak[pupils, skill] + 1) * correct
    return Term(exercises, answers, lengths, states)


def pupil_names(pupils: int) -> list[str]:
    return [f"p{number:06}" for number in range(pupils)]


def as_answers(school: School, term: Term) -> pl.DataFrame:
    """The term as an answer table: a minute for each answer, and a day for each session."""
    pupil, step = np.nonzero(np.arange(term.exercise.shape[1]) < term.lengths[:, None])
    exercise, syllabus = term.exercise[pupil, step], school.syllabus
    minutes = (step // SESSION * 24 * 60 + step % SESSION).astype("timedelta64[m]")

    def named(names: list[str], numbers: Ints) -> pl.Series:
        return pl.Series(names, dtype=pl.Categorical).gather(numbers)

    return pl.DataFrame(
        {
            "pupil": named(pupil_names(len(term.lengths)), pupil),
            "exercise": named(syllabus.exercise_names, exercise),
            "skill": named(syllabus.skill_names, syllabus.skill[exercise]),
            "correct": term.correct[pupil, step],
            "time": np.datetime64(TERM_STARTS, "us") + minutes,
        }
    )
