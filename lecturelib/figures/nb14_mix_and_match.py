import sys
import warnings
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.patches import PathPatch
from matplotlib.path import Path

import lecturelib as ll

from .._utils.formatting import format_number
from ..arrays import Array
from ..drawing.boundaries import REGION_ALPHA
from ..drawing.controls import Menu, Slider, Steps
from ..drawing.explorer import Explorer
from ..drawing.handles import Grip, Point
from ..drawing.picture import Picture
from ..drawing.style import (
    DATA,
    FIT,
    GREY,
    INK,
    LINE_STYLES,
    STATUS_COLORS,
    TRUTH,
    legend,
    panels,
    points,
)
from ..errors import LecturelibError
from ..exercises.nb14_mix_and_match import Hinge, Huber, Poisson


def quantile_lines(engel: ll.datasets.Table, models: dict[float, ll.Model]) -> Picture:
    figure, (left_axes, right_axes) = panels(2)
    residual, income = np.linspace(-2, 2, 81), np.array([350, 5000])
    points(right_axes, engel.X, engel.t, ms=4, color=GREY, label="households")
    for (tau, model), color, line_style in zip(models.items(), STATUS_COLORS, LINE_STYLES):
        style: dict[str, Any] = {"color": color, "linestyle": line_style, "label": f"τ = {tau:g}"}
        left_axes.plot(residual, model.loss.value(residual, 0 * residual), **style)
        right_axes.plot(income, model.predict(income), **style)
    left_axes.set(xlabel="residual z − t", ylabel="loss", title="Three pinball losses")
    right_axes.set(
        xlabel="income (francs)", ylabel="food (francs)", title="The line that each one fits"
    )
    legend(figure)
    summary = ", ".join(
        f"{np.ptp(model.predict([0, 1])):.2f} at τ = {tau:g}" for tau, model in models.items()
    )
    return Picture(figure, f"The slopes of the fitted lines are {summary}.")


def new_losses() -> Explorer:
    figure, all_axes = panels(3, 2, height=4.4, sharex=True)
    scores, curves, markers = np.linspace(-3.2, 3.2, 641), [], []
    titles = ["Huber, with t = 0", "Hinge", "Poisson"]
    max_losses, slope_limits = (5, 4.4, 27), [(-3.4, 3.4), (-1.3, 1.3), (-8, 22)]
    for loss_axes, slope_axes, title, max_loss, limits in zip(
        all_axes[:3], all_axes[3:], titles, max_losses, slope_limits
    ):
        loss_axes.set(title=title, xlim=(-3.2, 3.2), ylim=(-0.05 * max_loss, max_loss))
        slope_axes.set(xlabel="score z", ylim=limits)
        slope_axes.axhline(0, color=GREY, linewidth=0.6)
        curves += [
            axes.plot([], [], color=FIT, label="new loss")[0] for axes in (loss_axes, slope_axes)
        ]
        markers += [points(axes, color=INK, label="your score") for axes in (loss_axes, slope_axes)]
    all_axes[0].set_ylabel("loss")
    all_axes[3].set_ylabel(r"slope $\partial \mathcal{L} / \partial z$")
    reference_style: dict[str, Any] = {"color": DATA, "linestyle": "--", "linewidth": 1.2}
    all_axes[0].plot(scores, scores**2 / 2, label="squared error", **reference_style)
    all_axes[3].plot(scores, scores, **reference_style)
    reference_style |= {"color": TRUTH, "linestyle": "-."}
    cross_entropy_lines = [
        all_axes[k].plot([], [], label="logistic cross-entropy", **reference_style)[0]
        for k in (1, 4)
    ]
    legend(figure)

    def compute_loss_and_slope(loss: ll.Loss, z: Array, t: float) -> list[Array]:
        return [method(z, np.full(len(z), t)) for method in (loss.value, loss.derivative)]

    def compute_loss(loss: ll.Loss, z: float, t: float) -> float:
        return float(loss.value(np.array(z), np.array(t)))

    def update_figure(z: float, delta: float, label: int, count: int) -> str:
        loss_target_pairs = [(Huber(delta), 0), (Hinge(), label), (Poisson(), count)]
        curve_values = [
            values
            for loss, t in loss_target_pairs
            for values in compute_loss_and_slope(loss, scores, t)
        ]
        curve_values += compute_loss_and_slope(ll.LogisticCrossEntropy(), scores, label)
        marker_values = [
            values
            for loss, t in loss_target_pairs
            for values in compute_loss_and_slope(loss, np.array([z], float), t)
        ]
        for curve, y_values in zip(curves + cross_entropy_lines, curve_values):
            curve.set_data(scores, y_values)
        for marker, value in zip(markers, marker_values):
            marker.set_data([z], value)
        huber, hinge, poisson = (format_number(slope[0], 3) for slope in marker_values[1::2])
        return (
            f"At z = {format_number(z)} the slope is {huber} for Huber (δ = {delta:g}), {hinge} "
            f"for the hinge (class {label}) and {poisson} for Poisson (a count of {count})."
        )

    return Explorer(
        figure,
        update_figure,
        cross_entropy_lines + curves + markers,
        grips=[
            Grip(
                "Huber's score",
                all_axes[0],
                "z",
                at=lambda z, delta: (z, compute_loss(Huber(delta), z, 0)),
            ),
            Grip(
                "the hinge's score",
                all_axes[1],
                "z",
                at=lambda z, label: (z, compute_loss(Hinge(), z, label)),
            ),
            Grip(
                "Poisson's score",
                all_axes[2],
                "z",
                at=lambda z, count: (z, compute_loss(Poisson(), z, count)),
            ),
        ],
        suggested=[{"z": -3}, {"z": 3}],
        z=Slider("score z", -3, 3, 0.2, value=2.0),
        delta=Steps("Huber: δ", [0.25, 0.5, 1, 1.5, 2, 3], value=1),
        label=Slider("hinge: class t", 0, 1, 1, value=1),
        count=Slider("Poisson: count t", 0, 6, 1, value=3),
    )


