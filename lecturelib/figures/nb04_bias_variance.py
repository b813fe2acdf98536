from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from .. import Gaussian, Polynomial, bias_variance, datasets, fit
from .._utils.formatting import format_number
from ..arrays import Array
from ..drawing.controls import Slider, Steps
from ..drawing.explorer import Explorer
from ..drawing.handles import Grip, Points
from ..drawing.picture import Picture
from ..drawing.style import BLUE, FIT, GREY, INK, ORANGE, PURPLE, TRUTH, legend, panels, points
from ..experiments.decomposition import BiasVariance

LN_LAMS = np.arange(-10, 0, 0.5)
X_GRID = np.linspace(0, 1, 100)
PLOTTED_FIT_COUNT = 20


def run_ridge_experiment(N: int = 25, noise: float = 0.3, seed: int = 0) -> BiasVariance:
    """Run Bishop's bias-variance experiment at each ln λ in LN_LAMS."""
    x, lams = np.linspace(0, 1, N), np.exp(LN_LAMS)
    return bias_variance(
        datasets.sine, x, lams, features=Gaussian(24), noise=noise, x_test=X_GRID, seed=seed
    )


def _get_lam_index(ln_lam: float) -> int:
    return int(np.abs(LN_LAMS - ln_lam).argmin())


def _format_signed(value: float) -> str:
    return format_number(value).replace("-", "−")


def _format_terms(study: BiasVariance, i: int) -> str:
    return (
        f"ln λ = {_format_signed(LN_LAMS[i])}, bias² is {study.bias_squared[i]:.4f} and variance "
        f"{study.variance[i]:.4f}"
    )


def _plot_true_curve(axes: Axes, title: str = "") -> Artist:
    axes.set(xlabel="x", ylabel="prediction y", ylim=(-1.9, 1.9), title=title)
    return axes.plot(
        X_GRID, datasets.sine(X_GRID), "--", color=TRUTH, zorder=4, label="true curve"
    )[0]


class _FitLines:
    """Lines for the first PLOTTED_FIT_COUNT fits, the mean of all fits and the true curve."""

    def __init__(self, sample_axes: Axes, mean_axes: Axes) -> None:
        (self.sample_line,) = sample_axes.plot(
            [], [], color=GREY, linewidth=0.6, label=f"{PLOTTED_FIT_COUNT} of the fits"
        )
        (self.mean_line,) = mean_axes.plot([], [], color=FIT, label="average of 100 fits")
        self.artists = [
            self.sample_line,
            self.mean_line,
            *map(_plot_true_curve, dict.fromkeys([sample_axes, mean_axes])),
        ]

    def add_inner_legend(self, axes: Axes) -> None:
        """Add a legend inside `axes`, and exclude these lines from the figure's legend."""
        axes.legend(loc="upper right")
        axes.set_ylim(-2.1, 2.5)
        for artist in self.artists:
            artist.set_label("")

    def set_data(self, Y: Array) -> None:
        nan_separated = np.column_stack([Y[:PLOTTED_FIT_COUNT], np.full(PLOTTED_FIT_COUNT, np.nan)])
        self.sample_line.set_data(
            np.tile(np.append(X_GRID, np.nan), PLOTTED_FIT_COUNT), nan_separated.ravel()
        )
        self.mean_line.set_data(X_GRID, Y.mean(axis=0))


class _DecompositionLines:
    """Lines for bias², variance, noise, their sum and the test error, against ln λ."""

    def __init__(self, axes: Axes, y_max: float) -> None:
        self.artists = [
            axes.plot([], [], "-.", color=BLUE, label="bias²")[0],
            axes.plot([], [], color=ORANGE, marker="^", markevery=3, label="variance")[0],
            axes.plot([], [], ":", color=GREY, label="irreducible error")[0],
            axes.plot([], [], color=INK, linewidth=1.3, label="sum of the three")[0],
            points(axes, color=PURPLE, label="measured test error"),
        ]
        axes.set(
            xlabel="ln λ", ylabel="squared error", xlim=(-10.3, -0.2), ylim=(-y_max / 50, y_max)
        )

    def set_data(self, study: BiasVariance) -> None:
        terms = [study.bias_squared, study.variance, np.full(len(LN_LAMS), study.noise)]
        for line, values in zip(self.artists, [*terms, sum(terms), study.test_error]):
            line.set_data(LN_LAMS, values)


