"""A camera that travels and turns with a body, and the side from which it looks."""

import re
from dataclasses import dataclass, replace

import numpy as np

from etcic.features.body import Body
from etcic.gaps import interpolate, quantiles, smooth
from etcic.recording import Recording
from etcic.report.links import mirror_pairs
from etcic.report.rig import Figure, Rig, sample_rows

_STEADYING = 0.35  # seconds over which the camera follows
_LEAP = 0.6  # body sizes above or below the floor, beyond which the camera follows too
_HEAD = re.compile("nose|snout|head", re.I)


@dataclass
class Shot:
    """Some frames as the camera sees them, in body sizes. A third axis is the height.

    Attributes
    ----------
    points : ndarray of shape (frames, points, axes)
        A point that was lost is interpolated, and marked in `is_lost` (frames, points).
    track : ndarray of shape (frames, 4)
        The camera's place on the ground, its heading, and how far the bodies are from it.
    """

    points: np.ndarray
    is_lost: np.ndarray
    track: np.ndarray


@dataclass
class Stance:
    """How a recording's body usually stands and goes. Directions on the ground are complex.

    Attributes
    ----------
    shape : ndarray of shape (points,)
        The first body's usual points on the ground, in its own axes.
    heading, travel : complex
        The mean of where it faces in the room, and of where it goes in its own axes; 1 in size
        if that never changes.
    """

    shape: np.ndarray
    heading: complex
    travel: complex


class Camera:
    """Films a rig. With several bodies it stays between them, and does not turn."""

    def __init__(self, rig: Rig, recording: Recording, rate: float) -> None:
        self.rig, self._rate = rig, rate
        body = rig.bodies[0]
        self._flips = body.is_inverted or (rig.figure.n_axes == 2 and body.turns)  # rows of pixels
        rows = sample_rows(recording)
        later = np.minimum(rows + max(round(rate / 3), 1), len(recording.values) - 1)
        points, _, tracks = self._locate(np.r_[rows, later])
        now, then = np.split(tracks[0], 2)
        heading = np.exp(1j * now[:, 2])
        steps = np.nan_to_num((then - now)[:, :2] @ [1, 1j] / heading)
        own = points[: len(rows), : len(body.names)]
        self._floor = np.nan_to_num(quantiles(np.fmin.reduce(own[..., -1], axis=1), 0.5)[0])
        shape = self._upright(np.array(body.template))[:, :2] @ [1, 1j]
        travel = steps.sum() / (abs(steps).sum() + 0.02 * len(steps))
        self.stance = Stance(shape, heading.mean(), travel)

    def film(self, spans: list[np.ndarray], stride: int) -> list[Shot]:
        """A shot for each run of frames, which are `stride` apart."""
        points, is_lost, tracks = self._locate(np.concatenate(spans))
        centre = tracks.mean(axis=0)
        apart = np.linalg.norm((tracks - centre)[..., :2], axis=2).max(axis=0)
        lowest = np.fmin.reduce(points[..., -1], axis=1, keepdims=True) - self._floor
        lift = self._floor + np.nan_to_num(lowest - lowest.clip(-_LEAP, _LEAP))
        track = np.nan_to_num(np.c_[centre[:, :2], centre[:, 2] * (len(tracks) == 1), apart, lift])
        cuts = np.cumsum([len(rows) for rows in spans])[:-1]
        parts = zip(*(np.split(each, cuts) for each in (points, is_lost, track)), strict=True)
        return [_shoot(_STEADYING * self._rate / stride, *part) for part in parts]

    def _locate(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The points, which were lost, and each body's place and heading (bodies, frames, 3)."""
        raw, owners = self.rig.coordinates(rows), np.array(self.rig.figure.owners)
        points, tracks = [], []
        for owner, body in enumerate(self.rig.bodies):
            own = raw[:, owners == owner]
            points.append(_renumbered(body).points(own.reshape(len(own), -1)))
            place = body.locate(points[-1])
            turn = np.unwrap(np.angle(place.heading)) * (-1 if self._is_mirrored else 1)
            tracks.append(np.c_[self._upright(place.position)[:, :2], turn])
        # A body fills short gaps, but from rows that here may be of another moment.
        seen = np.where(np.isnan(raw), np.nan, self._upright(np.hstack(points)))
        return seen, np.isnan(seen.sum(axis=2)), np.array(tracks)

    @property
    def _is_mirrored(self) -> bool:
        return self._flips and self.rig.figure.n_axes == 2

    def _upright(self, points: np.ndarray) -> np.ndarray:
        scale = np.full(points.shape[-1], 1 / self.rig.bodies[0].size)
        scale[-1] *= -1 if self._flips else 1
        return points * scale


def _renumbered(body: Body) -> Body:
    """The body, for an array that holds its coordinates alone."""
    columns = np.arange(np.size(body.columns)).reshape(np.shape(body.columns))
    return replace(body, columns=columns.tolist())


def _shoot(width: float, points: np.ndarray, is_lost: np.ndarray, track: np.ndarray) -> Shot:
    track = smooth(track, width)
    ground = (points[..., :2] - track[:, None, :2]) @ [1, 1j] * np.exp(-1j * track[:, [2]])
    local = np.dstack([ground.real, ground.imag, points[..., 2:] - track[:, None, 4:]])
    whole = interpolate(local.reshape(len(local), -1)).reshape(local.shape)
    return Shot(whole, is_lost, track[:, :4])


def facing_turns(stances: list[Stance], figure: Figure) -> list[float]:
    """For each recording, the angle that makes its body face along the first axis.

    A flat body that hardly turns, such as a person before a camera, is left as it was filmed.
    """
    if max(figure.owners):  # several bodies are filmed in the room's axes
        return [0.0] * len(stances)
    shape, names = stances[0].shape, figure.names
    alike = np.exp(1j * np.angle([np.vdot(each.shape, shape) for each in stances]))
    heading = np.mean([each.heading for each in stances] / alike)
    if figure.n_axes == 2 and abs(heading) > 0.8:
        return np.angle(alike * heading).tolist()
    front = np.mean([each.travel for each in stances] * alike)
    if heads := [i for i, name in enumerate(names) if _HEAD.search(name)]:
        front += shape[heads].mean()
    if across := sum(shape[a] - shape[b] for a, b, _ in mirror_pairs(names)):
        square = -1j * across / abs(across)
        front = square * np.sign((front / square).real + 0.1)
    elif abs(front) < 0.15:
        front = 1
    return np.angle(alike / front).tolist()
