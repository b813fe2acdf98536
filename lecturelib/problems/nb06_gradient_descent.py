"""Problems on lesson 06: gradient steps, learning rates and stationary points."""

import math

import numpy as np
from numpy.random import Generator

from .answers import THREE_DIGITS, ChoiceAnswer, NumberAnswer, WrongAnswer
from .bug_finding import CodeLine, create_bug_problem
from .charts import Chart
from .markup import (
    SQUARED_ERROR_COST,
    format_factor,
    format_linear,
    format_math,
    format_sum,
    format_table,
)
from .problem import Problem
from .registry import redraw_unless, register_generator
from .sampling import draw_choice, draw_integers, draw_nonzero


@register_generator("gradient_descent_step", lesson="06", topic="Gradient steps")
def generate_gradient_descent_step(rng: Generator) -> Problem:
    X, w, alpha, residuals = (
        draw_integers(rng, -2, 3, (2, 2)),
        draw_nonzero(rng, 3, 2),
        draw_choice(rng, [0.1, 0.2, 0.5]),
        draw_nonzero(rng, 4, 2),
    )
    t, gradient = X @ w - residuals, X.T @ residuals / 2
    new_w = w - alpha * gradient
    return Problem(
        f"The model $y = w_1 x_1 + w_2 x_2$ has no bias, and the cost is {SQUARED_ERROR_COST}. "
        f"Find the weights after one step of gradient descent from $w = {format_math(w)}$ with "
        rf"learning rate $\alpha = {format_math(alpha)}$."
        f"\n\n{format_table({'example': [1, 2], '$x_1$': X[:, 0], '$x_2$': X[:, 1], '$t$': t})}",
        f"The predictions are ${format_math(X @ w)}$, so the residuals are $r = y - t = "
        f"{format_math(residuals)}$. The gradient is\n\n"
        rf"$$\frac1N X^\top r = \frac12 {format_math(X.T)} {format_math(residuals[:, None])} = "
        f"{format_math(gradient[:, None])}.$$\n\n"
        rf"The new weights are ${format_math(w)} - {format_math(alpha)} \cdot "
        f"{format_math(gradient)} = {format_math(new_w)}$.",
        NumberAnswer(
            {"w1": new_w[0], "w2": new_w[1]},
            [
                WrongAnswer(
                    "gradient_ascent",
                    w + alpha * gradient,
                    "The step follows the gradient instead of opposing it.",
                ),
                WrongAnswer(
                    "sum_for_mean", w - 2 * alpha * gradient, "The gradient is not divided by N."
                ),
                WrongAnswer(
                    "wrong_transpose",
                    w - alpha * X @ residuals / 2,
                    "The residuals are multiplied by X instead of Xᵀ.",
                ),
            ],
        ),
        work_line_count=8,
        parameters={"X": X, "t": t, "w": w, "alpha": alpha},
    )


@register_generator("quadratic_iterates", lesson="06", topic="Gradient steps")
def generate_quadratic_iterates(rng: Generator) -> Problem:
    curvature, alpha = draw_choice(
        rng, [(2, 0.25), (5, 0.1), (6, 0.25), (3, 0.5), (4, 0.2), (8, 0.1), (6, 0.5)]
    )
    minimum, step_count, distance = (
        draw_integers(rng, 1, 5),
        draw_integers(rng, 3, 4),
        4 * draw_nonzero(rng, 4),
    )
    start, factor = minimum + distance, 1 - alpha * curvature
    iterates = minimum + distance * factor ** np.arange(step_count + 1)
    return Problem(
        f"Gradient descent minimizes $J(w) = {format_math(curvature / 2)} (w - "
        f"{format_math(minimum)})^2$, starting at $w = {format_math(start)}$ with learning rate "
        rf"$\alpha = {format_math(alpha)}$. What is $w$ after {step_count} steps?",
        f"$J'(w) = {format_math(curvature)} (w - {format_math(minimum)})$, so each step "
        rf"multiplies $w - {format_math(minimum)}$ by $1 - {format_math(alpha)} \cdot "
        f"{format_math(curvature)} = {format_math(factor)}$. The iterates are "
        f"${format_math(iterates)}$, and the answer is ${format_math(iterates[-1])}$.",
        NumberAnswer(
            iterates[-1],
            [
                WrongAnswer(
                    "stale_gradient",
                    start - step_count * alpha * curvature * distance,
                    "The first gradient is reused for every step.",
                ),
                WrongAnswer(
                    "lost_two",
                    minimum + distance * (1 - alpha * curvature / 2) ** step_count,
                    "The factor 2 from differentiating the square is missing.",
                ),
                WrongAnswer(
                    "gradient_ascent",
                    minimum + distance * (2 - factor) ** step_count,
                    "The steps follow the gradient instead of opposing it.",
                ),
            ],
        ),
        parameters={
            "curvature": curvature,
            "minimum": minimum,
            "start": start,
            "alpha": alpha,
            "step_count": step_count,
        },
    )


