"""A tree of joints, and where joint angles put them."""

from dataclasses import dataclass, field

import numpy as np


@dataclass
class Joint:
    """One joint, and the columns that move it.

    Attributes
    ----------
    parent : int
        Index of an earlier joint, or -1 for a root.
    offset, bone : ndarray of shape (3,)
        The step to this joint in its parent's axes (BVH), and in its own axes (ASF).
    basis : ndarray of shape (3, 3)
        The axes that the rotations turn about.
    shifts, turns : list of (axis, column)
        Translations, and rotations in the order of their matrix product.
    """

    name: str
    parent: int
    offset: np.ndarray = field(default_factory=lambda: np.zeros(3))
    bone: np.ndarray = field(default_factory=lambda: np.zeros(3))
    basis: np.ndarray = field(default_factory=lambda: np.eye(3))
    shifts: list[tuple[int, int]] = field(default_factory=list)
    turns: list[tuple[int, int]] = field(default_factory=list)


@dataclass
class Skeleton:
    """Joints, parents first. `full_turn` is 360 for degrees and 2 pi for radians."""

    joints: list[Joint]
    full_turn: float = 360.0

    @property
    def bones(self) -> list[tuple[int, int]]:
        """The (parent, child) pairs of joint indices."""
        return [(joint.parent, i) for i, joint in enumerate(self.joints) if joint.parent >= 0]

    def motion(self, joint: Joint, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A joint's offset (frames, 3) and rotation (frames, 3, 3) from its parent."""
        from scipy.spatial.transform import Rotation  # slow to import, and few files need it

        offset = np.tile(joint.offset, (len(values), 1))
        for axis, column in joint.shifts:
            offset[:, axis] = values[:, column]
        turned = np.tile(joint.basis, (len(values), 1, 1))
        for axis, column in joint.turns:
            vectors = np.outer(values[:, column], np.eye(3)[axis] * 2 * np.pi / self.full_turn)
            turned = turned @ Rotation.from_rotvec(vectors).as_matrix()
        return offset, turned @ joint.basis.T

    def positions(self, values: np.ndarray) -> np.ndarray:
        """World positions (frames, joints, 3) for channel values (frames, features)."""
        places = {-1: np.zeros((len(values), 3))}
        axes = {-1: np.eye(3)}
        for i, joint in enumerate(self.joints):
            offset, turned = self.motion(joint, values)
            axes[i] = axes[joint.parent] @ turned
            step = (axes[joint.parent] @ offset[..., None])[..., 0] + axes[i] @ joint.bone
            places[i] = places[joint.parent] + step
        return np.stack([places[i] for i in range(len(self.joints))], axis=1)
