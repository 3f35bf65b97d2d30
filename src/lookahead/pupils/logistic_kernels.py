"""The logistic model's equations and their gradient, compiled.

A state is three vectors over skills and three numbers:
    learnt | evidence | practice | talent, form, answers
An ability is learnt + evidence + talent. The first `linked` skills can affect one another.
"""

from typing import NamedTuple

import numpy as np

from lookahead.arrays import Floats, Ints
from lookahead.pupils.ease import Skills
from lookahead.pupils.fitting import WINDOW, inlined, kernel

TALENT, FORM, ANSWERS = -3, -2, -1
HOUR = 3600.0
HALF_SURE = 8.0  # Answers on a skill that halve the doubt about it.

# Places in Arrays.shared.
GUESS, SLIP = 0, 1
LEAST_STEP, SETTLING, TALENT_STEP, LEAST_TALENT_STEP, TALENT_SETTLING = 2, 3, 4, 5, 6
FORM_STEP, FORM_KEPT = 7, 8
BUMP_CENTRE, BUMP_NARROWNESS, BUMP_FLOOR, BUMP_PERSONAL = 9, 10, 11, 12
LEARNT_FADING, EVIDENCE_FADING = 13, 14
LEARNT_FORGETTING, EVIDENCE_FORGETTING, FORM_FORGETTING = 15, 16, 17
CAUTION, BUMP_SKEW, PLATEAU, TALENT_COUNTS, GATE_FLOOR = 18, 19, 20, 21, 22

# Rows of Arrays.by_skill.
STEP, RATE, DRIFT, GATE, GATE_TALENT, ROOM, ROOM_SLOPE = range(7)

# Layers of Arrays.links.
TELLS, TEACHES, NEEDS = range(3)


class Arrays(NamedTuple):
    ease: Floats  # (exercises,)
    sharpness: Floats  # (exercises,)
    shared: Floats
    by_skill: Floats  # (rows, skills)
    links: Floats  # (layers, skills, linked): from the skill practised to, or on, another.


@inlined
def _sigmoid(logit: float) -> float:
    return 1.0 / (1.0 + np.exp(np.float32(-max(logit, -30.0))))


@inlined
def _ability(m: Arrays, skills: Skills, state: Floats, j: int) -> tuple[float, float]:
    """The pupil's mean ability over the exercise's skills today, and how much of it is a guess."""
    size, total, doubt = len(state) // 3 - 1, 0.0, 0.0
    for slot in range(skills.starts[j], skills.starts[j + 1]):
        grasp = state[skills.ids[slot]] + state[size + skills.ids[slot]]
        total += grasp / np.sqrt(1 + m.shared[PLATEAU] * grasp * grasp)
        doubt += HALF_SURE / (HALF_SURE + state[2 * size + skills.ids[slot]])
    share = 1.0 / (skills.starts[j + 1] - skills.starts[j])
    return share * total + state[TALENT] + state[FORM], share * doubt


@inlined
def _chance(m: Arrays, ability: float, doubt: float, j: int) -> tuple[float, float]:
    """The chance of a right answer, and that chance without guesses and slips."""
    unguessed = _sigmoid((m.sharpness[j] * ability + m.ease[j]) * (1 - m.shared[CAUTION] * doubt))
    return m.shared[GUESS] + (1 - m.shared[GUESS] - m.shared[SLIP]) * unguessed, unguessed


@inlined
def _surprise(m: Arrays, chance: float, unguessed: float, correct: int) -> float:
    """The slope of the answer's log-likelihood: correct - chance, less what luck explains."""
    span = 1 - m.shared[GUESS] - m.shared[SLIP]
    return span * unguessed * (1 - unguessed) / (chance + correct - 1)


@inlined
def _bump(m: Arrays, ability: float, j: int) -> tuple[float, float, float]:
    """How much an exercise of this difficulty teaches; its distance from the best; the bell."""
    distance = m.ease[j] + m.shared[BUMP_PERSONAL] * ability - m.shared[BUMP_CENTRE]
    narrowness = m.shared[BUMP_NARROWNESS] * (1 + np.sign(distance) * m.shared[BUMP_SKEW])
    bell = np.exp(np.float32(-min(0.5 * (narrowness * distance) ** 2, 30.0)))
    return m.shared[BUMP_FLOOR] + (1 - m.shared[BUMP_FLOOR]) * bell, distance, bell


