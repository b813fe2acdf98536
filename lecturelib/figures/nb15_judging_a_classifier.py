import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Polygon

from .. import (
    L2,
    LogisticCrossEntropy,
    Standardize,
    datasets,
    fit,
    roc_area,
    roc_curve,
    sigmoid,
    split,
)
from ..arrays import Array
from ..drawing.controls import Slider, Steps
from ..drawing.explorer import Explorer
from ..drawing.handles import Grip, Points
from ..drawing.style import BLUE, FIT, GREY, INK, ORANGE, legend, panels, points


def _compute_validation_scores() -> tuple[Array, Array]:
    """Return the validation scores and targets of the notebook's classifier for the letter R."""
    table = datasets.letters()
    train, (X, t), _ = split(table.X, (table.t == "R").astype(int), stratify=True, groups=table.X)
    model = fit(*train, features=Standardize(), loss=LogisticCrossEntropy(), regularizer=L2(1e-4))
    return model.scores(X), t


def _setup_roc_axes(axes: Axes) -> None:
    axes.set(xlabel="false positive rate", ylabel="true positive rate", title="The ROC curve")
    axes.set(xlim=(-0.04, 1.04), ylim=(-0.04, 1.04))


def threshold_and_curves() -> Explorer:
    z, t = _compute_validation_scores()
    threshold_slider = Slider("threshold on z", -9, 4, 0.1, value=-2.2)
    index_by_threshold = {value: i for i, value in enumerate(threshold_slider.values)}
    false_positive_rates, recalls = (
        np.mean(z[t == k][:, None] >= threshold_slider.values, axis=0) for k in (0, 1)
    )

    def compute_precision(percent: float, index: int | slice = slice(None)) -> Array:
        true_positives: Array = percent * recalls[index]
        false_positives: Array = (100 - percent) * false_positive_rates[index]
        return np.asarray(true_positives / (true_positives + false_positives))

    figure, (left_axes, middle_axes, right_axes) = panels(3, height=3.2)
    for k, color, line_style, name in [
        (0, BLUE, "--", "other letters"),
        (1, ORANGE, "-", "Rs"),
    ]:
        counts, edges = np.histogram(z[t == k], np.arange(-17, 4.1, 1))
        left_axes.stairs(
            counts / np.sum(t == k), edges, color=color, ls=line_style, lw=1.8, label=name
        )
    left_axes.set(xlabel="score z", ylabel="share of the class", title="The scores", ylim=(0, 0.4))
    (threshold_line,) = left_axes.plot([], [], color=INK, linewidth=1.2, label="threshold")
    _setup_roc_axes(middle_axes)
    middle_axes.plot(*roc_curve(z, t)[:2], color=INK, linewidth=1.5)
    (curve,) = right_axes.plot([], [], color=INK, linewidth=1.5)
    right_axes.set(xlabel="recall", ylabel="precision", title="Precision-recall curve")
    right_axes.set(xlim=(-0.04, 1.04), ylim=(-0.04, 1.04))
    roc_marker, precision_marker = (
        points(axes, color=FIT, marker="D", ms=8) for axes in (middle_axes, right_axes)
    )
    legend(figure)

    def get_roc_point(threshold: float) -> tuple[float, float]:
        return false_positive_rates[index_by_threshold[threshold]], recalls[
            index_by_threshold[threshold]
        ]

    def get_precision_point(threshold: float, percent: float) -> tuple[float, Array]:
        return recalls[index_by_threshold[threshold]], compute_precision(
            percent, index_by_threshold[threshold]
        )

    def update_figure(threshold: float, percent: float) -> str:
        false_positive_rate, recall = get_roc_point(threshold)
        _, precision = get_precision_point(threshold, percent)
        threshold_line.set_data([threshold, threshold], [0, 0.4])
        curve.set_data(recalls, compute_precision(percent))
        roc_marker.set_data([false_positive_rate], [recall])
        precision_marker.set_data([recall], [precision])
        return (
            f"Predicting positive for z ≥ {threshold:g}, or y ≥ {sigmoid(threshold):.2g}, gives a "
            f"recall of {recall:.0%} and a false positive rate of {false_positive_rate:.1%}. If "
            f"{percent:g}% of letters are Rs, the precision is {precision:.2g}."
        )

    return Explorer(
        figure,
        update_figure,
        [threshold_line, curve, roc_marker, precision_marker],
        grips=[
            Grip("the threshold", left_axes, "threshold", at=lambda threshold: (threshold, 0.36)),
            Grip("the point on the ROC curve", middle_axes, "threshold", at=get_roc_point),
            Grip("the precision and recall", right_axes, "threshold", at=get_precision_point),
        ],
        suggested=[{"threshold": 0}, {"percent": 0.38}],
        threshold=threshold_slider,
        percent=Steps("share of Rs (%)", [0.1, 0.38, 1, 3.8, 10, 25, 50], value=3.8),
    )


def ranking_and_area() -> Explorer:
    t, grid = np.repeat([0, 1], 5), np.linspace(-4, 4, 33)
    figure, (left_axes, right_axes) = panels(2, height=3.3)
    left_axes.set(xlabel="score z", title="Ten examples", xlim=(-4.3, 4.3), ylim=(-0.7, 1.7))
    left_axes.set_yticks([0, 1], ["t = 0", "t = 1"])
    left_axes.grid(axis="y")
    markers = [points(left_axes, k=k, ms=9) for k in (0, 1)]
    _setup_roc_axes(right_axes)
    right_axes.set_aspect("equal")
    for draw_lines in (right_axes.hlines, right_axes.vlines):
        draw_lines(np.linspace(0, 1, 6), 0, 1, color=GREY, linewidth=0.6)
    area_patch = Polygon(np.zeros((0, 2)), facecolor=(FIT, 0.15))
    right_axes.add_artist(area_patch)
    (curve,) = right_axes.plot([], [], color=FIT)

    def update_figure(class0: Array, class1: Array) -> str:
        z = np.append(class0[:, 0], class1[:, 0])
        for k, class_markers in enumerate(markers):
            class_markers.set_data(z[t == k], t[t == k])
        vertices = np.column_stack(roc_curve(z, t)[:2])
        curve.set_data(*vertices.T)
        area_patch.set_xy(np.vstack([vertices, [1, 0]]))
        score_differences = class1[:, :1] - class0[:, 0]
        return (
            f"The AUC is {roc_area(z, t):.2f}. Of the 25 pairs with one example from each class, "
            f"class 1 has the higher score in {np.sum(score_differences > 0)}, and "
            f"{np.sum(score_differences == 0)} tie."
        )

    def make_class_handle(k: int, scores: list[float]) -> Points:
        initial_points = [(score, k) for score in scores]
        return Points(
            f"example of class {k}", left_axes, initial_points, x=grid, y=[k], fewest=5, most=5
        )

    return Explorer(
        figure,
        update_figure,
        [*markers, area_patch, curve],
        suggested=[
            {"class0": [(z, 0) for z in (-3.5, -2.5, moved_z, -0.25, 1.25)]}
            for moved_z in (-1.25, -0.75)
        ],
        class0=make_class_handle(0, [-3.5, -2.5, -1.5, -0.25, 1.25]),
        class1=make_class_handle(1, [-1, 0.5, 1.75, 2.5, 3.5]),
    )
