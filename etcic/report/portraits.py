"""What each state looks like: a typical moment's poses, picture or traces."""

from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from etcic.features import Normaliser
from etcic.features.anatomy import sample_frames
from etcic.report.camera import Camera, facing_turns
from etcic.report.display import playing_rate, telling_traces
from etcic.report.palette import state_rgb
from etcic.report.rig import find_rig
from etcic.report.sketch import INK, draw_trace
from etcic.report.typical import example_length, typical_moments
from etcic.result import Result

_GHOSTS = 9  # poses of the moment, drawn faintly to show its range
_ROUND, _ABOVE = np.radians([-35, 16])  # between front and side, so that movement either way shows
_FINENESS = 2  # Pillow's lines are jagged, so they are drawn larger and then reduced
_TRACES = 6


def draw_portraits(
    result: Result, normaliser: Normaliser, panels: dict[int, Any], pictures: dict[int, Image.Image]
) -> None:
    """Draw each state on its Pillow image. A video's states have their `pictures` already."""
    recording, rate = result.recording, playing_rate(result)
    found = typical_moments(result, example_length(rate), 1)
    spans = [np.arange(found[state][0].start, found[state][0].end) for state in panels]
    if pictures:
        for state, panel in panels.items():
            _fit_in(panel, pictures[state])
    elif rig := find_rig(recording, normaliser):
        _draw_poses(panels, Camera(rig, recording, rate), spans, example_length(rate) // 30)
    else:
        traces = telling_traces(result, _TRACES).values()
        for panel, rows in zip(panels.values(), spans, strict=True):
            width = max((panel.width - 8) * len(rows) // max(map(len, spans)), 1)
            for i, trace in enumerate(traces):
                lanes = i + 0.5 - np.clip(trace[rows] / 6, -0.5, 0.5)
                draw_trace(panel, 4, width, 4 + lanes * (panel.height - 8) / len(traces))


def _fit_in(panel: Image.Image, picture: Image.Image) -> None:
    picture.thumbnail(panel.size)
    panel.paste(picture, ((panel.width - picture.width) // 2, (panel.height - picture.height) // 2))


def _draw_poses(
    panels: dict[int, Image.Image], camera: Camera, spans: list[np.ndarray], stride: int
) -> None:
    figure = camera.rig.figure
    (turn,) = facing_turns([camera.stance], figure)
    poses = []
    for shot in camera.film([rows[::stride] for rows in spans], stride):
        fullest = np.flatnonzero(shot.is_lost.sum(axis=1) == shot.is_lost.sum(axis=1).min())
        rows = [*sample_frames(np.arange(len(shot.points)), _GHOSTS), fullest[len(fullest) // 2]]
        poses.append(_flatten(shot.points[rows], turn))
    typical = np.vstack([own[-1] for own in poses])
    for (state, panel), own in zip(panels.items(), poses, strict=True):
        # One scale for all the states, unless it is the room between bodies that sets it.
        framed = own[-1] if max(figure.owners) else typical
        low, high = np.nan_to_num([np.fmin.reduce(framed), np.fmax.reduce(framed)])
        size = _FINENESS * np.array(panel.size)
        scale = 0.88 * (size / np.maximum(high - low, 0.1)).min()
        pixels = np.clip(size / 2 + scale * (own - (low + high) / 2), -size, 2 * size)
        large = Image.new("RGB", tuple(size.tolist()), "white")
        pen, tint = ImageDraw.Draw(large), tuple((state_rgb(state) // 2 + 128).tolist())
        for i, pose in enumerate(pixels, 1):
            is_ghost = i < len(pixels)
            lines = pose[np.array(figure.links, int)].reshape(-1, 4)
            for line in lines[np.isfinite(lines).all(axis=1)].tolist():
                pen.line(line, tint if is_ghost else INK, 2 if is_ghost else 3)
        for point in pixels[-1][np.isfinite(pixels[-1]).all(axis=1)].tolist():
            pen.circle(point, 3, INK)
        panel.paste(large.reduce(_FINENESS))


def _flatten(points: np.ndarray, turn: float) -> np.ndarray:
    """As on a screen, whose rows count downwards."""
    if points.shape[2] == 2:
        ground = points @ [1, 1j] * np.exp(1j * turn)
        return np.dstack([ground.real, -ground.imag])
    ground = points[..., :2] @ [1, 1j] * np.exp(1j * (turn + _ROUND))
    return np.dstack([ground.real, -ground.imag * np.sin(_ABOVE) - points[..., 2] * np.cos(_ABOVE)])
