"""The two sides of a refuted claim, placed on a small canvas."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from checker.ir.results import Plot

LEFT, RIGHT, TOP, BOTTOM = 52, 292, 8, 108
_SPREAD = 10


@dataclass(frozen=True)
class Drawing:
    lhs: str  # SVG path data
    rhs: str
    at: float
    x_range: tuple[str, str]
    y_range: tuple[str, str]


def draw_plot(plot: Plot) -> Drawing | None:
    """Return the SVG geometry of `plot`, or None if it has fewer than two points or an empty range."""
    heights = [y for y in (*plot.lhs, *plot.rhs) if y is not None and math.isfinite(y)]
    if len(heights) < 2 or len(plot.xs) < 2:
        return None
    # Near a pole the sides dwarf the gap that the plot is there to show, so those points are left out.
    limit = _SPREAD * sorted(map(abs, heights))[3 * len(heights) // 4] or math.inf
    lhs, rhs = ([y if y is not None and abs(y) <= limit else None for y in side] for side in (plot.lhs, plot.rhs))
    heights = [y for y in heights if abs(y) <= limit]
    x_low, x_high, y_low, y_high = min(plot.xs), max(plot.xs), min(heights), max(heights)
    if not (0 < x_high - x_low < math.inf and 0 < y_high - y_low < math.inf):
        return None

    def scale_x(x: float) -> float:
        return round(LEFT + (x - x_low) / (x_high - x_low) * (RIGHT - LEFT), 1)

    def scale_y(y: float) -> float:
        return round(BOTTOM - (y - y_low) / (y_high - y_low) * (BOTTOM - TOP), 1)

    xs = [scale_x(x) for x in plot.xs]
    return Drawing(
        _build_path(xs, lhs, scale_y),
        _build_path(xs, rhs, scale_y),
        scale_x(plot.at),
        _format_range(x_low, x_high),
        _format_range(y_low, y_high),
    )


def _format_range(low: float, high: float) -> tuple[str, str]:
    """Return the axis labels for `low` and `high`. A value within a pixel of 0 is shown as 0."""
    first, last = (f"{end if abs(end) > (high - low) / 200 else 0:.3g}".replace("e+", "e") for end in (low, high))
    return first, last


def _build_path(xs: Sequence[float], ys: Sequence[float | None], scale_y: Callable[[float], float]) -> str:
    """The line is broken where the side is undefined; `h0` leaves a dot for a point that stands alone."""
    path, joined = "", False
    for x, y in zip(xs, ys, strict=True):
        if y is None or not math.isfinite(y):
            joined = False
        else:
            path += f"L{x:g} {scale_y(y):g}" if joined else f"M{x:g} {scale_y(y):g}h0"
            joined = True
    return path
