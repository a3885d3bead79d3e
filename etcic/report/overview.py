"""States, signals, gaps and confidence on one time axis, above a portrait of each state."""

import zlib
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from etcic.features import Normaliser
from etcic.labels import segments
from etcic.recording import Recording
from etcic.report.display import bin_means, bin_starts, shorten, telling_traces
from etcic.report.palette import ink_on, state_rgb
from etcic.report.portraits import draw_portraits
from etcic.report.sketch import INK, SOFT, draw_trace, text_width, write
from etcic.report.tables import names_of, state_table, titles_of
from etcic.result import Result

_WIDTH, _LEFT, _SPAN = 1200, 180, 1000  # pixels: the picture, and the time axis within it
_SIGNALS, _SIGNAL_HEIGHT = 6, 34
_TILE, _TILES_PER_ROW, _MOST_PORTRAITS = 150, 8, 24


def draw_result(
    result: Result, normaliser: Normaliser, pictures: dict[int, Image.Image], path: Path
) -> None:
    """Save the picture as PNG. `pictures` are those of a video's states."""
    lanes = [*_label_lanes(result), _signal_lane(result), *_quality_lanes(result)]
    gallery = _gallery(result, normaliser, pictures)
    bottom = 40 + sum(lane.height + 6 for lane, _ in lanes)
    image = Image.new("RGB", (_WIDTH, bottom + 44 + gallery.height), "white")
    n_frames, n_states = len(result.labels), len(np.unique(result.labels))
    title = (
        f"{shorten(result.name, 70)}: {n_states} state{'s' * (n_states > 1)}, "
        f"{n_frames:,} frames, {np.isnan(result.recording.values).mean():.1%} missing"
    )
    write(image, (_LEFT, 20), title, size=15)
    top = 40
    for lane, titles in lanes:
        image.paste(lane, (_LEFT, top))
        for i, title in enumerate(titles):
            write(image, (_LEFT - 8, top + (i + 0.5) * lane.height / len(titles)), title, 1)
        top += lane.height + 6
    _draw_axis(image, result.recording, 40, bottom - 6)
    image.paste(gallery, (0, bottom + 44))
    image.save(path, "PNG", compress_level=1, compress_type=zlib.Z_RLE)


Lane = tuple[Image.Image, list[str]]  # and the titles of its rows


def _stretched(pixels: np.ndarray, height: int) -> Image.Image:
    return Image.fromarray(pixels).resize((_SPAN, height), Image.Resampling.NEAREST)