@inlined
def _readiness(m: Arrays, state: Floats, k: int) -> tuple[float, float]:
    """Whether skill k's prerequisites are in place, and how much of it is left to learn."""
    size, needed = len(state) // 3 - 1, np.float32(0)
    talent = m.shared[TALENT_COUNTS] * state[TALENT]
    for i in range(m.links.shape[2]):
        needed += m.links[NEEDS, k, i] * (state[i] + state[np.uint64(size + i)] + talent)
    shut = _sigmoid(-needed - m.by_skill[GATE, k] - m.by_skill[GATE_TALENT, k] * state[TALENT])
    gate = 1 - (1 - m.shared[GATE_FLOOR]) * shut
    own = state[k] + state[size + k] + talent
    return gate, _sigmoid(m.by_skill[ROOM, k] - m.by_skill[ROOM_SLOPE, k] * own)


@inlined
def _answer(m: Arrays, skills: Skills, state: Floats, j: int, correct: int, after: Floats) -> float:
    """Write the state after an answer, and return the chance that it had of being right."""
    size, shared = len(state) // 3 - 1, m.shared
    ability, doubt = _ability(m, skills, state, j)
    chance, unguessed = _chance(m, ability, doubt, j)
    surprise = _surprise(m, chance, unguessed, correct)
    news = m.sharpness[j] * surprise
    bump = _bump(m, ability, j)[0]
    share = 1.0 / (skills.starts[j + 1] - skills.starts[j])

    learnt_kept = np.float32(1 - shared[LEARNT_FADING])
    evidence_kept = np.float32(1 - shared[EVIDENCE_FADING])
    for i in range(size):
        after[i] = learnt_kept * state[i] + m.by_skill[DRIFT, i]
        after[np.uint64(size + i)] = evidence_kept * state[np.uint64(size + i)]
        after[np.uint64(2 * size + i)] = state[np.uint64(2 * size + i)]
    for slot in range(skills.starts[j], skills.starts[j + 1]):
        k = skills.ids[slot]
        gate, room = _readiness(m, state, k)
        lesson = np.float32(share * bump * gate * room)
        unsettled = 1 / (1 + shared[SETTLING] * state[2 * size + k])
        evidence = np.float32(share * news * (shared[LEAST_STEP] + unsettled))
        after[k] += lesson * m.by_skill[RATE, k]
        after[size + k] += evidence * m.by_skill[STEP, k]
        after[2 * size + k] += share
        for i in range(m.links.shape[2]):
            after[i] += lesson * m.links[TEACHES, k, i]
            after[np.uint64(size + i)] += evidence * m.links[TELLS, k, i]

    unsettled = 1 / (1 + shared[TALENT_SETTLING] * state[ANSWERS])
    after[TALENT] = state[TALENT] + news * (
        shared[LEAST_TALENT_STEP] + shared[TALENT_STEP] * unsettled
    )
    after[FORM] = shared[FORM_KEPT] * state[FORM] + shared[FORM_STEP] * news
    after[ANSWERS] = state[ANSWERS] + 1
    return chance


@inlined
def _forget(m: Arrays, state: Floats, seconds: float) -> None:
    """Over a pause, what was learnt or seen fades as a power of the time."""
    size, pause = len(state) // 3 - 1, np.log1p(np.float32(seconds / HOUR))
    learnt_kept = np.exp(-m.shared[LEARNT_FORGETTING] * pause)
    evidence_kept = np.exp(-m.shared[EVIDENCE_FORGETTING] * pause)
    for i in range(size):
        state[i] *= learnt_kept
        state[np.uint64(size + i)] *= evidence_kept
    state[FORM] *= np.exp(-m.shared[FORM_FORGETTING] * pause)


@kernel
def chances(m: Arrays, skills: Skills, states: Floats, exercises: Ints, out: Floats) -> None:
    """exercises: one row for each pupil, or one row for all."""
    for pupil in range(len(states)):
        state, row = states[pupil], exercises[min(pupil, len(exercises) - 1)]
        for place in range(len(row)):
            ability, doubt = _ability(m, skills, state, row[place])
            out[pupil, place] = _chance(m, ability, doubt, row[place])[0]


@kernel
def update(
    m: Arrays, skills: Skills, states: Floats, exercise: Ints, correct: Ints, after: Floats
) -> None:
    for pupil in range(len(states)):
        _answer(m, skills, states[pupil], exercise[pupil], correct[pupil], after[pupil])


@kernel
def replay(m: Arrays, skills: Skills, log: tuple, rows: Ints, out: Floats, kept: Floats) -> None:
    bounds, exercise, correct, gap = log
    pair, wanted = np.empty((2, kept.shape[1]), np.float32), 0
    for pupil in range(len(bounds) - 1):
        pair[:] = 0
        for row in range(bounds[pupil], bounds[pupil + 1]):
            state, after = pair[row % 2], pair[1 - row % 2]
            if gap[row] > 0:
                _forget(m, state, gap[row])
            if row == rows[wanted]:
                for i in range(len(state)):
                    kept[wanted, i] = state[i]
                wanted += 1
            out[row] = _answer(m, skills, state, exercise[row], correct[row], after)


