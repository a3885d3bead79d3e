"""Which points of a body a drawing joins."""

import re
from itertools import pairwise

import numpy as np
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree

from etcic.points import words

Links = list[tuple[int, int]]

# Each chain joins those of its parts that a side of the body has, in this order.
_LIMBS = (
    ("shoulder", "elbow", "wrist", "hand"),
    ("hip", "knee", "ankle", "heel", "foot", "toe"),
    ("shoulder", "hip"),
)
_GIRDLES = ("shoulder", "hip")
_SLACK = 3  # a link that stretches by this much less is as good as one that is shorter by 1
_SPINE = 3
_SIDE = re.compile(r"left|right|^[lr]|(?<= )[lr](?= )|[lr](?= ?\d*$)")
_OPPOSITE = {"left": "right", "right": "left", "l": "r", "r": "l"}


def own_links(names: list[str], pairs: list[tuple[str, str]]) -> Links:
    """The file's links between the points of one body, whose names may start with its own."""
    places = {name.partition(":")[2]: i for i, name in enumerate(names)}
    places |= {name: i for i, name in enumerate(names)}
    return [(places[a], places[b]) for a, b in pairs if a in places and b in places]


def guess_links(names: list[str], lengths: np.ndarray, stretch: np.ndarray) -> Links:
    """Limbs by their names; then the shortest, stiffest links that join the rest, on both sides.

    `lengths` and `stretch` (points, points) are each distance's median and range.
    """
    twins = mirror_pairs(names)
    mirror = np.arange(len(names))
    sides = np.zeros(len(names))
    for left, right, _ in twins:
        mirror[[left, right]], sides[[left, right]] = (right, left), (1, -1)
    cost = np.nan_to_num(lengths + _SLACK * stretch)
    cost = np.where(cost > 0, cost, 10 * cost.max() + 1)
    cost = (cost + cost[np.ix_(mirror, mirror)]) / 2
    # Points without a twin make the spine, and a limb hangs from that sooner than from its twin.
    cost[np.ix_(sides == 0, sides == 0)] /= _SPINE
    cost[np.outer(sides, sides) < 0] *= _SPINE
    links = _limbs(twins)
    is_joined = np.zeros(cost.shape, bool)
    for a, b in links:
        is_joined[a, b] = True
    pieces = connected_components(is_joined, directed=False)[1]
    is_within = pieces[:, None] == pieces
    tree = minimum_spanning_tree(np.where(is_within, 1, 2 + cost / cost.mean()))
    for a, b in zip(*tree.nonzero(), strict=True):
        if not is_within[a, b]:
            links += [(a, b), (mirror[a], mirror[b])]
    return sorted({(int(min(link)), int(max(link))) for link in links if len(set(link)) > 1})


def mirror_pairs(names: list[str]) -> list[tuple[int, int, str]]:
    """The left point, the right point and the part, for names that differ only in their side."""
    places = {words(name.rpartition(":")[2]): i for i, name in enumerate(names)}
    pairs = {}
    for name, left in places.items():
        for side in _SIDE.finditer(name):
            before, after = name[: side.start()], name[side.end() :]
            right = places.get(before + _OPPOSITE[side[0]] + after)
            if side[0][0] == "l" and right is not None:
                pairs[left] = left, right, (before + after).strip()
    return list(pairs.values())


def _limbs(twins: list[tuple[int, int, str]]) -> Links:
    # An "outer knee" will do for a knee, if there is no plainer one.
    longest_first = sorted(twins, key=lambda twin: -len(twin[2]))
    parts = {word: (left, right) for left, right, part in longest_first for word in part.split()}
    links = [parts[part] for part in _GIRDLES if part in parts]
    for limb in _LIMBS:
        for upper, lower in pairwise(parts[part] for part in limb if part in parts):
            links += zip(upper, lower, strict=True)
    return links
