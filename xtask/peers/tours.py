"""LKH (through elkai) or fast-tsp on one instance, for a given time on all the cores.

Usage:
  tours.py lkh SECONDS MATRIX [TSPLIB]   LKH reads a TSPLIB file of coordinates, which is quicker
  tours.py fast-tsp SECONDS MATRIX
MATRIX is a .npy of whole distances, with inf for no road. Prints JSON: the tour, with cities from
0, and the seconds that the solver took.
"""

import json
import multiprocessing
import os
import sys
import time
from pathlib import Path

import fast_tsp
import numpy as np
from elkai import _elkai  # Its public classes have no time limit.

CORES = os.cpu_count() or 1
NO_ROAD_RATIO = 10  # A missing road is this many times the longest.
LARGEST_FOR_FAST_TSP = 2**16 - 1
MANY_CITIES = 2000  # From here, LKH's default ascent alone would outlast the time.
LONGEST_LKH_SECONDS = 600


def load(path: str) -> np.ndarray:
    matrix = np.load(path)
    missing = np.isinf(matrix)
    matrix[missing] = NO_ROAD_RATIO * matrix[~missing].max()
    return matrix


def as_tsplib(matrix: np.ndarray) -> str:
    kind = "TSP" if (matrix == matrix.T).all() else "ATSP"
    header = f"TYPE: {kind}\nDIMENSION: {len(matrix)}\nEDGE_WEIGHT_TYPE: EXPLICIT\n"
    rows = "\n".join(" ".join(map(str, row)) for row in matrix.astype(int).tolist())
    return f"{header}EDGE_WEIGHT_FORMAT: FULL_MATRIX\nEDGE_WEIGHT_SECTION\n{rows}\n"


def lkh_once(problem: str, cities: int, seconds: float, seed: int) -> list[int]:
    settings = {
        "PROBLEM_FILE": ":stdin:",
        "RUNS": 1,
        "MAX_TRIALS": 10**9,
        "TOTAL_TIME_LIMIT": seconds,
        "SEED": seed,
    }
    if cities >= MANY_CITIES:
        settings["INITIAL_PERIOD"] = 100
    parameters = "".join(f"{key} = {value}\n" for key, value in settings.items())
    return [city - 1 for city in _elkai.solve_problem(parameters, problem)]


def lkh(matrix: np.ndarray, problem: str, seconds: float) -> list[int]:
    """LKH has one thread, so each core makes a run of its own. With no tour, the list is empty."""
    runs = [(problem, len(matrix), seconds, 1 + core) for core in range(CORES)]
    with multiprocessing.Pool(CORES) as pool:
        tours = [tour for tour in pool.starmap(lkh_once, runs) if tour]
    return min(tours, key=lambda tour: matrix[tour, np.roll(tour, -1)].sum(), default=[])


def main() -> None:
    solver, seconds, path, *tsplib = sys.argv[1:]
    matrix = load(path)
    if solver == "lkh":
        problem = Path(tsplib[0]).read_text() if tsplib else ""
        # This build of LKH reads no triangle of distances, so they are written out in full.
        if "NODE_COORD_SECTION" not in problem:
            problem = as_tsplib(matrix)
        # LKH may spend all its time preparing. It then starts again, with twice as long.
        limit = float(seconds)
        start = time.perf_counter()
        while not (tour := lkh(matrix, problem, limit)):
            limit *= 2
            if limit > LONGEST_LKH_SECONDS:
                sys.exit(f"LKH gave no tour in {limit / 2} s")
            start = time.perf_counter()
    else:
        scale = min(1.0, LARGEST_FOR_FAST_TSP / matrix.max())
        distances = np.rint(matrix * scale).astype(np.uint16)
        start = time.perf_counter()
        tour = fast_tsp.find_tour(distances, float(seconds), max_threads=CORES)
    print(json.dumps({"tour": tour, "seconds": time.perf_counter() - start}))


if __name__ == "__main__":
    main()
