"""Derivations for lessons 06 and 13: gradient descent and its stochastic form."""

from ..answers import WrongAnswer
from .answer import register_derivation
from .regression import LEAST_SQUARES, LINEAR_SYMBOLS, MISSING_MEAN_MESSAGE

ASCENT_MESSAGE = "Descent subtracts the gradient."
UPDATE_TASK = r"Derive $w$ after one step of gradient descent on $J$ with learning rate $\alpha$."

register_derivation(
    "derive_linear_regression_update",
    lesson="06",
    topic="Gradient descent",
    task=UPDATE_TASK,
    symbols=LINEAR_SYMBOLS | {"alpha": "positive"},
    definitions=LEAST_SQUARES,
    start="w - alpha * grad(J, w)",
    steps="""
        w - alpha * grad(y, w).T @ grad(J, y)  # Apply the chain rule.
        w - alpha / N * X.T @ (y - t)  # This sums each input times its residual.
    """,
    mistakes=[
        WrongAnswer("ascent", "w + alpha / N * X.T @ (y - t)", ASCENT_MESSAGE),
        WrongAnswer("lost_mean", "w - alpha * X.T @ (y - t)", MISSING_MEAN_MESSAGE),
    ],
)
register_derivation(
    "derive_error_contraction",
    lesson="06",
    topic="Learning rate",
    task="The minimum of $J$ is at $m$, and $d$ is the current error. Derive the error after one "
    r"step of gradient descent on $w$ with learning rate $\alpha$.",
    symbols={"A": "positive_definite (D, D)", "w": "(D,)", "m": "(D,)", "alpha": "positive"},
    definitions={"d": "w - m", "J": "d @ A @ d / 2"},
    allowed_names=["A", "d", "alpha"],
    start="w - alpha * grad(J, w) - m",
    steps="""
        w - m - alpha * (A + A.T) @ d / 2  # Differentiate the quadratic form.
        d - alpha * A @ d  # $A$ is symmetric.
        (eye(D) - alpha * A) @ d  # Each step multiplies the error by this matrix.
    """,
    mistakes=[WrongAnswer("lost_half", "d - 2 * alpha * A @ d", "The ½ in J cancels the 2.")],
)
register_derivation(
    "derive_exact_line_search",
    lesson="06",
    topic="Learning rate",
    task=r"The quadratic cost $\frac12 w^\top A w$ has gradient $g$, and $J$ is its value after "
    r"one step. Derive the learning rate $\alpha$ that minimizes $J$.",
    symbols={"A": "positive_definite (D, D)", "w": "(D,)", "alpha": "positive"},
    definitions={"g": "A @ w", "u": "w - alpha * g", "J": "u @ A @ u / 2"},
    start="grad(J, alpha) = 0",
    solve_for="alpha",
    steps="""
        -g @ A @ (w - alpha * g) = 0  # Apply the chain rule through $u$.
        alpha * (g @ A @ g) = g @ g  # Use $Aw = g$.
        alpha = g @ g / (g @ A @ g)
    """,
    mistakes=[
        WrongAnswer("inverted", "g @ A @ g / (g @ g)", "More curvature needs a smaller step.")
    ],
)
register_derivation(
    "derive_unbiased_stochastic_gradient",
    lesson="13",
    topic="Stochastic gradients",
    task="Row $i$ of $G$ is the gradient of example $i$'s loss $L_i$. Show that a uniformly drawn "
    "row is an unbiased estimate: derive the gradient of $J$ with respect to $w$.",
    symbols={"X": "(N, D)", "t": "(N,)", "w": "(D,)"},
    definitions={"L": "(X @ w - t)^2 / 2", "J": "mean(L)", "G": "grad(L, w)"},
    allowed_names=["G"],
    start="grad(J, w)",
    steps="""
        grad(sum(L), w) / N  # A mean is a sum divided by $N$.
        sum(G, axis=0) / N  # Differentiation is linear.
        mean(G, axis=0)  # This is the expected value of a uniformly drawn row.
    """,
    mistakes=[WrongAnswer("lost_mean", "sum(G, axis=0)", MISSING_MEAN_MESSAGE)],
)
register_derivation(
    "derive_residual_after_sgd_step",
    lesson="13",
    topic="Stochastic gradients",
    task="One step of stochastic gradient descent on the example $(x, t)$, with learning rate "
    r"$\alpha$, changes $w$. Derive that example's new residual.",
    symbols={"x": "(D,)", "t": "real", "w": "(D,)", "alpha": "positive"},
    definitions={"r": "w @ x - t", "L": "r^2 / 2"},
    allowed_names=["r", "x", "alpha"],
    start="(w - alpha * grad(L, w)) @ x - t",
    steps="""
        (w - alpha * r * x) @ x - t  # The gradient is the residual times the input.
        w @ x - t - alpha * r * (x @ x)
        (1 - alpha * (x @ x)) * r
    """,
    mistakes=[WrongAnswer("ascent", "(1 + alpha * (x @ x)) * r", ASCENT_MESSAGE)],
)
