"""Pictures of the data themselves: skeletons and video frames. They need the data to be drawn."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from data_prep import datasets, sources
from data_prep.corruptions.parts import joint
from data_prep.loaders.mocap import FRAME_STEP, JOINTS
from data_prep.loaders.weiz_video import ACTIONS, PEOPLE
from etcic.io import read
from etcic.labels import segments
from etcic.metrics import match_labels
from etcic.report.ribbon import draw_ribbon, state_colour
from etcic.skeleton import Skeleton
from experiments.style import PAGE_WIDTH

_TEXT = 8
_SEEN, _MISSING = "0.15", "#E69F00"
# Frames of Mocap trial 86_01, at 30 a second.
_POSES = {"walk": 60, "jump": 249, "punch": 545, "kick": 837}
_FRAMES_PER_ACTION = 4
_WRONG_SHOWN = 8


def skeletons() -> Figure:
    """Figure 3a: a complete pose, and poses with the one to three joints that a mask removed."""
    sources.fetch("mocap/86.asf")  # The reader finds it beside the motion.
    recording = read(sources.fetch("mocap/86_01.amc"))
    skeleton = recording.skeleton
    assert skeleton is not None
    poses = skeleton.positions(recording.values[::FRAME_STEP][list(_POSES.values())])
    sequence = datasets.load("mocap")[0]

    figure = Figure(figsize=(PAGE_WIDTH, 3), layout="constrained")
    panels = figure.subplots(1, len(_POSES), sharex=True, sharey=True)
    for count, (action, frame) in enumerate(_POSES.items()):
        values = joint(sequence, np.random.default_rng(count), count) if count else sequence.values
        groups = np.unique(sequence.groups[np.isnan(values[frame])])
        missing = [list(JOINTS)[group] for group in groups]
        _draw_pose(panels[count], skeleton, poses[count], missing)
        heading = f"{count} joint{'s' * (count > 1)} missing" if count else "complete"
        panels[count].set_title(f"{action}: {heading}", fontsize=_TEXT + 1)
        panels[count].set_xlabel(", ".join(missing), fontsize=_TEXT)
    figure.legend(
        panels[-1].collections,
        ["observed", "bone turned by a missing joint"],
        loc="outside lower center",
        ncols=2,
        frameon=False,
        fontsize=_TEXT,
    )
    return figure


def action_frames() -> Figure:
    """Figure 5: silhouettes of each action of the Weizmann person ido, with time running down."""
    sequence = datasets.load("weiz_video")[PEOPLE.index("ido")]
    assert sequence.pixels is not None
    figure = Figure(figsize=(PAGE_WIDTH, 3.9), layout="constrained")
    grid = figure.subplots(_FRAMES_PER_ACTION, len(ACTIONS))
    for column, (start, end, action) in zip(grid.T, segments(sequence.labels), strict=True):
        # Half a clip, since a whole one is about as many cycles as there are rows.
        frames = np.linspace(start, (start + end) // 2, _FRAMES_PER_ACTION, dtype=int)
        for axes, frame in zip(column, frames, strict=True):
            _draw_frame(axes, sequence.pixels[frame], action)
            axes.set_xlabel(str(frame), fontsize=_TEXT - 2, labelpad=1)
        column[0].set_title(ACTIONS[action], fontsize=_TEXT + 1)
    return figure


def wrong_frames(sequence_name: str, found_labels: np.ndarray) -> Figure:
    """Figure 7: the longest wrong stretches of a `weiz` sequence, and what they were taken for.

    `weiz` holds features only, so the pictures are the silhouettes of the same frames.
    """
    index = datasets.load("weiz").names.index(sequence_name)
    sequence = datasets.load("weiz_video")[index]
    assert sequence.pixels is not None
    truth = sequence.labels
    found = match_labels(truth, np.asarray(found_labels))
    frames = _middles_of_mistakes(truth, found)

    figure = Figure(figsize=(PAGE_WIDTH, 3.7 if len(frames) else 1.4), layout="constrained")
    grid = figure.add_gridspec(3 if len(frames) else 1, max(len(frames), 1))
    ribbons = figure.add_subplot(grid[0, :])
    _draw_mistakes(ribbons, truth, found, frames)
    ribbons.set_title(
        f"{PEOPLE[index]}: {np.count_nonzero(truth != found)} of {len(truth)} frames wrong",
        fontsize=_TEXT + 1,
    )
    for column, frame in enumerate(frames):
        wrong, typical = figure.add_subplot(grid[1, column]), figure.add_subplot(grid[2, column])
        _draw_frame(wrong, sequence.pixels[frame], truth[frame])
        wrong.set_title(f"{frame}: {ACTIONS[truth[frame]]}", fontsize=_TEXT)
        members = np.flatnonzero(truth == found[frame])
        if len(members):
            distances = np.square(sequence.values[members] - sequence.values[frame]).sum(axis=1)
            _draw_frame(typical, sequence.pixels[members[distances.argmin()]], found[frame])
            typical.set_title(f"as {ACTIONS[found[frame]]}", fontsize=_TEXT)
        else:  # A spare cluster stands for no action.
            typical.set_axis_off()
        if column == 0:
            wrong.set_ylabel("wrong frame", fontsize=_TEXT)
            typical.set_ylabel("clustered as\n(nearest frame)", fontsize=_TEXT)
    return figure


def _middles_of_mistakes(truth: np.ndarray, found: np.ndarray) -> np.ndarray:
    """The middle frames, in order, of the longest runs of one action taken for one other."""
    starts, ends, _ = segments(truth * (found.max() + 1) + found).T
    longest = np.argsort(starts - ends, kind="stable")
    middles = (starts + ends)[longest] // 2
    return np.sort(middles[truth[middles] != found[middles]][:_WRONG_SHOWN])


def _draw_mistakes(axes: Axes, truth: np.ndarray, found: np.ndarray, shown: np.ndarray) -> None:
    draw_ribbon(axes, truth, row=2)
    draw_ribbon(axes, found, row=1)
    for start, end, action in segments(truth):
        axes.text((start + end) / 2, 2, ACTIONS[action], ha="center", va="center", size=_TEXT - 1)
    wrong = [(start, end - start) for start, end, bad in segments(1 * (truth != found)) if bad]
    axes.broken_barh(wrong, (0, 0.4), color=_SEEN, linewidth=0)
    axes.plot(shown + 0.5, np.full(len(shown), -0.25), "^", color=_SEEN, markersize=3)
    axes.set_yticks([2, 1, 0.2], ["truth", "found", "wrong"])
    axes.set_ylim(-0.55, 2.45)
    axes.set_xlabel("frame", fontsize=_TEXT, labelpad=0)
    axes.tick_params(labelsize=_TEXT, left=False)
    axes.spines[["left", "top", "right"]].set_visible(False)


def _draw_frame(axes: Axes, pixels: np.ndarray, action: int) -> None:
    axes.imshow(pixels, cmap="gray_r", vmin=0, vmax=255, interpolation="none")
    axes.set(xticks=[], yticks=[])
    axes.spines[:].set(color=state_colour(action), linewidth=1.2)


def _draw_pose(axes: Axes, skeleton: Skeleton, pose: np.ndarray, missing: list[str]) -> None:
    """Draw (joints, 3) positions, with y up, seen halfway between the front and the side."""
    names = [each.name for each in skeleton.joints]
    hips = pose[names.index("lhipjoint")] - pose[names.index("rhipjoint")]
    heading = np.arctan2(hips[2], hips[0]) - np.pi / 4
    across = (pose - pose[0]) @ [np.cos(heading), 0, np.sin(heading)]
    points = np.column_stack([across, pose[:, 1]])

    # An ASF joint bears the name of the bone that it turns, and lies at that bone's start.
    bones = points[np.array(skeleton.bones)]
    lost = np.array([names[child] in missing for _, child in skeleton.bones])
    axes.add_collection(LineCollection(list(bones[~lost]), colors=_SEEN, linewidths=1.3))
    axes.add_collection(LineCollection(list(bones[lost]), colors=_MISSING, linewidths=4, zorder=3))
    axes.plot(*points.T, "o", markersize=2.2, color=_SEEN)
    axes.plot(*bones[lost, 0].T, "X", color=_SEEN, markerfacecolor="white", zorder=4)
    axes.set(xticks=[], yticks=[], aspect="equal", frame_on=False)
