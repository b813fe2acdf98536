"""Sampling the settings that the web edition renders."""

import numpy as np
import pytest

from lecturelib.drawing.controls import Menu, Slider
from lecturelib.drawing.explorer import Explorer
from lecturelib.drawing.handles import Point, Points
from lecturelib.drawing.style import panels
from lecturelib.errors import LecturelibError
from lecturelib.site.frame_sampling import FrameSampler

DEFAULT_POINTS = [(0.123, 0.2), (0.5, 0.5), (0.9, 0.1)]
CONTROLS = {
    "sliders": lambda axes: {name: Slider(name, 0, 10, 0.1, 3.3) for name in "abc"},
    "point": lambda axes: {"a": Slider("a", 1, 9, 1, 4), "p": Point("p", axes, DEFAULT_POINTS[0])},
    "two points": lambda axes: {name: Point(name, axes, DEFAULT_POINTS[0]) for name in "pq"},
    "set": lambda axes: {"a": Slider("a", 1, 9, 1, 4), "p": Points("p", axes, DEFAULT_POINTS)},
    "two sets": lambda axes: {name: Points(name, axes, DEFAULT_POINTS) for name in "pq"},
    "fixed set": lambda axes: {"p": Points("p", axes, DEFAULT_POINTS, fewest=3, most=3)},
    "menus": lambda axes: {
        **{name: Menu(name, list("uvwxyz"), "u") for name in "lmn"},
        "a": Slider("a", 1, 5, 1, 2),
        "p": Point("p", axes, DEFAULT_POINTS[0]),
    },
    "menu": lambda axes: {
        "m": Menu("m", list("uvwxyz"), "u"),
        "a": Slider("a", 0, 199, 1, 7, when=lambda m: m == "z"),
    },
}


def create_sampler(kind, suggested=()):
    figure, (axes,) = panels()
    figure.set_layout_engine("none")
    axes.set_axis_off()  # ticks are most of the time that a figure takes to draw
    controls = CONTROLS[kind](axes)
    return FrameSampler(
        Explorer(figure, lambda **settings: "", [], suggested=suggested, **controls)
    )


def list_samples(sampler, budget):
    """Return the explorer's settings for each sample."""
    return [
        sampler.to_explorer_settings(settings)
        for block in sampler.sample_blocks(budget)
        for _, settings in sampler.iterate_settings(block)
    ]


@pytest.mark.parametrize("kind", CONTROLS)
def test_samples_fit_budget_and_include_defaults_and_endpoints(kind):
    sampler = create_sampler(kind)
    blocks = sampler.sample_blocks(3000)
    assert 200 < sampler.count_frames(blocks) <= 3000
    for block in blocks:
        assert all(sampler.defaults[name] in values for name, values in block.items())
        for name in block.keys() & sampler.controls:
            values = sampler.controls[name].values
            assert {values[0], values[-1]} <= {*block[name]} <= {*values}


def test_disabled_slider_uses_no_frames():
    assert len(create_sampler("menu").sample_blocks(600)[0]["a"]) > 600 / 6


def test_each_sample_moves_or_adds_at_most_one_row():
    sampler = create_sampler("two sets")
    assert list(sampler.restrict_explorer(sampler.sample_blocks(600)).controls) == [
        *("p 1", "p 2", "p 3", "p"),
        *("q 1", "q 2", "q 3", "q"),
    ]
    for settings in list_samples(sampler, 600):
        assert sum(row not in DEFAULT_POINTS for row in settings["p"] + settings["q"]) <= 1


@pytest.mark.parametrize("kind", ["point", "two points"])
def test_sliders_and_single_points_form_a_full_product(kind):
    samples = {tuple(settings.values()) for settings in list_samples(create_sampler(kind), 600)}
    first_values, second_values = map(set, zip(*samples))
    assert len(samples) == len(first_values) * len(second_values) > 200


def test_rows_move_only_vertically_if_suggested_slider_values_need_the_frames():
    sampler = create_sampler("set", [{"a": value} for value in range(1, 10)])
    samples = list_samples(sampler, 1000)
    for row, (x, _) in enumerate(DEFAULT_POINTS):
        x_values, y_values = np.transpose([settings["p"][row] for settings in samples])
        assert set(x_values) == {x} and len(set(y_values)) >= 7
    assert len({settings["p"][-1][0] for settings in samples}) >= 7  # the added point


def test_sliders_and_points_are_combined_with_each_menu_choice():
    samples = list_samples(create_sampler("menus"), 2000)
    assert len({(sample["l"], sample["m"], sample["n"]) for sample in samples}) == 6**3
    for name in "lmn":
        assert len({(sample[name], sample["a"]) for sample in samples}) == 6 * 5
        assert len({sample["p"] for sample in samples if sample[name] == "z"}) >= 49


@pytest.mark.parametrize(
    ("kind", "suggestion", "expected_message"),
    [
        ("point", {"b": 1}, "names the setting 'b'"),
        ("point", {"a": 1.5}, "a=1.5, which the control 'a' cannot select"),
        ("point", {"p": (0.5, 2)}, "the control 'p' cannot select"),
        ("menu", {"m": "a"}, "the control 'm' cannot select"),
        ("set", {"p": DEFAULT_POINTS[:2]}, "'p' has 2 rows"),
    ],
)
def test_unreachable_suggestion_is_rejected(kind, suggestion, expected_message):
    with pytest.raises(LecturelibError, match=expected_message):
        create_sampler(kind, [suggestion])
