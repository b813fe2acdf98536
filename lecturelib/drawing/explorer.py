"""An interactive figure. The background is rendered once, and each frame redraws what changes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, cast

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from PIL import Image

from ..errors import LecturelibError
from .handles import Grip, bind_settings
from .picture import get_canvas_image
from .shapes import ShapeRecorder
from .widget import Frame, display_figure, encode_png


class Explorer:
    """A figure whose `moving` artists are redrawn when a setting changes.

    `update(**settings)` modifies those artists and returns the caption. It must depend only on the
    settings, and must not modify other artists or the axis limits. Each keyword in `controls`
    defines the setting of that name with a Slider, Steps, Menu, Point or Points.

    `suggested` lists the settings that the lesson's text asks the reader to try, each as its
    differences from the defaults. The web edition always has a frame for each of them.
    """

    def __init__(
        self,
        figure: Figure,
        update: Callable[..., str],
        moving: Iterable[Artist],
        grips: Sequence[Grip] = (),
        suggested: Sequence[Mapping[str, Any]] = (),
        **controls: Any,
    ) -> None:
        self.figure, self.update, self.grips, self.controls = figure, update, grips, controls
        self.moving = sorted(moving, key=lambda artist: artist.get_zorder())
        self.defaults = {name: control.value for name, control in controls.items()}
        self.suggested = list(map(self._parse_suggestion, suggested))
        self.predicates = {
            name: bind_settings(control.when) for name, control in controls.items() if control.when
        }
        for axes in figure.axes:
            axes.autoscale_view()
            axes.set_autoscale_on(False)
        self.update(**self.defaults)
        for artist in self.moving:
            artist.set_animated(True)
            artist.set_in_layout(False)
        self.canvas = cast(Any, figure.canvas)  # FigureCanvasAgg, whose methods are not annotated
        self.canvas.draw()
        figure.set_layout_engine("none")
        self.background = self.canvas.copy_from_bbox(figure.bbox)
        self.recorder = ShapeRecorder(figure)

    def render(self, **settings: Any) -> tuple[Image.Image, str]:
        """Return the image and the caption. Omitted settings take their default values."""
        description = self.update(**self.defaults | settings)
        return self.render_over_background(self.moving), description

    def render_over_background(self, artists: Iterable[Artist] = ()) -> Image.Image:
        """Return an image of `artists` drawn over the cached background."""
        self.canvas.restore_region(self.background)
        for artist in artists:
            self.figure.draw_artist(artist)
        return get_canvas_image(self.figure).convert("RGB")

    def get_disabled_controls(self, **settings: Any) -> list[str]:
        """Return the names of the controls whose `when` predicate is False for `settings`."""
        settings = self.defaults | settings
        return [name for name, is_enabled in self.predicates.items() if not is_enabled(settings)]

    def serialize_inputs(self) -> dict[str, Any]:
        """Return the JSON descriptions of the controls and grips, for view.js."""
        controls = [
            {"name": name, "label": control.label, "value": np.asarray(control.value).tolist()}
            | control.serialize()
            for name, control in self.controls.items()
        ]
        return {"controls": controls, "grips": [grip.serialize() for grip in self.grips]}

    def compute_frame(
        self, raw_settings: dict[str, Any], controls: Mapping[str, Any] | None = None
    ) -> Frame:
        """Return the frame for the JSON values in `raw_settings`.

        The grips' tracks use the slider values in `controls`, which defaults to `self.controls`.
        """
        settings = self.defaults | {
            name: self.controls[name].parse_value(raw_settings[name]) for name in raw_settings
        }
        return {
            "caption": self.update(**settings),
            "drawing": self.recorder.record(self.moving),
            "disabled": self.get_disabled_controls(**settings),
            "grips": [
                grip.get_geometry(settings, controls or self.controls) for grip in self.grips
            ],
        }

    def _parse_suggestion(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        for name, value in settings.items():
            if name not in self.controls:
                raise LecturelibError(
                    f"suggested names the setting '{name}'. The settings are {list(self.controls)}."
                )
            if not self.controls[name].can_select(value):
                raise LecturelibError(
                    f"suggested has {name}={value!r}, which the control "
                    f"'{self.controls[name].label}' cannot select."
                )
        return {name: self.controls[name].parse_value(value) for name, value in settings.items()}

    def _ipython_display_(self) -> None:
        display_figure(
            *self.render(),
            self.serialize_inputs() | {"background": encode_png(self.render_over_background())},
            self.compute_frame,
        )
