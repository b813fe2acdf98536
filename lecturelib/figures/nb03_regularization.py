from functools import lru_cache
from typing import Any

import numpy as np

from .. import L1, L2, Polynomial, Standardize, datasets, regularization_path, soft_threshold
from .._utils.formatting import format_number, format_value
from ..arrays import Array
from ..drawing.controls import Slider
from ..drawing.explorer import Explorer
from ..drawing.handles import Grip, Points
from ..drawing.picture import Picture
from ..drawing.style import (
    BLUE,
    FIT,
    GREY,
    INK,
    LINE_STYLES,
    MARKERS,
    SKY,
    STATUS_COLORS,
    legend,
    panels,
    points,
)
from ..experiments.paths import Path
from ..experiments.selection import CrossValidation
from .nb02_basis_expansion import X_GRID, add_error_lines, make_movable_examples, setup_sine_axes

CURVATURE = np.array([[1.0, 0.5], [0.5, 1.0]])  # XᵀX/N of two standardized, correlated features
ANGLES = np.linspace(0, 2 * np.pi, 4001)
UNIT_CIRCLE = np.round([np.cos(ANGLES), np.sin(ANGLES)], 14)  # exactly 0 on the axes


def penalty_on_degree_nine() -> Explorer:
    validation = datasets.sinusoid(200, seed=2000, even=False)
    exponents = list(range(-16, 3))
    figure, (left_axes, right_axes) = panels(2)
    setup_sine_axes(left_axes)
    (curve,) = left_axes.plot([], [], color=FIT, label="fit")
    data_markers = points(left_axes, label="examples")
    left_axes.set_title("Degree 9")
    lines, y_max = add_error_lines(right_axes, "validation"), right_axes.get_ylim()[1]
    current_marker = points(right_axes, color=FIT, marker="D", ms=8, clip_on=False)
    right_axes.set(xlabel="log₁₀ λ", xlim=(-16.5, 2.5), xticks=exponents[::2], title="Every λ")
    legend(figure, 5)

    @lru_cache(128)  # the web edition renders every position of a point at each λ
    def fit_path(examples: bytes) -> tuple[Path, list[Array]]:
        train = np.frombuffer(examples).reshape(-1, 2).T
        path = regularization_path(
            train[0], train[1], 10.0 ** np.array(exponents), features=Polynomial(9)
        )
        residuals: list[Any] = [path.scores(x) - t for x, t in (train, validation)]
        return path, [np.sqrt(np.mean(residual**2, axis=1)) for residual in residuals]

    def get_marker_position(exponent: int, examples: Array) -> tuple[float, float]:
        _, (_, validation_errors) = fit_path(examples.tobytes())
        return exponent, min(validation_errors[exponents.index(exponent)], y_max)

    def update_figure(exponent: int, examples: Array) -> str:
        (path, errors), i = fit_path(examples.tobytes()), exponents.index(exponent)
        data_markers.set_data(*examples.T)
        curve.set_data(X_GRID, path.scores(X_GRID)[i])
        for line, y_values in zip(lines, errors):
            line.set_data(exponents, y_values)
        current_marker.set_data(*np.transpose([get_marker_position(exponent, examples)]))
        max_weight = float(f"{np.abs(path.w[i]).max():.2g}")
        return (
            f"At log₁₀ λ = {exponent}, the training error is {errors[0][i]:.2f}, the validation "
            f"error is {errors[1][i]:.2f}, and the largest weight has size {max_weight:,.10g}."
        )

    initial_points, lifted_points = make_movable_examples()
    return Explorer(
        figure,
        update_figure,
        [curve, data_markers, *lines, current_marker],
        grips=[Grip("the penalty", right_axes, "exponent", at=get_marker_position)],
        suggested=[{"exponent": exponent} for exponent in exponents]
        + [{"exponent": exponent, "examples": lifted_points} for exponent in (-5, -16)],
        exponent=Slider("log₁₀ λ", -16, 2, 1, value=-5),
        examples=Points("example", left_axes, initial_points, fewest=1, x=np.linspace(0, 1, 101)),
    )


def get_norm_ball_boundary(p: int, budget: float) -> Array:
    """Return points (2, n) on the boundary of the ball ‖w‖_p ≤ `budget`."""
    boundary: Array = budget * UNIT_CIRCLE / np.linalg.norm(UNIT_CIRCLE, p, axis=0)
    return boundary


def solve_constrained(p: int, budget: float, unconstrained_w: Array) -> tuple[Array, float]:
    """Minimize the cost subject to ‖w‖_p ≤ `budget`. Return w and the equivalent λ."""
    if np.linalg.norm(unconstrained_w, p) <= budget + 1e-9:
        return unconstrained_w, 0.0
    candidates = get_norm_ball_boundary(p, budget)
    offsets = candidates - unconstrained_w[:, None]
    w = candidates[:, np.sum(offsets * (CURVATURE @ offsets), axis=0).argmin()]
    negative_gradient = CURVATURE @ (unconstrained_w - w)  # equals λ times R's gradient
    return w, float(
        np.abs(negative_gradient).max() if p == 1 else np.linalg.norm(negative_gradient) / budget
    )


