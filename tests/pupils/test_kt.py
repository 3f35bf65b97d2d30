import numpy as np

from tests.pupil_cases import awkward_log, fit, school_log
from tests.thesis_cases import make_kt, plain_chance, plain_replay


def test_replay_follows_the_thesiss_equations():
    kt, log = make_kt(), awkward_log()
    states = [state for state, *_ in plain_replay(kt, log)]
    chances = [plain_chance(kt, state, j) for state, j in zip(states, log.exercise, strict=True)]
    replay = kt.replay(log, np.arange(len(log)))
    np.testing.assert_allclose(replay.states, states, atol=1e-5)
    np.testing.assert_allclose(replay.chances, chances, atol=1e-5)


def test_embeddings_and_states_are_never_negative_so_a_right_answer_never_lowers_a_chance():
    log = school_log()
    kt = fit("kt", log, epochs=6)
    states, every = kt.replay(log, np.arange(0, len(log), 50)).states, np.arange(len(kt.bias))
    assert kt.embedding.min() >= 0 and states.min() >= 0
    after = kt.update(states, log.exercise[::50], np.ones(len(states)))
    assert (kt.chances(after, every) >= kt.chances(states, every) - 1e-6).all()
