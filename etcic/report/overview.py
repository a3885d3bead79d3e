"""States, signals, gaps and confidence on one time axis, above a portrait of each state."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from etcic.labels import segments
from etcic.recording import Recording
from etcic.report.display import shorten, standardise
from etcic.report.ribbon import draw_ribbon, state_colour
from etcic.result import Result

_SIGNALS = 8
_BINS = 1500  # about one per pixel, however long the recording
_PORTRAITS_PER_ROW = 8
_MOST_PORTRAITS = 24


def draw_result(
    result: Result, portray: Callable[[Result, dict[int, Axes]], None], path: Path
) -> None:
    """Save the picture as PNG. `portray` draws each state in its panel."""
    portrayed = _own_frames(result) if result.recording.kind == "video" else result
    states, counts = np.unique(portrayed.labels, return_counts=True)
    shown = np.sort(states[np.argsort(-counts, kind="stable")[:_MOST_PORTRAITS]])
    n_rows = -(-len(shown) // _PORTRAITS_PER_ROW)
    n_columns = max(-(-len(shown) // n_rows), 4)
    # Names come from users: a $ in one is not mathematics, and a rare glyph is not a fault.
    with rc_context({"text.parse_math": False, "font.size": 9}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        height = 6.2 + 2.1 * n_rows
        figure = Figure(figsize=(12, height))
        split = 1 - 6.2 / height
        timeline = figure.add_gridspec(
            4, 1, height_ratios=[1.3, 6, 2, 1.3], hspace=0.12,
            left=0.16, right=0.98, top=1 - 0.45 / height, bottom=split + 0.6 / height,
        )  # fmt: skip
        gallery = figure.add_gridspec(
            n_rows, n_columns, hspace=0.3, wspace=0.1,
            left=0.05, right=0.98, top=split - 0.25 / height, bottom=0.3 / height,
        )  # fmt: skip
        _draw_timeline(result, list(timeline.subplots(sharex=True, squeeze=False)[:, 0]))
        panels = {state: figure.add_subplot(gallery[i]) for i, state in enumerate(shown)}
        portray(portrayed, panels)
        figure.savefig(path, dpi=120)


def _own_frames(result: Result) -> Result:
    """Without the frames that the time line added, of which a video has no picture."""
    recording, rows = result.recording, result.recording.source_rows
    own = Recording(
        recording.values[rows],
        recording.columns,
        recording.fps,
        recording.kind,
        source=recording.source,
    )
    per_frame = {name: getattr(result, name)[rows] for name in ("features", "labels", "confidence")}
    return replace(result, recording=own, truth=None, **per_frame)


def _draw_timeline(result: Result, panels: list[Axes]) -> None:
    ribbon, signals, gaps, confidence = panels
    n_frames, n_states = len(result.labels), len(np.unique(result.labels))
    starts = np.unique(np.arange(_BINS) * n_frames // _BINS)
    missing = np.isnan(result.recording.values)
    ribbon.set_title(
        f"{shorten(result.name, 70)}: {n_states} state{'s' * (n_states > 1)}, "
        f"{n_frames:,} frames, {missing.mean():.1%} missing",
        loc="left",
    )
    _draw_states(ribbon, result)
    _draw_signals(signals, result, starts)

    share = np.add.reduceat(missing, starts, dtype=np.int32).T / np.diff(starts, append=n_frames)
    extent = (0, n_frames, missing.shape[1], 0)
    gaps.imshow(share, cmap="Greys", vmin=0, vmax=1, aspect="auto", extent=extent)
    gaps.set_yticks([missing.shape[1] / 2], ["missing values\n(a row per column)"])

    lowest = np.minimum.reduceat(result.confidence, starts)
    confidence.fill_between(np.r_[starts, n_frames], np.r_[lowest, 0], step="post", color="0.6")
    confidence.set(ylim=(0, 1.05), yticks=[0, 0.5, 1], yticklabels=["0", "confidence", "1"])
    confidence.set(xlim=(0, n_frames), xlabel="frame")
    breaks = result.recording.breaks
    for axes in panels:
        axes.vlines(
            breaks,
            0,
            1,
            "crimson",
            "dashed",
            linewidth=1.2,
            zorder=5,
            transform=axes.get_xaxis_transform(),
        )
    if len(breaks):
        ribbon.set_title("dashed: a pause or a new trial", loc="right", color="crimson", size=9)
    if (numbers := result.recording.numbers) is not None:
        places = np.linspace(0, n_frames, 9).astype(int)
        confidence.set_xticks(places, list(map(str, numbers[places])))
    if (seconds := result.recording.edges) is not None:
        ticks = confidence.xaxis.get_major_locator().tick_values(0, seconds[-1])
        ticks = [tick for tick in ticks if seconds[0] <= tick <= seconds[-1]]
        places = np.interp(ticks, seconds, np.arange(n_frames + 1))
        if len(breaks):  # round times would crowd into the pauses, which take no room
            places = np.linspace(0, n_frames, 9).astype(int)
            ticks = seconds[places].round(1)
        confidence.set_xticks(places, [f"{tick:.10g}" for tick in ticks])
        confidence.set_xlabel("seconds")


def _draw_states(axes: Axes, result: Result) -> None:
    rows = {"state": (result.labels, result.labels)}
    if result.truth is not None:
        from etcic.metrics import match_labels

        codes = match_labels(result.labels, np.unique(result.truth, return_inverse=True)[1])
        rows["your labels"] = (codes, result.truth)
    for row, (codes, names) in enumerate(rows.values()):
        draw_ribbon(axes, codes, row)
        for start, end, _ in segments(codes):
            if (name := str(names[start]).removesuffix(".0")) == "":
                axes.broken_barh([(start, end - start)], (row - 0.4, 0.8), color="white")
            elif end - start > len(codes) * (len(name) + 1) / 140:
                axes.text((start + end) / 2, row, name, ha="center", va="center", size=8)
    axes.set(yticks=range(len(rows)), yticklabels=list(rows), ylim=(len(rows) - 0.5, -0.5))
    axes.set_frame_on(False)


def _draw_signals(axes: Axes, result: Result, starts: np.ndarray) -> None:
    """The features that best tell the states apart, each as its range in every bin."""
    chosen = _telling_features(result)
    for row, column in enumerate(chosen):
        signal = standardise(result.features[:, [column]])[:, 0]
        trace = row - np.clip(signal / 5, -0.6, 0.6)
        ends = np.column_stack([np.fmin.reduceat(trace, starts), np.fmax.reduceat(trace, starts)])
        axes.plot(np.repeat(starts + 0.5, 2), ends.ravel(), color="0.15", linewidth=0.6)
    shade = state_colour(result.labels[starts])[None]
    extent = (0, len(result.labels), len(chosen) - 0.3, -0.7)
    axes.imshow(shade, alpha=0.22, aspect="auto", extent=extent, interpolation="nearest")
    axes.set_yticks(range(len(chosen)), [shorten(result.feature_names[i]) for i in chosen])


def _telling_features(result: Result) -> list[int]:
    """Features whose mean or spread differs most between states, avoiding near copies."""
    stride = -(-len(result.labels) // 5000)
    scaled, labels = np.nan_to_num(standardise(result.features[::stride])), result.labels[::stride]
    scaled = np.clip(scaled, -4, 4)
    merit = 1e-6 * scaled.var(axis=0)
    for state in np.unique(labels):
        own = scaled[labels == state]
        merit += len(own) * (own.mean(axis=0) ** 2 + (own.std(axis=0) - scaled.std(axis=0)) ** 2)
    merit *= scaled.any(axis=0)
    chosen = [int(merit.argmax())]
    while len(chosen) < _SIGNALS:
        likeness = np.minimum(abs(scaled[:, chosen[-1]] @ scaled) / len(scaled), 0.99)
        merit *= 1 - likeness**2
        merit[chosen[-1]] = 0
        if merit.max() <= 0:
            break
        chosen.append(int(merit.argmax()))
    return sorted(chosen)
