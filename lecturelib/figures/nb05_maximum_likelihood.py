import numpy as np

from .. import AbsoluteError, Model, fit, rms_error
from .._utils.formatting import format_number
from ..arrays import Array
from ..drawing.controls import Slider
from ..drawing.explorer import Explorer
from ..drawing.handles import Grip, Point
from ..drawing.picture import Picture
from ..drawing.style import (
    BLUE,
    FIT,
    GREY,
    INK,
    ORANGE,
    SKY,
    TRUTH,
    join_segments,
    legend,
    panels,
    points,
)


def gaussian_density(r: Array, sigma: float | Array) -> Array:
    density: Array = np.exp(-((r / sigma) ** 2) / 2) / (sigma * np.sqrt(2 * np.pi))
    return density


def laplace_density(r: Array, scale: float) -> Array:
    density: Array = np.exp(-np.abs(r) / scale) / (2 * scale)
    return density


def area_is_probability(samples: Array) -> Picture:
    figure, (left_axes, right_axes) = panels(2, height=3.2)
    r, interval = np.linspace(-4, 4, 401), np.linspace(-1, 1, 50)
    left_axes.hist(
        samples, np.linspace(-4, 4, 33).tolist(), density=True, color="#cccccc", ec="white"
    )
    left_axes.plot(r, gaussian_density(r, 1), color=INK, label="σ = 1")
    left_axes.set_title(f"{len(samples):,} draws, and their density")
    right_axes.fill_between(
        interval, gaussian_density(interval, 1), color=SKY, label="from −1 to 1, σ = 1"
    )
    for sigma, color, line_style in [(1, INK, "-"), (0.5, FIT, "--"), (2, TRUTH, "-.")]:
        right_axes.plot(
            r, gaussian_density(r, sigma), line_style, color=color, label=f"σ = {sigma:g}"
        )
    right_axes.set_title("Three Gaussians, each of area 1")
    for axes in (left_axes, right_axes):
        axes.set(xlabel="noise ε", ylabel="density p(ε)")
    legend(figure)
    return Picture(
        figure,
        "The histogram follows the Gaussian density. Of the draws, "
        f"{np.mean(np.abs(samples) < 1):.0%} lie between −1 and 1, and "
        f"{np.mean(np.abs(samples) < 2):.0%} between −2 and 2.",
    )


def make_six_examples() -> tuple[Array, Array]:
    return np.arange(6.0), np.array([1.5, 0.9, 2.4, 1.8, 3.7, 3.3])


