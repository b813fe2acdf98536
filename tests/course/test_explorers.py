"""Tests of every explorer at each control value, each corner and degenerate handle positions."""

import json
import re

import numpy as np
import pytest
from course_files import LESSONS, read_source
from explorer_settings import (
    get_corner_settings,
    get_degenerate_settings,
    get_extreme_values,
    get_handles,
    get_test_values,
)

from lecturelib.drawing.picture import get_canvas_image
from lecturelib.figures import find_explorers
from lecturelib.site.frame_sampling import FrameSampler


@pytest.fixture(
    scope="module",
    params=[
        pytest.param(factory, id=f"{lesson.name}-{factory.__name__}")
        for lesson in LESSONS
        for factory in find_explorers(lesson.name)
    ],
)
def explorer(request):
    return request.param()


def assert_valid_caption(caption, settings):
    assert caption and not re.search(r"\b(nan|inf)\b|-0\.0+\b", caption), settings


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)
def test_notebook_displays_all_its_explorers(lesson):
    text = "\n".join(cell.student for cell in read_source(lesson).cells)
    min_counts = {"00": 1, "14": 1, "16": 0, "17": 0}
    assert len(find_explorers(lesson.name)) >= min_counts.get(lesson.name[:2], 2)
    assert all(f"figures.{factory.__name__}()" in text for factory in find_explorers(lesson.name))


def test_every_control_changes_image_and_gives_valid_captions(explorer):
    initial_frame, controls, corners = (
        explorer.render(),
        explorer.controls,
        get_corner_settings(explorer),
    )
    single_changes = [
        {name: value} for name in controls for value in get_test_values(controls[name])
    ]
    for settings in single_changes + corners:
        assert_valid_caption(explorer.update(**explorer.defaults | settings), settings)

    def hash_image(settings):
        return hash(explorer.render(**settings)[0].tobytes())

    for name, control in controls.items():
        assert name in get_handles(explorer) or control.value in control.values
        values = [control.value, *get_extreme_values(control), get_test_values(control)[1]]
        assert any(
            hash_image(other_settings | {name: value})
            != hash_image(other_settings | {name: values[0]})
            for other_settings in [{}, *corners]
            for value in values[1:]
        ), f"{name} changes nothing"
    assert explorer.render() == initial_frame, "the picture depends on earlier settings"


def test_degenerate_handle_positions_render(explorer):
    handles = get_handles(explorer)
    other_controls = {
        name: control for name, control in explorer.controls.items() if name not in handles
    }
    variations = [
        {name: value}
        for name, control in other_controls.items()
        for value in (
            control.values if isinstance(control.value, str) else get_extreme_values(control)
        )
    ]
    for case, settings in get_degenerate_settings(explorer).items():
        assert_valid_caption(explorer.render(**settings)[1], case)
        for variation in variations:
            assert_valid_caption(
                explorer.update(**explorer.defaults | settings | variation), (case, variation)
            )


def test_update_modifies_only_moving_artists(explorer):
    explorer.canvas.restore_region(explorer.background)
    background = np.array(get_canvas_image(explorer.figure))
    for end_index in (0, -1):
        explorer.update(
            **{
                name: get_extreme_values(control)[end_index]
                for name, control in explorer.controls.items()
            }
        )
        visibilities = [artist.get_visible() for artist in explorer.moving]
        for artist in explorer.moving:
            artist.set_visible(False)
        explorer.canvas.draw()
        for artist, is_visible in zip(explorer.moving, visibilities):
            artist.set_visible(is_visible)
        assert (np.asarray(get_canvas_image(explorer.figure)) != background).mean() < 1e-4


def test_settings_and_frames_round_trip_through_json(explorer):
    inputs = json.loads(json.dumps(explorer.serialize_inputs(), allow_nan=False))
    initial_settings = {control["name"]: control["value"] for control in inputs["controls"]}
    assert explorer.compute_frame(initial_settings) == explorer.compute_frame({})
    corners = get_corner_settings(explorer)
    for corner in (corners[0], corners[-1]):
        frame = explorer.compute_frame(
            {name: np.asarray(value).tolist() for name, value in corner.items()}
        )
        assert frame["drawing"]["shapes"] and frame["caption"] == explorer.update(**corner)
        json.dumps(frame, allow_nan=False)


def test_disabled_control_has_no_effect(explorer):
    for name, control in explorer.controls.items():
        disabled_corners = [
            corner
            for corner in get_corner_settings(explorer)
            if name in explorer.get_disabled_controls(**corner)
        ]
        for corner in disabled_corners[:1] + disabled_corners[-1:]:
            low_frame, high_frame = (
                explorer.render(**corner | {name: value}) for value in get_extreme_values(control)
            )
            assert low_frame == high_frame, f"{name} is disabled, but has an effect at {corner}"


@pytest.mark.parametrize("budget", [1, 3600])
def test_site_reaches_each_suggested_setting_one_control_at_a_time(explorer, budget):
    sampler = FrameSampler(explorer)
    blocks = sampler.sample_blocks(budget)
    controls = sampler.restrict_explorer(blocks).controls
    assert any(suggestion != sampler.defaults for suggestion in sampler.suggestions)
    for expected, suggestion in zip(explorer.suggested, sampler.suggestions):
        changes = {}
        for name, value in suggestion.items():
            if value != sampler.defaults[name]:
                changes[name] = value
                assert controls[name].can_select(value), (name, value)
                assert any(
                    all(changes[key] in block.get(key, []) for key in changes) for block in blocks
                ), changes
        for name, value in sampler.to_explorer_settings(suggestion).items():
            assert np.array_equal(value, (explorer.defaults | expected)[name]), name
