"""Fusion subspace clustering. Here a stack of bases is (frames, rank, features)."""

from dataclasses import dataclass

import numpy as np
from numba import njit
from scipy import sparse

from baselines.base import Baseline, zero_fill
from baselines.neighbours import MIN_SHARED, N_NEIGHBOURS, typical_distance
from baselines.scaling import unit_rows
from baselines.spectral import spectral_labels
from baselines.subspaces import cap_rank, leading_bases
from etcic.errors import InputError


@dataclass(eq=False, repr=False)
class FSC(Baseline):
    """FSC: Mahmood and Pimentel-Alarcon, "Fusion Subspace Clustering for Incomplete Data", 2022.

    Each frame has its own subspace, and a penalty on the distance between projectors pulls the
    subspaces together. The objective's exact form could not be checked against the paper. Our
    choices: the whole solver (weights on near neighbours, a start from them, and majorise-minimise
    steps in place of gradient descent), all settings, and the offset in the affinity.
    """

    rank: int = 3
    fusion: float = 1.0
    neighbours: int = N_NEIGHBOURS
    iterations: int = 15

    def _label(self, frames: np.ndarray) -> np.ndarray:
        if self.fusion == 0:
            raise InputError("fusion must be above 0: nothing else ties the subspaces together")
        filled, mask = zero_fill(frames)
        filled, mask = unit_rows(filled).astype(np.float32), mask.astype(np.float32)
        graph, bases = start(filled, mask, self.rank, self.neighbours)
        for _ in range(self.iterations):
            bases = fuse(bases, complete(bases, filled, mask), self.fusion * graph)
        distance = projector_distances(bases)
        affinity = 1 / (distance + (1e-6 + typical_distance(distance)))
        return spectral_labels(affinity, self.n_clusters, self.random_state)


def start(
    filled: np.ndarray, mask: np.ndarray, rank: int, neighbours: int
) -> tuple[sparse.csr_array, np.ndarray]:
    """Symmetric weights between similar frames, and a basis for each frame's neighbourhood."""
    size, count = len(filled), min(neighbours, len(filled) - 1)
    energy = filled**2 @ mask.T
    similarity = np.abs(filled @ filled.T) / np.sqrt(energy * energy.T + 1e-12)
    similarity *= mask @ mask.T >= min(MIN_SHARED, mask.shape[1])
    np.fill_diagonal(similarity, -1)
    # Frames with few entries have many ties, which an unstable sort breaks otherwise on each CPU.
    nearest = np.argsort(similarity, axis=1, kind="stable")[:, -count:]
    half = sparse.csr_array(
        (np.full(nearest.size, 0.5 / count), nearest.ravel(), np.arange(size + 1) * count),
        shape=(size, size),
    )
    groups = filled[np.column_stack([np.arange(size), nearest])]
    return half + half.T, np.ascontiguousarray(
        leading_bases(groups, min(cap_rank(rank, filled), count + 1)).mT
    )


def complete(bases: np.ndarray, filled: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """The frames, with each one's gaps filled from its own subspace."""
    grams = (bases * mask[:, None]) @ bases.mT + 1e-6 * np.eye(bases.shape[1])
    coefficients = np.linalg.solve(grams, bases @ filled[..., None]).astype(bases.dtype)
    return filled + (1 - mask) * (coefficients.mT @ bases)[:, 0]


def fuse(bases: np.ndarray, completed: np.ndarray, graph: sparse.csr_array) -> np.ndarray:
    """One step of subspace iteration for every frame; it cannot raise the objective."""
    return _fuse(bases, completed, graph.indptr, graph.indices, 2 * graph.data)


def projector_distances(bases: np.ndarray) -> np.ndarray:
    """The squared Frobenius distances between all the projectors, (frames, frames)."""
    size, rank, _ = bases.shape
    half = np.zeros((size, size), bases.dtype)
    for a in range(rank):
        for b in range(a + 1):
            products = bases[:, a] @ bases[:, b].T
            products *= products
            half += products if a != b else products / 2
    return np.maximum(2 * (rank - half - half.T), 0)


@njit(cache=True)
def _fuse(
    bases: np.ndarray,
    completed: np.ndarray,
    offsets: np.ndarray,
    neighbours: np.ndarray,
    weights: np.ndarray,
) -> np.ndarray:
    size, rank, n_features = bases.shape
    fused = np.empty_like(bases)
    for i in range(size):
        # Every direction that attracts this subspace, and how strongly.
        edges = range(offsets[i], offsets[i + 1])
        directions = np.empty((len(edges) * rank + 1, n_features), bases.dtype)
        strengths = np.ones(len(directions), bases.dtype)
        degree = 0.0
        for k, edge in enumerate(edges):
            degree += weights[edge]
            for a in range(rank):
                strengths[k * rank + a] = weights[edge]
                source, target = bases[neighbours[edge], a], directions[k * rank + a]
                for f in range(n_features):
                    target[f] = source[f]
        for f in range(n_features):
            directions[-1, f] = completed[i, f]
        pulled = ((bases[i] @ directions.T) * strengths) @ directions
        for a in range(rank):  # Gram-Schmidt; the degree term keeps the rows independent
            row = pulled[a]
            for f in range(n_features):
                row[f] += degree * bases[i, a, f]
            for b in range(a):
                overlap = row @ fused[i, b]
                for f in range(n_features):
                    row[f] -= overlap * fused[i, b, f]
            scale = 1 / np.sqrt(row @ row)
            for f in range(n_features):
                fused[i, a, f] = row[f] * scale
    return fused