@kernel
def add_slopes(m: Arrays, skills: Skills, log: tuple, pupils: Ints, by: Arrays) -> None:
    """Add the gradient of these pupils' log-likelihood to `by`, by back-propagation."""
    bounds, exercise, correct, gap = log
    width = 3 * m.by_skill.shape[1] + 3
    tape, by_after, by_state = (
        np.zeros((WINDOW + 1, width), np.float32),
        np.zeros(width, np.float32),
        np.zeros(width, np.float32),
    )
    for pupil in pupils:
        tape[0] = 0
        for first in range(bounds[pupil], bounds[pupil + 1], WINDOW):
            length = min(WINDOW, bounds[pupil + 1] - first)
            for t in range(length):
                if gap[first + t] > 0:
                    _forget(m, tape[t], gap[first + t])
                _answer(m, skills, tape[t], exercise[first + t], correct[first + t], tape[t + 1])
            by_after[:] = 0
            for t in range(length - 1, -1, -1):
                row = first + t
                _answer_back(
                    m, skills, tape[t], exercise[row], correct[row], by_after, by_state, by
                )
                if gap[row] > 0:
                    _forget_back(m, tape[t], gap[row], by_state, by)
                by_after, by_state = by_state, by_after
            for i in range(width):
                tape[0, i] = tape[length, i]


