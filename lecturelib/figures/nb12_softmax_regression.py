from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from .. import GradientDescent, Model, SoftmaxCrossEntropy, confusion_matrix, datasets, fit, softmax
from .._utils.formatting import format_value
from ..arrays import Array
from ..drawing.boundaries import Regions
from ..drawing.controls import Slider, Steps
from ..drawing.explorer import Explorer
from ..drawing.handles import Grip, Point
from ..drawing.picture import Picture
from ..drawing.style import GREY, INK, LINE_STYLES, STATUS_COLORS, class_points, legend, panels

SLICE_POINTS = np.column_stack([np.linspace(-6.5, 6.5, 131), np.zeros(131)])  # the line x2 = 0


def fit_three_classes(seed: int = 0, class_1_center: tuple[float, float] = (0.0, 0.0)) -> Model:
    descent = GradientDescent(0.3, 100, warn=False)
    return fit(
        *_make_three_classes(class_1_center, seed), loss=SoftmaxCrossEntropy(), optimizer=descent
    )


def _make_three_classes(class_1_center: tuple[float, float], seed: int = 0) -> tuple[Array, Array]:
    """Return three collinear classes, with class 1 translated to `class_1_center`."""
    X, t = datasets.three_in_a_row(seed=seed)
    return X + np.outer(t == 1, class_1_center), t


def _setup_region_axes(axes: Axes, title: str) -> Regions:
    axes.set(xlabel="$x_1$", ylabel="$x_2$", title=title, xlim=(-6.5, 6.5), ylim=(-3, 3))
    return Regions(axes, 3)


def _plot_class_curves(axes: Axes, values: Array) -> list[Line2D]:
    """Plot each column of `values` against the x₁ coordinates of SLICE_POINTS."""
    axes.set(xlabel="$x_1$, with $x_2 = 0$", xlim=(-6.5, 6.5))
    return [
        axes.plot(
            SLICE_POINTS[:, 0], column, LINE_STYLES[k], color=STATUS_COLORS[k], label=f"class {k}"
        )[0]
        for k, column in enumerate(values.T)
    ]


def logits_and_temperature() -> Explorer:
    figure, (left_axes, right_axes) = panels(2, height=3.0)
    names = ["class 0", "class 1", "class 2"]
    logit_bars, probability_bars = (
        axes.bar(names, 0, color=STATUS_COLORS[:3], width=0.6) for axes in (left_axes, right_axes)
    )
    left_axes.axhline(0, color=GREY, linewidth=0.8)
    left_axes.set(ylabel="logit $z_k$", title="Logits", ylim=(-5.2, 5.2))
    right_axes.set(
        ylabel="probability $y_k$", title=r"softmax$(\mathbf{z} / \tau)$", ylim=(0, 1.02)
    )

    def update_figure(z0: float, z1: float, z2: float, temperature: float) -> str:
        z = np.array([z0, z1, z2], dtype=float)
        y = softmax(z / temperature)
        for bar, height in zip([*logit_bars, *probability_bars], [*z, *y]):
            bar.set_height(height)
        return (
            f"At temperature {temperature:g}, the logits {format_value(z)} give the probabilities "
            f"{y[0]:.3f}, {y[1]:.3f} and {y[2]:.3f}."
        )

    return Explorer(
        figure,
        update_figure,
        [*logit_bars, *probability_bars],
        grips=[
            Grip("logit z₀", left_axes, "z0", at=lambda z0: (0, z0)),
            Grip("logit z₁", left_axes, "z1", at=lambda z1: (1, z1)),
            Grip("logit z₂", left_axes, "z2", at=lambda z2: (2, z2)),
        ],
        suggested=[
            {"z0": 4},
            {"z0": 4, "z1": 3, "z2": 1},
            {"temperature": 0.1},
            {"temperature": 100},
        ],
        z0=Slider("logit z₀", -5, 5, 0.5, value=2.0),
        z1=Slider("logit z₁", -5, 5, 0.5, value=1.0),
        z2=Slider("logit z₂", -5, 5, 0.5, value=-1.0),
        temperature=Steps("temperature τ", [0.1, 0.2, 0.5, 1, 2, 5, 10, 100], value=1),
    )


def regions_in_training() -> Explorer:
    get_history = lru_cache(8)(
        lambda class_1_center: fit_three_classes(class_1_center=class_1_center).history
    )
    figure, (left_axes, right_axes) = panels(2)
    regions = _setup_region_axes(left_axes, "Decision regions")
    markers = class_points(left_axes, *datasets.three_in_a_row(), ms=5)
    lines = _plot_class_curves(right_axes, np.zeros((len(SLICE_POINTS), 3)))
    right_axes.set(ylabel="logit $z_k$", title="The logits along the row", ylim=(-7, 7))
    legend(figure, 6)

    def update_figure(step: int, class_1_center: tuple[float, float]) -> str:
        (X, t), history = _make_three_classes(class_1_center), get_history(class_1_center)
        markers[1].set_data(*X[t == 1].T)
        W, b = history.w[step], history.b[step]
        regions.show(W, b)
        for line, logits in zip(lines, (SLICE_POINTS @ W.T + b).T):
            line.set_ydata(logits)
        correct_counts = confusion_matrix((X @ W.T + b).argmax(axis=1), t).diagonal()
        return (
            f"After step {step} the cost is {history.cost[step]:.3f}. Of the 50 examples in each "
            f"class, {correct_counts[0]}, {correct_counts[1]} and {correct_counts[2]} are "
            "classified correctly."
        )

    return Explorer(
        figure,
        update_figure,
        [*regions.artists, *markers, *lines],
        suggested=[{"step": 1}, {"class_1_center": (-4, 0)}, {"class_1_center": (4, 0)}],
        step=Slider("step", 0, 100, 1, value=100, play=True),
        class_1_center=Point(
            "class 1", left_axes, (0, 0), x=np.linspace(-5, 5, 101), y=np.linspace(-2, 2, 41)
        ),
    )


