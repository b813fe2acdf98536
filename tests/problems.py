"""Random problems, and the first-order optimality conditions."""

import numpy as np

import lecturelib as ll
from lecturelib._utils.labels import encode_targets


def make_problem(loss, seed, N=120, D=6, K=3):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(N, D)) @ (np.eye(D) + 0.3 * rng.normal(size=(D, D)) / np.sqrt(D))
    Z = X @ rng.normal(size=(D, K)) / np.sqrt(D)
    X += rng.normal(size=D)
    if loss.task == "regression":
        return X, Z[:, 0] + 2 + 0.5 * rng.normal(size=N)
    K = 2 if loss.task == "binary" else K
    return X, (Z + rng.gumbel(size=Z.shape))[:, :K].argmax(axis=1)


def compute_optimality_gap(model, X, t, bias=True):
    """The largest violation of the optimality conditions, with each column scaled to unit RMS."""
    regularizer = model.regularizer or ll.L2(0)
    targets, _ = encode_targets(t, model.loss)
    dw, db = ll.Objective(X, targets, model.loss, regularizer, bias).gradient(model.w, model.b)
    if isinstance(regularizer, ll.L1):
        lam = regularizer.lam
        dw = np.where(model.w == 0, ll.soft_threshold(dw, lam), dw + lam * np.sign(model.w))
    scale = np.sqrt(np.mean(X**2, axis=0))
    return max(np.abs(dw / np.where(scale > 0, scale, 1)).max(), np.abs(db).max())
