from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from .. import (
    GradientDescent,
    LabelSquaredError,
    LogisticCrossEntropy,
    LogisticSquaredError,
    Model,
    ZeroOne,
    datasets,
    fit,
    sigmoid,
)
from ..arrays import Array, Bias
from ..drawing.boundaries import Regions, get_boundary_line
from ..drawing.controls import Menu, Slider
from ..drawing.explorer import Explorer
from ..drawing.handles import Grip, Point
from ..drawing.picture import Picture
from ..drawing.readout import Readout
from ..drawing.style import (
    BLUE,
    FIT,
    GREEN,
    GREY,
    INK,
    LINE_STYLES,
    ORANGE,
    PURPLE,
    RED,
    TRUTH,
    class_points,
    legend,
    panels,
    points,
)
from .nb10_attempt3_logistic_squared_error import compute_gradient_magnitude, run_descent_fast

CROSS_ENTROPY = LogisticCrossEntropy()
ATTEMPT_LOSSES = {1: ZeroOne(), 2: LabelSquaredError(), 3: LogisticSquaredError(), 4: CROSS_ENTROPY}
ATTEMPT_NAMES = {
    1: "0-1 loss",
    2: "least squares",
    3: "logistic + squared error",
    4: "logistic regression",
}
ATTEMPT_STYLES: dict[int, dict[str, Any]] = {
    1: {"color": INK, "linestyle": ":"},
    2: {"color": PURPLE, "linestyle": "-."},
    3: {"color": GREEN, "linestyle": "--"},
    4: {"color": RED, "linestyle": "-"},
}
GRADIENT_MAGNITUDES: dict[int, Callable[[Array], Array]] = {
    1: np.zeros_like,
    3: compute_gradient_magnitude,
    4: lambda error: error,
}
INITIAL_WEIGHTS = {"zero": (0.0, 0.0), "confidently wrong": (-8.0, -8.0)}
EXTRA_CLUSTERS = {
    "none": (0, 1),
    "20 of class 1": (20, 1),
    "5 of class 0": (5, 0),
}  # count and label
FAR_CLUSTER_CENTER = (9.3, 0.4)  # in `datasets.far_cluster`


def make_cluster_data(
    extra_cluster: str, seed: int = 0, center: tuple[float, float] = FAR_CLUSTER_CENTER
) -> tuple[Array, Array]:
    """Return `datasets.two_classes`, followed by the cluster EXTRA_CLUSTERS[extras]."""
    X, t = datasets.two_classes(seed=seed)
    count, label = EXTRA_CLUSTERS[extra_cluster]
    cluster = datasets.far_cluster(seed=seed)[0][:count] + np.subtract(center, FAR_CLUSTER_CENTER)
    return np.vstack([X, cluster]), np.append(t, np.full(count, label))


def run_attempt(attempt: int, X: Array, t: Array, start: str = "zero", steps: int = 300) -> Model:
    """Fit attempt 2 in closed form, or another by descent from INITIAL_WEIGHTS[start]."""
    descent = GradientDescent(1.0, steps, start=(INITIAL_WEIGHTS[start], 0.0), warn=False)
    return fit(X, t, loss=ATTEMPT_LOSSES[attempt], optimizer=None if attempt == 2 else descent)


def make_separable_data(seed: int = 0) -> tuple[Array, Array]:
    X, t = datasets.blobs([[-2.0], [2.0]], 12, spread=0.6, seed=seed)
    return X[:, 0], t


def _count_errors(X: Array, t: Array, w: Array, b: Bias) -> int:
    return int(np.count_nonzero((X @ w >= -b) != t))


def _setup_input_axes(axes: Axes, title: str, x_max: float = 4) -> None:
    axes.set(xlabel="$x_1$", ylabel="$x_2$", title=title, xlim=(-4, x_max), ylim=(-3.2, 3.2))