DATA_SETS = ["a wave", "a wave with outliers", "counts", "two clouds", "a ring", "three classes"]
FEATURES = {
    "straight": "ll.Standardize()",
    "degree 2": "[ll.Standardize(), ll.Polynomial(2), ll.Standardize()]",
    "degree 3": "[ll.Standardize(), ll.Polynomial(3), ll.Standardize()]",
    "Fourier": "ll.Fourier(3, period=10)",
}
LOSSES = {
    "squared error": "ll.SquaredError()",
    "absolute error": "ll.AbsoluteError()",
    "Huber": "figures.Huber(1.0)",
    "Poisson": "figures.Poisson()",
    "0-1 (attempt 1)": "ll.ZeroOne()",
    "squared error on labels (attempt 2)": "ll.LabelSquaredError()",
    "logistic + squared error (attempt 3)": "ll.LogisticSquaredError()",
    "logistic cross-entropy (attempt 4)": "ll.LogisticCrossEntropy()",
    "hinge": "figures.Hinge()",
    "softmax cross-entropy": "ll.SoftmaxCrossEntropy()",
}
REGULARIZERS = {"none": "None", "L2": "ll.L2({:g})", "L1": "ll.L1({:g})"}
OPTIMIZERS = {
    "exact solver": "None",
    "gradient descent": "ll.GradientDescent({:g}, steps=60)",
    "SGD": "ll.SGD({:g}, batch_size=10, epochs=15)",
}
X1_GRID, X2_GRID = np.linspace(0, 10, 41), np.linspace(-2, 10, 41)


