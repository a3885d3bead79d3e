"""What each state looks like: a typical pose, a video frame, or its features' levels."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from scipy.sparse.csgraph import minimum_spanning_tree

from etcic.features import Normaliser
from etcic.features.anatomy import distances, guess_up, sample_frames
from etcic.features.body import Body
from etcic.features.rotations import Root
from etcic.gaps import quantiles
from etcic.report.display import standardise
from etcic.report.ribbon import state_colour
from etcic.result import Result

_GHOSTS = 8  # other poses of the state, drawn faintly to show its range
_VIEW = np.radians(50)  # between front and side, so that movement either way shows

Links = list[tuple[int, int]]


def draw_portraits(result: Result, normaliser: Normaliser, panels: dict[int, Axes]) -> None:
    """Draw each state in its panel."""
    members = [sample_frames(np.flatnonzero(result.labels == state)) for state in panels]
    scaled = standardise(result.features[np.concatenate(members)])
    parts = np.split(scaled, np.cumsum([len(frames) for frames in members])[:-1])
    typical = [frames[_most_typical(part)] for frames, part in zip(members, parts, strict=True)]
    for (state, axes), frame in zip(panels.items(), typical, strict=True):
        axes.set(xticks=[], yticks=[], xlabel=f"frame {result.recording.frame_numbers[frame]}")
        axes.set_title(f"state {state}: {np.mean(result.labels == state):.0%}", size=9)
        axes.spines[:].set(color=state_colour(state), linewidth=2.5)

    skeleton, body = result.recording.skeleton, normaliser.body
    if result.recording.kind == "video" and (source := result.recording.source):
        from etcic.video import grab_frames

        for axes, image in zip(panels.values(), grab_frames(source, typical), strict=True):
            axes.imshow(image)
    elif (skeleton and skeleton.bones) or (body and len(body.names) > 1):
        ghosts = [np.resize(sample_frames(frames, _GHOSTS), _GHOSTS) for frames in members]
        frames = np.column_stack([ghosts, typical]).ravel()
        poses, links = (
            _point_poses(result, body, frames)
            if body
            else _joint_poses(result, normaliser.root, frames)
        )
        _draw_poses(panels, poses.reshape(len(panels), _GHOSTS + 1, -1, 2), links)
    else:
        for (state, axes), part in zip(panels.items(), parts, strict=True):
            _draw_levels(axes, part, state)


def _most_typical(scaled: np.ndarray) -> int:
    """The frame nearest the mean, counting a gap as two standard deviations off."""
    mean = np.nansum(scaled, axis=0) / np.maximum(np.isfinite(scaled).sum(axis=0), 1)
    return int(np.nan_to_num((scaled - mean) ** 2, nan=4).sum(axis=1).argmin())


def _point_poses(result: Result, body: Body, frames: np.ndarray) -> tuple[np.ndarray, Links]:
    """Flat poses, and links between the points that stay closest together."""
    local = result.features[:, : np.size(body.columns)]
    usual, spread = distances(sample_frames(local, 200).reshape(-1, *np.shape(body.columns)))
    tree = minimum_spanning_tree(np.nan_to_num(usual + 3 * spread))
    poses = local[frames].reshape(-1, *np.shape(body.columns))
    if body.is_inverted and poses.shape[2] == 3:
        poses[..., 2] *= -1
    return _flatten(poses), list(zip(*tree.nonzero(), strict=True))


def _joint_poses(result: Result, root: Root | None, frames: np.ndarray) -> tuple[np.ndarray, Links]:
    """Flat poses of a skeleton, all facing one way."""
    skeleton = result.recording.skeleton
    assert skeleton is not None
    joints = skeleton.positions(result.recording.values[frames])
    up = root.up if root else guess_up([joints], 1)
    columns = np.roll(np.arange(joints[0].size).reshape(-1, 3), 2 - up, axis=1)
    values = joints.reshape(len(frames), -1)
    names = [joint.name for joint in skeleton.joints]
    body = Body.fit(values[:, columns], names, columns.tolist(), turns=True)
    return _flatten(body.features(values)[:, : columns.size].reshape(joints.shape)), skeleton.bones


def _flatten(poses: np.ndarray) -> np.ndarray:
    if poses.shape[2] == 2:
        return poses * [1, -1]  # rows of pixels count downwards
    return poses @ [[np.cos(_VIEW), 0], [np.sin(_VIEW), 0], [0, 1]]


def _draw_poses(panels: dict[int, Axes], poses: np.ndarray, links: Links) -> None:
    """`poses` is (states, ghosts + 1, points, 2), with the typical one last."""
    ends = np.array(links, dtype=int).reshape(-1, 2)
    extent = poses[:, -1].reshape(-1, 2)
    for (state, axes), own in zip(panels.items(), poses, strict=True):
        ghosts = own[:-1, ends].reshape(-1, 2, 2)
        faint = LineCollection(list(ghosts), color=state_colour(state), alpha=0.35, linewidth=0.9)
        axes.add_collection(faint, autolim=False)
        axes.add_collection(LineCollection(list(own[-1, ends]), color="0.1", linewidth=1.3))
        axes.plot(*own[-1].T, ".", color="0.1", markersize=3)
        axes.update_datalim(extent[np.isfinite(extent).all(axis=1)])  # one scale for all states
        axes.margins(0.12)
        axes.set_aspect("equal", adjustable="datalim")


def _draw_levels(axes: Axes, scaled: np.ndarray, state: int) -> None:
    """Each feature's median and its 10% to 90% range in this state, about the overall mean."""
    low, middle, high = quantiles(scaled, 0.1, 0.5, 0.9)
    places = np.arange(scaled.shape[1])
    width = min(8, 70 / len(places))
    axes.axhline(0, color="0.8", linewidth=0.8)
    axes.vlines(places, low, high, color=state_colour(state), linewidth=width)
    axes.plot(places, middle, ".", color="0.1", markersize=max(width / 2, 1))
    axes.set(xlim=(-1, len(places)), ylim=(-3.5, 3.5), xlabel="level of each feature")