def cross_entropy_curves() -> Picture:
    figure, (axes,) = panels(height=3.2)
    y = np.linspace(0.002, 0.998, 499)
    axes.plot(y, -np.log(y), color=ORANGE, label=r"$t = 1$: $-\log y$")
    axes.plot(y, -np.log(1 - y), "--", color=BLUE, label=r"$t = 0$: $-\log(1 - y)$")
    forecasts = np.array([0.1, 0.01])
    points(axes, forecasts, -np.log(forecasts), color=INK, marker="D", label="the two forecasts")
    axes.set(xlabel="predicted probability y that t = 1", ylabel="cross-entropy", ylim=(0, 5.5))
    legend(figure)
    return Picture(
        figure,
        "Cross-entropy is zero for a prediction that is certain and right, and grows without limit "
        "as the probability given to the true class falls to zero.",
    )


def four_losses() -> Picture:
    figure, (left_axes, right_axes) = panels(2)
    z = np.linspace(-5, 5, 1001)
    for attempt, loss in ATTEMPT_LOSSES.items():
        label = f"{attempt}. {ATTEMPT_NAMES[attempt]}"
        left_axes.plot(z, loss.value(z, np.ones_like(z)), label=label, **ATTEMPT_STYLES[attempt])
        right_axes.plot(z, loss.derivative(z, np.ones_like(z)), **ATTEMPT_STYLES[attempt])
    left_axes.set(xlabel="score z", ylabel="loss", title="The loss when t = 1", ylim=(-0.1, 4))
    right_axes.set(
        xlabel="score z", ylabel=r"$\partial\mathcal{L}/\partial z$", title="Its derivative"
    )
    right_axes.set_ylim(-1.5, 1)
    legend(figure)
    return Picture(
        figure,
        "The four losses and their derivatives, for t = 1. Only cross-entropy has both a large "
        "gradient for very wrong scores and almost none for very right ones.",
    )


def boundary_by_epoch() -> Explorer:
    X, t = datasets.two_classes()
    epochs, attempts = 100, (3, 4)
    histories = {
        (start, attempt): run_attempt(attempt, X, t, start, epochs).history
        for start in INITIAL_WEIGHTS
        for attempt in attempts
    }
    error_counts = {
        key: [_count_errors(X, t, *parameters) for parameters in zip(history.w, history.b)]
        for key, history in histories.items()
    }
    figure, (*input_axes, history_axes) = panels(3, height=3.3)
    animated_artists: list[Any] = []
    regions, curves = {}, {}
    for attempt, axes, marker in zip(attempts, input_axes, "sD"):
        _setup_input_axes(axes, f"Attempt {attempt}")
        regions[attempt] = Regions(axes)
        (curves[attempt],) = history_axes.plot(
            [],
            [],
            marker=marker,
            markevery=[-1],
            label=f"attempt {attempt}",
            **ATTEMPT_STYLES[attempt],
        )
        animated_artists += [
            *regions[attempt].artists,
            *class_points(axes, X, t, ms=5),
            curves[attempt],
        ]
    history_axes.set(xlabel="epoch", ylabel="errors, out of 80", title="Training errors")
    history_axes.set(xlim=(-3, epochs + 3), ylim=(0, 80))
    legend(figure)

    def update_figure(epoch: int, start: str) -> str:
        clauses = []
        for attempt in attempts:
            history, counts = histories[start, attempt], error_counts[start, attempt]
            regions[attempt].show(history.w[epoch], history.b[epoch])
            curves[attempt].set_data(np.arange(epoch + 1), counts[: epoch + 1])
            clauses.append(f"attempt {attempt} gets {counts[epoch]} of 80 wrong")
        return f"At epoch {epoch}, {' and '.join(clauses)}."

    return Explorer(
        figure,
        update_figure,
        animated_artists,
        grips=[
            Grip(
                "the epoch",
                history_axes,
                "epoch",
                at=lambda epoch, start: (epoch, error_counts[start, 4][epoch]),
            )
        ],
        suggested=[{"epoch": 0}, {"epoch": 20}, {"start": "zero"}],
        epoch=Slider("epoch", 0, epochs, 1, value=epochs, play=True),
        start=Menu("start", list(INITIAL_WEIGHTS), value="confidently wrong"),
    )


