"""BKT's equations and their gradient, compiled.

A state is the probability that each skill is known, then the pupil's talent and count of answers.
An exercise with several skills tests one of them, at random, and practises that one.
"""

from typing import NamedTuple

import numpy as np

from lookahead.arrays import Floats, Ints
from lookahead.pupils.ease import Skills
from lookahead.pupils.fitting import WINDOW, inlined, kernel

TALENT, ANSWERS = -2, -1
ONE, JUST_OVER_ONE = np.float32(1), np.float32(1.001)
INFORMATION = 0.15  # About what one answer tells of talent: chance × (1 - chance).

UNKNOWN, KNOWN, PACE = range(3)  # Rows of Arrays.by_exercise.
KNOWN_AT_FIRST, LEARN, FORGET = range(3)  # Rows of Arrays.by_skill.
TALENT_VARIANCE, FADING, COUPLING = range(3)  # Places in Arrays.shared.


class Arrays(NamedTuple):
    by_exercise: Floats  # Logits of a right answer without and with the skill; how well it teaches.
    by_skill: Floats
    shared: Floats
    needs: Floats  # (skills, linked): the share of learning lost while another skill is unknown.
    tells: Floats  # (skills, linked): how far knowing the two goes together for other reasons.


@inlined
def _chances(m: Arrays, skills: Skills, state: Floats, j: int) -> tuple[float, float, float]:
    """The chance of a right answer without the skill, and with it; the probability of having it."""
    known = 0.0
    for slot in range(skills.starts[j], skills.starts[j + 1]):
        known += state[skills.ids[slot]]
    guess = 1 / (1 + np.exp(-m.by_exercise[UNKNOWN, j] - state[TALENT]))
    sure = 1 / (1 + np.exp(-m.by_exercise[KNOWN, j] - state[TALENT]))
    return guess, sure, known / (skills.starts[j + 1] - skills.starts[j])


@inlined
def _overlap(state: Floats, k: int, i: int) -> float:
    """The largest covariance that knowing k and knowing i can have."""
    return min(state[k], state[i]) * (ONE - max(state[k], state[i]))


@inlined
def _lacking(m: Arrays, state: Floats, k: int, i: int) -> float:
    """The probability of lacking skill i, for a pupil who has not learnt k."""
    covariance = m.shared[COUPLING] * m.needs[k, i] * _overlap(state, k, i)
    return ONE - state[i] + covariance / (JUST_OVER_ONE - state[k])


@inlined
def _readiness(m: Arrays, state: Floats, k: int) -> np.float32:
    ready = ONE
    for i in range(m.needs.shape[1]):
        ready *= ONE - m.needs[k, i] * _lacking(m, state, k, i)
    return ready


@inlined
def _answer(m: Arrays, skills: Skills, state: Floats, j: int, correct: int, after: Floats) -> float:
    """Bayes' rule and then one practice. Returns the chance that the answer had of being right."""
    guess, sure, known = _chances(m, skills, state, j)
    chance, share = guess + (sure - guess) * known, 1 / (skills.starts[j + 1] - skills.starts[j])
    odds = 1 / (chance + correct - 1)
    news, kept = share * (sure - guess) * odds, np.float32(1 - m.shared[FADING])
    for i in range(len(state) - 2):
        after[i] = kept * state[i]
    for slot in range(skills.starts[j], skills.starts[j + 1]):
        k = skills.ids[slot]
        believed = state[k] + news * state[k] * (1 - state[k])
        learn = m.by_skill[LEARN, k] * m.by_exercise[PACE, j] * _readiness(m, state, k)
        change = learn * (1 - believed) - m.by_skill[FORGET, k] * believed
        after[k] += believed + share * change - kept * state[k]
        # A pupil who is stuck probably lacks a prerequisite, and what builds on this skill too.
        for i in range(m.needs.shape[1]):
            together = m.shared[COUPLING] * m.needs[k, i] + m.tells[k, i]
            after[i] += np.float32(news) * together * _overlap(state, k, i)
    for i in range(m.needs.shape[1]):
        after[i] = min(max(after[i], np.float32(0)), ONE)
    slope = known * sure * (1 - sure) + (1 - known) * guess * (1 - guess)
    settled = 1 + INFORMATION * m.shared[TALENT_VARIANCE] * state[ANSWERS]
    after[TALENT] = state[TALENT] + m.shared[TALENT_VARIANCE] / settled * slope * odds
    after[ANSWERS] = state[ANSWERS] + 1
    return chance


