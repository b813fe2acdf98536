"""Small SVG charts, drawn without Matplotlib so that generators stay quick in a browser."""

from dataclasses import dataclass, field
from html import escape
from typing import Any

import numpy as np

from .._utils.formatting import format_number
from .problem import Plot

WIDTH, HEIGHT = 340, 250  # of the data area, in pixels
LEFT_MARGIN, RIGHT_MARGIN, TOP_MARGIN, BOTTOM_MARGIN = 58, 18, 34, 46
TEXT_COLOR, GRID_COLOR, ZERO_LINE_COLOR = "#222222", "#d4d4d4", "#8a8a8a"
# Series differ in dashes and markers as well as in color, so they survive a monochrome printer.
COLORS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7")
DASH_PATTERNS = ("none", "9 4", "2 4", "10 3 2 3")
MARKER_PATHS = (
    "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0",
    "m-4-4h8v8h-8z",
    "m0-5.5l5.5 9.5h-11z",
    "m0-5.5l5.5 5.5l-5.5 5.5l-5.5-5.5z",
)


@dataclass
class Chart:
    """Each axis runs from its first tick to its last, and has a grid line at every tick."""

    x_label: str
    x_ticks: Any
    y_label: str
    y_ticks: Any
    _clipped: list[str] = field(default_factory=list)  # elements cut off at the axes
    _overlay: list[str] = field(default_factory=list)
    _legend_offset: float = 0

    def add_line(self, x: Any, y: Any, style: int = 0, label: str = "") -> None:
        stroke = (
            f'fill="none" stroke="{COLORS[style]}" stroke-width="2.2" '
            f'stroke-dasharray="{DASH_PATTERNS[style]}"'
        )
        self._clipped.append(f'<path d="M{" ".join(self._format_points(x, y))}" {stroke}/>')
        self._add_legend_entry(f'<path d="M{self._legend_offset} -18h28" {stroke}/>', label)

    def add_points(self, x: Any, y: Any, style: int = 0, label: str = "") -> None:
        def format_marker(point: str) -> str:
            return f'<path d="M{point}{MARKER_PATHS[style]}" fill="{COLORS[style]}"/>'

        self._overlay += map(format_marker, self._format_points(x, y))
        self._add_legend_entry(format_marker(f"{self._legend_offset + 22},-18"), label)

    def add_label(self, x: float, y: float, text: str) -> None:
        """Write `text` above and to the right of the point (x, y)."""
        left, top = self._to_pixels(x, y)
        position = f'x="{left + 6:.1f}" y="{top - 7:.1f}" font-weight="bold"'
        outline_attributes = 'stroke="white" stroke-width="3" paint-order="stroke"'
        self._overlay.append(f"<text {position} {outline_attributes}>{escape(text)}</text>")

    def to_plot(self, alt_text: str) -> Plot:
        width, height = LEFT_MARGIN + WIDTH + RIGHT_MARGIN, TOP_MARGIN + HEIGHT + BOTTOM_MARGIN
        svg = (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" role="img" aria-label="{escape(alt_text)}" '
            f'font-family="sans-serif" font-size="13" fill="{TEXT_COLOR}">'
            f'<rect width="{width}" height="{height}" fill="white"/>'
            f'<g transform="translate({LEFT_MARGIN} {TOP_MARGIN})">{self._format_axes()}'
            f'<svg width="{WIDTH}" height="{HEIGHT}" overflow="hidden">'
            f"{''.join(self._clipped)}</svg>{''.join(self._overlay)}</g></svg>"
        )
        return Plot(svg, alt_text)

    def _add_legend_entry(self, symbol: str, label: str) -> None:
        if label:
            text = f'<text x="{self._legend_offset + 33}" y="-14">{escape(label)}</text>'
            self._overlay += [symbol, text]
            self._legend_offset += 46 + 7 * len(label)

    def _to_pixels(self, x: Any, y: Any) -> tuple[Any, Any]:
        left = (np.asarray(x) - self.x_ticks[0]) / (self.x_ticks[-1] - self.x_ticks[0])
        top = (self.y_ticks[-1] - np.asarray(y)) / (self.y_ticks[-1] - self.y_ticks[0])
        return WIDTH * left, HEIGHT * top

    def _format_points(self, x: Any, y: Any) -> list[str]:
        x_pixels, y_pixels = self._to_pixels(x, y)
        return [f"{left:.1f},{top:.1f}" for left, top in zip(x_pixels.tolist(), y_pixels.tolist())]

    def _format_axes(self) -> str:
        x_pixels, y_pixels = self._to_pixels(self.x_ticks, self.y_ticks)
        grid = [f"M{left:.1f} 0v{HEIGHT}" for left in x_pixels]
        grid += [f"M0 {top:.1f}h{WIDTH}" for top in y_pixels]
        zero_lines = [line for line, tick in zip(grid, [*self.x_ticks, *self.y_ticks]) if not tick]
        x_labels = (
            f'<text x="{left:.1f}" y="{HEIGHT + 18}">{_format_tick(tick)}</text>'
            for left, tick in zip(x_pixels, self.x_ticks)
        )
        y_labels = (
            f'<text x="-8" y="{top + 4:.1f}">{_format_tick(tick)}</text>'
            for top, tick in zip(y_pixels, self.y_ticks)
        )
        return (
            f'<path d="{"".join(grid)}" stroke="{GRID_COLOR}"/>'
            f'<path d="{"".join(zero_lines)}" stroke="{ZERO_LINE_COLOR}"/>'
            f'<rect width="{WIDTH}" height="{HEIGHT}" fill="none" stroke="{TEXT_COLOR}"/>'
            f'<g text-anchor="end">{"".join(y_labels)}</g><g text-anchor="middle">'
            f'{"".join(x_labels)}<text x="{WIDTH / 2}" y="{HEIGHT + 38}">{escape(self.x_label)}'
            f'</text><text transform="translate(-42 {HEIGHT / 2}) rotate(-90)">'
            f"{escape(self.y_label)}</text></g>"
        )


def _format_tick(tick: float) -> str:
    return format_number(tick).replace("-", "−")