def densities_along_a_line() -> Explorer:
    x, t = make_six_examples()
    figure, (left_axes, right_axes) = panels(2)
    (density_curves,) = left_axes.plot(
        [], [], color=GREY, linewidth=1.2, label="density of the target"
    )
    (line,) = left_axes.plot([], [], color=FIT, label="your line")
    (density_segments,) = left_axes.plot(
        [], [], color=ORANGE, lw=4, solid_capstyle="butt", label="density at the observed target"
    )
    left_axes.vlines(x, -1, 6, color="#dddddd", linewidth=0.8, zorder=0)
    data_markers = points(left_axes, x, t, label="examples", zorder=3)
    left_axes.set(
        xlabel="x", ylabel="t", xlim=(-0.3, 6), ylim=(-1, 6), title="A density at each input"
    )
    bars = right_axes.bar(x, np.zeros(len(x)), width=0.5, color=ORANGE)
    right_axes.set(
        xlabel="x", ylabel="density", ylim=(0, 1.4), title="The likelihood's six factors"
    )
    legend(figure)
    t_grid = np.append(np.linspace(-1, 6, 141), np.nan)

    def get_sigma_grip_position(w: float, b: float, sigma: float) -> tuple[float, float]:
        """Return the point of the density curve at x = 2 that is one σ above the line."""
        return 2 + 0.7 * float(gaussian_density(np.array(sigma), sigma)), 2 * w + b + sigma

    def update_figure(w: float, b: float, sigma: float) -> str:
        y = w * x + b
        densities = gaussian_density(t - y, sigma)
        outlines = x[:, None] + 0.7 * gaussian_density(t_grid - y[:, None], sigma)
        density_curves.set_data(outlines.ravel(), np.tile(t_grid, len(x)))
        density_segments.set_data(
            *join_segments(np.column_stack([x, t]), np.column_stack([x + 0.7 * densities, t]))
        )
        line.set_data([-1, 6], [b - w, b + 6 * w])
        for bar, density in zip(bars, densities):
            bar.set_height(density)
        return (
            f"With w = {format_number(w)}, b = {format_number(b)} and σ = {sigma:g}, the "
            f"likelihood is {densities.prod():.3g}. The RMSE is "
            f"{rms_error(y, t):.2f}."
        )

    return Explorer(
        figure,
        update_figure,
        [density_curves, line, density_segments, data_markers, *bars],
        grips=[
            Grip("the line's height", left_axes, "b", at=lambda w, b: (0.5, 0.5 * w + b)),
            Grip("the line's slope", left_axes, "w", at=lambda w, b: (4.5, 4.5 * w + b)),
            Grip("the densities' width", left_axes, "sigma", at=get_sigma_grip_position),
        ],
        suggested=[{"w": 0.48, "b": 1.05, "sigma": sigma} for sigma in (0.3, 0.55, 2)],
        w=Slider("weight w", 0, 1, 0.02, value=0.2),
        b=Slider("bias b", 0, 2.5, 0.05, value=1.5),
        sigma=Slider("noise σ", 0.3, 2, 0.05, value=0.7),
    )


def two_noise_models() -> Picture:
    figure, (left_axes, right_axes) = panels(2, height=3.2)
    r = np.linspace(-5, 5, 401)
    gaussian, laplace = gaussian_density(r, 1), laplace_density(r, 1 / np.sqrt(2))
    for name, density, color, line_style in [
        ("Gaussian", gaussian, FIT, "-"),
        ("Laplace", laplace, INK, "--"),
    ]:
        left_axes.plot(r, density, line_style, color=color, label=name)
        right_axes.plot(r, -np.log(density), line_style, color=color)
    left_axes.set(
        xlabel="noise ε", ylabel="density p(ε)", title="Two densities, both of variance 1"
    )
    right_axes.set(xlabel="noise ε", ylabel="−log p(ε)", title="The losses that they give")
    legend(figure)
    return Picture(
        figure,
        f"At ε = 5 the Laplace density is {laplace[-1] / gaussian[-1]:.0f} times the Gaussian. The "
        f"Gaussian loss is {-np.log(gaussian[-1]):.1f} there, and the Laplace loss "
        f"{-np.log(laplace[-1]):.1f}.",
    )


def make_inliers(seed: int = 0) -> tuple[Array, Array]:
    """Return ten examples near t = x + 1, with x in [0, 2]."""
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 2, 10)
    return x, x + 1 + rng.normal(scale=0.2, size=10)


def fit_with_outlier(x_outlier: float, t_outlier: float, seed: int = 0) -> tuple[Model, Model]:
    """Fit the Gaussian and the Laplace noise model to the inliers and one outlier."""
    x, t = make_inliers(seed)
    x, t = np.append(x, x_outlier), np.append(t, t_outlier)
    return fit(x, t), fit(x, t, loss=AbsoluteError())