@inlined
def _start(m: Arrays, state: Floats) -> None:
    for i in range(len(state) - 2):
        state[i] = m.by_skill[KNOWN_AT_FIRST, i]
    state[TALENT] = state[ANSWERS] = 0


@kernel
def chances(m: Arrays, skills: Skills, states: Floats, exercises: Ints, out: Floats) -> None:
    """exercises: one row for each pupil, or one row for all."""
    for pupil in range(len(states)):
        state, row = states[pupil], exercises[min(pupil, len(exercises) - 1)]
        for place in range(len(row)):
            guess, sure, known = _chances(m, skills, state, row[place])
            out[pupil, place] = guess + (sure - guess) * known


@kernel
def update(
    m: Arrays, skills: Skills, states: Floats, exercise: Ints, correct: Ints, after: Floats
) -> None:
    for pupil in range(len(states)):
        _answer(m, skills, states[pupil], exercise[pupil], correct[pupil], after[pupil])


@kernel
def replay(m: Arrays, skills: Skills, log: tuple, rows: Ints, out: Floats, kept: Floats) -> None:
    bounds, exercise, correct, _ = log
    pair, wanted = np.empty((2, kept.shape[1]), np.float32), 0
    for pupil in range(len(bounds) - 1):
        _start(m, pair[bounds[pupil] % 2])
        for row in range(bounds[pupil], bounds[pupil + 1]):
            state, after = pair[row % 2], pair[1 - row % 2]
            if row == rows[wanted]:
                for i in range(len(state)):
                    kept[wanted, i] = state[i]
                wanted += 1
            out[row] = _answer(m, skills, state, exercise[row], correct[row], after)


@kernel
def add_slopes(m: Arrays, skills: Skills, log: tuple, pupils: Ints, by: Arrays) -> None:
    """Add the gradient of these pupils' log-likelihood to `by`, by back-propagation."""
    bounds, exercise, correct, _ = log
    tape = np.empty((WINDOW + 1, m.by_skill.shape[1] + 2), np.float32)
    by_after, by_state = np.zeros_like(tape[0]), np.zeros_like(tape[0])
    for pupil in pupils:
        _start(m, tape[0])
        for first in range(bounds[pupil], bounds[pupil + 1], WINDOW):
            length = min(WINDOW, bounds[pupil + 1] - first)
            for t in range(length):
                _answer(m, skills, tape[t], exercise[first + t], correct[first + t], tape[t + 1])
            by_after[:] = 0
            for t in range(length - 1, -1, -1):
                j, right = exercise[first + t], correct[first + t]
                _answer_back(m, skills, tape[t], j, right, by_after, by_state, by)
                by_after, by_state = by_state, by_after
            for i in range(len(by_after) - 2 if first == bounds[pupil] else 0):
                by.by_skill[KNOWN_AT_FIRST, i] += by_after[i]
            for i in range(len(by_after)):
                tape[0, i] = tape[length, i]


