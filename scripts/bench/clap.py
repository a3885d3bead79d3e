"""CLaP's side of its race: python scripts/bench/clap.py FRAMES.npy LABELS.npy

Saves the labels and prints the seconds. It is a program of its own because claspy needs an older
NumPy, and so another environment.
"""

import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from baselines.clap import CLaP
from scripts.bench.measure import timed
from scripts.bench.workloads import cycles

if __name__ == "__main__":
    frames = np.load(sys.argv[1])
    # Actions that it can tell apart reach every function that Numba must compile.
    CLaP().fit(cycles(900, frames.shape[1], n_blocks=3, missing=0)[0])
    seconds, labels = timed(CLaP().fit_predict, frames)
    np.save(sys.argv[2], labels)
    print(seconds)
