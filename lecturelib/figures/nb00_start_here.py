import numpy as np

from .. import AbsoluteError, Model, Polynomial, SquaredError, datasets, fit
from ..arrays import Array
from ..drawing.controls import Menu, Slider
from ..drawing.explorer import Explorer
from ..drawing.handles import Point
from ..drawing.picture import Picture
from ..drawing.style import FIT, GREY, INK, legend, panels, points


def penguin_line(flipper: Array, mass: Array, model: Model) -> Picture:
    figure, (axes,) = panels()
    points(axes, flipper, mass, label="one penguin", alpha=0.7)
    endpoints = np.array([flipper.min(), flipper.max()])
    axes.plot(endpoints, model.predict(endpoints), color=FIT, label="the fitted model")
    axes.set(xlabel="flipper length x (mm)", ylabel="body mass t (g)")
    legend(figure)
    return Picture(
        figure,
        f"Mass against flipper length for {len(mass)} penguins. "
        f"The fitted line rises by {model.w[0]:.2f} g per mm.",
    )


def make_outlier_data(seed: int = 0) -> tuple[Array, Array]:
    """Return noisy sinusoid data whose last example is an outlier, far above the curve."""
    x, t = datasets.sinusoid(20, noise=0.12, seed=seed)
    return np.append(x, 0.76), np.append(t, 3.5)


def swap_the_parts() -> Explorer:
    x, t = make_outlier_data()
    grid = np.linspace(0, 1, 150)
    losses = {"squared error": SquaredError(), "absolute error": AbsoluteError()}
    figure, (axes,) = panels()
    points(axes, x[:-1], t[:-1], label="examples")
    outlier_marker = points(axes, color=INK, marker="X", ms=9, label="movable point")
    (curve,) = axes.plot([], [], color=FIT, label="the fitted model")
    (other_curve,) = axes.plot([], [], "--", color=GREY, linewidth=1.2, label="with the other loss")
    axes.set(xlabel="x", ylabel="t", xlim=(-0.05, 1.05), ylim=(-3.9, 3.9))
    legend(figure, 2)

    def update_figure(degree: int, loss: str, stray: tuple[float, float]) -> str:
        inputs, targets = np.append(x[:-1], stray[0]), np.append(t[:-1], stray[1])
        outlier_marker.set_data([stray[0]], [stray[1]])
        mean_absolute_errors = {}
        for name, loss_function in losses.items():
            model = fit(inputs, targets, features=Polynomial(degree), loss=loss_function)
            (curve if name == loss else other_curve).set_data(grid, model.predict(grid))
            mean_absolute_errors[name] = np.abs(model.predict(x[:-1]) - t[:-1]).mean()
        (other_loss,) = losses.keys() - {loss}
        return (
            f"fit(x, t, features=Polynomial({degree}), loss={losses[loss]}) has a mean absolute "
            f"error of {mean_absolute_errors[loss]:.2f} on the {len(x) - 1} other examples. "
            f"With the {other_loss} it would be {mean_absolute_errors[other_loss]:.2f}."
        )

    return Explorer(
        figure,
        update_figure,
        [other_curve, curve, outlier_marker],
        suggested=[
            {"degree": degree, "loss": loss, "stray": (0.76, 3.8)}
            for degree in (3, 1)
            for loss in losses
        ],
        degree=Slider("degree", 1, 6, 1, value=3),
        loss=Menu("loss", list(losses), value="squared error"),
        stray=Point("the outlier", axes, (x[-1], -1.0), x=np.linspace(0, 1, 101)),
    )
