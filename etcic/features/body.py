"""Tracked points in the body's own axes.

In each frame a template is turned and shifted onto the observed points by weighted least
squares. The ground plane is the complex plane, so that a turn is a product.
"""

from dataclasses import dataclass

import numpy as np

from etcic.features.anatomy import gather, norms, sample_frames
from etcic.features.rates import rate
from etcic.gaps import interpolate, quantiles

_TEMPLATE_ROUNDS = 4
_OUTLIER = 4  # a point this many times further from the template than usual counts half
_WILD = 2  # a point this many body radii further out than usual is a tracking error
_LOOSEST = 0.9  # of the template's radius: points that stray further define no heading


@dataclass
class Placement:
    """Where the body is: `position` (frames, axes), and `heading` (frames,) as a unit complex."""

    position: np.ndarray
    heading: np.ndarray
    is_known: np.ndarray


@dataclass
class Body:
    """A body's usual shape, in plain lists so that it can be saved with a model.

    Attributes
    ----------
    columns : list, (points, axes)
        The column of each coordinate. The first two axes span the ground; a third is up.
    template : list, (points, axes)
    looseness : list, (points,)
        Each point's usual squared distance from the template. Limbs count less than the trunk.
    turns : bool
        Whether heading is taken out, as well as position.
    is_inverted : bool
        Whether the third axis counts downwards.
    """

    names: list[str]
    columns: list[list[int]]
    template: list[list[float]]
    looseness: list[float]
    turns: bool
    is_inverted: bool = False

    @classmethod
    def fit(
        cls, points: np.ndarray, names: list[str], columns: list[list[int]], turns: bool
    ) -> "Body":
        """Learn the template from `points` (frames, points, axes) by generalised Procrustes."""
        points = _plausible(sample_frames(points, 2000).copy())
        fullest = points[np.isfinite(points[..., 0]).sum(axis=1).argmax()]
        body = cls(names, columns, fullest.tolist(), [1.0] * len(names), turns)
        for _ in range(_TEMPLATE_ROUNDS):
            local = _to_body(points, body._match(points))
            template = quantiles(local, 0.5)[0]
            strays = np.nan_to_num(quantiles(((local - template) ** 2).sum(axis=2), 0.8)[0])
            floor = np.median(strays) or 1.0
            body.looseness = (strays + floor).tolist()
            weights = np.isfinite(template[:, 0]) / (strays + floor)
            template -= np.average(np.nan_to_num(template), axis=0, weights=weights)
            body.template = template.tolist()
        ground = np.nan_to_num(_ground(template))
        if turns and len(names) > 1:
            slack = np.nan_to_num(quantiles(abs(_ground(local) - ground) ** 2, 0.5)[0])
            if weights @ slack > _LOOSEST**2 * weights @ abs(ground) ** 2:
                return cls.fit(points, names, columns, turns=False)
            long_axis = np.exp(0.5j * np.angle((ground**2).sum()))
            template = _turn(template, long_axis.conjugate())
        body.template = np.nan_to_num(template).tolist()
        return body

    @property
    def feature_names(self) -> list[str]:
        """The points in the body's axes, then its velocity and rate of turning."""
        axes = ["axis 1", "axis 2", "down" if self.is_inverted else "up"][: len(self.columns[0])]
        pose = [f"{name} {axis}" for name in self.names for axis in axes]
        return [*pose, *(f"velocity {axis}" for axis in axes), "turning"]

    @property
    def n_rates(self) -> int:
        """How many of the last features are changes per frame."""
        return len(self.columns[0]) + 1

    @property
    def size(self) -> float:
        """The root mean square distance between two of its points."""
        return float(np.sqrt(2 * np.var(self.template, axis=0).sum())) or 1.0

    def points(self, values: np.ndarray) -> np.ndarray:
        """The body's points (frames, points, axes), without those that were tracked wildly."""
        return _plausible(gather(values, self.columns))

    def features(self, values: np.ndarray) -> np.ndarray:
        """Columns (frames, len(feature_names)) that are the same anywhere in the room."""
        points = self.points(values)
        placement = self.locate(points)
        velocity = _turn(rate(placement.position), placement.heading.conj())
        turning = rate(np.unwrap(np.angle(placement.heading)))
        local = _to_body(points, placement)
        is_unseen = np.isnan(values)[:, self.columns].all(axis=2)  # `gather` filled some of these
        local[is_unseen] = np.nan
        features = np.column_stack([local.reshape(len(values), -1), velocity, turning])
        features[~placement.is_known | is_unseen.all(axis=1)] = np.nan
        return features

    def locate(self, points: np.ndarray) -> Placement:
        """The body's place in each frame, interpolated where too little of it is seen."""
        rough = self._match(points)
        if len(self.names) == 1:  # a lone point faces where it goes
            if self.turns:
                rough.heading = np.exp(1j * np.angle(_ground(rate(rough.position))))
            return rough
        # A match to whichever points are seen jumps when one is lost or found. So match again,
        # with lost points carried along by the body, and wild ones discounted.
        local = _to_body(points, rough)
        local[~rough.is_known] = np.nan
        local = interpolate(local.reshape(len(points), -1)).reshape(points.shape)
        strays = ((local - self.template) ** 2).sum(axis=2) / self.looseness
        fine = self._match(_to_world(local, rough), 1 / (1 + strays / _OUTLIER**2))
        return Placement(fine.position, fine.heading, rough.is_known)

    def _match(self, points: np.ndarray, trust: np.ndarray | float = 1.0) -> Placement:
        template = np.array(self.template)
        is_seen = np.isfinite(points[..., 0]) & np.isfinite(template[:, 0])
        is_known = is_seen.sum(axis=1) >= min(2, len(template))
        weights = np.where(is_seen, trust / np.array(self.looseness), 0)[is_known]
        weights /= weights.sum(axis=1, keepdims=True)
        seen, template = np.nan_to_num(points[is_known], copy=False), np.nan_to_num(template)
        centre, template_centre = (weights[:, None] @ seen)[:, 0], weights @ template

        angle = np.zeros(len(seen))
        if self.turns and len(template) > 1:
            moment = (weights * _ground(seen)) @ _ground(template).conj()
            angle = np.angle(moment - _ground(centre) * _ground(template_centre).conj())
        track = np.full((len(points), points.shape[2] + 1), np.nan)
        track[is_known, :-1] = centre - _turn(template_centre, np.exp(1j * angle))
        track[is_known, -1] = np.unwrap(angle)
        track = interpolate(track)
        return Placement(track[:, :-1], np.exp(1j * np.nan_to_num(track[:, -1])), is_known)


