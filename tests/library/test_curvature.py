"""A wrong Hessian only slows Newton's method down, so the fits alone would not show it."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from problems import make_problem

import lecturelib as ll
from lecturelib._utils.labels import encode_targets
from lecturelib.solvers.large.truncated_newton import make_hessian_operator
from lecturelib.solvers.newton import Iterate, compute_hessian


@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize("N, D, K", [(40, 3, 2), (40, 7, 3), (60, 2, 6), (30_000, 7, 3)])
def test_hessian_matches_finite_differences(N, D, K, bias):
    loss = ll.LogisticCrossEntropy() if K == 2 else ll.SoftmaxCrossEntropy()
    X, t = make_problem(loss, 0, N, D, K)
    objective = ll.Objective(X, encode_targets(t, loss)[0], loss, ll.L2(0.1), bias)
    theta, v = 0.3 * np.random.default_rng(0).normal(size=(2, *Iterate(objective).theta.shape))
    v[..., -1] *= bias
    v = v if K == 2 else v - v.mean(axis=0)  # steps have zero mean over the classes
    forward_gradient, backward_gradient = (
        Iterate(objective, theta + h * v).gradient for h in (1e-5, -1e-5)
    )
    product = compute_hessian(Iterate(objective, theta)) @ v.ravel()
    assert_allclose(product, (forward_gradient - backward_gradient).ravel() / 2e-5, atol=1e-8)
    assert_allclose(
        make_hessian_operator(Iterate(objective, theta), X)(v).ravel(), product, atol=1e-7
    )


@pytest.mark.parametrize("scale", [1, 1e4])  # at 1e4, the probability of a true class underflows
@pytest.mark.parametrize("loss", [ll.LogisticCrossEntropy(), ll.SoftmaxCrossEntropy()], ids=repr)
def test_point_matches_objective(loss, scale):
    X, t = make_problem(loss, 0)
    objective = ll.Objective(X, encode_targets(t, loss)[0], loss, ll.L2(1e-6))
    theta = scale * np.random.default_rng(0).normal(size=Iterate(objective).theta.shape)
    point = Iterate(objective, theta)
    dw, db = objective.gradient(point.w, point.b)
    assert point.cost == pytest.approx(objective.cost(point.w, point.b), rel=1e-14)
    assert_allclose(point.gradient, np.concatenate([dw, db[..., None]], axis=-1), atol=1e-14)
