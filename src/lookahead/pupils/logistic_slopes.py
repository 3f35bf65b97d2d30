"""The gradient of the logistic model's likelihood: each of its kernels in reverse.

`by_x` is the slope by x. Each function adds its share to `by_state` and to `by`.
"""

import numpy as np

from lookahead.arrays import Floats, Ints
from lookahead.pupils import logistic_kernels as f
from lookahead.pupils.ease import Skills
from lookahead.pupils.fitting import WINDOW, inlined, kernel
from lookahead.pupils.logistic_kernels import DOUBT, FORM, ONE, TALENT, TALENT_SETTLED, Arrays

ZERO = np.float32(0)


@kernel
def add_slopes(m: Arrays, skills: Skills, log: tuple, pupils: Ints, by: Arrays) -> None:
    """Add the gradient of these pupils' log-likelihood to `by`, by back-propagation."""
    bounds, exercise, correct, gap = log
    width = 4 * m.by_skill.shape[1] + 3
    tape = np.empty((WINDOW + 1, width), np.float32)
    by_after, by_state = np.empty(width, np.float32), np.empty(width, np.float32)
    for pupil in pupils:
        tape[0] = 0
        for first in range(bounds[pupil], bounds[pupil + 1], WINDOW):
            length = min(WINDOW, bounds[pupil + 1] - first)
            for t in range(length):
                if gap[first + t] > 0:
                    f.forget(m, tape[t], f.pause_of(gap[first + t]))
                f.answer(m, skills, tape[t], exercise[first + t], correct[first + t], tape[t + 1])
            by_after[:] = 0
            for t in range(length - 1, -1, -1):
                row, state, j = first + t, tape[t], exercise[first + t]
                by_state[:] = 0
                _learn_back(m, skills, state, j, tape[t + 1], by_after, by_state, by)
                _weigh_back(m, skills, state, j, correct[row], by_after, by_state, by)
                if gap[row] > 0:
                    _forget_back(m, state, f.pause_of(gap[row]), by_state, by)
                by_after, by_state = by_state, by_after
            for i in range(width):
                tape[0, i] = tape[length, i]


@inlined
def _forget_back(m: Arrays, state: Floats, pause: float, by_state: Floats, by: Arrays) -> None:
    evidence, lean, settled = f.offsets(len(state))
    learnt, seen = ZERO, ZERO
    for i in range(evidence):
        learnt += by_state[i] * state[i]
        seen += by_state[evidence + i] * state[evidence + i] + by_state[lean + i] * state[lean + i]
        seen += (ONE + ONE) * by_state[settled + i] * state[settled + i]
    by.shared[f.LEARNT_FORGETTING] -= pause * learnt
    by.shared[f.EVIDENCE_FORGETTING] -= pause * seen
    by.shared[f.FORM_FORGETTING] -= pause * by_state[FORM] * state[FORM]
    f.forget(m, by_state, pause)  # A scaling is its own transpose.
    f.forget(m, state, -pause)  # The step before needs the state as it left it.


