import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF

from lookahead.approximators.online_gp import OnlineGP, SparseGP
from lookahead.approximators.protocol import Transitions
from lookahead.approximators.settings import OnlineGPSettings

NOISE = 0.3
seeded = settings(derandomize=True, deadline=None, max_examples=15)


def learnt(inputs, targets, **changes):
    gp = SparseGP(OnlineGPSettings(noise_deviation=NOISE, **changes), inputs.shape[1])
    for x, target in zip(inputs, targets, strict=True):
        gp.update(x[None], target)
    return gp


def exact(inputs, targets, queries):
    gp = GaussianProcessRegressor(RBF(1, "fixed"), alpha=NOISE**2).fit(inputs, targets)
    return gp.predict(queries, return_std=True)


@seeded
@given(seed=st.integers(0, 2**31), prior=st.floats(-200, 200))
def test_with_nothing_dropped_it_is_exact_regression_even_on_repeated_inputs(seed, prior):
    random = np.random.default_rng(seed)
    inputs = random.normal(size=(12, 4))[random.integers(12, size=40)]
    targets, queries = random.normal(size=40), random.normal(size=(9, 4))
    gp = learnt(inputs, targets, tolerance=1e-6, prior_mean=prior)
    mean, deviation = exact(inputs, targets - prior, queries)
    assert len(gp.basis) == len(np.unique(inputs, axis=0))
    np.testing.assert_allclose(gp.mean(queries), mean + prior, atol=1e-8)
    np.testing.assert_allclose(gp.variance(queries), deviation**2, atol=1e-10)


@seeded
@given(seed=st.integers(0, 2**31), limit=st.integers(1, 8))
def test_the_basis_never_passes_its_limit(seed, limit):
    gp = SparseGP(OnlineGPSettings(basis_limit=limit), width=3)
    sizes = []
    for x in 3 * np.random.default_rng(seed).normal(size=(30, 1, 3)):
        gp.update(x, np.sin(x.sum()))
        sizes.append(len(gp.basis))
    assert max(sizes) == limit


@pytest.mark.parametrize("bound", [{"tolerance": 0.01}, {"tolerance": 1e-4, "basis_limit": 10}])
def test_a_small_basis_keeps_what_the_other_points_taught(bound):
    random = np.random.default_rng(0)
    inputs, queries = random.uniform(-3, 3, (200, 1)), np.linspace(-2.8, 2.8, 30)[:, None]
    targets = np.sin(inputs[:, 0]) + NOISE * random.normal(size=200)
    gp, (mean, deviation) = learnt(inputs, targets, **bound), exact(inputs, targets, queries)
    assert len(gp.basis) <= 12
    assert (abs(gp.mean(queries) - mean) < deviation).all()


@seeded
@given(seed=st.integers(0, 2**31))
def test_dropping_a_point_gives_the_projected_process_on_the_rest(seed):
    random = np.random.default_rng(seed)
    inputs, targets, queries = (random.normal(size=shape) for shape in [(6, 4), 6, (9, 4)])
    gp, kernel = learnt(inputs, targets, tolerance=1e-6, basis_limit=5), RBF(1)
    # In closed form: every target counts, but only through the basis that is left.
    seen, asked, own = kernel(gp.basis, inputs), kernel(gp.basis, queries), kernel(gp.basis)
    posterior = np.linalg.inv(NOISE**2 * own + seen @ seen.T)
    variance = 1 + np.diag(asked.T @ (NOISE**2 * posterior - np.linalg.inv(own)) @ asked)
    np.testing.assert_allclose(gp.mean(queries), asked.T @ posterior @ seen @ targets, atol=1e-9)
    np.testing.assert_allclose(gp.variance(queries), variance, atol=1e-9)


def test_the_point_dropped_is_the_one_that_says_least():
    gp = learnt(np.array([[0.0], [10.0], [20.0]]), [5.0, 0.01, -5.0], basis_limit=2)
    assert gp.basis.tolist() == [[0], [20]]


def test_a_target_adds_twice_the_predictive_variance():
    model = OnlineGP(OnlineGPSettings(discount=0.5, noise_deviation=0.5), 1, n_actions=1)
    here = np.zeros((1, 1))
    model.learn(Transitions(here, np.array([0]), np.ones(1), here + 100, np.array([False])))
    target = 1 + 0.5 * 2 * (1 + 0.25)
    assert model.predict(here) == pytest.approx(target / (1 + 0.25))