@inlined
def _forget_back(m: Arrays, state: Floats, seconds: float, by_state: Floats, by: Arrays) -> None:
    size, pause = len(state) // 3 - 1, np.log1p(np.float32(seconds / HOUR))
    learnt, evidence = np.float32(0), np.float32(0)
    for i in range(size):
        learnt += by_state[i] * state[i]
        evidence += by_state[np.uint64(size + i)] * state[np.uint64(size + i)]
    by.shared[LEARNT_FORGETTING] -= pause * learnt
    by.shared[EVIDENCE_FORGETTING] -= pause * evidence
    by.shared[FORM_FORGETTING] -= pause * by_state[FORM] * state[FORM]
    _forget(m, by_state, seconds)  # A scaling is its own transpose.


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
    size, shared = len(state) // 3 - 1, m.shared
    ability, doubt = _ability(m, skills, state, j)
    chance, unguessed = _chance(m, ability, doubt, j)
    surprise = _surprise(m, chance, unguessed, correct)
    news = m.sharpness[j] * surprise
    bump, distance, bell = _bump(m, ability, j)
    share = 1.0 / (skills.starts[j + 1] - skills.starts[j])

    unsettled = 1 / (1 + shared[TALENT_SETTLING] * state[ANSWERS])
    by_news = by_after[TALENT] * (shared[LEAST_TALENT_STEP] + shared[TALENT_STEP] * unsettled)
    by_news += by_after[FORM] * shared[FORM_STEP]
    by_step = by_after[TALENT] * news
    by.shared[LEAST_TALENT_STEP] += by_step
    by.shared[TALENT_STEP] += by_step * unsettled
    by.shared[TALENT_SETTLING] -= by_step * shared[TALENT_STEP] * unsettled**2 * state[ANSWERS]
    by.shared[FORM_KEPT] += by_after[FORM] * state[FORM]
    by.shared[FORM_STEP] += by_after[FORM] * news
    by_state[TALENT], by_state[FORM] = by_after[TALENT], by_after[FORM] * shared[FORM_KEPT]

    learnt_kept = np.float32(1 - shared[LEARNT_FADING])
    evidence_kept = np.float32(1 - shared[EVIDENCE_FADING])
    by_learnt_kept, by_evidence_kept = np.float32(0), np.float32(0)
    for i in range(size):
        by.by_skill[DRIFT, i] += by_after[i]
        by_learnt_kept += by_after[i] * state[i]
        by_evidence_kept += by_after[np.uint64(size + i)] * state[np.uint64(size + i)]
        by_state[i] = learnt_kept * by_after[i]
        by_state[np.uint64(size + i)] = evidence_kept * by_after[np.uint64(size + i)]
    by.shared[LEARNT_FADING] -= by_learnt_kept
    by.shared[EVIDENCE_FADING] -= by_evidence_kept

    by_bump, talent = 0.0, shared[TALENT_COUNTS] * state[TALENT]
    for slot in range(skills.starts[j], skills.starts[j + 1]):
        k = skills.ids[slot]
        gate, room = _readiness(m, state, k)
        lesson = np.float32(share * bump * gate * room)
        unsettled = 1 / (1 + shared[SETTLING] * state[2 * size + k])
        evidence = np.float32(share * news * (shared[LEAST_STEP] + unsettled))
        by_lesson = by_after[k] * m.by_skill[RATE, k]
        by_evidence = by_after[size + k] * m.by_skill[STEP, k]
        by.by_skill[RATE, k] += by_after[k] * lesson
        by.by_skill[STEP, k] += by_after[size + k] * evidence
        for i in range(m.links.shape[2]):
            by_lesson += by_after[i] * m.links[TEACHES, k, i]
            by_evidence += by_after[np.uint64(size + i)] * m.links[TELLS, k, i]
            by.links[TEACHES, k, i] += by_after[i] * lesson
            by.links[TELLS, k, i] += by_after[np.uint64(size + i)] * evidence
        by_news += by_evidence * share * (shared[LEAST_STEP] + unsettled)
        by_step = by_evidence * share * news
        by.shared[LEAST_STEP] += by_step
        by.shared[SETTLING] -= by_step * unsettled**2 * state[2 * size + k]

        by_bump += by_lesson * share * gate * room
        by_floor = by_lesson * share * bump * room * (1 - gate) / (1 - shared[GATE_FLOOR])
        by.shared[GATE_FLOOR] += by_floor
        by_gate = np.float32(by_floor * (gate - shared[GATE_FLOOR]))
        by.by_skill[GATE, k] += by_gate
        by.by_skill[GATE_TALENT, k] += by_gate * state[TALENT]
        all_needs = np.float32(0)
        for i in range(m.links.shape[2]):
            by.links[NEEDS, k, i] += by_gate * (state[i] + state[np.uint64(size + i)] + talent)
            all_needs += m.links[NEEDS, k, i]
            by_state[i] += by_gate * m.links[NEEDS, k, i]
            by_state[np.uint64(size + i)] += by_gate * m.links[NEEDS, k, i]
        by_room = by_lesson * lesson * (1 - room)
        by.by_skill[ROOM, k] += by_room
        by.by_skill[ROOM_SLOPE, k] -= by_room * (state[k] + state[size + k] + talent)
        by_own = -by_room * m.by_skill[ROOM_SLOPE, k]
        by_state[k] += by_own
        by_state[size + k] += by_own
        by_talent = by_own + by_gate * all_needs
        by.shared[TALENT_COUNTS] += by_talent * state[TALENT]
        by_state[TALENT] += by_talent * shared[TALENT_COUNTS] + by_gate * m.by_skill[GATE_TALENT, k]

    by.shared[BUMP_FLOOR] += by_bump * (1 - bell)
    side = 1 + np.sign(distance) * shared[BUMP_SKEW]
    by_reach = (
        -by_bump * (1 - shared[BUMP_FLOOR]) * bell * shared[BUMP_NARROWNESS] * side * distance
    )
    by_distance = by_reach * shared[BUMP_NARROWNESS] * side
    by.shared[BUMP_NARROWNESS] += by_reach * side * distance
    by.shared[BUMP_SKEW] += by_reach * shared[BUMP_NARROWNESS] * abs(distance)
    by.shared[BUMP_CENTRE] -= by_distance
    by.shared[BUMP_PERSONAL] += by_distance * ability

    by_log_surprise = by_news * news
    span = 1 - shared[GUESS] - shared[SLIP]
    by_chance = (1 - by_log_surprise) / (chance + correct - 1)
    by.shared[GUESS] += by_chance * (1 - unguessed) - by_log_surprise / span
    by.shared[SLIP] -= by_chance * unguessed + by_log_surprise / span
    by_cautious = (1 - by_log_surprise) * surprise + by_log_surprise * (1 - 2 * unguessed)
    by.shared[CAUTION] -= by_cautious * doubt * (m.sharpness[j] * ability + m.ease[j])
    by_logit = by_cautious * (1 - shared[CAUTION] * doubt)
    by.ease[j] += by_logit + by_distance
    by.sharpness[j] += by_logit * ability + by_news * surprise

    by_ability = by_logit * m.sharpness[j] + by_distance * shared[BUMP_PERSONAL]
    by_state[TALENT] += by_ability
    by_state[FORM] += by_ability
    for slot in range(skills.starts[j], skills.starts[j + 1]):
        k = skills.ids[slot]
        grasp = state[k] + state[size + k]
        flattening = 1 + shared[PLATEAU] * grasp * grasp
        by_grasp = share * by_ability / (flattening * np.sqrt(flattening))
        by.shared[PLATEAU] -= 0.5 * by_grasp * grasp**3
        by_state[k] += by_grasp
        by_state[size + k] += by_grasp
