"""From rows to the figures of a table: means over sequences, with their uncertainty."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import ceil, floor, isnan, nan, sqrt
from statistics import fmean, stdev, variance
from typing import NamedTuple, TypeVar

from etcic.errors import InputError
from experiments.grid import Case, Experiment
from experiments.settings import Method
from experiments.store import Row, Store, Trace

Name = TypeVar("Name", bound=Hashable)
# Below this, Student's interval rests on normality alone, and often runs past 0 or 100%.
FEWEST_FOR_INTERVAL = 5


class Source(NamedTuple):
    """What counts as one observation: a recording or a subject, with all its trials and edits."""

    dataset: str
    number: str


@dataclass(frozen=True)
class Summary:
    """A cell of a table: a mean; or none, and in `status` the reason.

    `weights` is each data set's share of the mean. A cell with `p` is a tested difference.
    """

    mean: float = nan
    status: str = "ok"
    decimals: int = 1
    by_trial: tuple[float, ...] = ()
    by_source: Mapping[Source, float] = field(default_factory=dict)
    weights: Mapping[str, float] = field(default_factory=dict)
    p: float = nan

    @property
    def spread(self) -> float:
        """The standard deviation over trials."""
        return stdev(self.by_trial) if len(self.by_trial) > 1 else nan

    @property
    def margin(self) -> float:
        """Half of Student's 95% interval over sources, if they are enough for one.

        Data sets are strata, as in a survey: each has its own variance and costs one degree of
        freedom. Welch's count would let a set of two sequences blow up the interval of a mean.
        """
        from scipy.special import stdtrit

        strata = {
            dataset: [x for source, x in self.by_source.items() if source.dataset == dataset]
            for dataset in self.weights
        }
        freedom = sum(len(values) - 1 for values in strata.values())
        if freedom < FEWEST_FOR_INTERVAL - 1 or min(map(len, strata.values())) < 2:
            return nan
        parts = (self.weights[name] ** 2 * variance(x) / len(x) for name, x in strata.items())
        return float(stdtrit(freedom, 0.975)) * sqrt(sum(parts))

    @property
    def bounds(self) -> tuple[float, float]:
        """The ends of the interval, or the range of one data set's few sources, or NaN."""
        values = self.by_source.values()
        if len(self.weights) == 1 and 1 < len(values) < FEWEST_FOR_INTERVAL:
            return min(values), max(values)
        margin = self.margin
        return self.mean - margin, self.mean + margin

    def texts(self) -> tuple[str, str]:
        """The figure, and what qualifies it."""
        if self.status != "ok":
            return self.status, ""
        digits = f"z.{self.decimals}f"
        if not isnan(self.p):
            chance = "<0.001" if self.p < 0.001 else f"{self.p:.3f}"
            return f"{self.mean:+{digits}}", f"({chance})"
        if not isnan(margin := self.margin):
            return f"{self.mean:{digits}}", f"± {margin:{digits}}"
        low, high = self.bounds
        return f"{self.mean:{digits}}", "" if isnan(low) else _range(low, high, self.decimals)

    def __str__(self) -> str:
        return " ".join(self.texts()).strip()


BLANK = Summary(status="-")


def _range(low: float, high: float, decimals: int) -> str:
    """Rounded outwards to one decimal fewer than the mean, so that tables stay narrow."""
    decimals = max(decimals - 1, 0)
    scale = 10**decimals
    low, high = floor(round(low * scale, 6)) / scale, ceil(round(high * scale, 6)) / scale
    return f"[{low:.{decimals}f}, {high:.{decimals}f}]"


def means_by(pairs: Iterable[tuple[Name, float]]) -> dict[Name, float]:
    """The mean of the values of each name."""
    groups = defaultdict(list)
    for name, value in pairs:
        groups[name].append(value)
    return {name: fmean(values) for name, values in groups.items()}


def summarise(rows: Sequence[Row | None], measure: str = "accuracy") -> Summary:
    """Summarise the `rows` of one data set, None standing for a run that is not stored.

    One absent or failed run leaves no mean: it would be over other sequences than its neighbours'.
    """
    stored = [row for row in rows if row]
    if failed := sum(row["status"] != "ok" for row in stored):
        return Summary(status=f"{failed} of {len(rows)} failed")
    if not stored or len(stored) < len(rows):
        return Summary(status="incomplete" if stored else "not run")
    if not all(row[measure] for row in stored):
        return Summary(status="not measured")
    values = [(row, float(row[measure])) for row in stored]
    by_trial = means_by(((row["seed"], row["trial"]), value) for row, value in values)
    return Summary(
        fmean(value for _, value in values),
        decimals=3 if measure == "seconds" else 1,
        by_trial=tuple(by_trial.values()),
        by_source=means_by((Source(row["dataset"], row["number"]), x) for row, x in values),
        weights={stored[0]["dataset"]: 1},
    )


def mean_of(summaries: Sequence[Summary]) -> Summary:
    """The mean of some cells, each counting once."""
    statuses = {summary.status for summary in summaries}
    if statuses != {"ok"}:
        return Summary(status=statuses.pop() if len(statuses) == 1 else "incomplete")
    trials = [summary.by_trial for summary in summaries]
    same_trials = len(set(map(len, trials))) == 1
    weights: dict[str, float] = defaultdict(float)
    for summary in summaries:
        for dataset, weight in summary.weights.items():
            weights[dataset] += weight / len(summaries)
    return Summary(
        fmean(summary.mean for summary in summaries),
        decimals=summaries[0].decimals,
        by_trial=tuple(map(fmean, zip(*trials, strict=True))) if same_trials else (),
        by_source=means_by(pair for summary in summaries for pair in summary.by_source.items()),
        weights=weights,
    )


def require_no_failure(rows: Iterable[Row]) -> None:
    """Raise with the first failure's cause, once everything else has been done."""
    if failed := [row for row in rows if row["status"] != "ok"]:
        first = "{method} on {dataset} {sequence}: {error}".format_map(failed[0])
        raise InputError(f"Fits recorded as failed: {len(failed)}. The first is {first}")


class Results:
    """A store, read once for drawing."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._rows = store.read()

    def rows(self, experiment: Experiment, case: Case, method: Method) -> list[Row | None]:
        """The row of each run that the experiment asks for here, or None."""
        return [self._rows.get(run.key) for run in experiment.runs_of(case, method)]

    def traces(self, experiment: Experiment) -> dict[Method, Trace | None]:
        """Each method's trace of the experiment's first sequence and trial, or None."""
        case = experiment.cases[0]
        return {
            method: self.store.read_trace(experiment.runs_of(case, method)[0].key)
            for method in experiment.methods
        }

    def traces_of(self, experiment: Experiment, method: Method) -> dict[str, Trace | None]:
        """A method's trace of each sequence of the first condition, in the first trial."""
        runs = experiment.runs_of(experiment.cases[0], method)
        return {run.sequence: self.store.read_trace(run.key) for run in runs if run.trial == 0}
