"""What the page keeps of one recording."""

from dataclasses import dataclass
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image

from etcic.features import Normaliser
from etcic.features.anatomy import sample_frames
from etcic.report import tables
from etcic.report.camera import Camera, Stance
from etcic.report.display import playing_rate
from etcic.report.page.counts import bout_counts
from etcic.report.page.lanes import lanes_of
from etcic.report.page.packing import weight
from etcic.report.page.reels import (
    Cut,
    Film,
    Medium,
    Poses,
    Reel,
    Traces,
    middle_picture,
    sample_cut,
)
from etcic.report.page.traits import Levels, levels_of
from etcic.report.rig import Figure, find_rig
from etcic.report.stills import is_film
from etcic.report.typical import Moment, example_length, typical_moments
from etcic.result import Result

# Bytes for all the recordings of a run, to which base64 adds a third.
REELS_BUDGET, LANES_BUDGET = 10_000_000, 2_500_000
EXAMPLES = 10  # of each state
_MOST_TRACES = 64
_MOST_HELD = 50_000_000  # bytes of examples in memory, beyond which they are cut shorter


@dataclass
class Glimpse:
    """The little that the page needs of one recording.

    Attributes
    ----------
    rate : float
        The frames a second at which it plays, which are a guess unless `has_rate`.
    examples : list of (Moment, Reel)
        Typical moments of each state.
    sample : Reel or None
        As much of the recording as its share of the page allows.
    traces : list of str
        The features that the reels hold, if that is what they show.
    summary, transitions : DataFrame
        Its rows of the tables with those names.
    bouts : ndarray of shape (2, states, bins)
        How many bouts there are of each length, in frames and in seconds.
    """

    name: str
    notes: list[str]
    state_names: list[str]
    rate: float
    has_rate: bool
    lanes: dict[str, Any]
    examples: list[tuple[Moment, Reel]]
    sample: Reel | None
    figure: Figure | None
    stance: Stance | None
    traces: list[str]
    levels: Levels
    summary: pd.DataFrame
    transitions: pd.DataFrame
    bouts: np.ndarray

    def pictures(self) -> dict[int, Image.Image]:
        """Of a video, a picture from the most typical moment of each state; else none."""
        best = {moment.state: reel for moment, reel in reversed(self.examples)}
        return {state: middle_picture(r) for state, r in best.items() if r["kind"] == "film"}


def glimpse(result: Result, normaliser: Normaliser, n_recordings: int) -> Glimpse:
    """Take what the page needs of one of `n_recordings`, while its data are in memory."""
    recording, rate = result.recording, playing_rate(result)
    camera, traces = None, []
    medium: Medium
    if is_film(recording):
        medium = Film(recording)
    elif rig := find_rig(recording, normaliser):
        medium = Poses(camera := Camera(rig, recording, rate))
    else:
        columns = sample_frames(np.arange(len(result.feature_names)), _MOST_TRACES)
        traces = [result.feature_names[i] for i in columns]
        traces = [f"{t} ({recording.units[t]})" if t in recording.units else t for t in traces]
        medium = Traces(result.features, columns)
    examples, sample = _excerpts(result, medium, rate, n_recordings)
    names = tables.names_of(result).tolist()
    return Glimpse(
        name=result.name,
        notes=result.notes,
        state_names=names,
        rate=rate,
        has_rate=bool(recording.fps),
        lanes=lanes_of(result, LANES_BUDGET // n_recordings),
        examples=examples,
        sample=sample,
        figure=camera.rig.figure if camera else None,
        stance=camera.stance if camera else None,
        traces=traces,
        levels=levels_of(result, len(names)),
        summary=tables.state_table(result),
        transitions=tables.transition_table(result),
        bouts=bout_counts(tables.segment_table(result), len(names)),
    )


def _excerpts(
    result: Result, medium: Medium, rate: float, n_recordings: int
) -> tuple[list[tuple[Moment, Reel]], Reel | None]:
    def stride_at(wanted: float) -> int:
        return max(round(rate / wanted), 1)

    length, stride = example_length(rate), stride_at(medium.rate)
    n_examples = n_recordings * (int(result.labels.max()) + 1)
    if n_examples * length / stride * medium.frame_bytes > _MOST_HELD:
        length, stride = length // 2, stride_at(medium.sample_rate)
    # Twice its share, since a state may be absent from half of the recordings.
    found = typical_moments(result, length, min(ceil(2 * EXAMPLES / n_recordings), EXAMPLES))
    moments = [moment for own in found.values() for moment in own]
    cuts = [Cut([(moment.start, moment.end)], stride) for moment in moments]
    budget, stride = (
        int(medium.sample_share * REELS_BUDGET / n_recordings),
        stride_at(medium.sample_rate),
    )
    cut = sample_cut(result.recording, budget, medium.frame_bytes, stride, length)
    reels = medium.record([*cuts, cut] if cut.spans else cuts)
    sample = reels.pop() if cut.spans else None
    if sample and sample["kind"] == "film" and weight(sample) > budget:  # busier than most
        frame_bytes = ceil(1.1 * weight(sample) / sum(map(len, cut.rows)))
        cut = sample_cut(result.recording, budget, frame_bytes, stride, length)
        sample = medium.record([cut])[0] if cut.spans else None
    return list(zip(moments, reels, strict=True)), sample
