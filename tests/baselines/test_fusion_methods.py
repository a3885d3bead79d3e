import numpy as np

from baselines import fsc, ncfpc
from baselines.base import zero_fill
from baselines.scaling import unit_rows
from etcic.metrics import accuracy
from tests.baselines.known_answers import drop, random_bases, union_of_subspaces


def squared_distances(rows):
    return np.sum((rows[:, None] - rows) ** 2, axis=2)


def projectors(bases):
    return (bases.mT @ bases).reshape(len(bases), -1)


def test_ncfpc_descends_to_the_true_centres(rng):
    truth = np.repeat(np.arange(3), 50)
    true_centres = rng.standard_normal((3, 50))[truth]
    frames = drop(rng.normal(true_centres, 0.3), 0.5, rng)
    assert accuracy(truth, ncfpc.NCFPC(3).fit_predict(frames)) == 100

    mean = np.nanmean(frames, axis=0)
    filled, mask = (part.astype(np.float32) for part in zero_fill(frames - mean))
    width, strength = ncfpc.penalty_shape(ncfpc.shared_distances(filled, mask), 0.1, 0.1)
    history = []
    for centres in ncfpc.fuse_centres(filled, mask, 0.1, 0.1, 10):
        penalty = np.sum(1 - np.exp(-squared_distances(centres.astype(float)) / 50 / width))
        history.append(np.sum(mask * (centres - filled) ** 2) + strength * width * 25 * penalty)
    assert np.max(np.diff(history) / history[:-1]) <= 1e-4
    assert np.sqrt(np.mean((centres + mean - true_centres) ** 2)) < 0.1


def test_fsc_descends_and_completes_the_frames(rng):
    whole, truth = union_of_subspaces(3, 40, 50, 3, rng)
    frames = drop(whole, 0.3, rng)
    assert accuracy(truth, fsc.FSC(3, rank=3).fit_predict(frames)) >= 97

    filled, mask = zero_fill(frames)
    norms = np.linalg.norm(filled, axis=1, keepdims=True)
    filled, mask = unit_rows(filled).astype(np.float32), mask.astype(np.float32)
    graph, bases = fsc.start(filled, mask, 3, 10)
    history = []
    for _ in range(16):
        completed = fsc.complete(bases, filled, mask)
        exact = bases.astype(float)
        misfit = np.sum(completed.astype(float) ** 2) - np.sum((exact @ completed[..., None]) ** 2)
        history.append(misfit + (graph * fsc.projector_distances(exact)).sum() / 2)
        bases = fsc.fuse(bases, completed, graph)
    assert np.diff(history).max() <= 1e-4
    assert history[-1] < 0.15 * history[0]
    gaps = mask == 0
    assert np.linalg.norm((completed * norms - whole)[gaps]) < 0.27 * np.linalg.norm(whole[gaps])


def test_projector_distances_match_their_definition(rng):
    bases = random_bases(12, 8, 3, rng).mT
    expected = squared_distances(projectors(bases))
    np.testing.assert_allclose(fsc.projector_distances(bases), expected, atol=1e-12)


def test_ncfpc_skips_only_links_that_do_not_matter(rng, monkeypatch):
    frames = rng.normal(np.repeat(rng.standard_normal((12, 30)), 15, axis=0), 0.3)
    filled, mask = (part.astype(np.float32) for part in zero_fill(drop(frames, 0.3, rng)))
    centres = []
    for density in (0, 1):  # the dense product, then the sparse one
        monkeypatch.setattr(ncfpc, "MAX_SPARSE_DENSITY", density)
        centres.append(next(ncfpc.fuse_centres(filled, mask, 0.1, 0.1, 10)))
    assert np.linalg.norm(centres[0] - centres[1]) < 1e-3 * np.linalg.norm(centres[0])
