"""Other libraries' solvers for each family, as factories that take the tolerance.

skglm and glum are optional, and are measured if they are installed.
"""

from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from typing import Any

import numpy as np
from sklearn import linear_model as sk

type EstimatorFactory = Callable[[float], Any]
type Solvers = dict[str, EstimatorFactory]

TIMEOUT_SECONDS = 20  # for one fit
MAX_SLOW_SOLVER_SIZE = 150_000  # above this X.size, SAGA, the SVD and the dual simplex never win


def get_scikit_learn_solvers(family: str, lam: float, N: int, D: int, K: int) -> Solvers:
    is_small = N * D < MAX_SLOW_SOLVER_SIZE

    def make_ridge(solver: str) -> EstimatorFactory:
        return lambda tol: sk.Ridge(N * lam, solver=solver, tol=tol, max_iter=2000)

    def make_logistic(solver: str) -> EstimatorFactory:
        options = {"solver": solver, "max_iter": 60 if "newton" in solver else 1000}
        return lambda tol: sk.LogisticRegression(alpha=N * lam, tol=tol, **options)

    def make_quantile(solver: str) -> EstimatorFactory:
        options = {"time_limit": TIMEOUT_SECONDS}
        return lambda _: sk.QuantileRegressor(alpha=0, solver=solver, solver_options=options)

    if family in ("least squares", "ridge"):
        names = ["cholesky", "lsqr", "sparse_cg"] + ["svd"] * is_small
        solvers = {name: make_ridge(name) for name in names}
        return solvers | ({} if lam else {"lstsq": lambda _: sk.LinearRegression()})
    if family == "lasso":
        gram = {"cd on Gram": lambda tol: sk.Lasso(lam, precompute=True, tol=tol, max_iter=20_000)}
        return (gram if N > D else {}) | {
            "cd": lambda tol: sk.Lasso(lam, tol=tol, max_iter=5000),
            "lars": lambda _: sk.LassoLars(lam, fit_path=False, max_iter=5000),
        }
    if family == "absolute error":
        return {name: make_quantile(name) for name in ["highs-ipm"] + ["highs-ds"] * is_small}
    names = ["lbfgs", "newton-cg"] + ["newton-cholesky"] * (K * D < 2000)
    return {name: make_logistic(name) for name in names + ["saga"] * (N < 1000 and is_small)}


def get_optional_solvers(family: str, lam: float) -> Solvers:
    solvers: Solvers = {}
    if find_spec("skglm") and family == "lasso":
        lasso = _compile_skglm_lasso()
        solvers["skglm"] = lambda tol: lasso(lam, tol=tol, max_epochs=2000)
    if find_spec("glum") and family in ("least squares", "ridge", "lasso", "logistic"):
        from glum import GeneralizedLinearRegressor

        options = {
            "family": "binomial" if family == "logistic" else "normal",
            "alpha": lam,
            "l1_ratio": float(family == "lasso"),
        }
        solvers["glum"] = lambda tol: GeneralizedLinearRegressor(gradient_tol=tol, **options)
    return solvers


@cache
def _compile_skglm_lasso() -> Any:
    """The estimator class, after a first fit: Numba's compilation must not count as a timeout."""
    from skglm import Lasso

    X = np.random.default_rng(0).normal(size=(50, 30))
    Lasso(0.01).fit(X, X.sum(axis=1))
    return Lasso