def posterior_from_densities() -> Picture:
    figure, (left_axes, right_axes) = panels(2, height=3.2)
    x = np.linspace(-4, 4, 201)
    density0, density1 = (np.exp(-((x - mean) ** 2) / 2) / np.sqrt(2 * np.pi) for mean in (-1, 1))
    left_axes.plot(x, density0, "--", color=BLUE, label=r"$p(x \mid t = 0)$")
    left_axes.plot(x, density1, color=ORANGE, label=r"$p(x \mid t = 1)$")
    left_axes.set(xlabel="x", ylabel="density", title="Class densities")
    for prior, color, line_style in [(0.5, FIT, "-"), (0.1, TRUTH, "-.")]:
        posterior = prior * density1 / (prior * density1 + (1 - prior) * density0)
        right_axes.plot(x, posterior, line_style, color=color, label=f"prior $p(t = 1) = {prior}$")
    right_axes.axhline(0.5, color=GREY, linewidth=0.8)
    right_axes.set(xlabel="x", ylabel=r"$p(t = 1 \mid x)$", title="The posterior, by Bayes' rule")
    legend(figure)
    return Picture(
        figure,
        "Two Gaussian classes of equal variance give a posterior that is a logistic curve. Making "
        "class 1 rarer slides the curve to the right without changing its shape.",
    )


def fit_against_truth(model: Model, w: Array, b: float) -> Picture:
    figure, (axes,) = panels()
    _setup_input_axes(axes, "")
    Regions(axes).show(model.w, model.b)
    class_points(axes, *datasets.two_classes())
    axes.plot([], [], color=INK, linewidth=1.2, label="fitted boundary")
    axes.plot(*get_boundary_line(axes, w, b), "--", color=TRUTH, label="best possible")
    legend(figure)
    return Picture(
        figure, "The boundary fitted to 80 examples lies close to the one given by Bayes' rule."
    )


def far_points() -> Picture:
    (X, t), (X_extended, t_extended) = make_cluster_data("none"), make_cluster_data("20 of class 1")
    figure, input_axes = panels(2, height=3.2)
    clauses = []
    for attempt, axes in zip((2, 4), input_axes):
        loss = ATTEMPT_LOSSES[attempt]
        baseline_model = fit(X, t, loss=loss)
        extended_model = fit(X_extended, t_extended, loss=loss)
        _setup_input_axes(axes, f"Attempt {attempt}: {ATTEMPT_NAMES[attempt]}", x_max=11)
        Regions(axes).show(extended_model.w, extended_model.b - loss.threshold)
        class_points(axes, X_extended, t_extended, ms=5)
        axes.plot([], [], color=INK, linewidth=1.2, label="with the far cluster")
        endpoints = get_boundary_line(axes, baseline_model.w, baseline_model.b - loss.threshold)
        axes.plot(*endpoints, "--", color=FIT, label="without it")
        error_counts = [np.sum(model.predict(X) != t) for model in (baseline_model, extended_model)]
        clauses.append(
            f"{ATTEMPT_NAMES[attempt]} goes from {error_counts[0]} errors to {error_counts[1]}"
        )
    legend(figure)
    return Picture(figure, f"When the far cluster is added, {', and '.join(clauses)}.")


