"""Which columns are the coordinates of points, and whose points they are."""

import re

COORDINATE = re.compile(r"(.*?)[ _.:-]*([xyz])(?: ?[(\[].*[)\]])?", re.I)
_LEADING_COORDINATE = re.compile(r"([xyz])(?:[ _.:-]+(.+)|(\d+))", re.I)


def find_points(columns: list[str]) -> dict[str, list[int]]:
    """Each point's x, y and perhaps z column, from names such as "nose_x", "lhx" or "x3"."""
    found: dict[str, dict[str, int]] = {}
    for i, name in enumerate(columns):
        if match := COORDINATE.fullmatch(name):
            found.setdefault(match[1], {})[match[2].lower()] = i
        elif match := _LEADING_COORDINATE.fullmatch(name):
            found.setdefault(match[2] or match[3], {})[match[1].lower()] = i
    flat = {point: axes for point, axes in found.items() if {"x", "y"} <= axes.keys()}
    solid = {point: axes for point, axes in flat.items() if "z" in axes}
    points = solid if 2 * len(solid) >= len(flat) else flat
    wanted = "xyz" if points is solid else "xy"
    return {point: [axes[axis] for axis in wanted] for point, axes in points.items()}


def subject_of(marker: str) -> str:
    """The "Ann" of "Ann:LASI"; empty if the name has no such prefix."""
    return marker.rpartition(":")[0]
