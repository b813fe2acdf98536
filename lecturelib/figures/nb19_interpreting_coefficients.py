import numpy as np

from .. import datasets, fit
from ..arrays import Array
from ..drawing.controls import Menu, Slider, Steps
from ..drawing.explorer import Explorer
from ..drawing.handles import Grip, Point
from ..drawing.picture import Picture
from ..drawing.style import (
    BLUE,
    FIT,
    GREY,
    INK,
    ORANGE,
    TRUTH,
    class_points,
    join_segments,
    legend,
    panels,
    points,
)
from ..exercises.nb19_interpreting_coefficients import compute_prediction_errors, fit_slopes

DEPTH_ONLY, WITH_SPECIES = "bill depth", "bill depth and species"
GENTOO_CENTER = (15.0, 5100.0)  # the mean bill depth and body mass, rounded to the handle's grid
TRUE_SLOPE = 1.0
MAX_SAMPLE_COUNT = 100


def _compute_critical_value(degrees_of_freedom: int) -> float:
    """The number of standard errors on each side of a 95% interval."""
    from scipy.special import stdtrit

    return float(stdtrit(degrees_of_freedom, 0.975))


def explore_confounding() -> Explorer:
    penguins = datasets.penguins()
    species = penguins["species"]
    original_rows = np.column_stack([penguins["bill_depth_mm"], penguins.t])
    indicators = species[:, None] == np.unique(species)
    is_gentoo = species == "Gentoo"

    figure, (axes,) = panels(height=4.0)
    axes.set(xlabel="bill depth (mm)", ylabel="body mass (g)", xlim=(12, 24), ylim=(1500, 7000))
    markers = class_points(axes, original_rows, species, ms=4, alpha=0.6)
    (fitted_lines,) = axes.plot([], [], color=INK, label="least-squares fit")
    legend(figure)

    def update_figure(features: str, gentoo_center: tuple[float, float]) -> str:
        offset = np.subtract(gentoo_center, GENTOO_CENTER)
        depth, mass = (original_rows + np.outer(is_gentoo, offset)).T
        markers[2].set_data(depth[is_gentoo], mass[is_gentoo])
        groups = indicators if features == WITH_SPECIES else np.ones((len(mass), 1), bool)
        slope, *intercepts = fit(np.column_stack([depth, groups]), mass, bias=False).w
        x_ends = np.array([[depth[rows].min(), depth[rows].max()] for rows in groups.T])
        ends = np.stack([x_ends, slope * x_ends + np.c_[intercepts]], axis=2)
        fitted_lines.set_data(*join_segments(ends[:, 0], ends[:, 1]))
        return (
            f"With {features} in the model, the coefficient of the bill depth is {round(slope)} g "
            f"per mm. The Gentoos are centered near {gentoo_center[0]:g} mm and "
            f"{gentoo_center[1]:g} g."
        )

    return Explorer(
        figure,
        update_figure,
        [*markers, fitted_lines],
        suggested=[
            {"features": "bill depth and species", "gentoo_center": center}
            for center in [(15, 5100), (20, 5100)]
        ],
        features=Menu("features", [DEPTH_ONLY, WITH_SPECIES], DEPTH_ONLY),
        gentoo_center=Point(
            "the Gentoos",
            axes,
            GENTOO_CENTER,
            x=np.linspace(14, 21.5, 76),
            y=np.linspace(2700, 5700, 61),
        ),
    )


def _compute_noise_std(x: Array, center_std: float, end_std: float) -> Array:
    return center_std + (end_std - center_std) * x**2


def simulate_intervals(
    N: int, center_std: float, end_std: float, seed: int = 0
) -> tuple[Array, Array, Array, Array]:
    """Return x (N,), and each sample's targets, fitted slope and 95% margin of error."""
    x = np.linspace(-1, 1, N)
    noise = np.random.default_rng(seed).normal(size=(MAX_SAMPLE_COUNT, N))
    targets = TRUE_SLOPE * x + _compute_noise_std(x, center_std, end_std) * noise
    slopes, errors = fit_slopes(x, targets)
    return x, targets, slopes, _compute_critical_value(N - 2) * errors


