"""Choosing, applying, undoing and saving a normalisation of pose."""

import re
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from etcic.errors import listing
from etcic.features.anatomy import (
    counts_downwards,
    find_body,
    gather,
    guess_up,
    is_body_like,
    sample_frames,
)
from etcic.features.angles import Angle, wrapping_turn
from etcic.features.body import Body
from etcic.features.rotations import BallJoint, Root
from etcic.gaps import interpolate
from etcic.points import find_points
from etcic.recording import Recording, distinct

# Channels that come in x, y and z but are not places.
_SENSOR = re.compile(
    r"acc|gyr|mag|grav|vel(?:oc|[^a-z]|[xyz]$)|force|moment|torque|rot|ang(?:l|u|[^a-z])|quat|euler"
    r"|orient|imu|/s|\(g\)|^[agmqvw]\d*[ _.-]?[xyz]\d*$",
    re.I,
)


@dataclass
class Normaliser:
    """Turns a recording's columns into features. With only `columns`, it changes nothing.

    It is fitted once and saved with the model, so that every recording is treated alike.

    Attributes
    ----------
    body, root, balls, angles
        The parts that replace some columns by others.
    left_out : list of int
        Columns of landmarks and props, which would give away where the body is.
    notes : list of str
        What it does, for the user.
    """

    columns: list[str]
    body: Body | None = None
    root: Root | None = None
    balls: list[BallJoint] = field(default_factory=list)
    angles: list[Angle] = field(default_factory=list)
    left_out: list[int] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @classmethod
    def fit(cls, recordings: list[Recording], up: str | None = None) -> "Normaliser":
        """Fit to recordings with the same columns. `up`, if known, is "x", "y", "-y" or "z"."""
        first = recordings[0]
        normaliser = cls(first.columns)
        if first.kind == "video":
            return normaliser
        arrays = [recording.values for recording in recordings]
        if first.skeleton is not None:
            turns = normaliser._fit_skeleton(first, [sample_frames(x, 2000) for x in arrays], up)
        else:
            if first.kind != "signals":
                normaliser._fit_body(arrays, up, is_sure=first.kind == "points" or up is not None)
            turns = {}
        for i in normaliser._untouched():
            column = np.concatenate([values[:, i] for values in arrays])
            if turn := turns.get(i) or (first.kind != "points" and wrapping_turn(column)):
                angle = Angle.fit(column, first.columns[i], i, turn)
                normaliser.angles.append(angle)
        if normaliser.angles and not turns:
            normaliser.notes.append(f"unwrapped: {listing(a.name for a in normaliser.angles)}")
        return normaliser

    @classmethod
    def from_dict(cls, state: dict[str, Any]) -> "Normaliser":
        """The inverse of `to_dict`."""
        parts: dict[str, Any] = {
            "body": state["body"] and Body(**state["body"]),
            "root": state["root"] and Root(**state["root"]),
            "balls": [BallJoint(**ball) for ball in state["balls"]],
            "angles": [Angle(**angle) for angle in state["angles"]],
        }
        return cls(**state | parts)

    def to_dict(self) -> dict[str, Any]:
        """The whole state, as JSON can hold it."""
        return asdict(self)

    @property
    def feature_names(self) -> list[str]:
        """The names of the columns of `features`."""
        names = [name for part in self._parts() for name in part.feature_names]
        return distinct(names + [self.columns[i] for i in self._untouched()])

    def features(self, values: np.ndarray) -> np.ndarray:
        """What the model sees of `values` (frames, columns)."""
        if not self._parts():
            return values
        parts = [part.features(values) for part in self._parts()]
        return np.column_stack([*parts, values[:, self._untouched()]])

    def fill(self, values: np.ndarray, completed: np.ndarray) -> np.ndarray:
        """`values` with their gaps filled from `completed`, which is `features` without gaps.

        What the features do not describe is interpolated. A column never observed stays empty.
        """
        guess = np.full_like(values, np.nan)
        start = 0
        for part in self._parts():
            end = start + len(part.feature_names)
            if isinstance(part, Body | Angle):
                guess[:, np.ravel(part.columns)] = part.restore(completed[:, start:end], values)
            start = end
        guess[:, self._untouched()] = completed[:, start:]
        return interpolate(np.where(np.isnan(values), guess, values))

    def _parts(self) -> list[Body | Root | BallJoint | Angle]:
        parts = (self.body, self.root, *self.balls, *self.angles)
        return [part for part in parts if part is not None]

    def _untouched(self) -> list[int]:
        used = {i for part in self._parts() for i in np.ravel(part.columns).tolist()}
        return sorted(set(range(len(self.columns))).difference(used, self.left_out))

    def _fit_skeleton(
        self, recording: Recording, samples: list[np.ndarray], up: str | None
    ) -> dict[int, float]:
        """Returns the full turn of each column of angles."""
        skeleton = recording.skeleton
        assert skeleton is not None
        root = next((joint for joint in skeleton.joints if joint.turns), skeleton.joints[0])
        above = skeleton.joints[: [joint is root for joint in skeleton.joints].index(True) + 1]
        if root.turns:
            if up is None and skeleton.bones:
                up = "xyz"[guess_up(list(map(skeleton.positions, samples)), 1)]
            up = up or "y"
            shifts = [shift for joint in above for shift in joint.shifts]
            self.root = Root(shifts, root.turns, skeleton.full_turn, "xyz".index(up[-1]))
            self.notes.append(f"position and heading taken out, with {up} up")
        pooled = np.vstack(samples)
        for joint in skeleton.joints[len(above) :]:
            if ball := BallJoint.fit(pooled, joint, skeleton.full_turn):
                self.balls.append(ball)
        lengths = {column for joint in skeleton.joints for _, column in joint.shifts}
        return {i: skeleton.full_turn for i in range(len(self.columns)) if i not in lengths}

    def _fit_body(self, arrays: list[np.ndarray], up: str | None, is_sure: bool) -> None:
        found = {
            name: axes
            for name, axes in find_points(self.columns).items()
            if is_sure or not _SENSOR.search(self.columns[axes[0]])
        }
        if len(found) < (1 if is_sure else 3):
            return
        columns = np.array(list(found.values()))
        points = [sample_frames(gather(values, columns.tolist()), 2000).copy() for values in arrays]
        is_body = find_body(points, list(found))
        points = [each[:, is_body] for each in points]
        if not is_body.any() or not (is_sure or is_body_like(sample_frames(np.vstack(points)))):
            self.notes.append("position kept: the points do not move as a body; if one, give `up`")
            return
        is_solid = columns.shape[1] == 3
        if is_solid:
            if up is None:
                up = "xyz"[guess_up(points, 2)]
                if up == "y" and counts_downwards(np.vstack(points)[..., 1]):
                    up = "-y"
            shift = 2 - "xyz".index(up[-1])
            columns = np.roll(columns, shift, axis=1)
            points = [np.roll(each, shift, axis=2) for each in points]
        names = [name for name, kept in zip(found, is_body, strict=True) if kept]
        turns = is_solid or up in (None, "z")  # a flat picture with an up is a view from the side
        self.body = Body.fit(np.vstack(points), names, columns[is_body].tolist(), turns)
        self.body.is_inverted = up == "-y"
        self.left_out = columns[~is_body].ravel().tolist()

        view = "seen from above" if up is None else f"with {up} up"
        self.notes.append(f"position {'and heading ' * self.body.turns}taken out, {view}")
        if self.left_out:
            others = (name for name in found if name not in names)
            self.notes.append(f"left out, as unseen or not on the body: {listing(others)}")
