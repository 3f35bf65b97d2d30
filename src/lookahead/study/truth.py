"""What a policy really teaches in a simulated school, to pupils whom no model has seen."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Protocol

import numpy as np
import polars as pl

from lookahead.agents.protocol import Mask
from lookahead.arrays import Floats, Ints
from lookahead.schools.insider import Insider
from lookahead.schools.kinds import found_school, school_term
from lookahead.schools.school import School
from lookahead.schools.settings import ExampleSettings
from lookahead.schools.tutor import TERM_STARTS, Term, as_answers, pupil_names


class Recommender(Protocol):
    def recommend(self, history: pl.DataFrame, steps_left: int, *, pupils: Any) -> pl.DataFrame: ...


@dataclass(frozen=True)
class Intake:
    """New pupils, each taught by the school's own tutor for a random part of a term."""

    school: School
    term: Term
    luck: Floats  # (pupils, session length)

    @property
    def states(self) -> Floats:
        return self.term.states

    def taught_by(self, policy: Recommender) -> Floats:
        """The true states after one session, in which the policy sees only answers."""
        states, history = self.states, as_answers(self.school, self.term)
        history = history.drop("skill").cast({pl.Categorical: pl.String})
        pupils = pl.DataFrame({"pupil": pupil_names(len(states))})
        latest = pupils.join(
            history.group_by("pupil").agg(pl.max("time")),
            on="pupil",
            how="left",
            maintain_order="left",
        )
        clock, numbers = (
            latest["time"].fill_null(TERM_STARTS),
            pl.Enum(self.school.syllabus.exercise_names),
        )
        for step, luck in enumerate(self.luck.T):
            advice = policy.recommend(
                history, self.luck.shape[1] - step, pupils=pupils["pupil"]
            ).sort("pupil")
            exercise = advice["exercise"].cast(numbers).to_physical().to_numpy().astype(int)
            correct = (luck < self.school.chances(states, exercise[:, None])[:, 0]).astype(np.uint8)
            states = self.school.update(states, exercise, correct)
            answers = advice.select(
                "pupil", "exercise", correct=correct, time=clock + timedelta(minutes=step + 1)
            )
            history = pl.concat([history, answers])
        return states

    def taught_by_oracle(self, sees_truth: bool = True) -> Floats:
        """By a tutor who knows the school's rules. The insider infers states from the answers."""
        insider = Insider(self.school, np.random.default_rng(0))
        states, exercises = self.states, np.arange(len(self.school.syllabus.skill))
        guesses = states[:, None] if sees_truth else insider.after_term(self.term)
        served: Ints = np.zeros((len(states), 0), dtype=int)
        for step, luck in enumerate(self.luck.T):
            mask = Mask(exercises, served)
            exercise = self.school.oracle(guesses, mask, self.luck.shape[1] - step)
            correct = (luck < self.school.chances(states, exercise[:, None])[:, 0]).astype(np.uint8)
            states = self.school.update(states, exercise, correct)
            guesses = states[:, None] if sees_truth else insider.update(guesses, exercise, correct)
            served = np.column_stack([served, exercise])
        return states

    def level(self, states: Floats) -> Floats:
        """Each pupil's true mean chance in the target skill."""
        return self.school.chances(states, self.school.syllabus.target_exercises).mean(
            axis=1, dtype=float
        )


def new_intake(example: ExampleSettings, pupils: int, session_length: int) -> Intake:
    rng, school = np.random.default_rng([example.seed, 1]), found_school(example)
    term = school_term(example, rng.integers(example.answers, size=pupils), rng)
    return Intake(school, term, rng.random((pupils, session_length)))
