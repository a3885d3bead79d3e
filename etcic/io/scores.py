"""Trackers' confidences: which column speaks for which point, and the gaps that it makes."""

import re
from typing import NamedTuple

import numpy as np

from etcic.io.table import Table, is_numeric
from etcic.points import find_axes, sensor_kind, words
from etcic.recording import point_columns

USUAL_CUTOFF = 0.6  # DeepLabCut's
_CONFIDENCE = re.compile(
    r"likelihood|lik|confidence|conf|scores?|visibility|visible|vis|presence|prob|probability"
    r"|certainty|reliability"
)
_QUALITY = re.compile(r"(?:\w+ )*(?:error|err|residual|ncams|quality)")  # no scale to cut at
_UNIT = re.compile(r" (?:px|pixels?|[mc]?m|norm|coord|pos)$")
_SLEAP = {"instance.score", "track", "frame_idx"}
_MEASURE = re.compile(r"[wrdh]|speed|vel\w*|acc\w*|angle|theta|dist\w*|depth|radius|size|area")


class Score(NamedTuple):
    """A column that rates a point: the point's columns, and the cut-off unless one is given."""

    axes: list[str]
    cutoff: float | None = USUAL_CUTOFF
    can_mask: bool = True


def find_scores(table: Table) -> dict[str, Score]:
    """The columns that are named after a point and rate it."""
    columns = table.columns
    points = {words(stem): [columns[i] for i in own] for stem, own in find_axes(columns).items()}
    points |= {_UNIT.sub("", point): axes for point, axes in points.items()}
    taken = {name for axes in points.values() for name in axes}
    by_tag: dict[str, dict[str, list[str]]] = {}
    for name in columns if points else []:
        if name not in taken and is_numeric(table.data[name]) and (found := _owner(name, points)):
            by_tag.setdefault(found[1], {})[name] = points[found[0]]
    scores: dict[str, Score] = {}
    for tag, rated in by_tag.items():
        if _QUALITY.fullmatch(tag):
            scores |= {name: Score(axes, can_mask=False) for name, axes in rated.items()}
        elif _CONFIDENCE.fullmatch(tag) or _rates_points(
            table, tag, rated, len({axes[0] for axes in points.values()})
        ):
            for name, axes in rated.items():
                # SLEAP marks its own gaps, and its score is no probability.
                is_sleap = name.endswith(".score") and not _SLEAP.isdisjoint(columns)
                scores[name] = Score(axes, None if is_sleap else USUAL_CUTOFF)
    return scores


def _owner(name: str, points: dict[str, list[str]]) -> tuple[str, str] | None:
    """The point that starts or ends a name, and the rest of the name."""
    parts = re.sub(r"^([a-z]+)(\d+)$", r"\1 \2", words(name[:300])).split()
    for size in range(len(parts) - 1, -1, -1):
        cut = len(parts) - size
        for point, tag in ((parts[:size], parts[size:]), (parts[cut:], parts[:cut])):
            if " ".join(point) in points:
                return " ".join(point), " ".join(tag)
    return (name[:-1].lower(), name[-1].lower()) if name[:-1].lower() in points else None


def _rates_points(table: Table, tag: str, rated: dict[str, list[str]], n_points: int) -> bool:
    """Whether columns under an unknown word, one for every point, behave as confidences."""
    first = next(iter(rated.values()))[0]
    is_plausible = tag in ("p", "c") or (n_points > 1 and not _MEASURE.fullmatch(tag))
    if len(rated) < n_points or not is_plausible or (sensor_kind(first) and tag not in ("p", "c")):
        return False
    values = table.floats(list(rated))
    seen = values[np.isfinite(values)]
    is_share = seen.size > 0 and seen.min() >= 0 and seen.max() <= 1
    return bool(is_share and (tag in ("p", "c") or np.quantile(seen, 0.75) > USUAL_CUTOFF))


def name_unnamed_scores(table: Table) -> None:
    """Rename the last number of an array's points, if it is the confidence that trackers put there.

    A fourth is one if it lies between 0 and 1 and is no quaternion's. A third must also follow
    coordinates in pixels, and jump about where a height or depth would glide.
    """
    if table.point_size not in (3, 4):
        return
    own = [name for name in table.columns if name not in table.companions]
    values = table.floats(own).reshape(len(table.data), -1, table.point_size)
    stems = [f"point{i + 1}" for i in range(values.shape[1])]
    flat, last = values[..., :2], values[..., -1]
    seen = last[np.isfinite(last)]
    if seen.size < 2 or seen.min() < 0 or seen.max() > 1 or np.quantile(seen, 0.9) < USUAL_CUTOFF:
        return
    if table.point_size == 4:
        is_score = np.mean(abs(np.linalg.norm(values, axis=2) - 1) > 0.05) > 0.1
    else:
        size = np.fmax.reduce(flat, axis=1) - np.fmin.reduce(flat, axis=1) if stems[1:] else flat
        steps = np.nan_to_num(abs(np.diff(last, axis=0)))
        is_erratic = steps.max(initial=0) > 0.3 or steps.sum() >= 0.5 * seen.std() * steps.size
        is_score = np.mean(abs(size) > 5) > 0.1 and is_erratic
    if is_score:
        names = point_columns(stems, [*"xyz"[: table.point_size - 1], "confidence"])
        table.data = table.data.rename(columns=dict(zip(own, names, strict=True)))
        table.notes.append(
            "the last number of each point is taken for its confidence; else give `keep=*`"
        )


def mask_doubtful(
    values: np.ndarray, features: list[str], table: Table, used: list[str], cutoff: float | None
) -> list[str]:
    """Blank the points in `values` that the confidence columns `used` doubt. Returns notes."""
    scores = {n: score for n, score in find_scores(table).items() if n in used and score.can_mask}
    levels = table.floats(list(scores))
    highest = np.fmax.reduce(levels, axis=None, initial=0)
    if scores and highest == 0 and cutoff is None:
        return ["every confidence is 0 or empty, so none is used"]
    place = {name: i for i, name in enumerate(features)}
    limits = set()
    for score, level in zip(scores.values(), levels.T, strict=True):
        if limit := score.cutoff if cutoff is None else cutoff:
            limit *= 100 if 5 < highest <= 100 and limit <= 1 else 1  # in percent
            axes = [place[name] for name in score.axes if name in place]
            values[np.flatnonzero(level < limit)[:, None], axes] = np.nan
            limits.add(limit)
    if cutoff and not limits:
        return ["no point has a confidence, so `min_confidence` changes nothing"]
    return [f"points with confidence below {limit:g} are gaps" for limit in limits]
