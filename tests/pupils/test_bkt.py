from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit, logit

from lookahead.pupils import bkt_kernels as k
from lookahead.pupils.bkt import BKT
from lookahead.pupils.ease import Skills
from tests.pupil_cases import awkward_log, fit, school_log

GUESS, SLIP, AT_FIRST, LEARN, FORGET = 0.2, 0.1, 0.3, 0.15, 0.05


def classic():
    """Exercises 0 and 1 have a skill each, and exercise 2 has both. No talent, fading or needs."""
    arrays = (
        np.tile([[logit(GUESS)], [logit(1 - SLIP)], [1]], 3),
        np.tile([[AT_FIRST], [LEARN], [FORGET]], 2),
        np.zeros(3),
        *np.zeros((2, 2, 2)),
    )
    skills = Skills(np.int32([0, 1, 2, 4]), np.int32([0, 1, 0, 1]))
    return BKT(k.Arrays(*map(np.float32, arrays)), skills)


def textbook(known, correct):
    """Corbett and Anderson (1995), with forgetting."""
    if_known, if_not = (1 - SLIP, GUESS) if correct else (SLIP, 1 - GUESS)
    known = known * if_known / (known * if_known + (1 - known) * if_not)
    return known * (1 - FORGET) + (1 - known) * LEARN


def test_without_its_additions_bkt_is_the_textbooks():
    model, known = classic(), [AT_FIRST, AT_FIRST]
    state = model.start(1)
    for skill, correct in np.random.default_rng(0).integers(2, size=(40, 2)):
        chances = [p * (1 - SLIP) + (1 - p) * GUESS for p in known]
        assert model.chances(state, np.arange(3))[0] == pytest.approx(
            [*chances, np.mean(chances)], abs=1e-5
        )
        state = model.update(state, np.array([skill]), np.array([correct]))
        known[skill] = textbook(known[skill], correct)


@pytest.mark.parametrize("correct", [0, 1])
def test_evidence_on_two_skills_is_bayes_rule_over_which_one_was_tested(correct):
    model = classic()
    model.arrays.by_skill[:] = [[0.3, 0.8], [0, 0], [0, 0]]
    known = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
    chance = np.where(known, 1 - SLIP, GUESS).mean(axis=1)
    joint = np.where(known, [0.3, 0.8], [0.7, 0.2]).prod(axis=1) * abs(1 - correct - chance)
    state = model.update(model.start(1), np.array([2]), np.array([correct]))
    assert state[0, :2] == pytest.approx(joint @ known / joint.sum(), abs=1e-6)


def test_knowing_a_skill_helps_even_where_the_log_says_otherwise():
    log = awkward_log([30] * 60)
    right_at_first_and_then_never = np.uint8(log.position < 15)
    model = fit("bkt", replace(log, correct=right_at_first_and_then_never), epochs=15)
    guess, sure = expit(model.arrays.by_exercise[[k.UNKNOWN, k.KNOWN]])
    assert (guess < sure).all()
    assert guess.min() > 0.009 and sure.max() < 0.991
    assert (model.arrays.by_skill[[k.LEARN, k.FORGET]].sum(axis=0) <= 1).all()


def test_bkt_finds_the_links_of_a_chain():
    log = school_log("chain", pupils=1500, answers=60)
    needs = fit("bkt", log, epochs=10, linked=4).needs
    first, second, third = map(
        log.catalogue.skills.index, ["Times tables", "Dividing", "Fractions"]
    )
    assert min(needs[second, first], needs[third, second]) > 0.5
    assert needs[first].max() < 0.3
