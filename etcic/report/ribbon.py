"""Labels over time as a coloured band."""

import numpy as np
from matplotlib.axes import Axes

from etcic.labels import segments
from etcic.report.palette import state_colour


def draw_ribbon(axes: Axes, labels: np.ndarray, row: float = 0, step: float = 1) -> None:
    """Draw integer `labels` as a band centred on height `row`, each frame `step` wide."""
    starts, ends, states = segments(labels).T
    spans = list(zip(starts * step, (ends - starts) * step, strict=True))
    axes.broken_barh(spans, (row - 0.4, 0.8), facecolors=state_colour(states), linewidth=0)
    axes.set_xlim(0, len(labels) * step)
