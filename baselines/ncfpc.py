"""Clustering with a non-convex fusion penalty."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from numba import njit

from baselines.base import Baseline, zero_fill
from baselines.kmeans import kmeans
from baselines.neighbours import MIN_SHARED, typical_distance
from baselines.scaling import divide, unit_on_average

MAX_CG_STEPS = 10
CG_TOLERANCE = 1e-3
RIDGE = 1e-6
NEGLIGIBLE_SHARE = 1e-6  # of the degrees at both ends of a link
MAX_SPARSE_DENSITY = 0.2  # above this, the dense product is faster


@dataclass(eq=False, repr=False)
class NCFPC(Baseline):
    """NCFPC: Poddar and Jacob, IEEE Transactions on Signal Processing 67(22), 2019.

    Each frame has its own centre, and a saturating penalty fuses nearby centres. Our choices:
    features are centred, the penalty's width and strength come from the distances between
    frames, the rounds are counted, and k-means labels the centres, which the authors only plot.
    """

    width: float = 0.1  # of the penalty, over the typical distance between neighbours
    degree: float = 0.1  # of the median frame, which sets the penalty's strength
    rounds: int = 10

    def _label(self, frames: np.ndarray) -> np.ndarray:
        filled, mask = zero_fill(frames)
        centred = unit_on_average(filled - mask * filled.sum(axis=0) / mask.sum(axis=0))
        data = centred.astype(np.float32), mask.astype(np.float32)
        *_, centres = fuse_centres(*data, self.width, self.degree, self.rounds)
        # scikit-learn would convert float32 anew for each of its seeding steps.
        return kmeans(centres.astype(float), self.n_clusters, self.random_state)


def fuse_centres(
    filled: np.ndarray, mask: np.ndarray, share: float, degree: float, rounds: int
) -> Iterator[np.ndarray]:
    """Yield the (frames, features) centres after each round of reweighted least squares."""
    distance = shared_distances(filled, mask)
    width, strength = penalty_shape(distance, share, degree)
    centres = filled
    for round_ in range(rounds):
        if round_:
            distance = _complete_distances(centres)
        centres = _solve(_closeness(distance, width), strength, filled, mask, centres)
        yield centres


def shared_distances(filled: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """Mean squared differences over the features that both frames have; infinite if too few."""
    energy, shared = filled**2 @ mask.T, mask @ mask.T
    total = np.maximum(energy + energy.T - 2 * (filled @ filled.T), 0)
    return np.where(shared >= min(MIN_SHARED, mask.shape[1]), divide(total, shared), np.inf)


def penalty_shape(distance: np.ndarray, share: float, degree: float) -> tuple[float, float]:
    """A width that is `share` of the typical distance, and the strength for a median `degree`."""
    width = max(share * typical_distance(distance), 1e-12)
    return width, degree / float(np.median(_closeness(distance.copy(), width).sum(axis=1)))


def _complete_distances(centres: np.ndarray) -> np.ndarray:
    energy = np.mean(centres**2, axis=1)
    distance = centres @ (centres.T * (-2 / centres.shape[1]))
    distance += energy
    distance += energy[:, None]
    return distance


def _closeness(distance: np.ndarray, width: float) -> np.ndarray:
    """`exp(-distance / width)` off the diagonal, in place. The cap avoids slow denormals."""
    distance *= -1 / width
    np.exp(np.clip(distance, -30, 0, out=distance), out=distance)
    np.fill_diagonal(distance, 0)
    return distance


def _solve(
    graph: np.ndarray, strength: float, filled: np.ndarray, mask: np.ndarray, start: np.ndarray
) -> np.ndarray:
    """Solve `(diag(mask) + strength Laplacian) u = x` for all features, by conjugate gradients."""
    graph *= strength
    degree = graph.sum(axis=1) + RIDGE
    diagonal = mask + degree[:, None]
    apply = _operator(diagonal, graph, degree)
    centres = start.copy()
    residual = filled - apply(centres)
    scaled = residual / diagonal
    direction, previous = np.zeros_like(centres), np.zeros_like(centres[0])
    for _ in range(MAX_CG_STEPS):
        if np.linalg.norm(scaled) <= CG_TOLERANCE * np.linalg.norm(centres):
            break
        size = np.einsum("nf,nf->f", residual, scaled)
        direction *= divide(size, previous)
        direction += scaled
        image, previous = apply(direction), size
        length = divide(size, np.einsum("nf,nf->f", direction, image))
        _step(centres, residual, scaled, length, direction, image, diagonal)
    return centres


def _operator(
    diagonal: np.ndarray, graph: np.ndarray, degree: np.ndarray
) -> Callable[[np.ndarray], np.ndarray]:
    """`v -> diagonal * v - graph @ v`, over the links that matter when those are few."""
    floor = NEGLIGIBLE_SHARE * degree
    links = np.flatnonzero((graph > floor) | (graph > floor[:, None]))
    if len(links) > MAX_SPARSE_DENSITY * graph.size:
        return lambda values: diagonal * values - graph @ values
    starts = np.searchsorted(links, len(graph) * np.arange(len(graph) + 1))
    return partial(_apply_sparse, diagonal, starts, links % len(graph), graph.ravel()[links])


@njit(cache=True)
def _apply_sparse(
    diagonal: np.ndarray,
    starts: np.ndarray,
    neighbours: np.ndarray,
    weights: np.ndarray,
    values: np.ndarray,
) -> np.ndarray:
    """The operator for a graph in compressed rows."""
    image = diagonal * values
    for i in range(len(image)):
        row = image[i]
        for link in range(starts[i], starts[i + 1]):
            weight, other = weights[link], values[neighbours[link]]
            for f in range(len(row)):
                row[f] -= weight * other[f]
    return image


@njit(cache=True, error_model="numpy")
def _step(
    centres: np.ndarray,
    residual: np.ndarray,
    scaled: np.ndarray,
    length: np.ndarray,
    direction: np.ndarray,
    image: np.ndarray,
    diagonal: np.ndarray,
) -> None:
    """Move each feature `length` along its direction, in one pass through memory."""
    for i in range(len(centres)):
        for f in range(len(length)):
            centres[i, f] += length[f] * direction[i, f]
        for f in range(len(length)):
            residual[i, f] -= length[f] * image[i, f]
            scaled[i, f] = residual[i, f] / diagonal[i, f]
