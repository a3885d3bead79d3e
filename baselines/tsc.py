"""Temporal subspace clustering."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from baselines.base import Baseline
from baselines.scaling import unit_rows
from baselines.spectral import spectral_labels
from etcic.gaps import interpolate

RIDGE = 0.01
PENALTY = 0.1
DUAL_STEP = 0.1


@dataclass(eq=False, repr=False)
class TSC(Baseline):
    """TSC: Li, Li and Fu, "Temporal Subspace Clustering for Human Motion Segmentation", 2015.

    Learns a non-negative dictionary and codes that change slowly in time, by ADMM. Our choices:
    gaps are interpolated in time, frames are shifted to be non-negative and scaled to norm 1,
    there is no early stop, and the affinity is the cosine of the codes.
    """

    atoms: int = 80
    smoothness: float = 15.0
    reach: int = 3  # frames this close in time are neighbours
    iterations: int = 12

    def _label(self, frames: np.ndarray) -> np.ndarray:
        frames = interpolate(frames)
        frames = unit_rows(frames - min(frames.min(), 0))
        bands = self.smoothness * laplacian_bands(len(frames), self.reach)
        rng = np.random.default_rng(self.random_state)
        codes = unit_rows(temporal_codes(frames, bands, self.atoms, self.iterations, rng))
        return spectral_labels(codes @ codes.T, self.n_clusters, self.random_state)


def temporal_codes(
    frames: np.ndarray, bands: np.ndarray, n_atoms: int, iterations: int, rng: np.random.Generator
) -> np.ndarray:
    """Non-negative (frames, atoms) codes; `bands` is their weighted Laplacian in time."""
    atoms = rng.random((n_atoms, frames.shape[1]))
    codes = rng.random((len(frames), n_atoms))
    free_codes, code_dual, atom_dual = (np.zeros_like(a) for a in (codes, codes, atoms))
    identity = np.eye(n_atoms)
    for _ in range(iterations):
        free_atoms = np.linalg.solve(
            free_codes.T @ free_codes + PENALTY * identity,
            free_codes.T @ frames - atom_dual + PENALTY * atoms,
        )
        free_codes = banded_sylvester(
            bands,
            free_atoms @ free_atoms.T + (RIDGE + PENALTY) * identity,
            frames @ free_atoms.T - code_dual + PENALTY * codes,
        )
        atoms = unit_rows(np.maximum(free_atoms + atom_dual / PENALTY, 0))
        codes = np.maximum(free_codes + code_dual / PENALTY, 0)
        atom_dual += DUAL_STEP * PENALTY * (free_atoms - atoms)
        code_dual += DUAL_STEP * PENALTY * (free_codes - codes)
    return codes


def laplacian_bands(n_frames: int, reach: int) -> np.ndarray:
    """The Laplacian of the graph of neighbours in time: its diagonal, then its lower bands."""
    time = np.arange(n_frames)
    bands = np.full((min(reach + 1, n_frames), n_frames), -1.0)
    bands[0] = np.minimum(time, reach) + np.minimum(time[::-1], reach)
    return bands


def banded_sylvester(bands: np.ndarray, right: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Solve `L V + V right = target`, for a banded `L` and a positive definite `right`."""
    values, vectors = np.linalg.eigh(right)
    columns = target @ vectors
    _solve_shifted(bands, values, columns)
    return columns @ vectors.T


@njit(cache=True, error_model="numpy")
def _solve_shifted(bands: np.ndarray, shifts: np.ndarray, columns: np.ndarray) -> None:
    """Apply `(L + shifts[k])^-1` to each column k in place, by elimination within the bands.

    All columns advance together: a LAPACK call for each takes several times as long.
    """
    (depth, length), width = bands.shape, len(shifts)
    upper, factor = np.empty((length, depth, width)), np.empty(width)
    for i in range(length):
        for band in range(depth):
            for k in range(width):
                upper[i, band, k] = bands[band, i] + (0 if band else shifts[k])
    for i in range(length):
        reach = min(depth, length - i)
        for below in range(1, reach):
            for k in range(width):
                factor[k] = upper[i, below, k] / upper[i, 0, k]
            _subtract(columns[i + below], factor, columns[i])
            for band in range(below, reach):
                _subtract(upper[i + below, band - below], factor, upper[i, band])
    for i in range(length - 1, -1, -1):
        for band in range(1, min(depth, length - i)):
            _subtract(columns[i], upper[i, band], columns[i + band])
        for k in range(width):
            columns[i, k] /= upper[i, 0, k]


@njit(cache=True, inline="always")
def _subtract(target: np.ndarray, left: np.ndarray, right: np.ndarray) -> None:
    for k in range(len(target)):
        target[k] -= left[k] * right[k]
