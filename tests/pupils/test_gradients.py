"""The hand-written gradients, against finite differences and against autograd."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose

from lookahead.pupils import fitting, logistic_kernels
from lookahead.pupils.kt import log_likelihood_slopes
from tests.pupil_cases import awkward_fit, awkward_log, fit, log_likelihood
from tests.thesis_cases import make_kt

LOG = awkward_log([1, 25, 6, 14, 2, 30, 9, 11, 5, 8])
TIMED = replace(LOG, gap=np.float32(np.arange(len(LOG)) % 3 * 9000 * (LOG.position > 0)))
PUPILS = np.arange(LOG.pupils)
NUDGE = 1e-3


def test_kts_slopes_equal_autograd_through_a_plain_replay():
    kt = make_kt()
    first = torch.tensor(kt.first_state).double()
    embedding = torch.tensor(kt.embedding).double().requires_grad_()
    ease = torch.tensor(kt.bias + kt.embedding @ kt.first_state).double().requires_grad_()
    total, clipped = 0, 0
    for position, j, correct in zip(LOG.position, LOG.exercise, LOG.correct.tolist(), strict=True):
        if position == 0:
            state = first
        chance = torch.sigmoid((state - first) @ embedding[j] + ease[j])
        total += torch.log(chance if correct else 1 - chance)
        state = torch.relu(state + kt.step * (correct - chance) * embedding[j])
        clipped += (state == 0).sum()
    assert clipped > 10
    expected = torch.autograd.grad(total, [embedding, ease])
    for ours, theirs in zip(log_likelihood_slopes(kt, LOG, PUPILS), expected, strict=True):
        assert_allclose(ours, theirs, atol=1e-4)


def with_every_term_at_work(family):
    """A short fit leaves links and forgetting at zero, where a wrong slope would not show."""
    model, rng = awkward_fit(family), np.random.default_rng(0)
    arrays = [np.float32(array + rng.uniform(0.05, 0.25, array.shape)) for array in model.arrays]
    model = replace(model, arrays=model.kernels.Arrays(*arrays))
    links = model.arrays.needs if family == "bkt" else model.arrays.links[logistic_kernels.NEEDS]
    np.fill_diagonal(links, 0)
    if family == "bkt":
        np.fill_diagonal(model.arrays.tells, 0)
    return model


@pytest.mark.parametrize("family", ["logistic", "bkt"])
def test_every_slope_of_a_kernel_equals_its_finite_difference(family):
    model = with_every_term_at_work(family)
    slopes = model.log_likelihood_slopes(TIMED, PUPILS)
    for name, array in model.arrays._asdict().items():
        differences = np.empty(array.shape)
        for place, value in np.ndenumerate(array.copy()):
            sides = []
            for nudged in (value + NUDGE, value - NUDGE, value):
                array[place] = nudged
                sides.append(log_likelihood(model, TIMED))
            differences[place] = (sides[0] - sides[1]) / (2 * NUDGE)
        assert np.abs(differences).max() > 0.1, name
        assert_allclose(getattr(slopes, name), differences, atol=3e-3, rtol=0.01, err_msg=name)


@pytest.mark.parametrize("family", ["kt", "logistic", "bkt"])
def test_a_fit_climbs_the_true_slope_of_each_of_its_parameters(family, monkeypatch):
    rng, seen = np.random.default_rng(0), {}

    def note_the_slopes(parameters, slopes, log, *_, **options):
        weights = {name: np.float32(p.start) for name, p in parameters.items()}
        seen.update(weights=weights, slopes=slopes(weights, np.arange(log.pupils)), log=log)
        return weights

    def height_at(weights):
        monkeypatch.setattr(fitting, "climb", lambda *_, **options: weights)
        return log_likelihood(fit(family, TIMED), seen["log"])

    monkeypatch.setattr(fitting, "climb", note_the_slopes)
    fit(family, TIMED)
    weights = seen["weights"]
    assert seen["slopes"].keys() == weights.keys()
    for name, start in weights.items():
        way = rng.choice(np.float32([-1, 1]), start.shape)
        up, down = (height_at(weights | {name: start + by * way}) for by in (NUDGE, -NUDGE))
        slope = seen["slopes"][name].ravel() @ way.ravel()
        assert slope == pytest.approx((up - down) / (2 * NUDGE), rel=0.02, abs=0.01), name