def three_training_sets() -> Picture:
    figure, all_axes = panels(3, height=2.9, sharey=True)
    for seed, axes in enumerate(all_axes):
        x, t = datasets.sinusoid(12, seed=seed)
        points(axes, x, t, label="examples")
        _plot_true_curve(axes, f"Training set {seed + 1}")
        for M, color, line_style in [(1, INK, "-."), (9, FIT, "-")]:
            y = fit(x, t, features=Polynomial(M)).predict(X_GRID)
            axes.plot(X_GRID, y, line_style, color=color, linewidth=1.6, label=f"degree {M}")
        axes.set_ylabel("t")
        axes.label_outer()
    legend(figure)
    return Picture(
        figure,
        "Three training sets that differ only in their noise. The straight line hardly changes; "
        "the polynomial of degree 9 oscillates differently each time.",
    )


def offset_and_scatter() -> Explorer:
    true_mass = 100
    figure, (left_axes, right_axes) = panels(2, height=2.6)
    left_axes.axvline(true_mass, color=TRUTH, linestyle="--", label="true mass")
    mean_line = left_axes.axvline(true_mass, color=FIT, label="mean reading")
    markers = points(left_axes, color=INK, ms=8)
    left_axes.set(
        xlabel="reading (g)", xlim=(93.5, 106.5), ylim=(-1, 1), yticks=[], title="The readings"
    )
    left_axes.spines["left"].set_visible(False)
    (error_bar,) = right_axes.barh(1, 0, 0.6, color=GREY)
    (bias_bar,) = right_axes.barh(0, 0, 0.6, color=BLUE, label="offset²")
    (variance_bar,) = right_axes.barh(0, 0, 0.6, color=ORANGE, hatch="//", label="variance")
    right_axes.set(xlabel="squared grams", xlim=(0, 37), title="Their MSE")
    right_axes.set_yticks([0, 1], ["in parts", "measured"])
    legend(figure)

    def update_figure(readings: Array) -> str:
        masses = readings[:, 0]
        error, bias_squared = np.mean((masses - true_mass) ** 2), (masses.mean() - true_mass) ** 2
        markers.set_data(*readings.T)
        mean_line.set_xdata([masses.mean(), masses.mean()])
        error_bar.set_width(error)
        bias_bar.set_width(bias_squared)
        variance_bar.set(x=bias_squared, width=masses.var())
        return (
            f"The mean squared error is {error:.2f}. The squared offset is {bias_squared:.2f} "
            f"and the variance is {masses.var():.2f}."
        )

    initial_points = [(mass, 0) for mass in (99, 101, 103, 104, 106)]
    readings = Points(
        "reading", left_axes, initial_points, fewest=1, x=np.linspace(94, 106, 61), y=[0]
    )
    return Explorer(
        figure,
        update_figure,
        [mean_line, markers, error_bar, bias_bar, variance_bar],
        suggested=[
            {"readings": [(mass, 0) for mass in masses]}
            for masses in [[97] * 5, [100] * 5, [103] * 5, [97, 97, 100, 103, 103]]
        ],
        readings=readings,
    )


def fits_and_average() -> Picture:
    study, indices = run_ridge_experiment(), [_get_lam_index(ln_lam) for ln_lam in (-8, -3.5, -0.5)]
    figure, all_axes = panels(3, 2, height=4.8, sharex=True, sharey=True)
    for i, upper_axes, lower_axes in zip(indices, all_axes[:3], all_axes[3:]):
        _FitLines(upper_axes, lower_axes).set_data(study.predictions[i])
        upper_axes.set_title(f"ln λ = {_format_signed(LN_LAMS[i])}")
    for axes in all_axes:
        axes.label_outer()
    legend(figure)
    return Picture(figure, " ".join(f"At {_format_terms(study, i)}." for i in indices))


