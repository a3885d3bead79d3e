"""The pose view: each frame's principal components, and their velocities."""

from dataclasses import dataclass

import numpy as np

from etcic.plus.columns import SAMPLE_ENTRIES
from etcic.plus.frames import Footing, Frames
from etcic.plus.gaussians import Track
from etcic.plus.sampling import sample, shifted
from etcic.plus.settings import Settings
from etcic.plus.summaries import principal_axes, row_squares


@dataclass(frozen=True)
class Pose:
    """A projection with a mean variance of 1."""

    centre: np.ndarray  # (kept columns,)
    positions: np.ndarray  # (kept columns, p) projects a frame; orthogonal, and of one length
    velocities: np.ndarray  # (kept columns, v) projects the change from -lag to +lag frames
    lag: int

    def track(self, frames: Frames, footing: Footing, settings: Settings) -> Track:
        centred = frames.values - self.centre
        places = centred @ self.positions
        speeds = _change(centred @ self.velocities, self.lag)
        left_out = strays(centred, self.positions, places)
        return Track.of(np.c_[places, speeds], frames.weights, left_out)


def strays(centred: np.ndarray, positions: np.ndarray, places: np.ndarray) -> np.ndarray:
    """The squared size of what `places`, which are `centred @ positions`, leave out of each row."""
    return row_squares(centred) * np.square(positions[:, :1]).sum() - row_squares(places)


def fit_pose(excerpts: list[Frames], settings: Settings) -> tuple[Pose, np.ndarray]:
    """Keep the strongest of the principal components and of their velocities. Also their axes."""
    total = max(2048, SAMPLE_ENTRIES // 4 // max(excerpts[0].values.shape[1], 1))
    rows = sample([each.values for each in excerpts], total, 128)
    centre = rows.mean(axis=0)
    centred = rows - centre
    axes = principal_axes(centred, settings.dimensions)
    if axes.size == 0:
        return Pose(centre, axes, axes, 1), axes
    scores = centred @ axes
    # The lag is the time the pose takes to move noticeably, whatever the frame rate.
    lag = 1
    while lag < len(scores) // 50 and _size(_change(scores, lag)) < 0.5:
        lag += 1 + lag // 4
    speeds = _change(scores, lag)
    speed_scale = settings.velocity * _smoothness(scores) / _size(speeds)
    sizes = np.r_[scores.std(axis=0), speed_scale * speeds.std(axis=0)]
    chosen = np.zeros(len(sizes), bool)
    chosen[np.argsort(-sizes)[: settings.dimensions]] = True
    scaled = (axes / _size(sizes[chosen])).astype(np.float32)
    with_position, with_velocity = np.split(chosen & (sizes > 0), 2)
    return Pose(centre, scaled[:, with_position], speed_scale * scaled[:, with_velocity], lag), axes


def _change(scores: np.ndarray, lag: int) -> np.ndarray:
    """The change from -lag to +lag frames; from one side only where the other holds a jump."""
    ahead, behind = shifted(scores, lag) - scores, scores - shifted(scores, -lag)
    ahead_size, behind_size = row_squares(ahead), row_squares(behind)
    jump_ahead, jump_behind = ahead_size > 16 * behind_size, behind_size > 16 * ahead_size
    ahead[jump_ahead], behind[jump_behind] = behind[jump_ahead], ahead[jump_behind]
    return ahead + behind


def _smoothness(scores: np.ndarray) -> float:
    """From 0 for white noise, where two frames' change is no more than one's, up to 1."""
    steps = (row_squares(shifted(scores, lag) - scores) for lag in (1, 2))
    one, two = (np.quantile(squares, 0.9) for squares in steps)  # active frames, but not jumps
    return float(np.interp(abs(two - one) / (one + 1e-12), [0.1, 0.4], [0, 1]))


def _size(values: np.ndarray) -> float:
    return float(np.sqrt(np.square(values).mean())) + 1e-12
