"""Derivations for lessons 07 to 12 and 15: linear classifiers, their losses and their metrics."""

from ..answers import WrongAnswer
from .answer import register_derivation
from .optimization import ASCENT_MESSAGE, UPDATE_TASK
from .regression import MISSING_MEAN_MESSAGE

EXAMPLE_SYMBOLS = {"x": "(D,)", "t": "binary", "w": "(D,)", "b": "real"}
LOGISTIC_MODEL = {"z": "w @ x + b", "y": "sigmoid(z)"}
CROSS_ENTROPY = "-t * log(y) - (1 - t) * log(1 - y)"
DATA_SYMBOLS = {"X": "(N, D)", "t": "binary (N,)", "w": "(D,)"}
LOGISTIC_COST = {"z": "X @ w", "y": "sigmoid(z)", "J": f"mean({CROSS_ENTROPY})"}
UNCANCELED_SLOPE = "The sigmoid's slope y(1 − y) cancels against the derivative of the logarithms."

register_derivation(
    "derive_boundary_line",
    lesson="07",
    topic="Decision boundaries",
    task="Derive the decision boundary $z = 0$ as a line: solve for $x_2$, given $w_2 \\ne 0$.",
    symbols={"x1": "real", "x2": "real", "w1": "real", "w2": "real", "b": "real"},
    definitions={"z": "w1 * x1 + w2 * x2 + b"},
    start="z = 0",
    solve_for="x2",
    steps="""
        w2 * x2 = -w1 * x1 - b
        x2 = -w1 / w2 * x1 - b / w2
    """,
    mistakes=[WrongAnswer("undivided_bias", "-w1 / w2 * x1 - b", "The bias is divided by w₂ too.")],
)
register_derivation(
    "derive_distance_to_boundary",
    lesson="07",
    topic="Decision boundaries",
    task=r"The point $p$ lies on the decision boundary, so $w^\top p + b = 0$. Derive $r$, the "
    "signed distance of $x$ from the boundary.",
    symbols={"x": "(D,)", "w": "(D,)", "b": "real", "r": "real"},
    definitions={"p": "x - r * w / norm(w)"},
    start="w @ p + b = 0",
    solve_for="r",
    steps="""
        w @ x + b - r * (w @ w) / norm(w) = 0  # Substitute $p$.
        w @ x + b = r * norm(w)
        r = (w @ x + b) / norm(w)
    """,
    mistakes=[WrongAnswer("squared_norm", "(w @ x + b) / (w @ w)", "Divide by ‖w‖, not by ‖w‖².")],
)
register_derivation(
    "derive_error_rate_from_agreement",
    lesson="08",
    topic="0-1 loss",
    task="With labels −1 and 1, the 0-1 loss of each example is an entry of $L$. Derive the error "
    r"rate, $\operatorname{mean}(L)$.",
    symbols={"y": "sign (N,)", "t": "sign (N,)"},
    definitions={"L": "y * t < 0", "a": "y @ t"},
    allowed_names=["a"],
    start="mean(L)",
    steps="""
        mean((1 - y * t) / 2)  # Each product is 1 for a correct prediction and −1 for a wrong one.
        (N - sum(y * t)) / (2 * N)
        (1 - a / N) / 2
    """,
    mistakes=[WrongAnswer("accuracy", "(1 + a / N) / 2", "That is the accuracy.")],
)
register_derivation(
    "derive_least_squares_threshold",
    lesson="09",
    topic="Least squares for classification",
    task="A least-squares classifier codes its classes as the targets $a$ and $c$, which differ. "
    "Derive its threshold: the score $z$ at which the losses $L_a$ and $L_c$ are equal.",
    symbols={"z": "real", "a": "real", "c": "real"},
    definitions={"L_a": "(z - a)^2 / 2", "L_c": "(z - c)^2 / 2"},
    start="L_a = L_c",
    solve_for="z",
    steps="""
        -2 * a * z + a^2 = -2 * c * z + c^2  # Expand the squares.
        2 * z * (c - a) = (c - a) * (c + a)
        z = (a + c) / 2  # For the targets 0 and 1, the threshold is ½.
    """,
    mistakes=[
        WrongAnswer("half_distance", "(c - a) / 2", "That is half the distance between them.")
    ],
)
register_derivation(
    "derive_sigmoid_derivative",
    lesson="10",
    topic="The sigmoid",
    task="Derive the derivative of the sigmoid $y$ with respect to $z$.",
    symbols={"z": "real"},
    definitions={"y": "1 / (1 + exp(-z))"},
    allowed_names=["y"],
    allowed_functions=[],
    start="grad(y, z)",
    steps="""
        exp(-z) / (1 + exp(-z))^2  # Apply the chain rule.
        1 / (1 + exp(-z)) * (1 - 1 / (1 + exp(-z)))  # Split the fraction.
        y * (1 - y)
    """,
    mistakes=[WrongAnswer("lost_inner_sign", "y * (y - 1)", "The derivative of −z is −1.")],
)
register_derivation(
    "derive_sigmoid_symmetry",
    lesson="10",
    topic="The sigmoid",
    task=r"Derive $\sigma(-z)$, where $\sigma$ is the sigmoid.",
    symbols={"z": "real"},
    definitions={"y": "1 / (1 + exp(-z))"},
    allowed_names=["y"],
    allowed_functions=[],
    start="sigmoid(-z)",
    steps="""
        1 / (1 + exp(z))
        exp(-z) / (1 + exp(-z))  # Multiply above and below by $e^{-z}$.
        1 - y
    """,
    mistakes=[WrongAnswer("odd_function", "-y", "A sigmoid is never negative.")],
)
register_derivation(
    "derive_logistic_squared_error_gradient",
    lesson="10",
    topic="Saturation",
    task="Derive the gradient of the loss $L$ with respect to $w$.",
    symbols=EXAMPLE_SYMBOLS,
    definitions=LOGISTIC_MODEL | {"L": "(y - t)^2 / 2"},
    start="grad(L, w)",
    steps="""
        grad(L, y) * grad(y, z) * grad(z, w)  # Apply the chain rule.
        (y - t) * y * (1 - y) * x  # It vanishes when $y$ is near 0 or 1, even if $y$ is wrong.
    """,
    mistakes=[WrongAnswer("lost_slope", "(y - t) * x", "The sigmoid's slope y(1 − y) is missing.")],
)
register_derivation(
    "derive_cross_entropy_gradient",
    lesson="11",
    topic="Cross-entropy",
    task="Derive the gradient of the loss $L$ with respect to $w$.",
    symbols=EXAMPLE_SYMBOLS,
    definitions=LOGISTIC_MODEL | {"L": CROSS_ENTROPY},
    allowed_names=["x", "y", "t"],
    max_operation_count=4,
    start="grad(L, w)",
    steps="""
        grad(L, y) * grad(y, z) * grad(z, w)  # Apply the chain rule.
        (-t / y + (1 - t) / (1 - y)) * y * (1 - y) * x
        (-t * (1 - y) + (1 - t) * y) * x  # The denominators cancel.
        (y - t) * x
    """,
    mistakes=[
        WrongAnswer("extra_slope", "(y - t) * y * (1 - y) * x", UNCANCELED_SLOPE),
        WrongAnswer(
            "swapped_residual", "(t - y) * x", "That is the gradient of the log-likelihood."
        ),
    ],
)
register_derivation(
    "derive_logistic_regression_update",
    lesson="11",
    topic="Cross-entropy",
    task=UPDATE_TASK,
    symbols=DATA_SYMBOLS | {"alpha": "positive"},
    definitions=LOGISTIC_COST,
    max_operation_count=9,
    start="w - alpha * grad(J, w)",
    steps="""
        w - alpha * X.T @ (grad(J, y) * y * (1 - y))  # Apply the chain rule.
        w - alpha / N * X.T @ ((-t / y + (1 - t) / (1 - y)) * y * (1 - y))
        w - alpha / N * X.T @ (y - t)  # This has the same form as in linear regression.
    """,
    mistakes=[
        WrongAnswer("ascent", "w + alpha / N * X.T @ (y - t)", ASCENT_MESSAGE),
        WrongAnswer("used_scores", "w - alpha / N * X.T @ (z - t)", "The residual uses y, not z."),
    ],
)
register_derivation(
    "derive_logit",
    lesson="11",
    topic="Log-odds",
    task=r"Invert the sigmoid: derive the score $z$ for which $\sigma(z) = p$.",
    symbols={"z": "real", "p": "probability"},
    start="sigmoid(z) = p",
    solve_for="z",
    steps="""
        1 + exp(-z) = 1 / p
        exp(-z) = (1 - p) / p
        z = log(p / (1 - p))  # The score is the log-odds.
    """,
    mistakes=[WrongAnswer("odds", "p / (1 - p)", "Those are the odds; z is their logarithm.")],
)
register_derivation(
    "derive_cross_entropy_from_score",
    lesson="11",
    topic="Cross-entropy",
    task="Derive a form of the loss $L$ that does not compute $y$.",
    symbols={"z": "real", "t": "binary"},
    definitions={"y": "sigmoid(z)", "L": CROSS_ENTROPY, "s": "log(1 + exp(z))"},
    allowed_names=["s", "z", "t"],
    allowed_functions=[],
    start="L",
    steps="""
        t * log(1 + exp(-z)) + (1 - t) * log(1 + exp(z))  # Substitute $y$.
        t * (s - z) + (1 - t) * s  # Factor $e^{-z}$ out of the first logarithm.
        s - t * z
    """,
    mistakes=[WrongAnswer("swapped_classes", "s - (1 - t) * z", "That is the loss for 1 − t.")],
)
register_derivation(
    "derive_logistic_hessian",
    lesson="11",
    topic="Cross-entropy",
    task="Derive the Hessian of $J$, the matrix of its second derivatives with respect to $w$.",
    symbols=DATA_SYMBOLS,
    definitions=LOGISTIC_COST,
    start="grad(grad(J, w), w)",
    steps="""
        grad(X.T @ (y - t) / N, w)  # Differentiate once.
        X.T @ grad(y, z) @ X / N  # Apply the chain rule.
        X.T @ diag(y * (1 - y)) @ X / N  # It is positive semidefinite, so $J$ is convex.
    """,
    mistakes=[WrongAnswer("lost_slope", "X.T @ X / N", "The sigmoid's slope y(1 − y) is missing.")],
)
register_derivation(
    "derive_two_class_softmax",
    lesson="12",
    topic="Softmax",
    task="With two classes, softmax gives the first class the probability $p$. Relate $p$ to the "
    "sigmoid.",
    symbols={"z1": "real", "z2": "real"},
    definitions={"p": "exp(z1) / (exp(z1) + exp(z2))"},
    allowed_names=["z1", "z2"],
    allowed_functions=["sigmoid"],
    start="p",
    steps="""
        1 / (1 + exp(z2) / exp(z1))  # Divide above and below by $e^{z_1}$.
        1 / (1 + exp(-(z1 - z2)))
        sigmoid(z1 - z2)
    """,
    mistakes=[WrongAnswer("other_class", "sigmoid(z2 - z1)", "That is the second class.")],
)
register_derivation(
    "derive_softmax_score_gradient",
    lesson="12",
    topic="Softmax loss",
    task="Derive the gradient of the loss $L$ with respect to the scores $z$.",
    symbols={"z": "(K,)", "t": "one_hot (K,)"},
    definitions={"y": "softmax(z)", "L": "-(t @ log(y))"},
    max_operation_count=3,
    start="grad(L, z)",
    steps="""
        grad(-(t @ z) + sum(t) * log(sum(exp(z))), z)  # Take the logarithm of the softmax.
        -t + exp(z) / sum(exp(z))  # The entries of $t$ sum to 1.
        y - t
    """,
    mistakes=[
        WrongAnswer("true_class_only", "t * (y - 1)", "Every score affects the denominator."),
        WrongAnswer("derivative_by_y", "-t / y", "That is the gradient with respect to y."),
    ],
)
register_derivation(
    "derive_softmax_regression_update",
    lesson="12",
    topic="Softmax loss",
    task="Softmax is applied to each row, and the sum is over all entries. Derive the weights $W$ "
    r"after one step of gradient descent on $J$ with learning rate $\alpha$.",
    symbols={"X": "(N, D)", "T": "one_hot (N, K)", "W": "(K, D)", "alpha": "positive"},
    definitions={"Z": "X @ W.T", "Y": "softmax(Z)", "J": "-sum(T * log(Y)) / N"},
    start="W - alpha * grad(J, W)",
    steps="""
        W - alpha * grad(J, Z).T @ X  # Row $k$ of $W$ gives column $k$ of $Z$.
        W - alpha / N * (Y - T).T @ X  # Each example's loss has gradient $y - t$ in its scores.
    """,
    mistakes=[
        WrongAnswer("ascent", "W + alpha / N * (Y - T).T @ X", ASCENT_MESSAGE),
        WrongAnswer("lost_mean", "W - alpha * (Y - T).T @ X", MISSING_MEAN_MESSAGE),
    ],
)
register_derivation(
    "derive_f1_from_counts",
    lesson="15",
    topic="Precision and recall",
    task="$P$ is the precision, $R$ is the recall, and $E$ counts the errors. Derive the F1 score, "
    "the harmonic mean of $P$ and $R$.",
    symbols={"TP": "positive", "FP": "positive", "FN": "positive"},
    definitions={"P": "TP / (TP + FP)", "R": "TP / (TP + FN)", "E": "FP + FN"},
    allowed_names=["TP", "E"],
    start="2 / (1 / P + 1 / R)",
    steps="""
        2 / ((TP + FP) / TP + (TP + FN) / TP)  # Substitute $P$ and $R$.
        2 * TP / (2 * TP + E)
    """,
    mistakes=[WrongAnswer("jaccard", "TP / (TP + E)", "TP is counted in both P and R.")],
)
register_derivation(
    "derive_cost_threshold",
    lesson="15",
    topic="Misclassification costs",
    task="An example is positive with probability $p$. A false positive costs $a$, a false "
    "negative costs $c$, and a correct prediction costs nothing. Derive the $p$ at which both "
    "predictions have the same expected cost.",
    symbols={"p": "probability", "a": "positive", "c": "positive"},
    start="(1 - p) * a = p * c",
    solve_for="p",
    steps="""
        a = p * (a + c)  # Collect $p$.
        p = a / (a + c)  # Predict positive above this threshold.
    """,
    mistakes=[WrongAnswer("swapped_costs", "c / (a + c)", "A costly false negative lowers it.")],
)