@inlined
def _answer_back(
    m: Arrays,
    skills: Skills,
    state: Floats,
    j: int,
    correct: int,
    by_after: Floats,
    by_state: Floats,
    by: Arrays,
) -> None:
    """`_answer` in reverse: from the slope by the later state to the slope by the earlier."""
    guess, sure, known = _chances(m, skills, state, j)
    chance, share = guess + (sure - guess) * known, 1 / (skills.starts[j + 1] - skills.starts[j])
    odds = 1 / (chance + correct - 1)
    news, kept = share * (sure - guess) * odds, np.float32(1 - m.shared[FADING])
    by_kept, by_news = np.float32(0), 0.0
    for i in range(len(state) - 2):
        by_state[i] = kept * by_after[i]
        by_kept += by_after[i] * state[i]
    for slot in range(skills.starts[j], skills.starts[j + 1]):
        k = skills.ids[slot]
        by_kept -= by_after[k] * state[k]  # A practised skill does not fade.
        believed, ready = state[k] + news * state[k] * (1 - state[k]), _readiness(m, state, k)
        learn = m.by_skill[LEARN, k] * m.by_exercise[PACE, j] * ready
        by_believed = by_after[k] * (1 - share * (learn + m.by_skill[FORGET, k]))
        by_news += by_believed * state[k] * (1 - state[k])
        by_state[k] += by_believed * (1 + news * (1 - 2 * state[k])) - kept * by_after[k]
        by_learn = by_after[k] * share * (1 - believed)
        by.by_skill[FORGET, k] -= by_after[k] * share * believed
        by.by_skill[LEARN, k] += by_learn * m.by_exercise[PACE, j] * ready
        by.by_exercise[PACE, j] += by_learn * m.by_skill[LEARN, k] * ready
        by_log_ready, by_own = np.float32(by_learn * learn), np.float32(0)
        unknown, by_coupling, by_told = JUST_OVER_ONE - state[k], np.float32(0), np.float32(0)
        for i in range(m.needs.shape[1]):
            need, overlap, lacking = m.needs[k, i], _overlap(state, k, i), _lacking(m, state, k, i)
            by_factor = by_log_ready / (ONE - need * lacking)
            covariance = m.shared[COUPLING] * need * overlap
            by_covariance = by_after[i] * np.float32(news) - by_factor * need / unknown
            by_told += by_after[i] * (covariance + m.tells[k, i] * overlap)
            by.tells[k, i] += by_after[i] * np.float32(news) * overlap
            by_coupling += by_covariance * need * overlap
            by.needs[k, i] += by_covariance * m.shared[COUPLING] * overlap - by_factor * lacking
            by_overlap, behind = by_covariance * m.shared[COUPLING] * need, state[k] < state[i]
            by_overlap += by_after[i] * np.float32(news) * m.tells[k, i]
            by_state[i] += by_factor * need + by_overlap * (np.float32(not behind) - state[k])
            by_own += by_overlap * (np.float32(behind) - state[i])
            by_own -= by_factor * need * covariance / (unknown * unknown)
        by_state[k] += by_own
        by_news += by_told
        by.shared[COUPLING] += by_coupling
    by.shared[FADING] -= by_kept

    guess_slope, sure_slope = guess * (1 - guess), sure * (1 - sure)
    slope = known * sure_slope + (1 - known) * guess_slope
    settled = 1 + INFORMATION * m.shared[TALENT_VARIANCE] * state[ANSWERS]
    by.shared[TALENT_VARIANCE] += by_after[TALENT] * slope * odds / settled**2
    by_slope = by_after[TALENT] * m.shared[TALENT_VARIANCE] / settled * odds
    by_chance = odds * (1 - by_news * news - by_slope * slope)
    by_advantage = by_chance * known + by_news * share * odds
    by_sure = sure_slope * (by_advantage + by_slope * known * (1 - 2 * sure))
    by_guess = guess_slope * (by_chance - by_advantage + by_slope * (1 - known) * (1 - 2 * guess))
    by.by_exercise[KNOWN, j] += by_sure
    by.by_exercise[UNKNOWN, j] += by_guess
    by_state[TALENT] = by_after[TALENT] + by_sure + by_guess
    by_known = by_chance * (sure - guess) + by_slope * (sure_slope - guess_slope)
    for slot in range(skills.starts[j], skills.starts[j + 1]):
        by_state[skills.ids[slot]] += share * by_known
