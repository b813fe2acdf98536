"""Sample the settings of an explorer for which the web edition has prerendered frames.

There are too many combinations to render, so the samples are a union of blocks. A block is the
Cartesian product of a list of values for each control that it names. The other controls have their
defaults. Changing one control within a block never requires a change to another, so a block
includes every slider, menu and `Point`, with these exceptions:

- A block moves or adds one row of a `Points`, unless a suggested setting changes several.
- A slider with a play button has more values while every point is at its default.
- If the menus alone have too many combinations, a slider or point is combined with one at a time.

Every suggested setting of the explorer is in a block, whatever the budget.
"""

import bisect
import copy
import itertools
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..drawing.controls import Menu, RangeControl
from ..drawing.explorer import Explorer
from ..drawing.handles import Handle, Point, Points
from ..errors import LecturelibError

Settings = dict[str, Any]
Block = dict[str, list[Any]]
Position = tuple[float, float]

MAX_SAMPLE_COUNT = 200  # values of one slider, or of one coordinate
TARGET_GRID_SIZE = 7  # a point's grid reaches this size before a slider gets more values
ANIMATION_WEIGHT = 3  # a slider with a play button keeps this many times more values


class Resolution(NamedTuple):
    slider_size: int
    grid_size: int


RESOLUTIONS = [Resolution(1, size) for size in range(2, TARGET_GRID_SIZE + 1)] + [
    Resolution(size, max(size, TARGET_GRID_SIZE)) for size in range(2, MAX_SAMPLE_COUNT + 1)
]
MIN_FULL_RESOLUTION = Resolution(2, TARGET_GRID_SIZE)