@register_generator("max_stable_learning_rate", lesson="06", topic="Learning rate")
def generate_max_stable_learning_rate(rng: Generator) -> Problem:
    diagonal_difference, off_diagonal = draw_choice(
        rng, [(0, 1), (0, 2), (0, 3), (3, 2), (6, 4), (8, 3)]
    )
    diagonal = rng.permutation([0, diagonal_difference]) + draw_integers(
        rng, off_diagonal + 1, off_diagonal + 6
    )
    hessian = np.diag(diagonal) + draw_nonzero(rng, 1) * off_diagonal * (1 - np.eye(2))
    radius = math.hypot(diagonal_difference / 2, off_diagonal)
    min_eigenvalue, max_eigenvalue = diagonal.mean() - radius, diagonal.mean() + radius
    return Problem(
        "A least-squares cost has the Hessian\n\n"
        rf"$$H = \frac1N X^\top X = {format_math(hessian)}.$$"
        "\n\nGradient "
        "descent converges from every start exactly when the learning rate satisfies $0 < "
        r"\alpha < \alpha_{\max}$. Find $\alpha_{\max}$.",
        f"The eigenvalues solve $({format_math(diagonal[0])} - h)({format_math(diagonal[1])} - "
        f"h) = {format_math(off_diagonal**2)}$, so they are ${format_math(min_eigenvalue)}$ and "
        f"${format_math(max_eigenvalue)}$. Along an eigenvector, each step multiplies the error by "
        f"$1 - "
        r"\alpha h$, which must stay above $-1$. So $\alpha_{\max} = 2 / "
        f"{format_math(max_eigenvalue)} = {format_math(2 / max_eigenvalue)}$.",
        NumberAnswer(
            2 / max_eigenvalue,
            [
                WrongAnswer(
                    "lost_two",
                    1 / max_eigenvalue,
                    "1/L is where overshooting begins; the steps still converge up to 2/L.",
                ),
                WrongAnswer(
                    "smallest_eigenvalue",
                    2 / min_eigenvalue,
                    "The smallest eigenvalue is used instead of the largest.",
                ),
                WrongAnswer(
                    "diagonal_for_eigenvalue",
                    2 / diagonal.max(),
                    "The largest diagonal entry is used instead of the largest eigenvalue.",
                ),
            ],
            THREE_DIGITS,
        ),
        parameters={"hessian": hessian},
    )


@register_generator("weight_decay_step", lesson="06", topic="Gradient steps")
def generate_weight_decay_step(rng: Generator) -> Problem:
    w, b, dw, db = draw_nonzero(rng, 6, 4)
    alpha, lam = draw_choice(rng, [0.1, 0.2, 0.5]), draw_choice(rng, [0.2, 0.5, 1.5])
    new_w, new_b = w - alpha * (dw + lam * w), b - alpha * db
    return Problem(
        r"The cost is the mean loss $L$ plus $\frac{\lambda}{2} w^2$, with $\lambda = "
        f"{format_math(lam)}$; the bias is not penalized. At $w = {format_math(w)}$ and $b = "
        rf"{format_math(b)}$, $\partial L / \partial w = {format_math(dw)}$ and $\partial L / "
        rf"\partial b = {format_math(db)}$. Find $w$ and $b$ after one gradient descent step on "
        rf"the cost with learning rate $\alpha = {format_math(alpha)}$.",
        rf"The penalty adds $\lambda w = {format_math(lam * w)}$ to the weight's derivative, so "
        f"$w$ becomes ${format_math(w)} - {format_math(alpha)} ({format_sum([dw, lam * w])}) = "
        f"{format_math(new_w)}$. The bias becomes ${format_math(b)} - {format_math(alpha)} "
        rf"\cdot {format_factor(db)} = {format_math(new_b)}$.",
        NumberAnswer(
            {"w": new_w, "b": new_b},
            [
                WrongAnswer(
                    "bias_penalized",
                    (new_w, new_b - alpha * lam * b),
                    "Weight decay is applied to the bias too.",
                ),
                WrongAnswer(
                    "decay_without_rate",
                    (w - alpha * dw - lam * w, new_b),
                    "The term λw is not multiplied by the learning rate.",
                ),
                WrongAnswer(
                    "penalty_omitted",
                    (w - alpha * dw, new_b),
                    "The penalty is left out of the gradient.",
                ),
            ],
        ),
        work_line_count=4,
        parameters={"w": w, "b": b, "dw": dw, "db": db, "alpha": alpha, "lam": lam},
    )