def example_data(name: str, N: int = 60, seed: int = 0) -> tuple[Array, Array]:
    """Return (X, t) for `name`, one of DATA_SETS. All data sets fit the same axis limits."""
    if name not in DATA_SETS:
        raise LecturelibError(f"There is no data set {name!r}. Choose from {', '.join(DATA_SETS)}.")
    rng = np.random.default_rng(seed)
    x = rng.uniform(0.3, 9.7, N)
    if name == "counts":
        return x, rng.poisson(np.exp(0.33 * x - 1.7))
    if name.startswith("a wave"):
        t = 2 + 2.5 * ll.datasets.sine(x / 10) + rng.normal(scale=0.5, size=N)
        if name.endswith("outliers"):
            t[: N // 8] = rng.uniform(8, 9.7, N // 8)
        return x, t
    if name == "a ring":
        is_outer = np.arange(N) % 2
        radius, angle = rng.normal(1.2 + 2.2 * is_outer, 0.55), rng.uniform(0, 2 * np.pi, N)
        return np.column_stack([5 + radius * np.cos(angle), 4 + radius * np.sin(angle)]), is_outer
    centers = [[3.5, 3], [6.5, 5]] if name == "two clouds" else [[2.2, 2], [5, 4], [7.8, 6]]
    return ll.datasets.blobs(centers, N // len(centers), 2.4 / len(centers), seed)


def with_example(X: Array, t: Array, at: tuple[float, float]) -> tuple[Array, Array]:
    """Append one example. `at` is (x, t) for regression, or (x₁, x₂) of a class 0 example."""
    if X.ndim == 1:
        return np.append(X, at[0]), np.append(t, at[1]).astype(t.dtype)
    return np.vstack([X, at]), np.append(t, 0)


def _evaluate_expression(code: str, **variables: Array) -> Any:
    """Evaluate `code`. The explorer runs the call that it displays, so the two cannot differ."""
    return eval(code, {"ll": ll, "figures": sys.modules[__name__], **variables})


def _explain_loss_mismatch(X: Array, t: Array, loss: ll.Loss) -> str:
    """Return why `loss` does not apply to the targets `t`, or "" if it does."""
    if X.ndim == 1 and loss.task != "regression":
        return "These targets are amounts, and this loss needs classes. Pick a regression loss."
    if X.ndim == 2 and loss.task == "regression":
        return "These targets name classes, and this loss needs amounts. Pick one further down."
    if isinstance(loss, Poisson) and t.dtype.kind == "f":
        return "The Poisson loss is for counts, and these targets include fractions and negatives."
    return ""


@lru_cache(maxsize=512)
def _fit_and_describe(
    dataset_name: str, extra_example: tuple[float, float], loss: str, call: str
) -> tuple[ll.Model | None, str]:
    """Evaluate `call`. Return the model, or None if the fit fails, and the caption."""
    X, t = with_example(*example_data(dataset_name), extra_example)
    if reason := _explain_loss_mismatch(X, t, _evaluate_expression(loss)):
        return None, f"This cannot work. {reason}"
    with warnings.catch_warnings(record=True) as caught_warnings:
        warnings.simplefilter("always", ll.FitWarning)
        try:
            model = _evaluate_expression(call, X=X, t=t)
        except ValueError as error:
            return None, f"This cannot work. {error}"
    warning_text = "".join(f" Warning: {warning.message}" for warning in caught_warnings[:1])
    if any(warning.category is ll.DivergenceWarning for warning in caught_warnings):
        return model, f"The fit and its cost may be off the chart.{warning_text}"
    X_test, t_test = example_data(dataset_name, 300, seed=1)
    baseline: Any
    if model.classes is None:
        metric_name, metric, baseline = "mean absolute error", ll.mean_absolute_error, np.median(t)
    else:
        metric_name, metric, baseline = "error rate", ll.error_rate, np.bincount(t).argmax()
    return model, (
        f"On 300 new examples the {metric_name} is {metric(model.predict(X_test), t_test):.2f}, "
        f"against {metric(np.full(300, baseline), t_test):.2f} for a constant guess.{warning_text}"
    )


def _compute_region_paths(model: ll.Model) -> list[Path]:
    """Return the outline of each class's decision region."""
    z = model.scores(np.stack(np.meshgrid(X1_GRID, X2_GRID), axis=-1).reshape(-1, 2))
    if z.ndim == 1:  # a tie goes to class 1
        z = np.column_stack([np.full(len(z), model.loss.threshold - 1e-12), z])
    paths = []
    for k in range(z.shape[1]):
        margin = (z[:, k] - np.delete(z, k, axis=1).max(axis=1)).reshape(len(X2_GRID), -1)
        polygons = contour_generator(X1_GRID, X2_GRID, margin, fill_type="OuterCode").filled(
            0, np.inf
        )
        paths.append(Path.make_compound_path(*map(Path, *polygons)))
    return paths


SUGGESTED_SETTINGS: list[dict[str, Any]] = [  # the solutions of the lesson's six tasks
    *({"loss": loss} for loss in ("Huber", "absolute error")),
    {"data": "counts", "features": "straight", "loss": "Poisson"},
    *(
        {"data": "a ring", "features": features, "loss": "logistic cross-entropy (attempt 4)"}
        for features in ("straight", "degree 2")
    ),
    {"data": "two clouds", "loss": "0-1 (attempt 1)"},
    {"data": "a wave", "rate": 3},
    {"data": "a wave", "rate": 3, "optimizer": "exact solver"},
    *(
        {"data": "a wave", "loss": loss, "extra": (4, 9)}
        for loss in ("squared error", "Huber", "absolute error")
    ),
]


def pick_everything() -> Explorer:
    figure, (left_axes, right_axes) = panels(2)
    left_axes.set(xlim=X1_GRID[[0, -1]], ylim=X2_GRID[[0, -1]], title="The data and the fit")
    left_axes.set(xlabel="input $x_1$", ylabel="target t (for classes, input $x_2$)")
    empty_path = Path(np.zeros((0, 2)))
    patches = [
        PathPatch(empty_path, fc=(color, REGION_ALPHA), ec=INK, lw=1, zorder=0.5)
        for color in STATUS_COLORS[:3]
    ]
    for patch in patches:
        left_axes.add_artist(patch)
    labels = ["examples, or class 0", "class 1", "class 2"]
    markers = [points(left_axes, k=k, label=label) for k, label in enumerate(labels)]
    (curve,) = left_axes.plot([], [], color=FIT, label="fit")
    (history_line,) = right_axes.plot([], [], color=INK, linewidth=1.5)
    (exact_line,) = right_axes.plot([], [], "--", color=INK, linewidth=1.5)
    right_axes.set(xlim=(-3, 92), ylim=(-0.03, 1.25), xlabel="updates")
    right_axes.set_title("Training curve (dashed: exact solver)")
    right_axes.set_ylabel("cost ÷ cost at w = 0, b = 0")
    legend(figure)

    def draw_fit(X: Array, t: Array, model: ll.Model | None) -> None:
        for line in (*markers, curve, history_line, exact_line):
            line.set_data([], [])
        for patch in patches:
            patch.set_path(empty_path)
        if X.ndim == 1:
            markers[0].set_data(X, t)
        else:
            for k, class_markers in enumerate(markers):
                class_markers.set_data(*X[t == k].T)
        if model is None:
            return
        if X.ndim == 1:
            grid = np.linspace(0, 10, 150)
            with np.errstate(over="ignore"):
                curve.set_data(grid, model.predict(grid).clip(-1e3, 1e3))
        else:
            for patch, path in zip(patches, _compute_region_paths(model)):
                patch.set_path(path)
        initial_cost = replace(model, w=0 * model.w, b=0 * model.b).mean_loss(X, t)
        relative_costs = np.minimum(model.history.cost / initial_cost, 100)
        if model.optimizer is None:
            exact_line.set_data(right_axes.get_xlim(), relative_costs[[0, 0]])
        else:
            history_line.set_data(model.history.step, relative_costs)

    def update_figure(
        data: str,
        features: str,
        loss: str,
        regularizer: str,
        lam: float,
        optimizer: str,
        rate: float,
        extra: tuple[float, float],
    ) -> str:
        call = (
            f"ll.fit(X, t, features={FEATURES[features]}, loss={LOSSES[loss]}, "
            f"regularizer={REGULARIZERS[regularizer].format(lam)}, "
            f"optimizer={OPTIMIZERS[optimizer].format(rate)})"
        )
        model, caption = _fit_and_describe(data, extra, LOSSES[loss], call)
        draw_fit(*with_example(*example_data(data), extra), model)
        arguments = f'*figures.example_data("{data}"), ({extra[0]:g}, {extra[1]:g})'
        return f"{caption} The call: X, t = figures.with_example({arguments}); {call}"

    return Explorer(
        figure,
        update_figure,
        [*patches, *markers, curve, history_line, exact_line],
        suggested=SUGGESTED_SETTINGS,
        data=Menu("data", DATA_SETS, value="a wave with outliers"),
        features=Menu("features", list(FEATURES), value="Fourier"),
        loss=Menu("loss", list(LOSSES), value="squared error"),
        optimizer=Menu("optimizer", list(OPTIMIZERS), value="gradient descent"),
        regularizer=Menu("regularizer", list(REGULARIZERS), value="L2"),
        rate=Steps(
            "learning rate α",
            [0.01, 0.03, 0.1, 0.3, 1, 3],
            value=0.3,
            when=lambda optimizer: optimizer != "exact solver",
        ),
        lam=Steps(
            "λ",
            [0.001, 0.01, 0.03, 0.1, 0.3, 1],
            value=0.01,
            when=lambda regularizer: regularizer != "none",
        ),
        extra=Point("your example", left_axes, (4, 3), x=np.arange(1, 40) / 4, y=np.arange(10)),
    )