@inlined
def _learn_back(
    m: Arrays,
    skills: Skills,
    state: Floats,
    j: int,
    after: Floats,
    by_after: Floats,
    by_state: Floats,
    by: Arrays,
) -> None:
    """Also takes `by_after` back to what `weigh` wrote."""
    (evidence, lean, settled), shared = f.offsets(len(state)), m.shared
    ability, follows, doubt = f.belief(m, skills, state, j)
    height, distance, narrowness = f.bell(m, ability, doubt, j)
    bump, personal = shared[f.BUMP_FLOOR] + height, shared[f.BUMP_PERSONAL]
    steepness = -f.BUMP_PULL * narrowness * height / bump
    pull, by_pull, by_bump = steepness * personal * distance, 0.0, 0.0
    share = 1.0 / (skills.starts[j + 1] - skills.starts[j])
    for slot in range(skills.starts[j], skills.starts[j + 1]):
        k = np.uint64(skills.ids[slot])
        (ready, ready_by_talent), (room, own) = f.readiness(m, state, k), f.room_left(m, state, k)
        lesson = np.float32(share * bump * ready * room)
        growth = lesson * m.by_skill[f.RATE, k]
        stretch = np.exp(np.float32(growth * (pull - shared[f.ROOM_SLOPE] * (1 - room))))
        by_log_stretch = by_after[lean + k] * (1 + after[lean + k])
        by_log_stretch -= 2 * by_after[settled + k] * (1 - after[settled + k])
        by_pull += by_log_stretch * growth
        by_after[lean + k] *= stretch
        by_after[settled + k] *= stretch**2
        by_lean, by_doubt = by_after[lean + k], -by_after[settled + k] / m.by_skill[DOUBT, k]
        luck = shared[f.LUCK] + shared[f.GATE_LUCK] * (1 - ready)
        by.by_skill[DOUBT, k] -= by_doubt * growth * luck / m.by_skill[DOUBT, k]
        by_unroom = by_lean * shared[f.TALENT_HELPS] - by_log_stretch * shared[f.ROOM_SLOPE]
        by.shared[f.LUCK] += by_doubt * growth
        by.shared[f.GATE_LUCK] += by_doubt * growth * (1 - ready)
        by_growth = by_after[k] + by_doubt * luck
        by_growth += by_lean * ready_by_talent + by_unroom * (1 - room) + by_log_stretch * pull
        by.by_skill[f.RATE, k] += by_growth * lesson
        by_lesson = np.float32(by_growth * m.by_skill[f.RATE, k])
        for i in range(np.uint64(m.links.shape[2])):
            by_lesson += by_after[i] * m.links[f.TEACHES, k, i]
            by.links[f.TEACHES, k, i] += by_after[i] * lesson
        by_bump += by_lesson * share * ready * room

        by_logit = (by_lesson * lesson - by_unroom * growth * room) * (1 - room)
        by.shared[f.ROOM] += by_logit
        by.shared[f.TALENT_HELPS] += by_logit * state[TALENT] + by_lean * growth * (1 - room)
        by.shared[f.ROOM_SLOPE] -= by_log_stretch * growth * (1 - room) + by_logit * own
        by_state[k] -= by_logit * shared[f.ROOM_SLOPE]
        by_state[evidence + k] -= by_logit * shared[f.ROOM_SLOPE]
        by_state[TALENT] += by_logit * (shared[f.TALENT_HELPS] - shared[f.ROOM_SLOPE])
        by_log = np.float32(by_lesson * lesson - by_doubt * growth * shared[f.GATE_LUCK] * ready)
        _readiness_back(m, state, k, by_log, by_lean * growth, by_state, by)

    by_bump -= by_pull * pull / bump
    by_log_height, side = by_bump * height + by_pull * pull, np.sign(distance)
    by_distance = by_pull * steepness * personal - by_log_height * narrowness * distance
    by_log_narrowness = by_pull * pull - 0.5 * by_log_height * narrowness * distance**2
    by_blur = -(by_log_narrowness + 0.5 * by_log_height) / (1 + shared[f.BUMP_NARROWNESS] * doubt)
    by.shared[f.BUMP_FLOOR] += by_bump - by_log_height / (1 - shared[f.BUMP_FLOOR])
    by.shared[f.BUMP_NARROWNESS] += by_log_narrowness / shared[f.BUMP_NARROWNESS] + by_blur * doubt
    by.shared[f.BUMP_SKEW] += by_log_narrowness * side / (1 + side * shared[f.BUMP_SKEW])
    by.shared[f.BUMP_PERSONAL] += by_distance * ability + by_pull * steepness * distance
    by.shared[f.BUMP_CENTRE] -= by_distance
    by.ease[j] += by_distance
    by_belief = by_distance * personal, 0.0, by_blur * shared[f.BUMP_NARROWNESS]
    _belief_back(m, skills, state, j, follows, by_belief, by_state, by)


