"""Distances from incomplete frames to affine subspaces (equation 2)."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from scipy.linalg import qr

from etcic.paper.frames import Frames, cache_blocks
from etcic.paper.subspaces import Subspace

# The paper inverts U' Phi U, which is singular for a frame with too few observed features. With
# this ridge such a frame's residual is all but zero, and least where its coefficients are smallest.
RIDGE = 1e-10


def masked_residuals(frames: Frames, subspaces: dict[int, Subspace], out: np.ndarray) -> None:
    """Each frame's least-squares residual on its observed features, times D / m_i.

    Parameters
    ----------
    frames : Frames
    subspaces : dict from cluster number to Subspace
        Their offsets are measured from `frames.origin`. Those of one dimension share a pass.
    out : (frames, clusters) array
        Receives the residuals in the columns that `subspaces` names; the others are left alone.
    """
    n_features = frames.values.shape[1]
    by_dim = defaultdict(list)
    for k, subspace in subspaces.items():
        by_dim[subspace.basis.shape[1]].append(k)
    for dim, clusters in by_dim.items():
        offsets = np.array([subspaces[k].offset for k in clusters])
        bases = [subspaces[k].basis for k in clusters]
        # On sparse data the eigengap often keeps all directions but one. The Woodbury identity
        # then gives the same residual from the few that are left out.
        by_normals = 2 * dim > n_features
        if by_normals:
            bases = [qr(basis, check_finite=False)[0][:, dim:] for basis in bases]
        axes = np.array(bases).transpose(2, 0, 1)
        for rows, energies, forms in _quadratic_forms(frames, axes, offsets, by_normals):
            residuals = RIDGE * (energies + forms) if by_normals else energies - forms
            out[rows, clusters] = (np.maximum(residuals, 0) * (n_features / frames.counts[rows])).T


def _quadratic_forms(
    frames: Frames, axes: np.ndarray, offsets: np.ndarray, by_normals: bool
) -> Iterator[tuple[slice, np.ndarray, np.ndarray]]:
    """Yield blocks of frames with their y'y and y'V G^-1 V'y, each (clusters, block).

    Here y = Phi (x - o), V holds a cluster's `axes` (dim, clusters, features), and G is
    V' Phi V or, `by_normals`, I - V' Phi V, plus the ridge. Every term is linear in either the
    values or the mask, so two matrix products give them all.
    """
    dim, n_clusters, n_features = axes.shape
    first, second = np.triu_indices(dim)
    pairs = axes[first] * axes[second] * (-1 if by_normals else 1)
    linear = np.concatenate([axes, offsets[None]])
    on_values = linear.reshape(-1, n_features)
    on_mask = np.concatenate([linear * offsets, pairs]).reshape(-1, n_features)
    for rows in cache_blocks(len(frames.values), max(n_features, len(on_mask)) // 2 + 1):
        values = frames.values[rows]
        shape = (-1, n_clusters, len(values))
        by_values = (on_values @ values.T).reshape(shape)
        by_mask = (on_mask @ frames.observed[rows].astype(float).T).reshape(shape)
        energies = frames.energies[rows] - 2 * by_values[dim] + by_mask[dim]
        grams = by_mask[dim + 1 :]
        grams[first == second] += 1 + RIDGE if by_normals else RIDGE
        yield rows, energies, _inverse_forms(grams, by_values[:dim] - by_mask[:dim])


def _inverse_forms(triangles: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """b' G^-1 b for many small positive definite G. Overwrites its arguments.

    `triangles` is (dim (dim + 1) / 2, ...), the upper triangles row by row, and `vectors` is
    (dim, ...). Eliminating in all matrices at once is far quicker than a LAPACK call for each.
    """
    dim = len(vectors)
    ends = np.cumsum(np.arange(dim, 0, -1))
    rows = [triangles[end - (dim - i) : end] for i, end in enumerate(ends)]
    forms = np.zeros(vectors.shape[1:])
    for i, row in enumerate(rows):
        pivot = np.maximum(row[0], RIDGE)
        factors = row[1:] / pivot
        forms += vectors[i] ** 2 / pivot
        vectors[i + 1 :] -= factors * vectors[i]
        for j, factor in enumerate(factors, 1):
            rows[i + j] -= factor * row[j:]
    return forms
