"""Derivations for lessons 01 to 05: least squares, features, regularization and likelihood."""

from ..answers import WrongAnswer
from .answer import register_derivation

LINEAR_SYMBOLS = {"X": "(N, D)", "t": "(N,)", "w": "(D,)"}
SQUARED_ERROR = "sum((y - t)^2) / (2 * N)"
LEAST_SQUARES = {"y": "X @ w", "J": SQUARED_ERROR}
WITH_BIAS = {"y": "X @ w + b", "J": SQUARED_ERROR}
RIDGE_SYMBOLS = LINEAR_SYMBOLS | {"lam": "positive"}
RIDGE_DEFINITIONS = {"y": "X @ w", "J": f"{SQUARED_ERROR} + lam / 2 * (w @ w)"}
MISSING_MEAN_MESSAGE = "The cost is a mean, so its derivative keeps the 1/N."

register_derivation(
    "derive_least_squares_gradient",
    lesson="01",
    topic="Squared error",
    task="Derive the gradient of $J$ with respect to $w$.",
    symbols=LINEAR_SYMBOLS | {"b": "real"},
    definitions=WITH_BIAS,
    start="grad(J, w)",
    steps="""
        grad(y, w).T @ grad(J, y)  # Apply the chain rule.
        X.T @ grad(J, y)  # The predictions are linear in $w$.
        X.T @ (y - t) / N  # The 2 of the square cancels the ½.
    """,
    mistakes=[
        WrongAnswer("lost_mean", "X.T @ (y - t)", MISSING_MEAN_MESSAGE),
        WrongAnswer("swapped_residual", "X.T @ (t - y) / N", "The residual is y − t, not t − y."),
    ],
)
register_derivation(
    "derive_normal_equations",
    lesson="01",
    topic="Normal equations",
    task="The columns of $X$ are linearly independent. Derive the $w$ that minimizes $J$.",
    symbols=LINEAR_SYMBOLS,
    definitions=LEAST_SQUARES,
    start="grad(J, w) = 0",
    solve_for="w",
    steps="""
        X.T @ (X @ w - t) / N = 0  # Differentiate.
        X.T @ X @ w = X.T @ t  # These are the normal equations.
        w = inv(X.T @ X) @ X.T @ t  # Independent columns make the matrix invertible.
    """,
    mistakes=[
        WrongAnswer("lost_inverse", "X.T @ X @ X.T @ t", "XᵀX must be inverted to isolate w."),
        WrongAnswer("extra_mean", "inv(X.T @ X) @ X.T @ t / N", "The 1/N cancels from both sides."),
    ],
)
register_derivation(
    "derive_optimal_bias",
    lesson="01",
    topic="Normal equations",
    task="For fixed $w$, derive the $b$ that minimizes $J$.",
    symbols=LINEAR_SYMBOLS | {"b": "real"},
    definitions=WITH_BIAS,
    start="grad(J, b) = 0",
    solve_for="b",
    steps="""
        mean(X @ w + b - t) = 0  # Each prediction has derivative 1 with respect to $b$.
        mean(X @ w) + b - mean(t) = 0  # The mean is linear.
        b = mean(t) - mean(X @ w)
    """,
    mistakes=[WrongAnswer("ignored_weights", "mean(t)", "That holds only for centered features.")],
)
register_derivation(
    "derive_least_squares_hessian",
    lesson="01",
    topic="Squared error",
    task="Derive the Hessian of $J$, the matrix of its second derivatives with respect to $w$.",
    symbols=LINEAR_SYMBOLS,
    definitions=LEAST_SQUARES,
    start="grad(grad(J, w), w)",
    steps="""
        grad(X.T @ (X @ w - t) / N, w)  # Differentiate once.
        X.T @ X / N  # The gradient is linear in $w$.
    """,
    mistakes=[
        WrongAnswer("wrong_transpose", "X @ X.T / N", "XXᵀ is N by N; the Hessian is D by D."),
        WrongAnswer("lost_mean", "X.T @ X", MISSING_MEAN_MESSAGE),
    ],
)
register_derivation(
    "derive_rbf_center_derivative",
    lesson="02",
    topic="Basis functions",
    task=r"Differentiate the radial basis function $\phi$ with respect to its center $\mu$.",
    symbols={"x": "real", "mu": "real", "s": "positive"},
    definitions={"phi": "exp(-(x - mu)^2 / (2 * s^2))"},
    start="grad(phi, mu)",
    steps="""
        phi * grad(-(x - mu)^2 / (2 * s^2), mu)  # The exponential is its own derivative.
        phi * (x - mu) / s^2  # The two minus signs cancel.
    """,
    mistakes=[
        WrongAnswer("derivative_by_x", "-phi * (x - mu) / s^2", "That is the derivative by x.")
    ],
)
register_derivation(
    "derive_tanh_from_sigmoid",
    lesson="02",
    topic="Basis functions",
    task=r"Show that tanh and sigmoid features give the same models: rewrite $\tanh(a)$.",
    symbols={"a": "real"},
    definitions={"s": "sigmoid(2 * a)"},
    allowed_names=["s"],
    allowed_functions=[],
    start="tanh(a)",
    steps="""
        (exp(a) - exp(-a)) / (exp(a) + exp(-a))  # This is the definition.
        (1 - exp(-2 * a)) / (1 + exp(-2 * a))  # Divide above and below by $e^a$.
        2 / (1 + exp(-2 * a)) - 1
        2 * s - 1
    """,
    mistakes=[WrongAnswer("lost_scale", "s - 1/2", "tanh ranges from −1 to 1, twice as far as s.")],
)
register_derivation(
    "derive_ridge_gradient",
    lesson="03",
    topic="Ridge regression",
    task="Derive the gradient of the ridge cost $J$ with respect to $w$.",
    symbols=RIDGE_SYMBOLS,
    definitions=RIDGE_DEFINITIONS,
    start="grad(J, w)",
    steps="""
        X.T @ (y - t) / N + lam / 2 * grad(w @ w, w)  # Differentiate each term.
        X.T @ (y - t) / N + lam * w
    """,
    mistakes=[
        WrongAnswer(
            "averaged_penalty", "(X.T @ (y - t) + lam * w) / N", "Only the loss is averaged."
        ),
        WrongAnswer(
            "lost_half", "X.T @ (y - t) / N + 2 * lam * w", "The penalty's ½ cancels the 2."
        ),
    ],
)
register_derivation(
    "derive_ridge_solution",
    lesson="03",
    topic="Ridge regression",
    task="Derive the $w$ that minimizes the ridge cost $J$.",
    symbols=RIDGE_SYMBOLS,
    definitions=RIDGE_DEFINITIONS | {"I": "eye(D)"},
    start="grad(J, w) = 0",
    solve_for="w",
    steps="""
        X.T @ (X @ w - t) / N + lam * w = 0  # Differentiate.
        (X.T @ X + N * lam * I) @ w = X.T @ t  # Multiply by $N$ and collect $w$.
        w = inv(X.T @ X + N * lam * I) @ X.T @ t
    """,
    mistakes=[
        WrongAnswer(
            "lost_count",
            "inv(X.T @ X + lam * I) @ X.T @ t",
            "The loss is a mean, so multiplying by N turns λ into Nλ.",
        ),
        WrongAnswer(
            "lost_identity",
            "inv(X.T @ X + N * lam) @ X.T @ t",
            "Without I, the penalty is added to every entry and not only to the diagonal.",
        ),
    ],
)
register_derivation(
    "derive_lasso_gradient",
    lesson="03",
    topic="Lasso",
    task="No weight is 0. Derive the gradient of the lasso cost $J$ with respect to $w$.",
    symbols=RIDGE_SYMBOLS,
    definitions={"y": "X @ w", "J": f"{SQUARED_ERROR} + lam * sum(abs(w))"},
    start="grad(J, w)",
    steps="""
        X.T @ (y - t) / N + lam * grad(sum(abs(w)), w)  # Differentiate each term.
        X.T @ (y - t) / N + lam * sign(w)  # The absolute value has slope −1 or 1.
    """,
    mistakes=[WrongAnswer("lost_sign", "X.T @ (y - t) / N + lam", "|w| has slope −1 where w < 0.")],
)
register_derivation(
    "derive_bias_variance_decomposition",
    lesson="04",
    topic="Bias and variance",
    task="The entries of $y$ are the predictions of $N$ models at one input, whose true value is "
    r"$f$. Decompose their mean squared error, $\operatorname{mean}((y - f)^2)$.",
    symbols={"y": "(N,)", "f": "real"},
    definitions={"m": "mean(y)", "v": "mean((y - m)^2)"},
    allowed_names=["m", "v", "f"],
    start="mean((y - f)^2)",
    steps="""
        mean(((y - m) + (m - f))^2)  # Add and subtract the mean prediction.
        mean((y - m)^2) + 2 * (m - f) * mean(y - m) + (m - f)^2  # Expand the square.
        v + (m - f)^2  # The deviations have mean 0. This is variance plus squared bias.
    """,
    mistakes=[WrongAnswer("unsquared_bias", "v + m - f", "The bias enters squared.")],
)
register_derivation(
    "derive_optimal_shrinkage",
    lesson="04",
    topic="Bias and variance",
    task=r"An unbiased estimate of $\mu$ with variance $v$ is multiplied by $c$, which gives the "
    "expected squared error $E$. Derive the $c$ that minimizes $E$.",
    symbols={"c": "real", "mu": "real", "v": "positive"},
    definitions={"E": "(c * mu - mu)^2 + c^2 * v"},
    start="grad(E, c) = 0",
    solve_for="c",
    steps="""
        2 * (c - 1) * mu^2 + 2 * c * v = 0  # Differentiate.
        c * (mu^2 + v) = mu^2
        c = mu^2 / (mu^2 + v)  # It is below 1, so some bias always lowers the error.
    """,
    mistakes=[WrongAnswer("complement", "v / (mu^2 + v)", "More variance calls for a smaller c.")],
)
register_derivation(
    "derive_gaussian_log_likelihood",
    lesson="05",
    topic="Maximum likelihood",
    task="The entries of $p$ are the densities of independent targets under Gaussian noise. "
    r"Derive the log-likelihood, $\operatorname{sum}(\log p)$.",
    symbols={"y": "(N,)", "t": "(N,)", "v": "positive"},
    definitions={"p": "exp(-(t - y)^2 / (2 * v)) / sqrt(2 * pi * v)", "S": "sum((t - y)^2)"},
    allowed_names=["S", "v"],
    start="sum(log(p))",
    steps="""
        sum(-(t - y)^2 / (2 * v) - log(2 * pi * v) / 2)  # Take the logarithm of each factor.
        -S / (2 * v) - N / 2 * log(2 * pi * v)  # Maximizing this minimizes the squared error.
    """,
    mistakes=[
        WrongAnswer(
            "one_normalizer",
            "-S / (2 * v) - log(2 * pi * v) / 2",
            "Each of the N examples contributes a normalizing constant.",
        )
    ],
)
register_derivation(
    "derive_noise_variance",
    lesson="05",
    topic="Maximum likelihood",
    task="Derive the noise variance $v$ that maximizes the Gaussian log-likelihood $L$.",
    symbols={"y": "(N,)", "t": "(N,)", "v": "positive"},
    definitions={"S": "sum((t - y)^2)", "L": "-S / (2 * v) - N / 2 * log(2 * pi * v)"},
    start="grad(L, v) = 0",
    solve_for="v",
    steps="""
        S / (2 * v^2) - N / (2 * v) = 0  # Differentiate.
        S = N * v  # Multiply by $2v^2$.
        v = S / N
    """,
    mistakes=[
        WrongAnswer("unbiased", "S / (N - 1)", "Maximum likelihood divides by N, not N − 1.")
    ],
)
register_derivation(
    "derive_map_weight",
    lesson="05",
    topic="MAP estimation",
    task="$L$ is the log-posterior of one weight, up to a constant, with noise variance $v$ and "
    "prior variance $u$. Derive the $w$ that maximizes it.",
    symbols={"x": "(N,)", "t": "(N,)", "w": "real", "v": "positive", "u": "positive"},
    definitions={"L": "-sum((w * x - t)^2) / (2 * v) - w^2 / (2 * u)"},
    start="grad(L, w) = 0",
    solve_for="w",
    steps="""
        -(x @ (w * x - t)) / v - w / u = 0  # Differentiate.
        w * (x @ x + v / u) = x @ t  # Multiply by $v$ and collect $w$.
        w = x @ t / (x @ x + v / u)  # This is ridge regression.
    """,
    mistakes=[
        WrongAnswer("inverted_ratio", "x @ t / (x @ x + u / v)", "A wider prior shrinks w less."),
        WrongAnswer("ignored_prior", "x @ t / (x @ x)", "That is the maximum likelihood weight."),
    ],
)
