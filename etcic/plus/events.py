"""Rare events: stretches that last, and are unlike every state."""

from dataclasses import replace

import numpy as np

from etcic.labels import segments
from etcic.plus.frames import Frames
from etcic.plus.gaussians import Track, fit_costs
from etcic.plus.states import Model, fit_states

MOST_EVENTS = 3


def unexplained(model: Model, track: Track, labels: np.ndarray) -> list[slice]:
    """The lasting stretches that are unlike the states of their `labels`."""
    runs = segments(model.novelty(track, labels) > 1)
    stretches = [slice(start, end) for start, end, is_novel in runs if is_novel]
    return [rows for rows in stretches if track.weights[rows].sum() > model.span]


def with_events(model: Model, recordings: list[Frames], tracks: list[Track]) -> Model:
    """Give the longest events a state each, however small a share of the frames they are."""
    settings = model.settings
    for _ in range(MOST_EVENTS):
        events = [
            track.subset(rows)
            for frames, track in zip(recordings, tracks, strict=True)
            for rows in unexplained(model, track, model.label(frames, track))
        ]
        if not events:
            break
        event, old = max(events, key=lambda each: each.weights.sum()), model.states
        new = fit_states(event, np.zeros(len(event.points), np.intp), 1, model.span, settings)
        apart = fit_costs(old.moments, settings.ridge) + fit_costs(new.moments, settings.ridge)
        gain = (fit_costs(old.moments + new.moments, settings.ridge) - apart).min()
        # The event must be able to pay for the switches into it and out of it.
        price = max(settings.switch_share * gain / 2, 1e-9)
        price = min(price, old.price) if len(old.moments) > 1 else price
        model = replace(model, states=old.joined(new, price))
    return model
