"""The logistic model's equations, compiled: a Kalman filter on abilities that grow.

A state is four vectors over skills and three numbers, all zero for a newcomer:
    learnt | evidence | lean | settled | talent, form, talent settled
An ability is learnt + evidence + talent. Abilities are independent but for the talent, so no matrix
is needed: 1 + lean is how far one follows the talent, and `settled` is the share of the first doubt
(a variance) about the rest that is gone. The first `linked` skills can affect one another.
"""

from typing import Any, NamedTuple

import numpy as np

from lookahead.arrays import Floats, Ints
from lookahead.pupils.ease import Skills
from lookahead.pupils.fitting import inlined, kernel

# Numba infers these. Places are unsigned and numbers are float32, so that loops vectorise.
Place = Any
Real = Any

TALENT, FORM, TALENT_SETTLED = -3, -2, -1
HOUR = 3600.0
ONE, HALF = np.float32(1), np.float32(0.5)
# Averaging a curve over a normal doubt is much like widening it by this many of its variances.
CHANCE_BLUR, GATE_BLUR = 0.37, np.float32(1.57)
CUBIC = np.float32(0.35)  # Gives the gate's curve a normal's thin tails, without a slow `exp`.
# The share of the bump's slope that stretches doubt. With all of it, a fit bends the bump to mimic
# other causes of doubt; with none, it understates gains.
BUMP_PULL = 0.5

# Places in Arrays.shared.
GUESS, SLIP, TALENT_DOUBT, FORM_STEP, FORM_KEPT = range(5)
BUMP_CENTRE, BUMP_NARROWNESS, BUMP_FLOOR, BUMP_PERSONAL, BUMP_SKEW = range(5, 10)
GATE_WIDTH, ROOM, ROOM_SLOPE, TALENT_HELPS = range(10, 14)
LUCK, GATE_LUCK = range(14, 16)  # The doubt that growth adds, and more behind a shut gate.
LEARNT_FADING, EVIDENCE_FADING, TALENT_FADING = range(16, 19)
LEARNT_FORGETTING, EVIDENCE_FORGETTING, FORM_FORGETTING = range(19, 22)

DOUBT, RATE, DRIFT = range(3)  # Rows of Arrays.by_skill.
TELLS, TEACHES, NEEDS, OPENS_AT = range(4)  # Layers of Arrays.links.


class Arrays(NamedTuple):
    ease: Floats  # (exercises,)
    sharpness: Floats  # (exercises,)
    shared: Floats
    by_skill: Floats  # (rows, skills)
    links: Floats  # (layers, skills, linked): from the skill practised to, or on, another.