def _at_pixels(values: np.ndarray) -> np.ndarray:
    return values[(2 * np.arange(_SPAN) + 1) * len(values) // (2 * _SPAN)]


def _label_lanes(result: Result) -> list[Lane]:
    states, names = _at_pixels(result.labels), names_of(result)
    captions = [name or str(state) for state, name in enumerate(names)]
    lanes = [(_ribbon(states, np.array(captions)[states]), ["state"])]
    for title, labels in (("your labels", result.truth), ("taught", result.known)):
        if labels is not None:
            from etcic.metrics import match_labels

            texts = _at_pixels(labels).astype(str)
            own, codes = np.unique(texts, return_inverse=True)
            codes = match_labels(states, codes)
            if shared := set(own).intersection(names) - {""}:  # names say more than overlap does
                codes += len(names)
                for name in shared:
                    codes[texts == name] = names.tolist().index(name)
            lanes.append((_ribbon(codes, texts), [title]))
    return lanes


def _ribbon(codes: np.ndarray, texts: np.ndarray) -> Image.Image:
    """From a colour's number and a text for each pixel. An empty text is left blank."""
    ribbon = _stretched(np.where(texts[:, None] == "", 255, state_rgb(codes))[None], 28)
    for start, end, code in segments(codes).tolist():
        text = shorten(texts[start].removesuffix(".0")) if end - start > 10 else ""
        if text and text_width(text) + 4 < end - start:
            write(ribbon, ((start + end) / 2, 14), text, 0.5, ink_on(code))
    return ribbon


def _signal_lane(result: Result) -> Lane:
    traces = telling_traces(result, _SIGNALS)
    shades = 200 + 0.215 * state_rgb(_at_pixels(result.labels))
    lane = _stretched(shades.astype(np.uint8)[None], _SIGNAL_HEIGHT * len(traces))
    for row, trace in enumerate(traces.values()):
        draw_trace(lane, 0, _SPAN, _SIGNAL_HEIGHT * (row + 0.5 - np.clip(trace / 6, -0.5, 0.5)))
    return lane, [shorten(name, 22) for name in traces]


def _quality_lanes(result: Result) -> list[Lane]:
    """The share missing, with a row for each column; and the mean confidence."""
    starts = bin_starts(len(result.labels), _SPAN)
    missing = bin_means(np.isnan(result.recording.values), starts).T
    missing = bin_means(missing, bin_starts(len(missing), 48))
    is_below = np.linspace(1, 0, 36)[:, None] <= bin_means(result.confidence, starts)
    return [
        (_stretched((246 - 230 * missing).astype(np.uint8), 48), ["missing, by column"]),
        (_stretched(np.where(is_below, 160, 246).astype(np.uint8), 36), ["confidence, 0 to 1"]),
    ]


def _draw_axis(image: Image.Image, recording: Recording, top: int, bottom: int) -> None:
    pen, seconds, n_frames = ImageDraw.Draw(image), recording.edges, len(recording.values)
    values = recording.frame_numbers if seconds is None else seconds
    if len(recording.breaks):  # round values would crowd into the pauses, which take no room
        frames = np.linspace(0, n_frames, 9).astype(int)
        ticks = values[frames].round(1)
    else:
        least = max((values[-1] - values[0]) / 10, 1 if seconds is None else 1e-9)
        steps = 10 ** np.floor(np.log10(least)) * np.array([1, 2, 5, 10])
        step = steps[steps >= least][0]
        ticks = step * np.arange(np.ceil(values[0] / step), values[-1] // step + 1)
        frames = np.interp(ticks, values, np.arange(n_frames + 1))
    for x, tick in zip(_LEFT + frames * _SPAN / n_frames, ticks, strict=True):
        pen.line((x, bottom, x, bottom + 4), INK)
        label = f"{tick:.10g}"
        write(image, (min(x, _WIDTH - 2 - text_width(label) / 2), bottom + 14), label, 0.5)
    write(image, (_LEFT - 28, bottom + 14), "frame" if seconds is None else "seconds", 1)
    for x in np.unique(_LEFT + recording.breaks.astype(np.int64) * _SPAN // n_frames).tolist():
        pen.point([(x, y) for y in range(top, bottom) if y % 8 < 5], INK)
    if len(recording.breaks):
        write(image, (_LEFT + _SPAN, bottom + 32), "dashed: a pause or a new trial", 1, SOFT)


def _gallery(
    result: Result, normaliser: Normaliser, pictures: dict[int, Image.Image]
) -> Image.Image:
    shares, titles = state_table(result)["share"].to_numpy(), titles_of(names_of(result))
    commonest = np.argsort(-shares, kind="stable")[:_MOST_PORTRAITS]
    shown = np.sort(commonest[shares[commonest] > 0]).tolist()
    n_rows = -(-len(shown) // _TILES_PER_ROW)
    n_columns = -(-len(shown) // n_rows)
    step = (_WIDTH - 32) // max(n_columns, 5)
    margin = (_WIDTH + 10 - n_columns * step) // 2
    tiles = {state: Image.new("RGB", (step - 10, _TILE), "white") for state in shown}
    draw_portraits(result, normaliser, tiles, pictures)
    gallery = Image.new("RGB", (_WIDTH, n_rows * (_TILE + 34)), "white")
    for i, (state, tile) in enumerate(tiles.items()):
        left, top = margin + i % n_columns * step, 20 + i // n_columns * (_TILE + 34)
        gallery.paste(tile, (left, top))
        box = (left - 1, top - 1, left + tile.width, top + _TILE)
        ImageDraw.Draw(gallery).rectangle(box, None, tuple(state_rgb(state).tolist()), 3)
        caption = f"{shorten(titles[state], step // 7 - 6)}: {shares[state]:.0%}"
        write(gallery, (left + tile.width / 2, top - 11), caption, 0.5)
    return gallery