@inlined
def _readiness_back(
    m: Arrays,
    state: Floats,
    k: f.Place,
    by_log_ready: f.Real,
    by_slope: f.Real,
    by_state: Floats,
    by: Arrays,
) -> None:
    evidence, lean, _ = f.offsets(len(state))
    for i in range(np.uint64(m.links.shape[2])):
        past, steepness, follows = f.standing(m, state, k, i)
        opened, opening, _ = f.ogive(past)
        inverse = ONE / (ONE - m.links[f.NEEDS, k, i] * (ONE - opened))
        by_rise = by_slope * opening * steepness * follows * inverse
        by.links[f.NEEDS, k, i] += inverse * (by_rise - by_log_ready * (ONE - opened))

    for i in range(np.uint64(m.links.shape[2])):
        if m.links[f.NEEDS, k, i] == 0:  # Most are, and then nothing else has a slope.
            continue
        past, steepness, follows = f.standing(m, state, k, i)
        opened, opening, curving = f.ogive(past)
        weight = m.links[f.NEEDS, k, i] / (ONE - m.links[f.NEEDS, k, i] * (ONE - opened))
        by_follows = by_slope * weight * opening * steepness
        by_past = (by_log_ready - by_follows * follows) * weight * opening
        by_past += by_slope * weight * curving * steepness * follows
        by_squared_width = -f.HALF * steepness**2 * (by_past * past + by_follows * follows)
        by_ability, by_doubt = by_past * steepness, by_squared_width * f.GATE_BLUR
        by.shared[f.GATE_WIDTH] += 2 * by_squared_width * m.shared[f.GATE_WIDTH]
        by.links[f.OPENS_AT, k, i] -= by_ability
        by_state[i] += by_ability
        by_state[evidence + i] += by_ability
        by_state[TALENT] += by_ability
        by_state[lean + i] += by_follows + 2 * by_doubt * follows * f.talent_doubt(m, state)
        _own_doubt_back(m, state, i, by_doubt, by_state, by)
        _talent_doubt_back(m, state, by_doubt * follows**2, by_state, by)


@inlined
def _weigh_back(
    m: Arrays,
    skills: Skills,
    state: Floats,
    j: int,
    correct: int,
    by_after: Floats,
    by_state: Floats,
    by: Arrays,
) -> None:
    """This step's own log-likelihood enters here."""
    (evidence, lean, settled), shared = f.offsets(len(state)), m.shared
    ability, follows, doubt = f.belief(m, skills, state, j)
    chance, slope, unguessed, caution = f.response(m, ability, doubt, j)
    news, information = slope / (chance + correct - 1), slope**2 / (chance * (1 - chance))
    talent_doubt = f.talent_doubt(m, state)
    with_talent = follows * talent_doubt
    excess = 1 / (1 - information * follows * with_talent)
    given_talent = information * excess
    moved, kept = np.float32(with_talent * news), ONE - shared[f.EVIDENCE_FADING]

    learnt_kept, by_learnt_kept = ONE - shared[f.LEARNT_FADING], ZERO
    for i in range(evidence):
        by.by_skill[f.DRIFT, i] += by_after[i]
        by_learnt_kept += by_after[i] * state[i]
        by_state[i] += learnt_kept * by_after[i]
    by_kept, by_leant = ZERO, ZERO
    for i in range(evidence):
        by_leant += by_after[evidence + i] * state[lean + i]
        by_kept += by_after[evidence + i] * state[evidence + i]
        by_kept += by_after[lean + i] * state[lean + i]
        by_kept += (kept + kept) * by_after[settled + i] * state[settled + i]
    for i in range(evidence):
        by_state[lean + i] += kept * (by_after[lean + i] + moved * by_after[evidence + i])
    for i in range(evidence):
        by_state[evidence + i] += kept * by_after[evidence + i]
        by_state[settled + i] += kept * kept * by_after[settled + i]
    by.shared[f.LEARNT_FADING] -= by_learnt_kept
    by.shared[f.EVIDENCE_FADING] -= by_kept + moved * by_leant
    by_moved = by_after[TALENT] + kept * by_leant

    by_news, by_given, by_follows = by_moved * with_talent, 0.0, 0.0
    share = 1.0 / (skills.starts[j + 1] - skills.starts[j])
    for slot in range(skills.starts[j], skills.starts[j + 1]):
        k = np.uint64(skills.ids[slot])
        with_skill = share * f.own_doubt(m, state, k)
        told, by_told = np.float32(with_skill * news), by_after[evidence + k]
        for i in range(np.uint64(m.links.shape[2])):
            by_told += by_after[evidence + i] * m.links[f.TELLS, k, i]
            by.links[f.TELLS, k, i] += by_after[evidence + i] * told
        by_lean, by_settled = by_after[lean + k], by_after[settled + k] / m.by_skill[DOUBT, k]
        by.by_skill[DOUBT, k] -= by_settled * with_skill**2 * given_talent / m.by_skill[DOUBT, k]
        by_with = by_told * news + given_talent * (2 * by_settled * with_skill - by_lean * follows)
        _own_doubt_back(m, state, k, share * by_with, by_state, by)
        by_news += by_told * with_skill
        by_given += with_skill * (by_settled * with_skill - by_lean * follows)
        by_follows -= by_lean * with_skill * given_talent

    by_news += by_after[FORM] * shared[f.FORM_STEP]
    by.shared[f.FORM_KEPT] += by_after[FORM] * state[FORM]
    by.shared[f.FORM_STEP] += by_after[FORM] * news
    newly_settled = with_talent**2 * information / shared[f.TALENT_DOUBT]
    by.shared[f.TALENT_FADING] -= by_after[TALENT_SETTLED] * (state[TALENT_SETTLED] + newly_settled)
    by_settled = (1 - shared[f.TALENT_FADING]) * by_after[TALENT_SETTLED]
    by_state[TALENT_SETTLED] += by_settled
    by_settled /= shared[f.TALENT_DOUBT]
    by.shared[f.TALENT_DOUBT] -= by_settled * newly_settled
    by_with = by_moved * news + 2 * by_settled * with_talent * information
    by_with += by_given * given_talent**2 * follows
    by_follows += by_given * given_talent**2 * with_talent + by_with * talent_doubt
    _talent_doubt_back(m, state, by_with * follows, by_state, by)
    by_state[TALENT] += by_after[TALENT]
    by_state[FORM] += by_after[FORM] * shared[f.FORM_KEPT]

    by_log_information = information * (by_settled * with_talent**2 + by_given * excess**2)
    by_log_slope = by_news * news + 2 * by_log_information
    by_chance = (1 - by_news * news) / (chance + correct - 1)
    by_chance -= by_log_information * (1 - 2 * chance) / (chance * (1 - chance))
    span, sharpness = 1 - shared[f.GUESS] - shared[f.SLIP], m.sharpness[j]
    by.shared[f.GUESS] += by_chance * (1 - unguessed) - by_log_slope / span
    by.shared[f.SLIP] -= by_chance * unguessed + by_log_slope / span
    by_cautious = by_chance * span * unguessed * (1 - unguessed) + by_log_slope * (
        1 - 2 * unguessed
    )
    by_logit = by_cautious * caution
    by_log_caution = by_logit * (sharpness * ability + m.ease[j]) + by_log_slope
    by_spread = -0.5 * by_log_caution * caution**2 * f.CHANCE_BLUR
    by.ease[j] += by_logit
    by.sharpness[j] += by_logit * ability + by_log_slope / sharpness
    by.sharpness[j] += 2 * by_spread * sharpness * doubt
    by_belief = by_logit * sharpness, by_follows, by_spread * sharpness**2
    _belief_back(m, skills, state, j, follows, by_belief, by_state, by)


