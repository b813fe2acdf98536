"""SciPy's routines, for more parameters than the simplex method or BFGS can handle quickly."""

import numpy as np

from ...arrays import Array
from ...errors import LecturelibError
from ..bfgs import RescaledCost


def solve_linear_program(A: Array, t: Array, penalties: Array, reward: Array | float) -> Array:
    """`simplex`'s problem, by its dual: maximize tᵀa with |a_i| ≤ 1, |Aᵀa + reward| ≤ penalties.

    θ holds the Lagrange multipliers, which are exactly zero where the constraint is inactive.
    """
    from scipy.optimize import linprog

    (N, P), t_scale = A.shape, np.abs(t).mean() or 1.0
    # If A is wide, a is proportional to λ, so it is scaled to stay above HiGHS's tolerance.
    dual_scale = max(1 / penalties.max(), 1.0) if P > N and penalties.any() else 1.0
    limits = np.concatenate([np.full(N, min(dual_scale, 1e6)), penalties * dual_scale])
    result = linprog(
        np.concatenate([-t / t_scale, np.zeros(P)]),
        A_eq=np.hstack([A.T, -np.eye(P)]),
        b_eq=np.zeros(P) - reward,
        bounds=np.column_stack([-limits, limits]),
        method="highs-ipm",
        options={"presolve": False},  # presolve reports narrow bounds as infeasible
    )
    if not result.success:
        raise LecturelibError(f"The linear program could not be solved: {result.message}")
    theta = -result.eqlin.marginals * t_scale
    return np.asarray(np.where(abs(result.x[N:]) < limits[N:] * (1 - 1e-9) - 1e-7, 0.0, theta))


def l_bfgs(cost: RescaledCost) -> Array:
    """Limited-memory BFGS. With L1, the split x = x⁺ − x⁻ (both ≥ 0) makes the cost smooth."""
    from scipy.optimize import minimize

    n, l1 = len(cost.l1), np.tile(cost.l1, 2)

    def evaluate_objective(parts: Array) -> tuple[float, Array]:
        x = parts[:n] - parts[n:]
        value, gradient = cost.evaluate_smooth_part(x)
        return value - cost.l1 @ np.abs(x) + l1 @ parts, np.r_[gradient, -gradient] + l1

    bounds = [(0, None) if rate else (None, None) for rate in l1]
    options = {"ftol": 1e-15, "gtol": 1e-11 * cost.initial_gradient_norm, "maxcor": 40, "maxls": 60}
    result = minimize(
        evaluate_objective, 0 * l1, jac=True, method="L-BFGS-B", bounds=bounds, options=options
    )
    return np.asarray(result.x[:n] - result.x[n:])
