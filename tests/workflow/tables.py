import numpy as np
import pandas as pd


def steps(n=120):
    """A table whose values jump half way, with no frame rate."""
    values = np.random.default_rng(0).normal(size=(n, 3))
    values[n // 2 :] += 8
    return pd.DataFrame(values, columns=list("abc"))