@dataclass
class MovablePoint:
    """A `Point`, one row of a `Points`, or (if `row` is None) the rows added to a `Points`.

    On the page it is a control of its own. Its value is a position, or a tuple of added positions.
    """

    setting: str
    handle: Handle
    row: int | None = None

    @property
    def is_added(self) -> bool:
        return isinstance(self.handle, Points) and self.row is None

    @property
    def name(self) -> str:
        return self.setting if self.row is None else f"{self.setting} {self.row + 1}"

    def extract_value(self, handle_value: Any) -> Any:
        """Return this point's part of `handle_value`, which is a setting of `handle`."""
        positions = tuple(map(tuple, np.reshape(handle_value, (-1, 2)).astype(float).tolist()))
        return positions[len(self.handle.value) :] if self.is_added else positions[self.row or 0]

    def list_positions(self, values: Iterable[Any]) -> list[Position]:
        return list(itertools.chain(*values) if self.is_added else values)

    def sample_values(self, grid_size: int, required: list[Any], is_x_fixed: bool) -> list[Any]:
        """Return the values on a grid through `required`, whose first element is the default."""
        positions = self.list_positions(required)
        x_values, y_values = (
            _sample_values(
                grid.tolist(),
                size,
                [position[axis] for position in positions] or [grid[len(grid) // 2].item()],
            )
            for axis, (grid, size) in enumerate(
                [(self.handle.x, 1 if is_x_fixed else grid_size), (self.handle.y, grid_size)]
            )
        )
        grid_positions = list(itertools.product(x_values, y_values))
        return [(), *zip(grid_positions)] if self.is_added else grid_positions

    def create_handle(self, values: list[Any]) -> Handle:
        """Return the page's control, whose snap grid covers `values`."""
        label, axes = self.handle.label, self.handle.axes
        x, y = map(np.unique, zip(*self.list_positions(values)))
        if self.is_added:  # a second added point is always accepted, and may replace the first
            return Points(label, axes, (), x=x, y=y, most=max(2, *map(len, values)))
        label += "" if self.row is None else f" {self.row + 1}"
        return Point(label, axes, self.extract_value(self.handle.value), x=x, y=y)


class FrameSampler:
    """Samples the page settings of `explorer`, in which each `MovablePoint` has its own entry."""

    def __init__(self, explorer: Explorer) -> None:
        self.explorer = explorer
        self.points = {point.name: point for point in _iterate_points(explorer)}
        self.controls = {
            name: control
            for name, control in explorer.controls.items()
            if not isinstance(control, Handle)
        }
        self.menu_names = [name for name in self.controls if isinstance(self.controls[name], Menu)]
        self.defaults = self.to_page_settings({})
        self.suggestions = list(map(self.to_page_settings, explorer.suggested))

    def to_page_settings(self, settings: Settings) -> Settings:
        """Convert the explorer's `settings`. Omitted settings take their default values."""
        settings = self.explorer.defaults | settings
        for point in self.points.values():
            if point.row is not None and point.row >= len(settings[point.setting]):
                raise LecturelibError(
                    f"A suggested setting of '{point.setting}' has {len(settings[point.setting])} "
                    f"rows. The web edition needs at least the {len(point.handle.value)} initial "
                    "rows, because it cannot remove them."
                )
        return {name: settings[name] for name in self.controls} | {
            name: point.extract_value(settings[point.setting])
            for name, point in self.points.items()
        }

    def to_explorer_settings(self, page_settings: Settings) -> Settings:
        settings = {name: page_settings[name] for name in self.controls}
        for name, point in self.points.items():
            if isinstance(point.handle, Point):
                settings[name] = page_settings[name]
            else:
                rows = settings.setdefault(point.setting, [])
                rows += point.list_positions([page_settings[name]])
        return settings

    def iterate_settings(self, block: Block) -> Iterator[tuple[tuple[Any, ...], Settings]]:
        """Yield (key, page settings) in product order. Equal keys have the same frame."""
        has_predicates = any(control.when for control in self.explorer.controls.values())
        for values in itertools.product(*block.values()):
            settings = self.defaults | dict(zip(block, values))
            disabled = self.get_disabled_controls(settings) if has_predicates else []
            yield tuple((settings | dict.fromkeys(disabled)).values()), settings

    def get_disabled_controls(self, page_settings: Settings) -> list[str]:
        disabled = self.explorer.get_disabled_controls(**self.to_explorer_settings(page_settings))
        return [name for name in disabled if name in self.controls] + [
            name for name, point in self.points.items() if point.setting in disabled
        ]

    def count_frames(self, blocks: list[Block], limit: float = math.inf) -> int:
        """Count the distinct frames of `blocks`, stopping at the first count above `limit`."""
        keys = set()
        for key, _ in itertools.chain.from_iterable(map(self.iterate_settings, blocks)):
            keys.add(key)
            if len(keys) > limit:
                break
        return len(keys)

    def sample_blocks(self, budget: int) -> list[Block]:
        """Return blocks with at most `budget` frames, unless the lowest resolution has more."""
        create_blocks: Callable[[Resolution], list[Block]] = self._create_product_blocks
        if self.count_frames(create_blocks(MIN_FULL_RESOLUTION), budget) > budget:
            if len(self.menu_names) > 1:
                create_blocks = self._create_blocks_per_menu
                budget = max(budget, 2 * self.count_frames([self._get_menu_block()]))
            else:
                create_blocks = partial(self._create_product_blocks, move_rows_vertically=True)
        fitting_count = bisect.bisect_right(
            RESOLUTIONS, budget, key=lambda size: self.count_frames(create_blocks(size), budget)
        )
        return create_blocks(RESOLUTIONS[max(fitting_count - 1, 0)])

    def restrict_explorer(self, blocks: list[Block]) -> Explorer:
        """Return a copy of the explorer with the page's controls, and the values in `blocks`."""
        restricted = copy.copy(self.explorer)
        restricted.controls = {}
        for name, default in self.defaults.items():
            sampled = {default}.union(*(block.get(name, []) for block in blocks))
            if name in self.points:
                restricted.controls[name] = self.points[name].create_handle(list(sampled))
            else:
                control = restricted.controls[name] = copy.copy(self.controls[name])
                values = list(control.values) if name in self.menu_names else sorted(sampled)
                vars(control).update(values=values, exact=False)
        return restricted

    def _get_menu_block(self) -> Block:
        return {name: list(self.controls[name].values) for name in self.menu_names}

    def _list_required_values(self, name: str) -> list[Any]:
        """Return the default of the control `name`, and then its suggested values."""
        values = [settings[name] for settings in (self.defaults, *self.suggestions)]
        if name in self.points and self.points[name].is_added:  # added one by one, in any order
            values += [
                positions
                for value in values
                for count in range(len(value))
                for positions in itertools.permutations(value, count + 1)
            ]
        return list(dict.fromkeys(values))

    def _sample_axes(self, resolution: Resolution, move_rows_vertically: bool = False) -> Block:
        """Return the values of every control. Animated sliders are last, for adjacent frames."""
        axes, animated_axes = self._get_menu_block(), Block()
        for name, control in self.controls.items():
            if isinstance(control, RangeControl):
                size = resolution.slider_size * (ANIMATION_WEIGHT if control.play else 1)
                values = _sample_values(
                    list(control.values), size, self._list_required_values(name)
                )
                (animated_axes if control.play else axes)[name] = values
        for name, point in self.points.items():
            is_x_fixed = move_rows_vertically and point.row is not None and len(point.handle.y) > 1
            required = self._list_required_values(name)
            axes[name] = point.sample_values(resolution.grid_size, required, is_x_fixed)
        return axes | animated_axes

    def _create_product_blocks(
        self, resolution: Resolution, move_rows_vertically: bool = False
    ) -> list[Block]:
        axes = self._sample_axes(resolution, move_rows_vertically)
        if not self.points:
            return [axes]
        row_names = [name for name in self.points if isinstance(self.points[name].handle, Points)]
        base_block = {name: values for name, values in axes.items() if name in self.controls}
        for name, control in self.controls.items():
            if isinstance(control, RangeControl) and control.play and resolution.slider_size > 1:
                base_block[name] = sorted({*control.values, *axes[name]})
        blocks = [base_block] + [
            {name: axes[name] for name in axes if name == row_name or name not in row_names}
            for row_name in row_names or [""]
        ]
        shared_axes = {name: values for name, values in axes.items() if name not in row_names}
        for suggestion in self.suggestions:
            if not any(self._contains(block, suggestion) for block in blocks):
                changed_rows = [
                    name for name in self._list_changes(suggestion) if name in row_names
                ]
                blocks.append(
                    {name: self._list_required_values(name) for name in changed_rows} | shared_axes
                )
        return blocks

    def _create_blocks_per_menu(self, resolution: Resolution) -> list[Block]:
        axes = self._sample_axes(resolution)
        blocks = [self._get_menu_block()] + [
            {menu_name: axes[menu_name], name: axes[name]}
            for menu_name in self.menu_names
            for name in axes
            if name not in self.menu_names
        ]
        for suggestion in self.suggestions:
            if not any(self._contains(block, suggestion) for block in blocks):
                blocks.append(
                    {
                        name: [self.defaults[name], suggestion[name]]
                        if name in self.menu_names
                        else list(dict.fromkeys(axes[name] + self._list_required_values(name)))
                        for name in self._list_changes(suggestion)
                    }
                )
        return blocks

    def _list_changes(self, settings: Settings) -> list[str]:
        return [name for name, value in settings.items() if value != self.defaults[name]]

    def _contains(self, block: Block, settings: Settings) -> bool:
        return all(settings[name] in block.get(name, []) for name in self._list_changes(settings))


def _iterate_points(explorer: Explorer) -> Iterator[MovablePoint]:
    for name, handle in explorer.controls.items():
        if isinstance(handle, Point):
            yield MovablePoint(name, handle)
        elif isinstance(handle, Points):
            yield from (MovablePoint(name, handle, row) for row in range(len(handle.value)))
            if len(handle.value) < handle.most:
                yield MovablePoint(name, handle)


def _sample_values(values: list[Any], sample_count: int, required: list[Any]) -> list[Any]:
    """Return `required`, both ends, and about `sample_count` values at a regular stride.

    The stride passes through `required[0]`. If `sample_count` is 1, only `required` is returned.
    """
    if sample_count == 1:
        return sorted(set(required))
    nearest_indexes = np.abs(np.subtract.outer(required, values)).argmin(axis=1).tolist()
    last_index = len(values) - 1
    stride = max(math.ceil(last_index / (sample_count - 1)), 1)
    inner_indexes = [
        i
        for i in range(nearest_indexes[0] % stride, last_index, stride)
        if stride <= 2 * min(i, last_index - i)
    ]
    indexes = {0, last_index, *inner_indexes}.difference(nearest_indexes)
    return sorted({*required, *(values[i] for i in indexes)})
