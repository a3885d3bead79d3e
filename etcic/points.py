"""What columns' names say: which are the axes of one point or sensor, and whose they are."""

import re

_LONGEST_NAME = 300  # the patterns take time in its square
_AXIS_LAST = re.compile(r"(?P<stem>.*?)[ _.:-]*(?P<axis>[xyz])(?: ?[(\[].*[)\]])?", re.I)
_AXIS_APART = re.compile(r"(?P<stem>.*?)[ _.:-]+(?P<axis>[xyz])(?: ?[(\[].*[)\]])?", re.I)
_AXIS_FIRST = re.compile(r"(?P<axis>[xyz])(?:[ _.:-]++|(?=\d+$))(?P<stem>[^(\[].*)", re.I)
_AXIS_INSIDE = re.compile(r"(?P<stem>.+)[ _.](?P<axis>[xyz])(?P<rest>[ _.-].+)", re.I)

# Whole words, so that "Maggie" is no magnetometer and "ankle" no angle.
_SENSORS = {
    "motion": r"gyr[os]?|gyroscope|vel|velocity|speed|force|moment|torque|[gvwfm]|counts?"
    r"|free|freeacc|linear|lin|linacc|user|dv|dq|omega",
    "orientation": r"rot|rotation|ang|angles?|angular|quat|quaternion|euler|ori|orient"
    r"|orientation|q",
    "field": r"acc|accel|acceleration|accelerometer|a|mag|magn|magnet|magnetic|magnetometer|grav"
    r"|gravity|imu",
}
_SENSOR_UNITS = {"field": r"[(\[](?:m?g|m/\(?s\^?[2²]\)?|[uµ]t)[)\]]", "motion": r"/s|dps\b"}


def words(name: str) -> str:
    """A name in lower case, with single spaces between its words."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z\d])(?=[A-Z])", " ", name).lower()))


def split_axis(name: str) -> tuple[str, str] | None:
    """The point and axis in a name such as "nose_x", "lhx", "x3" or "pos_x_mm"."""
    if len(name) > _LONGEST_NAME:
        return None
    for pattern in (_AXIS_APART, _AXIS_FIRST, _AXIS_INSIDE, _AXIS_LAST):
        if match := pattern.fullmatch(name):
            return match["stem"] + match.groupdict().get("rest", ""), match["axis"].lower()
    return None


def find_axes(columns: list[str]) -> dict[str, list[int]]:
    """The x, y and perhaps z column of everything that has them, flat and solid alike."""
    found: dict[str, dict[str, int]] = {}
    for i, name in enumerate(columns):
        if split := split_axis(name):
            found.setdefault(split[0], {})[split[1]] = i
    return {
        stem: [axes[axis] for axis in "xyz" if axis in axes]
        for stem, axes in found.items()
        if {"x", "y"} <= axes.keys()
    }


def find_points(columns: list[str]) -> dict[str, list[int]]:
    """Each point's columns: x, y and z for all the points, or x and y if most have no z."""
    points = find_axes(columns)
    solid = {point: axes for point, axes in points.items() if len(axes) == 3}
    return solid if 2 * len(solid) >= len(points) else {p: axes[:2] for p, axes in points.items()}


def sensor_kind(column: str) -> str | None:
    """What an axis measures, if its name says that it is no position.

    "field" is gravity or magnetism, which is never zero; "motion" is zero at rest; and
    "orientation" is an angle or part of a quaternion.
    """
    stem = (split_axis(column) or (column,))[0].rpartition(":")[2]
    # A lone letter is a sensor only as in "ax" or "g1_x", not as in "marker_a_x".
    own = re.findall(r"[^\W\d]+", words(stem))
    own = own if len(own) == 1 else [word for word in own if len(word) > 1]
    for kind, pattern in _SENSORS.items():
        if any(re.fullmatch(pattern, word) for word in own):
            return kind
    return next((k for k, unit in _SENSOR_UNITS.items() if re.search(unit, column, re.I)), None)


def subject_of(marker: str) -> str:
    """The "Ann" of "Ann:LASI"; empty if the name has no such prefix."""
    return marker.rpartition(":")[0]
