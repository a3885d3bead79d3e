"""A skeleton's rotations as matrices, which have neither the wraps nor the flips of angles."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from etcic.features.rates import rate
from etcic.skeleton import Joint, Skeleton

Channels = list[tuple[int, int]]  # (axis, column), as in `Joint`


@dataclass
class Root:
    """A skeleton's root, described by its tilt, its velocity in its own axes and its turning."""

    shifts: Channels
    turns: Channels
    full_turn: float
    up: int
    n_rates = 4

    @property
    def columns(self) -> list[int]:
        """The columns that place and turn the whole body."""
        return [column for _, column in self.shifts + self.turns]

    @property
    def feature_names(self) -> list[str]:
        """Tilt, velocity and turning."""
        return [f"{what} {axis}" for what in ("tilt", "velocity") for axis in "xyz"] + ["turning"]

    def features(self, values: np.ndarray) -> np.ndarray:
        """Columns (frames, 7) that are the same anywhere in the room."""
        position, axes = _motion(values, self.shifts, self.turns, self.full_turn)
        velocity = (rate(position)[:, None] @ axes)[:, 0]
        first, second = axes[:, (self.up + 1) % 3], axes[:, (self.up + 2) % 3]
        turning = (rate(second) * first - rate(first) * second).sum(axis=1) / 2
        unit = self.full_turn / (2 * np.pi)  # that of the other angles
        return np.column_stack([axes[:, self.up] * unit, velocity, turning * unit])


@dataclass
class BallJoint:
    """A joint that nears gimbal lock, where its angles swing by half a turn as it barely moves.

    It is described by the rotation vector from its mean orientation.
    """

    name: str
    turns: Channels
    full_turn: float
    mean: list[list[float]]

    @classmethod
    def fit(cls, values: np.ndarray, joint: Joint, full_turn: float) -> "BallJoint | None":
        """None for a joint whose angles are well behaved in `values` (frames, features)."""
        if len(joint.turns) != 3:
            return None
        if not (abs(np.cos(values[:, joint.turns[1][1]] * 2 * np.pi / full_turn)) < 0.2).any():
            return None
        left, _, right = np.linalg.svd(np.nansum(_motion(values, [], joint.turns, full_turn)[1], 0))
        left[:, 2] *= np.linalg.det(left @ right)
        return cls(joint.name, joint.turns, full_turn, (left @ right).tolist())

    @property
    def columns(self) -> list[int]:
        """The joint's three angles."""
        return [column for _, column in self.turns]

    @property
    def feature_names(self) -> list[str]:
        """The rotation vector's components."""
        return [f"{self.name} about {axis}" for axis in "xyz"]

    def features(self, values: np.ndarray) -> np.ndarray:
        """Columns (frames, 3), in the unit of the angles."""
        turned = np.transpose(self.mean) @ _motion(values, [], self.turns, self.full_turn)[1]
        vectors, is_seen = np.full((len(values), 3), np.nan), np.isfinite(turned).all(axis=(1, 2))
        vectors[is_seen] = Rotation.from_matrix(turned[is_seen]).as_rotvec()
        return vectors * self.full_turn / (2 * np.pi)


def _motion(
    values: np.ndarray, shifts: Channels, turns: Channels, full_turn: float
) -> tuple[np.ndarray, np.ndarray]:
    joint = Joint("", -1, shifts=shifts, turns=turns)
    return Skeleton([joint], full_turn).motion(joint, values)
