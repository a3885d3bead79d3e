"""Whether groups of recordings differ in the share of time that they spend in each state."""

from itertools import combinations
from math import comb

import numpy as np
import pandas as pd
from scipy import stats

_PERMUTATIONS = 9999
_LEVEL = 0.05
_LEAST_ERROR = 1e-9  # shares that do not vary would give t = 0 / 0


def compare_groups(summary: pd.DataFrame, n_permutations: int = _PERMUTATIONS) -> pd.DataFrame:
    """One row per pair of groups and state, from a summary with a `group` column.

    `difference` is `share_b - share_a`, between the means over recordings; `low` and `high` are
    its 95% Welch interval. `p` is from permuting the recordings of the two groups. `p_corrected`
    sets Welch's t against the largest of any state in each permutation (Westfall and Young's
    max-T), and is multiplied by the number of pairs. A group of one gets no interval or test.
    """
    names = summary.groupby("state")["name"].first().to_numpy()
    shares = {
        # Sorted by value, so that the permutations do not depend on the recordings' order.
        group: np.array(sorted(rows["share"].to_numpy().reshape(-1, len(names)).tolist()))
        for group, rows in summary[summary["group"] != ""].groupby("group")
    }
    tables = [
        pd.DataFrame(
            {"state": np.arange(len(names)), "name": names, "group_a": a, "group_b": b}
            | _compare(shares[a], shares[b], n_permutations)
        )
        for a, b in combinations(shares, 2)
    ]
    table = pd.concat(tables, ignore_index=True)
    table["p_corrected"] = (table["p_corrected"] * len(tables)).clip(upper=1)
    return table.round(6)


def limits_of(comparison: pd.DataFrame) -> list[str]:
    """A note on each pair of groups that is too small for the test to find anything."""
    pairs = comparison[["group_a", "group_b", "n_a", "n_b"]].drop_duplicates()
    notes = []
    for a, b, n_a, n_b in pairs.itertuples(index=False):
        least = len(pairs) * (1 + (n_a == n_b)) / comb(n_a + n_b, n_a)
        sizes = f"Groups: {a} has {n_a} and {b} has {n_b} recordings"
        if min(n_a, n_b) < 2:
            notes.append(f"{sizes}; a test needs two in each")
        elif least > _LEVEL:
            notes.append(f"{sizes}, too few for a corrected p under {min(least, 1):.2g}")
    return notes


def _compare(a: np.ndarray, b: np.ndarray, n_permutations: int) -> dict[str, object]:
    """The columns for two groups' shares, each (recordings, states)."""
    difference = b.mean(axis=0) - a.mean(axis=0)
    reach = p = corrected = np.full_like(difference, np.nan)
    if min(len(a), len(b)) > 1:
        parts = [x.var(axis=0, ddof=1) / len(x) + _LEAST_ERROR**2 for x in (a, b)]
        freedom = sum(parts) ** 2 / (parts[0] ** 2 / (len(a) - 1) + parts[1] ** 2 / (len(b) - 1))
        reach = stats.t.isf(_LEVEL / 2, freedom) * np.sqrt(sum(parts))
        # Every state is permuted alike, so a row of the null distribution is one relabelling.
        test = stats.permutation_test(
            (a, b), _welch, n_resamples=n_permutations, batch=200, alternative="greater",
            random_state=np.random.default_rng(0),
        )  # fmt: skip
        largest = test.null_distribution.max(axis=1, keepdims=True)
        own = comb(len(a) + len(b), len(a)) > n_permutations  # a random draw adds the real grouping
        p = test.pvalue
        corrected = ((largest >= test.statistic).sum(axis=0) + own) / (len(largest) + own)
    return {
        "n_a": len(a),
        "n_b": len(b),
        "share_a": a.mean(axis=0),
        "share_b": b.mean(axis=0),
        "difference": difference,
        "low": (difference - reach).clip(min=-1),
        "high": (difference + reach).clip(max=1),
        "p": p,
        "p_corrected": corrected,
    }


def _welch(a: np.ndarray, b: np.ndarray, axis: int) -> np.ndarray:
    """The size of Welch's t, rounded so that equal values tie."""
    variance = sum(x.var(axis=axis, ddof=1) / x.shape[axis] for x in (a, b))
    gap = abs(a.mean(axis=axis) - b.mean(axis=axis)).round(12)
    return (gap / np.maximum(np.sqrt(variance), _LEAST_ERROR)).round(6)