@register_generator("summed_loss_learning_rate", lesson="06", topic="Learning rate")
def generate_summed_loss_learning_rate(rng: Generator) -> Problem:
    N, alpha = (
        draw_choice(rng, [20, 25, 40, 50, 100, 200, 250, 500]),
        draw_choice(rng, [0.1, 0.2, 0.4, 0.5, 0.8, 1, 2]),
    )
    return Problem(
        r"Gradient descent on $\frac{1}{2N} \sum_i (y_i - t_i)^2$, with $N = "
        f"{format_math(N)}$, uses the learning rate ${format_math(alpha)}$. Another program "
        r"minimizes $\sum_i (y_i - t_i)^2$ on the same data. Which learning rate makes it take "
        "exactly the same steps?",
        f"The second cost is $2N = {format_math(2 * N)}$ times the first, and so is its "
        f"gradient. The learning rate must be ${format_math(alpha)} / {format_math(2 * N)} = "
        f"{format_math(alpha / (2 * N))}$.",
        NumberAnswer(
            alpha / (2 * N),
            [
                WrongAnswer("lost_half", alpha / N, "The ½ in the first cost is overlooked."),
                WrongAnswer(
                    "multiplied_by_n",
                    2 * N * alpha,
                    "The rate is multiplied, but a larger gradient needs a smaller rate.",
                ),
            ],
            THREE_DIGITS,
        ),
        work_line_count=3,
        parameters={"N": N, "alpha": alpha},
    )


@register_generator("read_training_curves", lesson="06", topic="Learning rate")
def generate_read_training_curves(rng: Generator) -> Problem:
    start, steps = draw_integers(rng, 3, 6), np.arange(11)
    ratios = {
        "small": draw_choice(rng, [0.93, 0.95, 0.97]),
        "good": draw_choice(rng, [0.4, 0.5, 0.6]),
        "large": draw_choice(rng, [1.06, 1.1, 1.15]),
    }
    descriptions = {
        "small": "falls slowly",
        "good": "falls quickly and levels off",
        "large": "rises",
    }
    labels = dict(zip(map(str, rng.permutation(list(ratios))), "ABC"))
    chart = Chart("step", steps, "training cost", range(0, 13, 2))
    for style, (kind, label) in enumerate(labels.items()):
        chart.add_line(steps, 1 + start * ratios[kind] ** steps, style, label)
    small_label, suitable_label, large_label = (labels[kind] for kind in ratios)
    return Problem(
        "The plot shows three runs of gradient descent on the same least-squares cost, from the "
        r"same start. Each has a constant learning rate $\alpha > 0$, and no convergent run "
        "overshoots the minimum. Order the runs from the smallest learning rate to the largest.",
        f"Run {large_label} diverges, so its rate is above the stability bound and is the largest. "
        f"Without overshooting, a larger rate converges faster, so {small_label} has a smaller "
        f"rate than {suitable_label}. The order is {small_label}, {suitable_label}, {large_label}.",
        ChoiceAnswer(
            f"{small_label}, {suitable_label}, {large_label}",
            [
                WrongAnswer(
                    "ordered_by_final_cost",
                    f"{suitable_label}, {small_label}, {large_label}",
                    "Without overshooting, the slower of two runs has the smaller rate.",
                ),
                WrongAnswer(
                    "order_reversed",
                    f"{large_label}, {suitable_label}, {small_label}",
                    "A rising cost means that the rate is too large, not too small.",
                ),
                WrongAnswer(
                    "fastest_as_largest",
                    f"{small_label}, {large_label}, {suitable_label}",
                    "A run that diverges has a larger rate than any that converges.",
                ),
            ],
        ),
        chart.to_plot(" ".join(f"{label} {descriptions[kind]}." for kind, label in labels.items())),
        work_line_count=2,
    )