def trade_off() -> Explorer:
    study = run_ridge_experiment()
    figure, (left_axes, right_axes) = panels(2, height=3.8)
    fit_lines = _FitLines(left_axes, left_axes)
    fit_lines.add_inner_legend(left_axes)
    _DecompositionLines(right_axes, 0.37).set_data(study)
    expected_error = study.bias_squared + study.variance + study.noise
    left_axes.set_title("The fits at your λ")
    right_axes.set_title("The error at every λ")
    current_marker = points(right_axes, color=FIT, marker="D", ms=9)
    legend(figure, 5)

    def update_figure(ln_lam: float) -> str:
        i = _get_lam_index(ln_lam)
        fit_lines.set_data(study.predictions[i])
        current_marker.set_data([ln_lam], [expected_error[i]])
        return (
            f"At {_format_terms(study, i)}. With the irreducible error of {study.noise:.2f} they "
            f"add up to "
            f"{expected_error[i]:.3f}. The measured test error is {study.test_error[i]:.3f}."
        )

    return Explorer(
        figure,
        update_figure,
        [*fit_lines.artists, current_marker],
        grips=[
            Grip(
                "the penalty",
                right_axes,
                "ln_lam",
                at=lambda ln_lam: (ln_lam, expected_error[_get_lam_index(ln_lam)]),
            )
        ],
        suggested=[{"ln_lam": -10}, {"ln_lam": -0.5}],
        ln_lam=Slider("ln λ", -10, -0.5, 0.5, value=-8.0),
    )


def data_and_noise() -> Explorer:
    figure, (left_axes, right_axes) = panels(2, height=3.8)
    fit_lines = _FitLines(left_axes, left_axes)
    curves = _DecompositionLines(right_axes, 0.55)
    fixed_index = _get_lam_index(-6)
    fit_lines.add_inner_legend(left_axes)
    get_study = lru_cache(10)(run_ridge_experiment)
    minimum_marker = points(right_axes, color=INK, marker="*", ms=14)
    left_axes.set_title("The fits at ln λ = −6")
    right_axes.set_title("The error at every λ; the star is the least sum")
    legend(figure, 5)

    def update_figure(N: int, noise: float) -> str:
        study = get_study(N, noise)
        expected_error = study.bias_squared + study.variance + study.noise
        fit_lines.set_data(study.predictions[fixed_index])
        curves.set_data(study)
        minimum_marker.set_data([LN_LAMS[expected_error.argmin()]], [expected_error.min()])
        return (
            f"With N = {N} and σ = {noise:g}, at {_format_terms(study, fixed_index)}. The least "
            f"sum is {expected_error.min():.3f}, at ln λ = "
            f"{_format_signed(LN_LAMS[expected_error.argmin()])}; the irreducible error is "
            f"{study.noise:.3f}."
        )

    return Explorer(
        figure,
        update_figure,
        [*fit_lines.artists, *curves.artists, minimum_marker],
        grips=[Grip("the noise", right_axes, "noise", at=lambda noise: (-1, noise**2))],
        suggested=[{"N": 100}, {"N": 400}, {"noise": 0.5}],
        N=Steps("examples N", [25, 50, 100, 200, 400], value=25),
        noise=Slider("noise σ", 0.1, 0.5, 0.05, value=0.3),
    )


def by_degree(terms: Any) -> Picture:
    """`terms` (2, n) holds the bias² and the variance at degrees 0 to n − 1."""
    bias_squared, variance = np.array(terms)
    reducible_error = bias_squared + variance
    figure, (axes,) = panels()
    axes.plot(bias_squared, "s-.", color=BLUE, label="bias²")
    axes.plot(variance, "^-", color=ORANGE, label="variance")
    axes.plot(reducible_error, "o-", color=INK, linewidth=1.3, ms=3, label="bias² + variance")
    axes.set(
        xlabel="degree M",
        ylabel="squared error (log scale)",
        yscale="log",
        xticks=range(len(reducible_error)),
    )
    axes.minorticks_off()
    legend(figure)
    return Picture(
        figure,
        " ".join(
            f"Degree {M}: bias² {bias_squared[M]:.4f}, variance {variance[M]:.4f}."
            for M in (1, 3, 5, len(reducible_error) - 1)
        ),
    )