def _plausible(points: np.ndarray) -> np.ndarray:
    """Without the points that no limb could reach, or the frames where many are such."""
    if points.shape[1] < 4:
        return points
    middle = quantiles(points.swapaxes(0, 1), 0.5).swapaxes(0, 1)
    reach = norms(points - middle)
    usual = quantiles(sample_frames(reach, 2000), 0.5)[0]
    is_wild = reach > usual + _WILD * (np.fmax.reduce(usual) or np.inf)
    is_wild[3 * is_wild.sum(axis=1) > np.isfinite(reach).sum(axis=1)] = True
    points[is_wild] = np.nan
    return points


def _ground(points: np.ndarray) -> np.ndarray:
    return points[..., 0] + 1j * points[..., 1]


def _turn(points: np.ndarray, by: np.ndarray) -> np.ndarray:
    ground, turned = _ground(points) * by, points.copy()
    turned[..., 0], turned[..., 1] = ground.real, ground.imag
    return turned


def _to_body(points: np.ndarray, placement: Placement) -> np.ndarray:
    return _turn(points - placement.position[:, None], placement.heading.conj()[:, None])


def _to_world(local: np.ndarray, placement: Placement) -> np.ndarray:
    return _turn(local, placement.heading[:, None]) + placement.position[:, None]
