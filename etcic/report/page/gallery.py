"""What the page shows of each state, and how it draws the recordings alike."""

from typing import Any

import numpy as np

from etcic.gaps import quantiles
from etcic.report.camera import facing_turns
from etcic.report.display import shorten, telling_columns
from etcic.report.page.glimpses import EXAMPLES, REELS_BUDGET, Glimpse
from etcic.report.page.packing import restore, weight
from etcic.report.typical import oddities, taking_turns

_TRACES = 5  # shown at first

Example = dict[str, Any]


def choose_examples(glimpses: list[Glimpse], n_states: int) -> list[list[Example]]:
    """For each state its most typical moments, from as many recordings as there are."""
    offers = [(i, *example) for i, each in enumerate(glimpses) for example in each.examples]
    sources = np.array([source for source, _, _ in offers])
    states = np.array([moment.state for _, moment, _ in offers])
    profiles = np.array([moment.profile for _, moment, _ in offers])
    costs = oddities(profiles, states) + [moment.flaw for _, moment, _ in offers]
    queues = []
    for state in range(n_states):
        own = np.flatnonzero(states == state)
        # A recording's own order stands: it knows which moments share a bout.
        for source in np.unique(sources[own]):
            same = own[sources[own] == source]
            costs[same] = np.maximum.accumulate(costs[same])
        queues.append(own[taking_turns(costs[own], sources[own])])
    chosen: list[list[Example]] = [[] for _ in queues]
    room = REELS_BUDGET - weight([each.sample for each in glimpses])
    for rank in range(EXAMPLES):
        for examples, queue in zip(chosen, queues, strict=True):
            if rank < len(queue) and (size := weight(offers[queue[rank]][2])) <= room:
                source, _, reel = offers[queue[rank]]
                examples.append({"recording": source, "reel": reel})
                room -= size
    return chosen


def figures_of(glimpses: list[Glimpse]) -> tuple[list[dict[str, Any]], list[dict[str, Any] | None]]:
    """One figure for all the recordings that have the same points, and each one's use of it."""
    alike: dict[tuple, list[int]] = {}
    for i, each in enumerate(glimpses):
        if each.figure:
            alike.setdefault((each.figure.n_axes, *each.figure.names), []).append(i)
    figures: list[dict[str, Any]] = []
    uses: list[dict[str, Any] | None] = [None] * len(glimpses)
    for members in alike.values():
        offered = [figure for i in members if (figure := glimpses[i].figure)]
        stances = [stance for i in members if (stance := glimpses[i].stance)]
        figure = max(offered, key=lambda each: each.has_own_links)
        turns = facing_turns(stances, figure)
        for i, turn in zip(members, turns, strict=True):
            uses[i] = {"figure": len(figures), "turn": turn}
        figures.append(
            {
                "links": figure.links,
                "owners": figure.owners,
                "bodies": list(dict.fromkeys(name.rpartition(":")[0] for name in figure.names)),
                "isLeft": figure.is_left,
                "axes": figure.n_axes,
            }
        )
    return figures, uses


def figure_notes(glimpses: list[Glimpse]) -> list[str]:
    """What was guessed in order to draw the figures."""
    figures = [each.figure for each in glimpses if each.figure]
    notes = []
    if guessed := [each for each in figures if not each.has_own_points]:
        axes = ", ".join("xyz"[: guessed[0].n_axes])
        notes.append(
            f"Figure: the columns have no names, but move like {axes} of "
            f"{len(guessed[0].names)} points, and are drawn so; the model took them as they are"
        )
    if figures and not any(each.has_own_links for each in figures):
        notes.append("Figure: the files have no skeleton, so the lines between points are a guess")
    return notes


def traces_of(glimpses: list[Glimpse], examples: list[list[Example]]) -> list[dict[str, Any]]:
    """Each trace's name and range, and whether it is among those that tell the states apart."""
    parts = [
        (state, restore(each["reel"]["values"]))
        for state, own in enumerate(examples)
        for each in own
        if each["reel"]["kind"] == "traces"
    ]
    traced = next((each for each in glimpses if each.traces), None)
    if traced is None:
        return []
    parts = parts or [(moment.state, restore(reel["values"])) for moment, reel in traced.examples]
    values = np.vstack([part for _, part in parts])
    labels = np.concatenate([np.full(len(part), state) for state, part in parts])
    shown = telling_columns(values, labels, _TRACES)
    ranges = np.nan_to_num(quantiles(values, 0.005, 0.995)).T.tolist()
    return [
        {"name": shorten(name, 40), "range": ends, "isShown": i in shown}
        for i, (name, ends) in enumerate(zip(traced.traces, ranges, strict=True))
    ]
