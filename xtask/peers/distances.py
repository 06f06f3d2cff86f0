"""Manhattan distances in Numba, since they are no matrix product."""

import numba
import numpy as np


@numba.njit(parallel=True, fastmath=True, cache=True)
def manhattan_scores(x: np.ndarray, states: np.ndarray) -> np.ndarray:
    """Each pattern is read once, for all the states."""
    scores = np.empty((len(x), len(states)), np.float32)
    for pattern in numba.prange(len(x)):
        for state in range(len(states)):
            total = np.float32(0)
            for entry in range(x.shape[1]):
                total += abs(x[pattern, entry] - states[state, entry])
            scores[pattern, state] = -total
    return scores.T
