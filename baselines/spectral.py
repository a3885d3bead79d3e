"""Spectral clustering of a frames x frames affinity."""

import numpy as np
from scipy import linalg

from baselines.kmeans import kmeans
from baselines.scaling import divide, unit_rows


def spectral_labels(affinity: np.ndarray, n_clusters: int, seed: int | None) -> np.ndarray:
    """Ng, Jordan and Weiss's clustering of a symmetric, non-negative affinity."""
    vectors = top_eigenvectors(normalise(affinity), n_clusters)
    return kmeans(unit_rows(vectors), n_clusters, seed)


def coefficient_affinity(coefficients: np.ndarray) -> np.ndarray:
    """The symmetric affinity of self-expression coefficients, each row scaled to a peak of 1."""
    size = np.abs(coefficients)
    size = divide(size, size.max(axis=1, keepdims=True))
    return size + size.T


def normalise(affinity: np.ndarray) -> np.ndarray:
    """Divide by the root of both degrees, so that the largest eigenvalue is 1."""
    graph = affinity.astype(np.float64)
    np.fill_diagonal(graph, 0)
    graph += 1e-6 * graph.mean() + 1e-30  # no frame is left without edges
    scale = graph.sum(axis=1) ** -0.5
    graph *= scale
    graph *= scale[:, None]
    return graph


def top_eigenvectors(graph: np.ndarray, count: int) -> np.ndarray:
    """The `count` leading eigenvectors as columns.

    Graphs of motion are nearly chains, whose eigenvalues crowd too closely for an iterative solver.
    """
    return linalg.eigh(graph, subset_by_index=(len(graph) - count, len(graph) - 1))[1]
