from functools import lru_cache

import numpy as np

from ..arrays import Array
from ..drawing.controls import Menu, Steps
from ..drawing.explorer import Explorer
from ..drawing.handles import Grip, Points
from ..drawing.style import BLUE, FIT, GREY, INK, legend, panels, points
from ..exercises.nb18_scikit_learn import cross_validate_selection

UNITS_PER_CENTIMETER = {"millimeters": 10.0, "centimeters": 1.0, "meters": 0.01}
FISH_LENGTHS = ([3.2, 3.6, 3.9, 4.2, 4.5, 4.8, 5.3], [4.7, 5.2, 5.5, 5.8, 6.1, 6.4, 6.8])
CANDIDATE_COUNTS = [5, 10, 20, 50, 100, 200, 500, 1000, 2000]
SELECTED_COUNT = 5
STUDY_COUNT = 6
GRIP_HEIGHT = -0.9


def explore_feature_units() -> Explorer:
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    figure, (axes,) = panels()
    axes.set(
        xlabel="length (cm)", ylabel="probability of class 1", xlim=(1.8, 8.2), ylim=(-0.12, 1.12)
    )
    grid = np.linspace(2, 8, 61)
    markers = [points(axes, k=k, label=f"t = {k}") for k in range(2)]
    (unscaled_curve,) = axes.plot([], [], color=FIT, label="alone")
    (scaled_curve,) = axes.plot([], [], "--", color=INK, label="after StandardScaler")
    legend(figure)

    def update_figure(unit: str, class_0: Array, class_1: Array) -> str:
        for marker, rows in zip(markers, (class_0, class_1)):
            marker.set_data(*rows.T)
        factor = UNITS_PER_CENTIMETER[unit]
        X = factor * np.vstack([class_0, class_1])[:, :1]
        t = np.repeat([0, 1], [len(class_0), len(class_1)])
        models = LogisticRegression(), make_pipeline(StandardScaler(), LogisticRegression())
        unscaled_probabilities, scaled_probabilities = (
            model.fit(X, t).predict_proba(factor * grid[:, None])[:, 1] for model in models
        )
        unscaled_curve.set_data(grid, unscaled_probabilities)
        scaled_curve.set_data(grid, scaled_probabilities)
        index = np.abs(grid - 6).argmin()
        return (
            f"Fitted to lengths in {unit}, the model gives a fish of 6 cm the probability "
            f"{unscaled_probabilities[index]:.2f} alone, and {scaled_probabilities[index]:.2f} in "
            f"the "
            f"pipeline."
        )

    class_0, class_1 = (
        Points(f"t = {k}", axes, [(x, k) for x in lengths], x=grid, y=[k], fewest=1)
        for k, lengths in enumerate(FISH_LENGTHS)
    )
    return Explorer(
        figure,
        update_figure,
        [unscaled_curve, scaled_curve, *markers],
        suggested=[{"unit": "meters"}, {"unit": "millimeters"}],
        unit=Menu("unit of the feature", list(UNITS_PER_CENTIMETER), "centimeters"),
        class_0=class_0,
        class_1=class_1,
    )


def compare_selection_methods(
    candidate_count: int, signal: float, seed: int
) -> tuple[Array, list[tuple[Array, Array]]]:
    """The targets, and `cross_validate_selection` with a leaky selector and a correct one.

    The targets have unit variance. Their correlation with the first feature is `signal`.
    """
    rng = np.random.default_rng(seed)
    noise, X = rng.normal(size=60), rng.normal(size=(candidate_count, 60)).T
    t = signal * X[:, 0] + np.sqrt(1 - signal**2) * noise
    return t, [
        cross_validate_selection(X, t, SELECTED_COUNT, leaky_steps)
        for leaky_steps in (["selector"], [])
    ]


@lru_cache(64)
def compute_mean_r2(candidate_count: int, signal: float) -> Array:
    """The leaky and the correct R², averaged over STUDY_COUNT data sets."""
    studies = (
        compare_selection_methods(candidate_count, signal, seed) for seed in range(STUDY_COUNT)
    )
    mean_r2s = [[float(r2.mean()) for r2, _ in results] for _, results in studies]
    return np.asarray(np.mean(mean_r2s, axis=0))


def explore_selection_leakage() -> Explorer:
    figure, (curve_axes, scatter_axes) = panels(2, height=3.7)
    curve_axes.set(xscale="log", xlim=(4, 2500), ylim=(-1, 1), title="Cross-validated $R^2$")
    curve_axes.set(xlabel="candidate features", ylabel="$R^2$")
    curve_axes.minorticks_off()
    curve_axes.axhline(0, color=GREY, linewidth=0.8)
    scatter_axes.set(xlim=(-3, 3), ylim=(-3, 3), title="The validation folds")
    scatter_axes.set(xlabel="target t", ylabel="prediction y")
    scatter_axes.plot([-3, 3], [-3, 3], color=GREY, linewidth=0.8)
    styles = [("selection before the folds", FIT, "^"), ("selection in the pipeline", BLUE, "o")]
    curves = [
        curve_axes.plot([], [], color=color, marker=marker, label=label)[0]
        for label, color, marker in styles
    ]
    scatters = [
        points(scatter_axes, color=color, marker=marker, ms=4) for _, color, marker in styles
    ]
    (cursor,) = curve_axes.plot([], [], ":D", color=GREY, linewidth=1, markevery=[0])
    legend(figure)

    def update_figure(candidate_count: int, signal: float) -> str:
        counts = [count for count in CANDIDATE_COUNTS if count <= candidate_count]
        r2_values = np.array([compute_mean_r2(count, signal) for count in counts])
        t, results = compare_selection_methods(candidate_count, signal, seed=0)
        for curve, scatter, values, (_, y) in zip(curves, scatters, r2_values.T, results):
            curve.set_data(counts, values)
            scatter.set_data(t, y)
        cursor.set_data([candidate_count] * 2, [GRIP_HEIGHT, 1])
        leaky_r2, correct_r2 = r2_values[-1].round(2) + 0
        return (
            f"With {candidate_count} candidates, R² is {leaky_r2:.2f} if {SELECTED_COUNT} are "
            f"selected before the folds are made, and {correct_r2:.2f} in the pipeline."
        )

    return Explorer(
        figure,
        update_figure,
        [cursor, *curves, *scatters],
        grips=[
            Grip(
                "the number of candidates",
                curve_axes,
                "candidate_count",
                at=lambda candidate_count: (candidate_count, GRIP_HEIGHT),
            )
        ],
        suggested=[{"candidate_count": 2000, "signal": signal} for signal in (0, 0.6)],
        candidate_count=Steps("candidate features", CANDIDATE_COUNTS, value=5, play=True),
        signal=Steps("true correlation of one feature", [0, 0.3, 0.6, 0.9], value=0),
    )