@register_generator("classify_stationary_point", lesson="06", topic="Stationary points")
def generate_classify_stationary_point(rng: Generator) -> Problem:
    a, c, off_diagonal = draw_integers(rng, 1, 5), draw_integers(rng, 1, 5), draw_nonzero(rng, 5)
    a, c = draw_choice(rng, [(a, c), (a, c), (-a, -c), (-a, -c), (a, -c)])
    hessian, determinant = (
        np.array([[2 * a, off_diagonal], [off_diagonal, 2 * c]]),
        4 * a * c - off_diagonal**2,
    )
    redraw_unless(determinant)
    eigenvalue_signs = {
        "A local minimum": "two positive eigenvalues",
        "A local maximum": "two negative eigenvalues",
        "A saddle point": "eigenvalues of opposite sign",
    }
    kind = list(eigenvalue_signs)[2 if determinant < 0 else int(a < 0)]
    mistakes = [
        WrongAnswer(
            f"chose_{option[2:].replace(' ', '_')}", option, f"That needs a Hessian with {signs}."
        )
        for option, signs in eigenvalue_signs.items()
        if option != kind
    ]
    return Problem(
        "The gradient of $J(w) = "
        f"{format_linear([a, off_diagonal, c], 'w_1^2', 'w_1 w_2', 'w_2^2')}$ is zero at $w = (0, "
        "0)$. What kind of point is it?",
        f"The Hessian is ${format_math(hessian)}$. The product of its eigenvalues is the "
        f"determinant, ${format_math(determinant)}$, and their sum is the trace, "
        f"${format_math(2 * (a + c))}$. So it has {eigenvalue_signs[kind]}, and the point is "
        f"{kind.lower()}.",
        ChoiceAnswer(kind, mistakes, list(eigenvalue_signs)),
        work_line_count=4,
        parameters={"a": a, "c": c, "coupling": off_diagonal},
    )


@register_generator("gradient_descent_bug", lesson="06", topic="Gradient steps")
def generate_gradient_descent_bug(rng: Generator) -> Problem:
    lines = [
        CodeLine(
            "computes the residuals",
            ["r = X @ w + b - t", "r = (b + X.dot(w)) - t"],
            {
                "r = t - (X @ w + b)": "The residual has the wrong sign.",
                "r = X @ w - t": "The prediction omits the bias.",
            },
        ),
        CodeLine(
            "adds the penalty's gradient to that of the mean loss",
            ["dw = X.T @ r / len(t) + lam * w", "dw = lam * w + r @ X / len(X)"],
            {
                "dw = (X.T @ r + lam * w) / len(t)": "The penalty must not be divided by N.",
                "dw = X.T @ r / len(t) + 2 * lam * w": "The ½ in the penalty cancels the 2.",
                "dw = X.T @ r / len(t) + lam * w @ w": ("The penalty's gradient is the vector λw."),
            },
        ),
        CodeLine(
            "steps against the gradient",
            ["new_w = w - alpha * dw", "new_w = w + alpha * (-dw)"],
            {
                "new_w = w + alpha * dw": "That step increases the cost.",
                "new_w = (1 - alpha * lam) * w - alpha * dw": (
                    "`dw` already includes weight decay."
                ),
            },
        ),
        CodeLine(
            "updates the bias without a penalty",
            ["new_b = b - alpha * r.mean()", "new_b = b - alpha * r.sum() / len(t)"],
            {
                "new_b = b - alpha * (r.mean() + lam * b)": "The bias must not be penalized.",
                "new_b = b - alpha * r.sum()": "The sum must be divided by N.",
            },
        ),
    ]
    specification = (
        r"The function should take one gradient descent step on the cost $\frac{1}{2N} \|Xw + b "
        r"- t\|^2 + \frac{\lambda}{2} \|w\|^2$. `r` should be the residuals $y - t$, and `dw` "
        "the gradient of the whole cost with respect to `w`."
    )
    return create_bug_problem(
        rng, specification, "take_step(X, t, w, b, alpha, lam)", lines, "new_w, new_b"
    )
