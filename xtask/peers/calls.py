"""Times one statement on hop's Python package, and prints its seconds as JSON.

Usage: calls.py FOLDER STATEMENT. The statement may read the folder's files with `array`, `model` and
`graph`, which keep what they have read, so that its quickest run is on data in memory.
"""

import functools
import json
import os
import sys
import timeit

import numpy as np
from scipy.sparse import coo_array

import hop

# The statement is run this many times after the one that reads its files, and the quickest counts.
RUNS = 2


@functools.cache
def array(name: str) -> np.ndarray:
    if name.endswith(".npy"):
        return np.load(name)
    return np.loadtxt(name, delimiter=",", skiprows=int(name.startswith("cities")))


@functools.cache
def graph(name: str) -> coo_array:
    """A Gset file, as the upper triangle of its matrix."""
    nodes = int(np.loadtxt(name, max_rows=1)[0])
    edges = np.loadtxt(name, skiprows=1, dtype=int)
    ends = np.sort(edges[:, :2] - 1)
    return coo_array((edges[:, 2], (ends[:, 0], ends[:, 1])), shape=(nodes, nodes))


def main() -> None:
    folder, statement = sys.argv[1:]
    os.chdir(folder)
    names = {"hop": hop, "array": array, "graph": graph, "model": functools.cache(hop.load)}
    times = timeit.repeat(statement, number=1, repeat=1 + RUNS, globals=names)
    print(json.dumps({"seconds": min(times)}))


if __name__ == "__main__":
    main()
