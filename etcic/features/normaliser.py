"""Choosing, applying and saving a normalisation of pose."""

from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from etcic.errors import listing
from etcic.features.anatomy import gather, guess_up, sample_frames
from etcic.features.angles import Angle, wrapping_turn
from etcic.features.bodies import fit_bodies, unnamed_points
from etcic.features.body import Body
from etcic.features.build import Build
from etcic.features.measures import NEAR, measure, measure_names
from etcic.features.quaternions import Quaternion, find_quaternions
from etcic.features.rotations import BallJoint, Root
from etcic.features.stillness import are_sensors_still, is_body_still
from etcic.recording import USUAL_FPS, Recording, distinct
from etcic.stuck import without_stuck

Part = Body | Root | BallJoint | Angle | Quaternion


@dataclass
class Normaliser:
    """Turns a recording's columns into features. With only `columns`, it changes nothing.

    It is fitted once and saved with the model, so that every recording is treated alike.

    Attributes
    ----------
    body, companions, root, balls, angles, quaternions
        The parts that replace some columns by others.
    build : Build or None
        With one, each recording is brought to the fitted body's size, and is measured.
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
    companions: list[Body] = field(default_factory=list)
    quaternions: list[Quaternion] = field(default_factory=list)
    build: Build | None = None
    contact: float = NEAR

    @classmethod
    def fit(
        cls, recordings: list[Recording], up: str | None = None, social: bool = False
    ) -> "Normaliser":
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
                normaliser._fit_points(arrays, up, social, first.kind == "points")
            normaliser._fit_quaternions(np.vstack([*map(sample_frames, arrays)]))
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
            "companions": [Body(**body) for body in state.get("companions", [])],
            "quaternions": [Quaternion(**each) for each in state.get("quaternions", [])],
            "build": Build(**state["build"]) if state.get("build") else None,
            "contact": state.get("contact", 1.0),  # as it was until saved model 3
        }
        return cls(**state | parts)

    def to_dict(self) -> dict[str, Any]:
        """The whole state, as JSON can hold it."""
        return asdict(self)

    @property
    def bodies(self) -> list[Body]:
        """The body and, in a social recording, the others."""
        return [self.body, *self.companions] if self.body else []

    @property
    def feature_names(self) -> list[str]:
        """The names of the columns of `features`."""
        names = [name for part in self._parts() for name in part.feature_names]
        names += [self.columns[i] for i in self._untouched()]
        return distinct(
            names + [name for group in self._measure_names().values() for name in group]
        )

    @property
    def feature_kinds(self) -> list[str]:
        """What each column of `features` is, as `ETCICPlus` takes it."""
        kinds = [
            "pose" if self.build and isinstance(part, Body) else "signal"
            for part in self._parts()
            for _ in part.feature_names
        ]
        kinds += ["signal"] * len(self._untouched())
        return kinds + [kind for kind, group in self._measure_names().items() for _ in group]

    def features(self, values: np.ndarray, fps: float | None = None, pace: float = 1) -> np.ndarray:
        """What the model sees of `values` (frames, columns).

        `pace` is the number of these frames to one of the model's.
        """
        if not self._parts():
            return values
        values = self._conformed(without_stuck(values))
        blocks = []
        for part in self._parts():
            blocks.append(part.features(values))
            if isinstance(part, Body | Root | Quaternion):
                blocks[-1][:, -part.n_rates :] *= pace
        fps = fps or USUAL_FPS
        measures = measure(self.bodies, values, fps, self.contact).values() if self.build else []
        return np.column_stack([*blocks, values[:, self._untouched()], *measures])

    def is_motionless(self, arrays: list[np.ndarray], fps: float | None) -> bool:
        """Whether nothing moves in any of them, nor differs between them, as far as units tell."""
        span = 2 * (fps or USUAL_FPS)
        if not self.bodies:
            return are_sensors_still(arrays, self.columns, span)
        if (
            self.build is None
            or len(arrays) > 1
            or self._untouched()
            or len(self._parts()) > len(self.bodies)
        ):
            return False
        values = self._conformed(arrays[0])
        return all(is_body_still(body.points(values), body.size, span) for body in self.bodies)

    def _conformed(self, values: np.ndarray) -> np.ndarray:
        """`values` at the fitted size and upright."""
        if self.build is None:
            return values
        sources, factors = np.arange(values.shape[1]), np.ones(values.shape[1])
        factor, roll = self.build.compare(gather(values, self.build.columns))
        for body in self.bodies:
            sources[body.columns] = np.roll(body.columns, roll, axis=1)
            factors[body.columns] = factor
        return values[:, sources] * factors

    def _measure_names(self) -> dict[str, list[str]]:
        return measure_names(self.bodies) if self.build else {}

    def _parts(self) -> list[Part]:
        parts = (*self.bodies, self.root, *self.balls, *self.angles, *self.quaternions)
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

    def _fit_points(
        self, arrays: list[np.ndarray], up: str | None, social: bool, is_sure: bool
    ) -> None:
        guessed = unnamed_points(arrays, self.columns)
        is_sure = is_sure or social or up is not None or bool(guessed)
        found = fit_bodies(arrays, guessed or self.columns, up, social, is_sure)
        if guessed and found.bodies:
            axes = ", ".join("xyz"[: len(found.bodies[0].columns[0])])
            self.notes.append(f"the unnamed columns move as {axes} of a body's points; else `raw`")
        if found.bodies:
            self.body, *self.companions = found.bodies
        self.build, self.left_out = found.build, found.left_out
        self.notes += found.notes

    def _fit_quaternions(self, sample: np.ndarray) -> None:
        used = np.ones(len(self.columns), bool)
        used[self._untouched()] = False
        self.quaternions = find_quaternions(np.where(used, np.nan, sample), self.columns)
        if self.quaternions:
            names = listing(each.name for each in self.quaternions)
            self.notes.append(f"quaternions, with sign and heading taken out: {names}")
