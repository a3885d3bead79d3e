"""What a body does, in measures that know nothing of its size, place or heading."""

from collections import defaultdict
from itertools import combinations, product

import numpy as np

from etcic.features.anatomy import norms
from etcic.features.body import Body
from etcic.gaps import quantiles, smooth
from etcic.points import subject_of

MOST_CORNERS = 12  # points between which distances are taken
STEADYING = 0.12  # seconds; faster wobbles are tracking noise
STILL = 0.15  # body sizes per second; slower speeds are all alike
NEAR = 0.2  # of a distance's usual length; shorter ones are all alike
# Weights that make a change of about 1 notable, as it is for a log speed.
DISTANCE, HEIGHT, BEARING = 5, 2, 0.5

Groups = dict[str, np.ndarray]  # (frames, measures) by the name of their kind


def measure(bodies: list[Body], values: np.ndarray, fps: float, contact: float) -> Groups:
    """Distances, speeds and heights within each body; distances and bearings between bodies.

    Distances between bodies of less than `contact` sizes are all alike.
    """
    groups: dict[str, list[np.ndarray]] = {}
    tracks = [body.points(values) for body in bodies]
    size = np.mean([body.size for body in bodies])
    for body, points in zip(bodies, tracks, strict=True):
        for kind, measures in _own(body, points, fps).items():
            groups.setdefault(kind, []).append(measures)
    for (one, ours), (other, theirs) in combinations(zip(bodies, tracks, strict=True), 2):
        a, b = np.transpose([*product(_corners(one)[:4], _corners(other)[:4])])
        apart = norms(ours[:, a] - theirs[:, b]) / size
        groups.setdefault("apart", []).append(np.log(apart + contact))
        here, there = one.locate(ours), other.locate(theirs)
        step = (there.position - here.position)[:, :2] @ [1, 1j] / size
        # Which way an animal faces matters less the further off the other is.
        towards = step * (1 / (1 + abs(step) ** 2))
        bearings = np.c_[
            (towards * here.heading.conj()).real, -(towards * there.heading.conj()).real
        ]
        bearings[~(here.is_known & there.is_known)] = np.nan
        groups.setdefault("bearing", []).append(bearings * BEARING)
    return {kind: np.hstack(parts) for kind, parts in groups.items()}


def measure_names(bodies: list[Body]) -> dict[str, list[str]]:
    """The name of each column of `measure`."""
    names: dict[str, list[str]] = defaultdict(list)
    for body in bodies:
        corners = [body.names[i] for i in _corners(body)]
        names["distance"] += [f"{a} to {b}" for a, b in combinations(corners, 2)]
        for kind in ("speed", "height")[: len(body.columns[0]) - 1]:
            names[kind] += [f"{point} {kind}" for point in body.names]
    for pair in combinations(bodies, 2):
        ours, theirs = ([body.names[i] for i in _corners(body)[:4]] for body in pair)
        names["apart"] += [f"{a} to {b}" for a, b in product(ours, theirs)]
        one, other = subject_of(ours[0]), subject_of(theirs[0])
        names["bearing"] += [f"{one} facing {other}", f"{other} facing {one}"]
    return names


def _own(body: Body, points: np.ndarray, fps: float) -> Groups:
    template, size = np.array(body.template), body.size
    a, b = np.transpose([*combinations(_corners(body), 2)])
    usual = np.linalg.norm(template[a] - template[b], axis=1) + NEAR * size
    lengths = norms(points.take(a, axis=1) - points.take(b, axis=1))
    steady = smooth(points.reshape(len(points), -1), STEADYING * fps).reshape(points.shape)
    steps = np.gradient(steady, axis=0) if len(points) > 1 else steady * np.nan
    groups = {
        "distance": DISTANCE * np.log(lengths / usual + NEAR),
        "speed": np.log(norms(steps) * fps / size + STILL),
    }
    if points.shape[2] == 3:
        heights = points[..., 2] * (-1 if body.is_inverted else 1) / size
        floor = quantiles(np.fmin.reduce(heights, axis=1), 0.5)[0]
        groups["height"] = HEIGHT * (heights - floor)
    return groups


def _corners(body: Body) -> list[int]:
    """Points that lie as far apart as can be, so that hands and feet are among them."""
    template = np.array(body.template)
    gaps, chosen = np.linalg.norm(template, axis=1), []
    for _ in range(min(MOST_CORNERS, len(template))):
        chosen.append(int(gaps.argmax()))
        new = np.linalg.norm(template - template[chosen[-1]], axis=1)
        gaps = np.minimum(gaps, new) if len(chosen) > 1 else new
        gaps[chosen] = -1
    return chosen