def growing_weights() -> Picture:
    x, t = make_separable_data()
    steps, plotted_steps = np.arange(1, 3001), [3, 30, 300, 3000]
    (unpenalized_w, unpenalized_b), (penalized_w, _) = (
        run_descent_fast(x, t, GRADIENT_MAGNITUDES[4], [0.0], len(steps), lam).T
        for lam in (0, 0.01)
    )
    figure, (left_axes, right_axes) = panels(2)
    for k in (0, 1):
        points(left_axes, x[t == k], t[t == k], k, zorder=3)
    grid = np.linspace(-3.5, 3.5, 281)
    for step, line_style in zip(plotted_steps[::-1], LINE_STYLES):
        y = sigmoid(unpenalized_w[step] * grid + unpenalized_b[step])
        left_axes.plot(grid, y, line_style, color=FIT, linewidth=1.4, label=f"{step:,} steps")
    left_axes.set(xlabel="x", ylabel="t and y", title="Predictions with no penalty")
    right_axes.semilogx(steps, unpenalized_w[1:], color=INK)
    right_axes.semilogx(steps, penalized_w[1:], "--", color=TRUTH)
    for w, name in [(unpenalized_w, "no penalty"), (penalized_w, "λ = 0.01")]:
        right_axes.text(1500, w[1500] + 0.1, name, ha="right", va="bottom")
    right_axes.set(xlabel="step", ylabel="weight w", title="The weight")
    right_axes.set_xticks([1, 10, 100, 1000], ["1", "10", "100", "1,000"])
    right_axes.minorticks_off()
    legend(figure)
    summary = ", ".join(f"{w:.1f}" for w in unpenalized_w[plotted_steps])
    return Picture(
        figure,
        f"After 3, 30, 300 and 3,000 steps with no penalty, w is {summary}. With λ = 0.01 it "
        f"settles at {penalized_w[-1]:.1f}.",
    )


def four_attempts() -> Explorer:
    (X, t), test_set = datasets.two_classes(), datasets.two_classes(20_000, seed=100)
    figure, input_axes = panels(2, 2, height=4.2, sharex=True, sharey=True)
    animated_artists: list[Any] = []
    figure.suptitle("Each attempt's errors on the 80 old examples, and on new points", size=10.5)
    panel_artists = []
    for attempt, axes in zip(ATTEMPT_LOSSES, input_axes):
        _setup_input_axes(axes, "", x_max=11)
        axes.set_title(f"{attempt}: {ATTEMPT_NAMES[attempt]}", loc="left")
        axes.label_outer()
        class_points(axes, X, t, ms=5)
        regions, markers = Regions(axes), [points(axes, k=k, ms=5) for k in (0, 1)]
        readout = Readout(axes)
        panel_artists.append((regions, markers, readout))
        animated_artists += [*regions.artists, *markers, readout]
    legend(figure)

    def update_figure(cluster: tuple[float, float], extras: str, start: str) -> str:
        inputs, targets = make_cluster_data(extras, center=cluster)
        error_counts, error_rates = [], []
        for attempt, (regions, markers, readout) in zip(ATTEMPT_LOSSES, panel_artists):
            if attempt == 2:
                model = run_attempt(attempt, inputs, targets)
                w, b = model.w, model.b - model.loss.threshold
            else:
                steps = 1 if attempt == 1 else 300  # the 0-1 loss has zero gradient
                parameters = run_descent_fast(
                    inputs, targets, GRADIENT_MAGNITUDES[attempt], INITIAL_WEIGHTS[start], steps
                )[-1]
                w, b = parameters[:2], parameters[2]
            regions.show(w, b)
            for label, line in enumerate(markers):
                line.set_data(*inputs[len(t) :][targets[len(t) :] == label].T)
            error_counts.append(str(_count_errors(X, t, w, b)))
            error_rates.append(f"{_count_errors(*test_set, w, b) / len(test_set[1]):.1%}")
            readout.show(f"{error_counts[-1]} old, {error_rates[-1]} new")
        return (
            f"Attempts 1 to 4 get {', '.join(error_counts)} of the original 80 examples wrong, and "
            f"{', '.join(error_rates)} of the new points."
        )

    return Explorer(
        figure,
        update_figure,
        animated_artists,
        suggested=[
            {"cluster": (1.1, 0.4)},
            {"start": "zero"},
            {"extras": "5 of class 0"},
            {"extras": "5 of class 0", "start": "zero"},
        ],
        cluster=Point(
            "the cluster",
            input_axes[1],
            FAR_CLUSTER_CENTER,
            x=np.linspace(-3, 10, 131),
            y=np.linspace(-2, 2, 41),
            when=lambda extras: extras != "none",
        ),
        extras=Menu("extra points", list(EXTRA_CLUSTERS), value="20 of class 1"),
        start=Menu("start", list(INITIAL_WEIGHTS), value="confidently wrong"),
    )
