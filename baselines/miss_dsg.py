"""Subspace clustering as facility location, with subspaces generated as they are needed."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from baselines.base import Baseline, zero_fill
from baselines.facility import Plan, solve_integer, solve_relaxed
from baselines.scaling import unit_on_average, unit_rows
from baselines.subspaces import (
    cap_rank,
    fit_frames,
    leading_bases,
    outer_sums,
    solve_ridge,
    weighted_sums,
)

PRICING_STEPS = 5
POOL_PER_CLUSTER = 3


@dataclass(eq=False, repr=False)
class MISSDSG(Baseline):
    """MISS-DSG: Soni, Linderoth, Luedtke and Pimentel-Alarcon, arXiv 2309.15285.

    Opens K subspaces from a pool that column generation grows; Benders decomposition solves the
    relaxation. The formulas could not be checked against the paper. Our choices: the rank, a
    sample of the frames, seeds from similar frames, pricing by alternating least squares in
    place of gradient steps, a compact form of the master, a short branch and bound for the
    integer problem, and all counts. Pricing is heuristic and the search is cut short, so no
    bound is claimed.
    """

    rank: int = 3
    sample: int = 400  # frames
    rounds: int = 8  # of pricing

    def _label(self, frames: np.ndarray) -> np.ndarray:
        rng = np.random.default_rng(self.random_state)
        filled, mask = zero_fill(frames)
        filled = unit_on_average(filled)
        sample = rng.permutation(len(filled))[: self.sample]
        data = filled[sample], mask[sample]
        centres = np.resize(np.arange(len(sample)), POOL_PER_CLUSTER * self.n_clusters)
        seeds = seed_bases(centres, *data, self.rank)
        *_, (pool, plan) = generate(seeds, *data, self.n_clusters, rng, self.rounds)
        opened = solve_integer(fit_frames(pool, *data)[1], self.n_clusters, plan)
        return fit_frames(pool[opened], filled, mask)[1].argmin(axis=0)


def generate(
    pool: np.ndarray,
    filled: np.ndarray,
    mask: np.ndarray,
    n_open: int,
    rng: np.random.Generator,
    rounds: int,
) -> Iterator[tuple[np.ndarray, Plan]]:
    """Yield the (candidates, features, rank) pool and its relaxed plan after each round."""
    costs = fit_frames(pool, filled, mask)[1]
    plan = solve_relaxed(costs, n_open, np.full(len(pool), n_open / len(pool)))
    yield pool, plan
    for _ in range(rounds):
        need = plan.paid + 1e-9
        centres = rng.choice(len(need), n_open, p=need / need.sum())
        seeds = seed_bases(centres, filled, mask, pool.shape[-1])
        starts = np.concatenate([pool[np.argsort(-plan.opened, kind="stable")[:n_open]], seeds])
        priced, priced_costs = _price(starts, plan, filled, mask)
        useful = plan.reduced_costs(priced_costs) < -1e-6
        if not useful.any():
            return
        in_use = plan.opened > 0
        merit = np.where(in_use, -np.inf, plan.reduced_costs(costs))
        kept = np.argsort(merit, kind="stable")[: max(POOL_PER_CLUSTER * n_open, in_use.sum())]
        pool = np.concatenate([pool[kept], priced[useful]])
        costs = np.concatenate([costs[kept], priced_costs[useful]])
        plan = solve_relaxed(costs, n_open, np.r_[plan.opened[kept], np.zeros(useful.sum())])
        yield pool, plan


def seed_bases(centres: np.ndarray, filled: np.ndarray, mask: np.ndarray, rank: int) -> np.ndarray:
    """One basis for each of the frames `centres`, fitted to the frames most like it."""
    rank, directions = cap_rank(rank, filled), unit_rows(filled)
    groups = np.argsort(-np.abs(directions[centres] @ directions.T), axis=1)[:, : 2 * rank + 2]
    filled, mask = filled[groups], mask[groups]
    bases = leading_bases(filled, rank)
    for _ in range(2):
        bases = _refit(bases, fit_frames(bases, filled, mask)[0], filled, mask)
    return bases


def _price(
    starts: np.ndarray, plan: Plan, filled: np.ndarray, mask: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Lower the reduced cost of each start; return the bases and their costs."""
    bases = starts
    coefficients, costs = fit_frames(bases, filled, mask)
    for _ in range(PRICING_STEPS):
        weights = plan.frame_weights(costs)
        enough = np.count_nonzero(weights, axis=1) > bases.shape[-1]
        refitted = _refit(bases, coefficients, filled, mask, weights[..., None])
        bases = np.where(enough[:, None, None], refitted, bases)
        coefficients, costs = fit_frames(bases, filled, mask)
    return bases, costs


def _refit(
    bases: np.ndarray,
    coefficients: np.ndarray,
    filled: np.ndarray,
    mask: np.ndarray,
    weights: np.ndarray | float = 1.0,
) -> np.ndarray:
    """Weighted least squares for each feature's row of a basis, held lightly to where it was."""
    n_features, rank = bases.shape[-2:]
    grams = outer_sums(mask.mT, np.sqrt(weights) * coefficients)
    hold = 1e-3 * np.einsum("...frr->...", grams)[..., None, None] / n_features / rank + 1e-12
    targets = weighted_sums(filled.mT, weights * coefficients) + hold * bases
    return np.linalg.qr(solve_ridge(grams, targets, hold))[0]