def one_outlier() -> Explorer:
    figure, (axes,) = panels(height=4)
    endpoints = np.array([-0.5, 10.5])
    axes.plot(endpoints, endpoints + 1, ":", color=TRUTH, label="true line")
    lines = [
        axes.plot([], [], color=FIT, label="Gaussian fit (squared error)")[0],
        axes.plot([], [], "--", color=INK, label="Laplace fit (absolute error)")[0],
    ]
    data_markers = points(axes, *make_inliers(), label="examples")
    outlier_marker = points(axes, color=ORANGE, marker="D", ms=9, label="outlier", zorder=3)
    axes.set(xlabel="x", ylabel="t", xlim=endpoints, ylim=(-4.5, 12.5))
    legend(figure, 3)

    def update_figure(outlier: tuple[float, float]) -> str:
        x_outlier, t_outlier = outlier
        models = fit_with_outlier(x_outlier, t_outlier)
        outlier_marker.set_data([x_outlier], [t_outlier])
        for line, model in zip(lines, models):
            line.set_data(endpoints, model.predict(endpoints))
        gaussian_summary, laplace_summary = (
            f"w = {round(model.w[0], 2) + 0.0:.2f}, b = {round(float(model.b), 2) + 0.0:.2f}"
            for model in models
        )
        return (
            f"With the outlier at x = {format_number(x_outlier)}, t = {format_number(t_outlier)}, "
            f"the Gaussian fit has {gaussian_summary} and the Laplace fit {laplace_summary}. The "
            "true line has w = 1, b = 1."
        )

    return Explorer(
        figure,
        update_figure,
        [*lines, data_markers, outlier_marker],
        suggested=[{"outlier": (1.5, 12.3)}, {"outlier": (10.35, -4.3)}],
        outlier=Point("the outlier", axes, (1.5, 3.5)),
    )


def engel_residuals(income: Array, food: Array, model: Model) -> Picture:
    figure, (left_axes, right_axes) = panels(2, height=3.2)
    residuals, endpoints = model.predict(income) - food, np.array([income.min(), income.max()])
    points(left_axes, income, food, ms=5, label="training households")
    left_axes.plot(endpoints, model.predict(endpoints), color=FIT, label="least squares")
    left_axes.set(xlabel="income (francs)", ylabel="spending on food (francs)", title="The fit")
    points(right_axes, income, residuals, ms=5)
    right_axes.axhline(0, color=FIT)
    right_axes.set(
        xlabel="income (francs)", ylabel="residual y − t (francs)", title="Its residuals"
    )
    legend(figure)
    is_low_income = income < np.median(income)
    low_income_rms, high_income_rms = (
        np.sqrt(np.mean(residuals[mask] ** 2)) for mask in (is_low_income, ~is_low_income)
    )
    return Picture(
        figure,
        f"The residuals fan out. The RMSE is {low_income_rms:.0f} francs in the "
        f"poorer half of the households, and {high_income_rms:.0f} in the richer half.",
    )


def engel_bands(
    training: tuple[Array, Array],
    validation: tuple[Array, Array],
    constant: tuple[float, float, float],
    growing: tuple[float, float, float],
) -> Picture:
    """Each model is (w, b, scale). σ is scale for `constant`, and scale × income for `growing`."""
    figure, all_axes = panels(2, sharey=True)
    x = np.geomspace(350, 5300, 60)
    for axes, (w, b, scale), multiplier, title in zip(
        all_axes,
        (constant, growing),
        (np.ones_like(x), x),
        ("Constant σ", "σ in proportion to income"),
    ):
        y, half_width = w * x + b, 2 * scale * multiplier
        axes.fill_between(
            x, y - half_width, y + half_width, color=FIT, alpha=0.15, lw=0, label="y ± 2σ"
        )
        axes.plot(x, y, color=FIT, linewidth=1.3, label="prediction y")
        points(axes, *training, color=BLUE, ms=4, label="training")
        points(axes, *validation, k=1, label="validation")
        axes.set(xlabel="income (francs)", ylabel="spending on food (francs)", title=title)
        axes.set(xscale="log", yscale="log")
        axes.set_xticks([500, 1000, 2000, 5000], ["500", "1000", "2000", "5000"])
        axes.set_yticks([100, 300, 1000, 3000], ["100", "300", "1000", "3000"])
        axes.minorticks_off()
        axes.label_outer()
    legend(figure)
    return Picture(
        figure,
        f"Left: the band reaches {2 * constant[2]:.0f} francs to each side of the line. Right: it "
        f"reaches {2 * growing[2]:.0%} of the household's income to each side.",
    )
