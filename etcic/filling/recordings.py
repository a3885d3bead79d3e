"""Filling a Recording, with regard to its pauses, points, angles and quaternions."""

import numpy as np

from etcic.features import Normaliser
from etcic.filling.plan import fill
from etcic.recording import Recording


def fill_recording(recording: Recording) -> np.ndarray:
    """`recording.values` with its gaps filled, each stretch from its own frames alone."""
    filled = recording.values.astype(float)
    if np.isnan(filled).any():
        normaliser = Normaliser.fit([recording])
        for rows in recording.stretches:
            np.copyto(filled[rows], _guess(filled[rows], normaliser), where=np.isnan(filled[rows]))
    return filled


def _guess(values: np.ndarray, normaliser: Normaliser) -> np.ndarray:
    points = [point for body in normaliser.bodies for point in body.columns]
    if points:
        points += np.reshape(normaliser.left_out, (-1, len(points[0]))).tolist()
    # An angle is filled as its features, which do not jump, and are put after all the columns.
    circles = [angle.features(values) for angle in normaliser.angles]
    table = np.hstack([values, *circles]) if circles or normaliser.quaternions else values
    table[:, [angle.columns[0] for angle in normaliser.angles]] = np.nan
    table[:, [i for quaternion in normaliser.quaternions for i in quaternion.columns]] = np.nan
    widths = [each.shape[1] for each in (values, *circles)]
    guess, *circles = np.split(fill(table, points), np.cumsum(widths)[:-1], axis=1)
    for angle, circle in zip(normaliser.angles, circles, strict=True):
        guess[:, angle.columns] = angle.restore(circle, values)
    for quaternion in normaliser.quaternions:
        guess[:, quaternion.columns] = quaternion.interpolated(values)
    return guess