def masking_mended(least_squares: Model, model: Model) -> Picture:
    X, t = datasets.three_in_a_row()
    figure, all_axes = panels(2, 2, height=5.2)
    columns = [
        ("Least squares", least_squares, least_squares.scores(SLICE_POINTS)),
        ("Softmax regression", model, model.predict_proba(SLICE_POINTS)),
    ]
    for (title, fitted_model, outputs), upper_axes, lower_axes in zip(
        columns, all_axes[:2], all_axes[2:]
    ):
        _setup_region_axes(upper_axes, title).show(fitted_model.w, fitted_model.b)
        class_points(upper_axes, X, t, ms=5)
        _plot_class_curves(lower_axes, outputs)
        lower_axes.set(ylabel="prediction $y_k$", ylim=(-0.5, 1.2))
    legend(figure, 6)
    return Picture(
        figure,
        "Under least squares the middle class's prediction is nearly flat and is hardly ever the "
        "largest. Under softmax it has a peak, and the class has a region of its own.",
    )


def penguin_regions(model: Model, X: Array, t: Array) -> Picture:
    """Plot the regions in millimeters, even if `model` standardizes its two features."""
    figure, (left_axes, right_axes) = panels(2, height=3.6, sharey=True)
    limits = {"xlim": (31, 61), "ylim": (168, 235), "xlabel": "bill length (mm)"}
    left_axes.set(ylabel="flipper length (mm)", title="The most probable species", **limits)
    b = model.scores([[0, 0]])[0]
    Regions(left_axes, 3).show((model.scores(np.eye(2)) - b).T, b)
    class_points(left_axes, X, t, ms=5)
    bill, flipper = np.meshgrid(np.linspace(31, 61, 150), np.linspace(168, 235, 150))
    Y = model.predict_proba(np.column_stack([bill.ravel(), flipper.ravel()]))
    levels = [0.3, 0.5, 0.7, 0.9, 1.0]
    confidence_contours = right_axes.contourf(
        bill, flipper, Y.max(axis=1).reshape(bill.shape), levels
    )
    figure.colorbar(confidence_contours, label="largest probability")
    right_axes.set(title="Confidence", **limits)
    legend(figure)
    return Picture(
        figure,
        "Three straight boundaries between the species meet at one point. The model is unsure in "
        "a band along each boundary, and least sure where they meet.",
    )


def _draw_image_grid(axes: Axes, images: Array, titles: list[str], **color_options: Any) -> None:
    """Draw `images`, of shape (rows, columns, 64), on one axes. `titles` are in row-major order."""
    row_count, column_count, _ = images.shape
    padded_images = np.pad(
        images.reshape(row_count, column_count, 8, 8),
        [(0, 0), (0, 0), (2, 0), (1, 1)],
        constant_values=np.nan,
    )
    axes.imshow(np.vstack([np.hstack(list(row)) for row in padded_images]), **color_options)
    for index, title in enumerate(titles):
        row, column = divmod(index, column_count)
        axes.text(10 * column + 4.5, 10 * row + 1.3, title, ha="center", va="bottom")
    axes.set_axis_off()


def digit_examples(X: Array, t: Array) -> Picture:
    figure, (axes,) = panels(height=1.6)
    images = np.stack([X[t == digit][:2] for digit in range(10)], axis=1)
    titles = [f"t = {digit}" for digit in range(10)]
    _draw_image_grid(axes, images, titles, cmap="gray_r", clim=(0, 1))
    return Picture(figure, "Two training examples of each digit, as images of 8 × 8 pixels.")


def digit_weights(model: Model) -> Picture:
    figure, (axes,) = panels(height=2.4)
    max_weight = np.abs(model.w).max()
    titles = [f"class {digit}" for digit in range(10)]
    _draw_image_grid(
        axes, model.w.reshape(2, 5, 64), titles, cmap="RdBu_r", clim=(-max_weight, max_weight)
    )
    figure.colorbar(axes.images[0], ax=axes, label="weight", shrink=0.8)
    return Picture(
        figure,
        "The ten rows of W as images. Ink on a red pixel raises that digit's logit, and ink on a "
        "blue pixel lowers it.",
    )


def digit_confusions(counts: Array) -> Picture:
    figure, (axes,) = panels(height=4.4)
    errors = counts - np.diag(counts.diagonal())
    axes.imshow(errors, cmap="Oranges", vmin=0, vmax=2 * max(errors.max(), 1))
    for (actual, predicted), count in np.ndenumerate(counts):
        if count:
            color = GREY if actual == predicted else INK
            axes.text(predicted, actual, str(count), ha="center", va="center", color=color)
    axes.set(xlabel="predicted digit", ylabel="true digit", xticks=range(10), yticks=range(10))
    axes.spines[:].set_visible(True)
    max_error_digit = errors.sum(axis=1).argmax()
    return Picture(
        figure,
        f"The confusion matrix, with mistakes shaded: {errors.sum()} of {counts.sum()} images. The "
        f"digit misread most often is {max_error_digit}, with {errors[max_error_digit].sum()} "
        f"mistakes.",
    )
