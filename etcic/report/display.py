"""Names and values made fit to show."""

import numpy as np


def shorten(text: str, most: int = 24) -> str:
    """Printable text that fits a label."""
    text = "".join(filter(str.isprintable, text))
    return text if len(text) <= most else f"{text[: most // 2 - 1]}…{text[-most // 2 :]}"


def standardise(values: np.ndarray) -> np.ndarray:
    """Columns with mean 0 and spread 1 over what is observed; constant ones become 0."""
    values = values / (np.fmax.reduce(abs(values), None) or 1)
    counts = np.maximum(np.isfinite(values).sum(axis=0), 1)
    centred = values - np.nansum(values, axis=0) / counts
    spread = np.sqrt(np.nansum(centred**2, axis=0) / counts)
    return centred / np.where(spread > 1e-12, spread, np.inf)