@inlined
def _belief_back(
    m: Arrays,
    skills: Skills,
    state: Floats,
    j: int,
    follows: float,
    by_belief: tuple[float, float, float],
    by_state: Floats,
    by: Arrays,
) -> None:
    (evidence, lean, _), (by_ability, by_follows, by_doubt) = f.offsets(len(state)), by_belief
    by_follows += 2 * by_doubt * follows * f.talent_doubt(m, state)
    by_state[TALENT] += by_ability
    by_state[FORM] += by_ability
    _talent_doubt_back(m, state, by_doubt * follows**2, by_state, by)
    share = 1.0 / (skills.starts[j + 1] - skills.starts[j])
    for slot in range(skills.starts[j], skills.starts[j + 1]):
        k = np.uint64(skills.ids[slot])
        by_state[k] += share * by_ability
        by_state[evidence + k] += share * by_ability
        by_state[lean + k] += share * by_follows
        _own_doubt_back(m, state, k, share**2 * by_doubt, by_state, by)


@inlined
def _own_doubt_back(
    m: Arrays, state: Floats, k: f.Place, by_doubt: float, by_state: Floats, by: Arrays
) -> None:
    place = f.offsets(len(state))[2] + k
    by_state[place] -= by_doubt * m.by_skill[DOUBT, k]
    by.by_skill[DOUBT, k] += by_doubt * (1 - state[place])


@inlined
def _talent_doubt_back(
    m: Arrays, state: Floats, by_doubt: float, by_state: Floats, by: Arrays
) -> None:
    by_state[TALENT_SETTLED] -= by_doubt * m.shared[f.TALENT_DOUBT]
    by.shared[f.TALENT_DOUBT] += by_doubt * (1 - state[TALENT_SETTLED])