def explore_coverage() -> Explorer:
    figure, (sample_axes, interval_axes) = panels(2, height=3.8)
    sample_axes.set(
        xlabel="x", ylabel="t", title="The latest sample", xlim=(-1.1, 1.1), ylim=(-3.5, 3.5)
    )
    interval_axes.set(
        xlabel="sample",
        ylabel="slope",
        title="95% confidence intervals",
        xlim=(-1, MAX_SAMPLE_COUNT + 2),
        ylim=(-1, 3),
    )
    grid = np.linspace(-1, 1, 41)
    sample_axes.plot(grid, TRUE_SLOPE * grid, "--", color=TRUTH, label="truth")
    interval_axes.axhline(TRUE_SLOPE, linestyle="--", color=TRUTH)
    (noise_band,) = sample_axes.plot([], [], ":", color=GREY, label="truth ± σ")
    markers = points(sample_axes, ms=4)
    (fitted_line,) = sample_axes.plot([], [], color=INK, label="fit")
    (covering_lines,) = interval_axes.plot([], [], color=BLUE, lw=1, label="contains the truth")
    (noncovering_lines,) = interval_axes.plot([], [], "x-", color=FIT, ms=4, label="excludes it")
    legend(figure, 5)

    def update_figure(sample_count: int, N: int, center_std: float, end_std: float) -> str:
        x, targets, slopes, margins = simulate_intervals(N, center_std, end_std)
        slopes, margins, t = (
            slopes[:sample_count],
            margins[:sample_count],
            targets[sample_count - 1],
        )
        markers.set_data(x, t)
        fitted_line.set_data(grid, slopes[-1] * grid + t.mean())
        band_x, band_std = np.append(grid, np.nan), _compute_noise_std(grid, center_std, end_std)
        offsets = np.concatenate([band_std, [np.nan], -band_std, [np.nan]])
        noise_band.set_data(np.tile(band_x, 2), TRUE_SLOPE * np.tile(band_x, 2) + offsets)
        is_covering = np.abs(slopes - TRUE_SLOPE) <= margins
        lower_endpoints, upper_endpoints = (
            np.column_stack([np.arange(1, sample_count + 1), slopes + sign * margins])
            for sign in (-1, 1)
        )
        for line, rows in [(covering_lines, is_covering), (noncovering_lines, ~is_covering)]:
            line.set_data(*join_segments(lower_endpoints[rows], upper_endpoints[rows]))
        return (
            f"Sample {sample_count} gives a slope of {round(slopes[-1], 2) + 0:.2f} ± "
            f"{margins[-1]:.2f}. Intervals that contain the true slope of {TRUE_SLOPE:g}: "
            f"{is_covering.sum()} of {sample_count}."
        )

    return Explorer(
        figure,
        update_figure,
        [noise_band, markers, fitted_line, covering_lines, noncovering_lines],
        grips=[
            Grip(
                "σ at the center", sample_axes, "center_std", at=lambda center_std: (0, center_std)
            ),
            Grip(
                "σ at the ends",
                sample_axes,
                "end_std",
                at=lambda end_std: (1, TRUE_SLOPE + end_std),
            ),
        ],
        suggested=[
            {"sample_count": 100},
            {"sample_count": 100, "N": 80},
            {"sample_count": 100, "center_std": 0.1, "end_std": 1.5},
        ],
        sample_count=Slider("samples", 1, MAX_SAMPLE_COUNT, 1, value=1, play=True),
        N=Steps("examples N", [10, 20, 40, 80, 160], value=20),
        center_std=Slider("σ at the center", 0.1, 1.5, 0.1, value=0.7),
        end_std=Slider("σ at the ends", 0.1, 1.5, 0.1, value=0.7),
    )


def plot_intervals(flipper: Array, mass: Array) -> Picture:
    model, grid = fit(flipper, mass), np.arange(170.0, 236.0)
    errors = compute_prediction_errors(
        flipper[:, None], model.predict(flipper) - mass, grid[:, None]
    )
    mean_margin, new_margin = _compute_critical_value(len(mass) - 2) * np.array(errors)
    y = model.predict(grid)

    figure, (axes,) = panels(height=3.8)
    axes.set(xlabel="flipper length (mm)", ylabel="body mass (g)")
    points(axes, flipper, mass, ms=3, alpha=0.5)
    axes.fill_between(
        grid,
        y - mean_margin,
        y + mean_margin,
        color=ORANGE,
        zorder=3,
        label="95% confidence interval",
    )
    axes.plot(grid, y, color=INK, linewidth=0.8, zorder=4)
    for sign in (-1, 1):
        axes.plot(grid, y + sign * new_margin, "--", color=FIT, label="95% prediction interval")
    legend(figure)
    index = np.searchsorted(grid, 200)
    return Picture(
        figure,
        f"At a flipper length of 200 mm the predicted mass is {y[index]:.0f} g. The confidence "
        f"interval for the mean is ± {mean_margin[index]:.0f} g, and the prediction interval for "
        f"one penguin is ± {new_margin[index]:.0f} g.",
    )
