"""Named markers, which may belong to several subjects."""

from collections import Counter

import numpy as np

from etcic.io.options import ReadOptions
from etcic.points import subject_of
from etcic.recording import Recording, point_columns


def from_markers(
    values: np.ndarray, markers: list[str], fps: float | None, options: ReadOptions
) -> Recording:
    """A recording from x, y, z per marker (frames, 3 markers).

    Subjects with far fewer markers than the largest are props and stay; else the user chooses.
    """
    counts = Counter(filter(None, map(subject_of, markers)))
    sizes = sorted(counts.values())
    name = None
    are_rivals = len(sizes) > 1 and sizes[-1] <= 2 * sizes[-2]
    if not options.social and ((counts and options.select) or are_rivals):
        name = options.choose(list(counts), "subjects")
        values = values[:, np.repeat([subject_of(marker) == name for marker in markers], 3)]
        markers = [marker for marker in markers if subject_of(marker) == name]
    if name or len(counts) == 1:  # without the prefix, different people can share a model
        markers = [marker.rpartition(":")[2] for marker in markers]
    is_origin = (values[:, 0::3] == 0) & (values[:, 1::3] == 0) & (values[:, 2::3] == 0)
    values[np.repeat(is_origin, 3, axis=1)] = np.nan  # how some programs write a gap
    return Recording(values, point_columns(markers), fps, kind="points", name=name)
