from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from .. import FeatureMap, Fourier, Gaussian, Model, Polynomial, datasets, fit, rms_error
from ..arrays import Array
from ..drawing.controls import Menu, Slider, Steps
from ..drawing.explorer import Explorer
from ..drawing.handles import Grip, Points
from ..drawing.picture import Picture
from ..drawing.style import (
    FIT,
    GREY,
    INK,
    LINE_STYLES,
    PURPLE,
    SKY,
    TRUTH,
    legend,
    panels,
    points,
)
from ..experiments.learning_curve import compute_learning_curve

Examples = tuple[Array, Array]

SEED, TEST_SEED = 4, 1000  # the seeds of the notebook's training and test sets
X_GRID = np.linspace(0, 1, 200)
DEGREES = range(10)
TRAINING_SIZES = [10, 12, 15, 20, 30, 50, 100, 200]
BASIS_FAMILIES: dict[str, Callable[[int], FeatureMap]] = {
    "polynomial": Polynomial,
    "Fourier": lambda count: Fourier(count // 2),
    "Gaussian": lambda count: Gaussian(count, 0.7 / (count - 1)),  # a larger width inflates b
}


def setup_sine_axes(axes: Axes) -> None:
    """Plot the true sine curve, and set the labels and limits of `axes`."""
    axes.plot(X_GRID, datasets.sine(X_GRID), "--", color=TRUTH, linewidth=1.5, label="true curve")
    axes.set(xlabel="x", ylabel="t", xlim=(-0.03, 1.03), ylim=(-3.7, 3.0))


def add_error_lines(axes: Axes, held_out: str = "test") -> tuple[Line2D, Line2D]:
    """Add two empty lines, for the training error and for the error on the `held_out` set."""
    (training_line,) = axes.plot(
        [], [], "s-", color=INK, ms=4, linewidth=1.3, label="training error"
    )
    (held_out_line,) = axes.plot(
        [], [], "^--", color=PURPLE, linewidth=1.5, label=f"{held_out} error"
    )
    axes.set(ylabel="RMSE", ylim=(-0.03, 1.2))
    return training_line, held_out_line


def compute_rms_errors(models: Sequence[Model], examples: Examples) -> Array:
    x, t = examples
    return np.array([rms_error(model.predict(x), t) for model in models])


def basis_functions() -> Explorer:
    x, t = datasets.sinusoid(40, noise=0.15, seed=1)
    t = t + x  # makes the target non-periodic, so that the Fourier basis cannot fit both ends
    grid = np.linspace(-0.4, 1.4, 181)
    figure, (left_axes, right_axes) = panels(2)
    for axes in (left_axes, right_axes):
        axes.axvspan(-0.4, 0, color="#eeeeee", label="no examples here")
        axes.axvspan(1, 1.4, color="#eeeeee")
        axes.set(xlabel="x", xlim=(-0.4, 1.4))
    (basis_lines,) = left_axes.plot([], [], color=GREY, linewidth=1.2)
    left_axes.set(ylabel="ψⱼ(x)", ylim=(-1.3, 1.3), title="The basis functions")
    (term_lines,) = right_axes.plot([], [], color=GREY, linewidth=0.8, label="terms wⱼ ψⱼ(x)")
    (fit_line,) = right_axes.plot([], [], color=FIT, label="their sum, plus b")
    data_markers = points(right_axes, x, t, ms=5, label="examples")
    right_axes.set(ylabel="t", ylim=(-2.5, 3), title="Weighted and added up")
    legend(figure)

    def update_figure(family: str, count: int) -> str:
        features = BASIS_FAMILIES[family](count).learn(x[:, None])
        model = fit(x, t, features=features)
        columns = np.vstack([features(grid), np.full(count, np.nan)])  # NaN splits curves
        tiled_grid = np.tile(np.append(grid, np.nan), count)
        basis_lines.set_data(tiled_grid, columns.T.ravel())
        term_lines.set_data(tiled_grid, (columns * model.w).T.ravel())
        fit_line.set_data(grid, model.predict(grid))
        interpolated_value, extrapolated_value = model.predict([0.5, 1.4])
        return (
            f"With {count} {family} basis functions the fit predicts {interpolated_value:.2f} "
            f"at x = 0.5, among the examples, and {extrapolated_value:.2f} at x = 1.4. "
            f"Its intercept is {model.b:.2f}."
        )

    return Explorer(
        figure,
        update_figure,
        [basis_lines, term_lines, fit_line, data_markers],
        suggested=[{"family": family} for family in BASIS_FAMILIES],
        family=Menu("family", list(BASIS_FAMILIES), value="Gaussian"),
        count=Slider("basis functions", 2, 10, 2, value=6),
    )


def four_fits(x: Array, t: Array, models: dict[int, Model]) -> Picture:
    figure, all_axes = panels(2, 2, height=5.4, sharex=True, sharey=True)
    for axes, (degree, model) in zip(all_axes, models.items()):
        setup_sine_axes(axes)
        axes.plot(X_GRID, model.predict(X_GRID), color=FIT, label="fit")
        points(axes, x, t, label="training examples")
        axes.set_title(f"M = {degree}")
        axes.label_outer()
    legend(figure)
    max_errors = (
        np.abs(model.predict(X_GRID) - datasets.sine(X_GRID)).max() for model in models.values()
    )
    summary = ", ".join(
        f"{error:.1f} for M = {degree}" for degree, error in zip(models, max_errors)
    )
    return Picture(figure, f"The largest distance between the fit and the true curve is {summary}.")


def make_movable_examples() -> tuple[Array, Array]:
    """Return the ten examples as rows (x, t), and a copy in which a middle example is higher."""
    initial_points = np.column_stack(datasets.sinusoid(10, seed=SEED))
    lifted_points = initial_points.copy()
    lifted_points[4, 1] = 0.35
    return initial_points, lifted_points


def points_under_a_curve() -> Explorer:
    figure, (axes,) = panels(height=4.2)
    setup_sine_axes(axes)
    (degree_3_line,) = axes.plot([], [], "-.", color=INK, linewidth=1.3, label="degree 3")
    (degree_9_line,) = axes.plot([], [], color=FIT, label="degree 9")
    data_markers = points(axes, label="examples")
    legend(figure)

    def update_figure(examples: Array) -> str:
        x, t = examples.T
        data_markers.set_data(x, t)
        sentences = []
        for degree, curve in [(9, degree_9_line), (3, degree_3_line)]:
            model = fit(x, t, features=Polynomial(degree))
            y = model.predict(X_GRID)
            curve.set_data(X_GRID, y)
            max_error = np.abs(y - datasets.sine(X_GRID)).max()
            sentences.append(
                f"Degree {degree} has a training error of {rms_error(model.predict(x), t):.2f}, "
                f"and is {f'up to {max_error:.1f}' if max_error < 100 else 'over 100'} from "
                "the true curve."
            )
        if (unique_count := len(np.unique(x))) < 10:
            sentences.append(
                f"Degree 9 needs ten different inputs and has {unique_count}, so many curves tie, "
                "and this is one of them."
            )
        return " ".join(sentences)

    initial_points, lifted_points = make_movable_examples()
    examples = Points("example", axes, initial_points, fewest=1, x=np.linspace(0, 1, 101))
    return Explorer(
        figure,
        update_figure,
        [degree_3_line, degree_9_line, data_markers],
        suggested=[
            {"examples": lifted_points},
            {"examples": [*initial_points, (0.05, 0.3), (0.95, -0.3)]},
        ],
        examples=examples,
    )


def _plot_errors(axes: Axes, x_values: Sequence[int], errors: Sequence[Array]) -> None:
    """Plot the training and test `errors` against `x_values`, with the noise level."""
    for line, y_values in zip(add_error_lines(axes), errors):
        line.set_data(x_values, y_values)
    axes.axhline(0.3, color=GREY, linestyle=":", linewidth=1.5, label="noise")
    axes.set_ylim(-0.03, 1.0)


def _plot_errors_by_degree(axes: Axes, train: Examples, test: Examples) -> list[Array]:
    """Plot and return the training and test RMSE at each of DEGREES."""
    models = [fit(*train, features=Polynomial(degree)) for degree in DEGREES]
    errors = [compute_rms_errors(models, examples) for examples in (train, test)]
    _plot_errors(axes, DEGREES, errors)
    axes.set(xlabel="degree M", xticks=DEGREES, xlim=(-0.3, 9.3), title="Our ten examples")
    return errors


def errors_by_degree(train: Examples, test: Examples) -> Picture:
    figure, (axes,) = panels()
    _, test_errors = _plot_errors_by_degree(axes, train, test)
    legend(figure)
    return Picture(
        figure,
        f"The test RMSE is {test_errors[3]:.2f} at M = 3 and {test_errors[9]:.2f} at M = 9.",
    )


def error_curves(train: Examples, test: Examples) -> Picture:
    errors_by_size = compute_learning_curve(
        lambda N, repeat: datasets.sinusoid(N, seed=repeat),
        TRAINING_SIZES,
        test,
        30,
        features=Polynomial(9),
    )
    figure, (left_axes, right_axes) = panels(2)
    _, test_errors = _plot_errors_by_degree(left_axes, train, test)
    _plot_errors(right_axes, TRAINING_SIZES, list(errors_by_size))
    right_axes.set(xlabel="training examples N", xscale="log", xlim=(9, 220))
    right_axes.set_title("Degree 9: the mean of 30 training sets")
    right_axes.set_xticks([10, 20, 50, 100, 200], ["10", "20", "50", "100", "200"])
    right_axes.minorticks_off()
    legend(figure)
    return Picture(
        figure,
        f"Left: the test error is {test_errors[3]:.2f} at M = 3 and "
        f"{test_errors[9]:.2f} at M = 9. Right: the test error of degree 9 falls from "
        f"{errors_by_size[1, 0]:.2f} at N = 10 to {errors_by_size[1, -1]:.2f} at N = 200, while "
        f"its training error rises to {errors_by_size[0, -1]:.2f}.",
    )


def degree_and_data() -> Explorer:
    y_max = 1.6
    figure, (left_axes, right_axes) = panels(2)
    setup_sine_axes(left_axes)
    data_markers = points(left_axes, label="examples")
    (curve,) = left_axes.plot([], [], color=FIT, zorder=3, label="fit")
    left_axes.set_title("The fit")
    lines = add_error_lines(right_axes)
    current_marker = points(right_axes, color=FIT, marker="D", ms=8, clip_on=False)
    right_axes.set(xlabel="degree M", xticks=DEGREES, xlim=(-0.3, 9.3), ylim=(-0.04, y_max))
    right_axes.set_title("Every degree on these examples")
    legend(figure, 5)

    @cache
    def fit_all_degrees(
        N: int, noise: float, seed: int
    ) -> tuple[Examples, list[Array], list[Array]]:
        train = datasets.sinusoid(N, noise, seed=seed)
        test = datasets.sinusoid(1000, noise, seed=TEST_SEED, even=False)
        models = [fit(*train, features=Polynomial(M)) for M in DEGREES]
        curves = [model.predict(X_GRID) for model in models]
        return train, curves, [compute_rms_errors(models, examples) for examples in (train, test)]

    def get_marker_position(degree: int, N: int, noise: float, seed: int) -> tuple[float, float]:
        _, _, (_, test_errors) = fit_all_degrees(N, noise, seed)
        return degree, min(test_errors[degree], y_max)

    def update_figure(degree: int, N: int, noise: float, seed: int) -> str:
        train, curves, errors = fit_all_degrees(N, noise, seed)
        for line, y_values in zip(lines, errors):
            line.set_data(DEGREES, y_values)
        data_markers.set_data(*train)
        data_markers.set_markersize(6 if N < 50 else 3.5)
        curve.set_data(X_GRID, curves[degree])
        current_marker.set_data(*np.transpose([get_marker_position(degree, N, noise, seed)]))
        return (
            f"Degree {degree} on {N} examples with noise {noise:g}: the training error is "
            f"{errors[0][degree]:.2f} and the test error is {errors[1][degree]:.2f}."
        )

    return Explorer(
        figure,
        update_figure,
        [data_markers, curve, *lines, current_marker],
        grips=[Grip("the degree", right_axes, "degree", at=get_marker_position)],
        suggested=[
            {"noise": 0},
            {"degree": 1, "N": 200},
            {"degree": 3, "seed": SEED + 1},
            {"seed": SEED + 1},
        ],
        degree=Slider("degree M", 0, 9, 1, value=9),
        N=Steps("examples N", TRAINING_SIZES, value=10),
        noise=Slider("noise", 0, 0.6, 0.1, value=0.3),
        seed=Slider("draw of the noise", 1, 10, 1, value=SEED, when=lambda noise: noise > 0),
    )


def co2_forecasts(year: Array, ppm: Array, models: dict[int, Model], cuts: list[int]) -> Picture:
    """`cuts` holds the first year of the validation set and, optionally, of the test set.

    The trend is the mean prediction over four quarters, in which the periodic terms cancel.
    """
    figure, (left_axes, right_axes) = panels(2, height=3.8)
    points(left_axes, year, ppm, color=SKY, ms=2, mew=0, label="readings")
    for k, (degree, model) in enumerate(models.items()):
        y, color = model.predict(year), (FIT, INK, PURPLE)[k]
        trend = np.mean(
            [model.predict(year + offset) for offset in (-3 / 8, -1 / 8, 1 / 8, 3 / 8)], 0
        )
        left_axes.plot(year, trend, LINE_STYLES[k], color=color, label=f"trend of degree {degree}")
        calendar_year = np.floor(year).astype(int)
        mean_residuals = [
            np.mean((y - ppm)[calendar_year == value]) for value in np.unique(calendar_year)
        ]
        right_axes.plot(np.unique(calendar_year) + 0.5, mean_residuals, LINE_STYLES[k], color=color)
    right_axes.axhline(0, color=GREY, linewidth=1, zorder=0)
    left_axes.set(ylabel="CO₂ (ppm)", ylim=(308, ppm.max() + 8), title="Readings and trends")
    right_axes.set(ylabel="y − t (ppm)", ylim=(-8, 8), title="The mean residual in each year")
    edges = [year.min(), *cuts, year.max()]
    for axes in (left_axes, right_axes):
        axes.set_xlabel("year")
        for split_year in cuts:
            axes.axvline(split_year, color=GREY, linewidth=1)
        for name, start, end in zip(["training", "validation", "test"], edges, edges[1:]):
            transform = axes.get_xaxis_transform()
            axes.text((start + end) / 2, 0.02, name, transform=transform, ha="center")
    legend(figure)
    in_last_year = year > year.max() - 1
    summary = ", ".join(
        f"{np.mean(model.predict(year[in_last_year]) - ppm[in_last_year]):+.1f} ppm for degree "
        f"{degree}"
        for degree, model in models.items()
    )
    return Picture(figure, f"In the last year shown, the mean residual is {summary}.")
