"""The tutor who writes a school's log."""

from dataclasses import dataclass

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from lookahead import read_logs
from lookahead.pupils.protocol import mean_chance
from lookahead.schools.kinds import example_answers, found_school, school_term
from lookahead.schools.school import School
from lookahead.schools.settings import ExampleSettings
from lookahead.schools.tutor import MASTERY_STREAK, teach

EXAMPLE = ExampleSettings(kind="prerequisite", pupils=300, skills=4)
LENGTHS = np.full(300, 80)


@dataclass
class Disguised:
    """The same pupils, whose states are stored backwards and negated."""

    school: School

    @property
    def syllabus(self):
        return self.school.syllabus

    def enrol(self, pupils, rng):
        return -self.school.enrol(pupils, rng)[:, ::-1]

    def chances(self, states, exercises):
        return self.school.chances(-states[:, ::-1], exercises)

    def update(self, states, exercise, correct):
        return -self.school.update(-states[:, ::-1], exercise, correct)[:, ::-1]

    def rest(self, states):
        return -self.school.rest(-states[:, ::-1])[:, ::-1]


@dataclass
class Answering(Disguised):
    """Pupils who always give one answer, whatever their abilities."""

    chance: float = 1.0
    talent: float = 0.0

    def enrol(self, pupils, rng):
        return super().enrol(pupils, rng) + self.talent

    def chances(self, states, exercises):
        return np.full(exercises.shape, self.chance)


def term_of(school):
    return teach(school, LENGTHS, np.random.default_rng(0))


def test_the_tutor_follows_answers_and_sees_no_abilities():
    school = found_school(EXAMPLE)
    assert_array_equal(term_of(Disguised(school)).exercise, term_of(school).exercise)
    right, gifted, wrong = (
        term_of(Answering(school, *pupils)).exercise for pupils in [(1, 0), (1, -2), (0, 0)]
    )
    assert_array_equal(gifted, right)
    difficulty = school.syllabus.difficulty
    assert difficulty[right].mean() > difficulty[wrong].mean() + 1


def test_the_tutor_aims_near_80_percent_explores_and_never_repeats_at_once():
    school = found_school(EXAMPLE)
    term = term_of(school)
    assert 0.7 < term.correct[:, 40:].mean() < 0.85
    assert len(np.unique(term.exercise)) == len(school.syllabus.skill)
    assert np.diff(term.exercise).all()


@pytest.mark.parametrize("kind", ["prerequisite", "chain", "no-prerequisite", "mastery"])
def test_pupils_really_learn(kind):
    example = ExampleSettings(kind=kind)
    school, levels = found_school(example), []
    for answers in (0, 40, 80):
        term = school_term(example, np.full(300, answers), np.random.default_rng(0))
        levels.append(mean_chance(school, term.states, np.arange(len(school.syllabus.skill))))
    assert (np.diff(np.mean(levels, axis=1)) > 0.02).all()


def test_the_mastery_tutor_leaves_a_skill_for_good_after_a_streak_and_stops_after_the_last():
    example = ExampleSettings(kind="mastery", skills=4)
    term, syllabus = (
        school_term(example, LENGTHS, np.random.default_rng(0)),
        found_school(example).syllabus,
    )
    assert 0 < (term.lengths < 80).sum() < len(LENGTHS)
    for exercises, answers, length in zip(term.exercise, term.correct, term.lengths, strict=True):
        streaks = np.zeros(4)
        for skill, correct in zip(syllabus.skill[exercises[:length]], answers, strict=False):
            assert streaks[skill] < MASTERY_STREAK
            streaks[skill] = streaks[skill] + 1 if correct else 0
        assert length == 80 or (streaks == MASTERY_STREAK).all()


def test_the_log_is_the_same_for_a_seed_and_reads_back_as_the_term_was_taught(tmp_path):
    answers, term = example_answers(EXAMPLE), term_of(found_school(EXAMPLE))
    assert answers.equals(example_answers(EXAMPLE))
    answers.reverse().write_parquet(tmp_path / "answers.parquet")
    table = read_logs(tmp_path)
    assert_array_equal(table["correct"], term.correct.ravel())
    assert_array_equal(table["exercise"].str.slice(1).cast(int), term.exercise.ravel())
