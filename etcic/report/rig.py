"""A recording as a figure that can be drawn: its points, their links and the body's own axes."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from etcic.features import Normaliser
from etcic.features.anatomy import guess_up, sample_frames
from etcic.features.bodies import fit_bodies, unnamed_points
from etcic.features.body import Body
from etcic.features.build import Build
from etcic.recording import Recording
from etcic.report.links import Links, guess_links, mirror_pairs, own_links

_SAMPLE = 150  # frames from which a figure's size, floor and habits are taken


@dataclass
class Figure:
    """What a drawing needs besides the poses.

    Attributes
    ----------
    owners : list of int
        The body that each point is on.
    is_left : list of bool
        Which points are named as the left one of a pair.
    has_own_links : bool
        Whether the links are the file's, and not a guess.
    has_own_points : bool
        False if only the drawing, and not the model, takes unnamed columns for points.
    """

    names: list[str]
    owners: list[int]
    is_left: list[bool]
    links: Links
    n_axes: int
    has_own_links: bool
    has_own_points: bool = True


@dataclass
class Rig:
    """A figure, and the way from a recording's frames to its points.

    `coordinates` gives the points (frames, points, axes) of some frames, at the size of `bodies`,
    with any third axis along the vertical.
    """

    figure: Figure
    bodies: list[Body]
    coordinates: Callable[[np.ndarray], np.ndarray]


def find_rig(recording: Recording, normaliser: Normaliser) -> Rig | None:
    """None unless the recording is of a skeleton, or of points that make a body."""
    if recording.skeleton is not None:
        return _of_joints(recording, normaliser) if recording.skeleton.bones else None
    if normaliser.bodies:
        return _of_points(recording, normaliser.columns, normaliser.bodies, normaliser.build)
    if recording.kind in ("video", "signals"):
        return None
    # The model took the columns as they are, but a figure may still show them best.
    sample = recording.values[sample_rows(recording)]
    made_up = unnamed_points([sample], recording.columns)
    names, is_sure = made_up or recording.columns, bool(made_up) or recording.kind == "points"
    found = fit_bodies([sample], names, None, False, is_sure)
    if rig := _of_points(recording, recording.columns, found.bodies, found.build):
        rig.figure.has_own_points = not made_up
    return rig


def sample_rows(recording: Recording) -> np.ndarray:
    """Some frames, spread over those in which anything is observed."""
    rows = sample_frames(np.arange(len(recording.values)), 20 * _SAMPLE)
    is_seen = np.isfinite(recording.values[rows]).any(axis=1)
    return sample_frames(rows[is_seen] if is_seen.any() else rows, _SAMPLE)


def _of_joints(recording: Recording, normaliser: Normaliser) -> Rig:
    skeleton = recording.skeleton
    assert skeleton is not None
    sample = skeleton.positions(recording.values[sample_rows(recording)])
    roll = 2 - (normaliser.root.up if normaliser.root else guess_up([sample], 1))

    def coordinates(rows: np.ndarray) -> np.ndarray:
        return np.roll(skeleton.positions(recording.values[rows]), roll, axis=2)

    names = [joint.name for joint in skeleton.joints]
    columns = np.arange(sample[0].size).reshape(-1, 3).tolist()
    body = Body.fit(np.roll(sample, roll, axis=2), names, columns, turns=True)
    figure = Figure(names, [0] * len(names), _lefts(names), skeleton.bones, 3, True)
    return Rig(figure, [body], coordinates)


def _of_points(
    recording: Recording, columns: list[str], bodies: list[Body], build: Build | None
) -> Rig | None:
    if build is None:  # no body, or a lone point
        return None
    own = {name: i for i, name in enumerate(recording.columns)}
    places = np.array([own.get(name, -1) for name in columns])

    def points(rows: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        return np.where(wanted >= 0, recording.values[rows][:, wanted], np.nan)

    factor, roll = build.compare(points(sample_rows(recording), places[build.columns]))
    wanted = np.roll(places[np.vstack([body.columns for body in bodies])], roll, axis=1)
    figure = Figure([], [], [], [], wanted.shape[1], True)
    for owner, body in enumerate(bodies):
        links = own_links(body.names, recording.links)
        figure.has_own_links &= bool(links)
        first = len(figure.names)
        figure.links += [(first + a, first + b) for a, b in links or _guess(body, bodies[0], build)]
        figure.names += body.names
        figure.owners += [owner] * len(body.names)
        figure.is_left += _lefts(body.names)
    return Rig(figure, bodies, lambda rows: factor * points(rows, wanted))


def _guess(body: Body, measured: Body, build: Build) -> Links:
    """Links from the model alone, so that every recording has the same."""
    parts = [[name.rpartition(":")[2] for name in each.names] for each in (body, measured)]
    if parts[0] == parts[1]:
        lengths = np.array(build.lengths)
        return guess_links(body.names, lengths, lengths * build.slack)
    template = np.array(body.template)
    lengths = np.linalg.norm(template[:, None] - template, axis=2)
    return guess_links(body.names, lengths, 0 * lengths)


def _lefts(names: list[str]) -> list[bool]:
    lefts = {left for left, _, _ in mirror_pairs(names)}
    return [i in lefts for i in range(len(names))]
