"""The tutor who knows a school's rules, and infers its pupils' states from their answers."""

import numpy as np
import pytest

from lookahead.schools.insider import Insider
from lookahead.schools.settings import ExampleSettings
from lookahead.study.truth import new_intake


def intake_of(kind, pupils):
    return new_intake(ExampleSettings(kind=kind, seed=1001, skills=4), pupils, 20)


@pytest.mark.parametrize("kind", ["prerequisite", "chain"])
def test_its_guesses_narrow_and_are_as_far_from_the_truth_as_from_one_another(kind):
    intake = intake_of(kind, 600)
    guesses = Insider(intake.school, np.random.default_rng(0)).after_term(intake.term)[..., :4]
    truth = intake.states[:, :4]
    errors = guesses.mean(axis=1) - truth
    assert errors.mean() == pytest.approx(0, abs=0.04)
    assert errors.std() == pytest.approx(guesses.var(axis=1).mean() ** 0.5, rel=0.08)
    assert errors.std() < 0.7 * truth.std()


@pytest.mark.parametrize("kind", ["prerequisite", "chain"])
def test_one_answer_moves_its_guesses_as_bayes_rule_does(kind):
    school, rng = intake_of(kind, 1).school, np.random.default_rng(0)
    exercise = school.syllabus.target_exercises[[20]]
    guesses = school.first_guesses(rng)
    chance = school.chances(guesses, exercise).T
    revised = school.revised(guesses[None], chance, rng)[0]
    exact = np.average(guesses[:, :4], axis=0, weights=chance[0])
    assert revised[:, :4].mean(axis=0) == pytest.approx(exact, abs=0.02)
    assert exact[3] > guesses[:, 3].mean() + 0.01


@pytest.mark.parametrize("kind", ["prerequisite", "chain"])
def test_it_teaches_most_of_what_the_oracle_does_but_not_all(kind):
    intake = intake_of(kind, 400)
    oracle, insider = (
        (intake.level(intake.taught_by_oracle(sees_truth)) - intake.level(intake.states)).mean()
        for sees_truth in (True, False)
    )
    assert 0.65 * oracle < insider < 0.95 * oracle