def disc_and_diamond() -> Explorer:
    figure, all_axes = panels(2, height=4.2)
    ellipse_transform = np.linalg.inv(np.linalg.cholesky(CURVATURE).T)
    outline: Array = ellipse_transform @ UNIT_CIRCLE[:, ::40]
    unit_ellipse = np.column_stack([outline, [np.nan, np.nan]])
    artists_by_norm = {}
    for axes, p, title in zip(all_axes, (2, 1), ("Ridge: a disc", "Lasso: a diamond")):
        axes.axhline(0, color=GREY, linewidth=0.6)
        axes.axvline(0, color=GREY, linewidth=0.6)
        artists_by_norm[p] = (
            axes.fill([0], [0], facecolor=SKY + "66", edgecolor=BLUE, label="feasible region")[0],
            axes.plot([], [], color=INK, linewidth=1, label="equal mean loss")[0],
            points(axes, color=INK, marker="*", ms=16, label="least squares"),
            points(axes, color=FIT, marker="D", ms=8, label="constrained optimum"),
        )
        axes.set(xlabel="w₁", ylabel="w₂", title=title, aspect="equal")
        axes.set(xlim=(-3.8, 3.8), ylim=(-3.3, 3.3))
    legend(figure)

    def update_figure(budget: float, w1: float, w2: float) -> str:
        unconstrained_w = np.array([w1, w2])
        sentences = []
        for name, (p, (region, contours, unconstrained_marker, constrained_marker)) in zip(
            ("Ridge", "Lasso"), artists_by_norm.items()
        ):
            w, lam = solve_constrained(p, budget, unconstrained_w)
            radius = np.sqrt((w - unconstrained_w) @ CURVATURE @ (w - unconstrained_w))
            region.set_xy(get_norm_ball_boundary(p, budget)[:, ::40].T)
            ellipses = np.hstack([fraction * radius * unit_ellipse for fraction in (0.5, 1)])
            contours.set_data(*(unconstrained_w[:, None] + ellipses))
            unconstrained_marker.set_data(*unconstrained_w[:, None])
            constrained_marker.set_data(*w[:, None])
            explanation = (
                f"as a penalty with λ = {format_number(lam, 2)} would"
                if lam
                else "the star itself, which satisfies the constraint"
            )
            sentences.append(f"{name} gives w = {format_value(tuple(w), 2)}, {explanation}.")
        return " ".join(sentences)

    return Explorer(
        figure,
        update_figure,
        [artist for artists in artists_by_norm.values() for artist in artists],
        grips=[
            grip
            for axes, shape in zip(all_axes, ("disc", "diamond"))
            for grip in (
                Grip(f"the star by the {shape}", axes, "w1", "w2"),
                Grip(f"the edge of the {shape}", axes, "budget", at=lambda budget: (-budget, 0)),
            )
        ],
        suggested=[{"budget": 0.2}, {"budget": 2.5, "w1": 1.1}],
        budget=Slider("bound μ", 0.2, 2.5, 0.1, value=1.2),
        w1=Slider("star's w₁", -2.5, 2.5, 0.1, value=2.1),
        w2=Slider("star's w₂", -2.5, 2.5, 0.1, value=0.6),
    )


def shrinking_one_weight() -> Picture:
    rho, lam = np.linspace(-3, 3, 121), 1.0
    figure, (axes,) = panels(1)
    axes.plot(rho, rho, ":", color=GREY, label="no penalty")
    axes.plot(rho, rho / (1 + lam), "--", color=BLUE, label="ridge")
    axes.plot(rho, soft_threshold(rho, lam), color=FIT, label="lasso")
    axes.set(xlabel="ρ, the weight with no penalty", ylabel="best weight w")
    axes.grid(color="#eeeeee")
    legend(figure)
    return Picture(
        figure,
        "With a = 1 and λ = 1, ridge halves the weight. The lasso moves it by 1 towards zero, and "
        "gives exactly 0 for any ρ from −1 to 1.",
    )


def weight_paths(X: Array, t: Array, names: list[str]) -> Picture:
    figure, all_axes = panels(2, height=3.9, sharey=True)
    nonzero_counts = []
    for axes, name, regularizer, lams in [
        (all_axes[0], "Ridge", L2, np.logspace(-3, 3, 61)),
        (all_axes[1], "Lasso", L1, np.logspace(0, 3, 61)),
    ]:
        w = regularization_path(X, t, lams, regularizer, features=Standardize()).w
        axes.axhline(0, color=GREY, linewidth=0.6)
        for j, label in enumerate(names):
            style: dict[str, Any] = {
                "color": STATUS_COLORS[j],
                "marker": MARKERS[j],
                "ls": LINE_STYLES[j % 2],
            }
            axes.plot(lams, w[:, j], markevery=(2 * j, 12), linewidth=1.5, label=label, **style)
        axes.set(xscale="log", xlabel="λ", title=name)
        axes.minorticks_off()
        nonzero_counts.append(np.count_nonzero(w, axis=1))
    all_axes[0].set_ylabel("coefficient (g per standard deviation)")
    legend(figure, 6)
    return Picture(
        figure,
        f"Ridge never has fewer than {nonzero_counts[0].min()} non-zero coefficients. The lasso "
        f"goes "
        f"from {nonzero_counts[1][0]} at λ = 1 to {nonzero_counts[1][-1]} at λ = 1000.",
    )


def fold_curves(searches: dict[str, CrossValidation]) -> Picture:
    figure, all_axes = panels(2, sharey=True)
    for axes, (name, search) in zip(all_axes, searches.items()):
        axes.plot(search.lams, search.fold_losses.T, color=GREY, linewidth=0.8, label="one fold")
        axes.plot(search.lams, search.losses, color=BLUE, linewidth=2.5, label="mean of the folds")
        points(
            axes, [search.best], [search.losses.min()], color=FIT, marker="D", ms=8, label="best"
        )
        axes.set(xscale="log", yscale="log", xlabel="λ", title=name)
        axes.minorticks_off()
    all_axes[0].set_ylabel("held-out mean loss (g²)")
    legend(figure)
    summary = " and ".join(
        f"λ = {search.best:.3g} for {name.lower()}" for name, search in searches.items()
    )
    return Picture(figure, f"The mean held-out loss is least at {summary}.")