@inlined
def offsets(width: int) -> tuple[Place, Place, Place]:
    """Where evidence, lean and settled begin."""
    return np.uint64(width // 4), np.uint64(width // 4 * 2), np.uint64(width // 4 * 3)


@inlined
def sigmoid(logit: float) -> float:
    return 1.0 / (1.0 + np.exp(np.float32(-max(logit, -30.0))))


@inlined
def ogive(z: Real) -> tuple[Real, Real, Real]:
    """A curve that rises from 0 to 1, and its first two derivatives."""
    bent, bending = z + CUBIC * z * z * z, ONE + np.float32(3) * CUBIC * z * z
    scale = ONE / np.sqrt(ONE + bent * bent)
    peak = HALF * scale * scale * scale
    curving = (CUBIC + CUBIC) * z - bent * scale * scale * bending * bending
    return HALF + HALF * bent * scale, peak * bending, np.float32(3) * peak * curving


@inlined
def own_doubt(m: Arrays, state: Floats, k: Place) -> Real:
    return m.by_skill[DOUBT, k] * (ONE - state[offsets(len(state))[2] + k])


@inlined
def talent_doubt(m: Arrays, state: Floats) -> Real:
    return m.shared[TALENT_DOUBT] * (ONE - state[TALENT_SETTLED])


@inlined
def belief(m: Arrays, skills: Skills, state: Floats, j: int) -> tuple[float, float, float]:
    """Today's mean ability over the exercise's skills, how far it follows talent, and its doubt."""
    evidence, lean, _ = offsets(len(state))
    grasp, leaning, doubts = 0.0, 0.0, 0.0
    for slot in range(skills.starts[j], skills.starts[j + 1]):
        k = np.uint64(skills.ids[slot])
        grasp += state[k] + state[evidence + k]
        leaning += state[lean + k]
        doubts += own_doubt(m, state, k)
    share = 1.0 / (skills.starts[j + 1] - skills.starts[j])
    follows = 1 + share * leaning
    doubt = follows**2 * talent_doubt(m, state) + share**2 * doubts
    return share * grasp + state[TALENT] + state[FORM], follows, doubt


@inlined
def response(m: Arrays, ability: float, doubt: float, j: int) -> tuple[float, float, float, float]:
    """The chance, its slope by ability, the chance but for guess and slip, and doubt's damping."""
    caution = 1 / np.sqrt(np.float32(1 + CHANCE_BLUR * m.sharpness[j] ** 2 * doubt))
    unguessed = sigmoid(caution * (m.sharpness[j] * ability + m.ease[j]))
    span = 1 - m.shared[GUESS] - m.shared[SLIP]
    slope = span * unguessed * (1 - unguessed) * caution * m.sharpness[j]
    return m.shared[GUESS] + span * unguessed, slope, unguessed, caution


@inlined
def bell(m: Arrays, ability: float, doubt: float, j: int) -> tuple[float, float, float]:
    """The bump above its floor, the exercise's distance from its top, and its narrowness there."""
    distance = m.ease[j] + m.shared[BUMP_PERSONAL] * ability - m.shared[BUMP_CENTRE]
    blurred = 1 / (1 + m.shared[BUMP_NARROWNESS] * doubt)
    narrowness = m.shared[BUMP_NARROWNESS] * blurred * (1 + np.sign(distance) * m.shared[BUMP_SKEW])
    height = np.sqrt(blurred) * np.exp(np.float32(-min(0.5 * narrowness * distance**2, 30.0)))
    return (1 - m.shared[BUMP_FLOOR]) * height, distance, narrowness


@inlined
def standing(m: Arrays, state: Floats, k: Place, i: Place) -> tuple[Real, Real, Real]:
    """How far skill i is past what k needs, the gate's steepness, and how far i follows talent."""
    evidence, lean, _ = offsets(len(state))
    follows = ONE + state[lean + i]
    doubt = follows * follows * talent_doubt(m, state) + own_doubt(m, state, i)
    steepness = ONE / np.sqrt(m.shared[GATE_WIDTH] * m.shared[GATE_WIDTH] + GATE_BLUR * doubt)
    past = state[i] + state[evidence + i] + state[TALENT] - m.links[OPENS_AT, k, i]
    return steepness * past, steepness, follows


@inlined
def readiness(m: Arrays, state: Floats, k: Place) -> tuple[Real, Real]:
    """The product of a gate for each prerequisite, and the slope of its logarithm by talent."""
    ready, by_talent = ONE, np.float32(0)
    for i in range(np.uint64(m.links.shape[2])):
        past, steepness, follows = standing(m, state, k, i)
        opened, opening, _ = ogive(past)
        gate = ONE - m.links[NEEDS, k, i] * (ONE - opened)
        ready *= gate
        by_talent += m.links[NEEDS, k, i] * opening * steepness * follows / gate
    return ready, by_talent


@inlined
def weigh(m: Arrays, skills: Skills, state: Floats, j: int, correct: int, after: Floats) -> float:
    """Write the state in the light of an answer. Returns the chance that it had of being right."""
    (evidence, lean, settled), shared = offsets(len(state)), m.shared
    ability, follows, doubt = belief(m, skills, state, j)
    chance, slope, _, _ = response(m, ability, doubt, j)
    news, information = slope / (chance + correct - 1), slope**2 / (chance * (1 - chance))
    with_talent = follows * talent_doubt(m, state)
    given_talent = information / (1 - information * follows * with_talent)
    moved, kept = np.float32(with_talent * news), ONE - shared[EVIDENCE_FADING]
    learnt_kept = ONE - shared[LEARNT_FADING]
    for i in range(evidence):
        after[i] = learnt_kept * state[i] + m.by_skill[DRIFT, i]
    for i in range(evidence):
        after[evidence + i] = kept * (state[evidence + i] + moved * state[lean + i])
    for i in range(evidence):
        after[lean + i] = kept * state[lean + i]
        after[settled + i] = kept * kept * state[settled + i]
    share = 1.0 / (skills.starts[j + 1] - skills.starts[j])
    for slot in range(skills.starts[j], skills.starts[j + 1]):
        k = np.uint64(skills.ids[slot])
        with_skill = share * own_doubt(m, state, k)
        told = np.float32(with_skill * news)
        after[evidence + k] += told
        after[lean + k] -= with_skill * given_talent * follows
        after[settled + k] += with_skill**2 * given_talent / m.by_skill[DOUBT, k]
        for i in range(np.uint64(m.links.shape[2])):
            after[evidence + i] += told * m.links[TELLS, k, i]
    after[TALENT] = state[TALENT] + moved
    after[FORM] = shared[FORM_KEPT] * state[FORM] + shared[FORM_STEP] * news
    talent_settled = state[TALENT_SETTLED] + with_talent**2 * information / shared[TALENT_DOUBT]
    after[TALENT_SETTLED] = (1 - shared[TALENT_FADING]) * talent_settled
    return chance


@inlined
def room_left(m: Arrays, state: Floats, k: Place) -> tuple[float, float]:
    """How readily skill k still grows, from 0 to 1, and the pupil's ability in it."""
    own = state[k] + state[offsets(len(state))[0] + k] + state[TALENT]
    helped = m.shared[ROOM] + m.shared[TALENT_HELPS] * state[TALENT]
    return sigmoid(helped - m.shared[ROOM_SLOPE] * own), own


@inlined
def learn(m: Arrays, skills: Skills, state: Floats, j: int, after: Floats) -> None:
    """Add what the exercise taught, and the doubt about that. The answer has no say in either."""
    (_, lean, settled), shared = offsets(len(state)), m.shared
    ability, _, doubt = belief(m, skills, state, j)
    height, distance, narrowness = bell(m, ability, doubt, j)
    bump = shared[BUMP_FLOOR] + height
    pull = -BUMP_PULL * shared[BUMP_PERSONAL] * narrowness * distance * height / bump
    share = 1.0 / (skills.starts[j + 1] - skills.starts[j])
    for slot in range(skills.starts[j], skills.starts[j + 1]):
        k = np.uint64(skills.ids[slot])
        (ready, ready_by_talent), room = readiness(m, state, k), room_left(m, state, k)[0]
        lesson = np.float32(share * bump * ready * room)
        growth = lesson * m.by_skill[RATE, k]
        after[k] += growth
        after[lean + k] += growth * (ready_by_talent + shared[TALENT_HELPS] * (1 - room))
        luck = shared[LUCK] + shared[GATE_LUCK] * (1 - ready)
        after[settled + k] -= growth * luck / m.by_skill[DOUBT, k]
        # If the stronger would learn more from this, pupils spread out; if less, they bunch.
        stretch = np.exp(np.float32(growth * (pull - shared[ROOM_SLOPE] * (1 - room))))
        after[lean + k] = stretch * (1 + after[lean + k]) - 1
        after[settled + k] = 1 - stretch**2 * (1 - after[settled + k])
        for i in range(np.uint64(m.links.shape[2])):
            after[i] += lesson * m.links[TEACHES, k, i]


@inlined
def answer(m: Arrays, skills: Skills, state: Floats, j: int, correct: int, after: Floats) -> float:
    chance = weigh(m, skills, state, j, correct, after)
    learn(m, skills, state, j, after)
    return chance


@inlined
def pause_of(seconds: float) -> float:
    return np.log1p(np.float32(seconds / HOUR))


@inlined
def forget(m: Arrays, state: Floats, pause: float) -> None:
    """Over a pause, what was learnt or seen fades as a power of the time."""
    evidence, lean, settled = offsets(len(state))
    learnt_kept = np.exp(-m.shared[LEARNT_FORGETTING] * pause)
    kept = np.exp(-m.shared[EVIDENCE_FORGETTING] * pause)
    for i in range(evidence):
        state[i] *= learnt_kept
        state[evidence + i] *= kept
        state[lean + i] *= kept
        state[settled + i] *= kept * kept
    state[FORM] *= np.exp(-m.shared[FORM_FORGETTING] * pause)


@kernel
def chances(m: Arrays, skills: Skills, states: Floats, exercises: Ints, out: Floats) -> None:
    """exercises: one row for each pupil, or one row for all."""
    for pupil in range(len(states)):
        state, row = states[pupil], exercises[min(pupil, len(exercises) - 1)]
        for place in range(len(row)):
            ability, _, doubt = belief(m, skills, state, row[place])
            out[pupil, place] = response(m, ability, doubt, row[place])[0]


@kernel
def update(
    m: Arrays, skills: Skills, states: Floats, exercise: Ints, correct: Ints, after: Floats
) -> None:
    for pupil in range(len(states)):
        answer(m, skills, states[pupil], exercise[pupil], correct[pupil], after[pupil])


@kernel
def replay(m: Arrays, skills: Skills, log: tuple, rows: Ints, out: Floats, kept: Floats) -> None:
    bounds, exercise, correct, gap = log
    pair, wanted = np.empty((2, kept.shape[1]), np.float32), 0
    for pupil in range(len(bounds) - 1):
        pair[:] = 0
        for row in range(bounds[pupil], bounds[pupil + 1]):
            state, after = pair[row % 2], pair[1 - row % 2]
            if gap[row] > 0:
                forget(m, state, pause_of(gap[row]))
            if row == rows[wanted]:
                for i in range(len(state)):
                    kept[wanted, i] = state[i]
                wanted += 1
            out[row] = answer(m, skills, state, exercise[row], correct[row], after)
