"""The fastest NumPy, Numba and SciPy forms of each memory benchmark.

Usage: memory.py CASE FOLDER. Reads patterns.npy, cues.npy and so on from the folder, writes
answer.npy there, and prints the seconds of the fastest form as JSON.
"""

import json
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numba
import numpy as np
from hopfieldkit import HopfieldNetwork
from scipy.integrate import solve_ivp
from scipy.linalg import cho_factor, cho_solve

Array = np.ndarray
Forms = dict[str, Callable[[], Array]]


def hebb_matrix(x: Array) -> Array:
    weights = x.T @ x
    np.fill_diagonal(weights, 0)
    return weights


def projection(x: Array) -> Array:
    weights = x.T @ cho_solve(cho_factor(x @ x.T), x)
    np.fill_diagonal(weights, 0)
    return weights


def until_rest(states: Array, step: Callable[[Array], Array]) -> Array:
    """Applies the step to the rows that still change."""
    states = states.copy()
    active = np.arange(len(states))
    while len(active):
        old = states[active]
        new = step(old)
        states[active] = new
        active = active[(new != old).any(axis=1)]
    return states


def threshold(fields: Array, old: Array) -> Array:
    """Fields are whole numbers, so half the old spin settles a tie and nothing else."""
    fields += 0.5 * old
    return np.sign(fields, out=fields)


def synchronous(x: Array, cues: Array) -> Array:
    def step(old: Array) -> Array:
        fields = (old @ x.T) @ x
        fields -= (len(x) - 0.5) * old
        return np.sign(fields, out=fields)

    return until_rest(cues, step)


@numba.njit(parallel=True, fastmath=True)
def sweep(columns: Array, states: Array, overlaps: Array) -> None:
    neurons, count = columns.shape
    for cue in numba.prange(len(states)):
        state, m = states[cue], overlaps[cue]
        changed = True
        while changed:
            changed = False
            for i in range(neurons):
                column = columns[i]
                field = np.float32(0)
                for mu in range(count):
                    field += np.float32(column[mu]) * m[mu]
                if field * state[i] < count:
                    state[i] = -state[i]
                    change = np.float32(2) * state[i]
                    for mu in range(count):
                        m[mu] += change * np.float32(column[mu])
                    changed = True


def asynchronous(x: Array, columns: Array, cues: Array) -> Array:
    states = cues.copy()
    sweep(columns, states, states @ x.T)
    return states


def bam(x: Array, y: Array, cues: Array) -> Array:
    split = x.shape[1]

    def step(old: Array) -> Array:
        new_y = threshold((old[:, :split] @ x.T) @ y, old[:, split:])
        new_x = threshold((new_y @ y.T) @ x, old[:, :split])
        return np.hstack([new_x, new_y])

    return until_rest(np.hstack([cues, np.zeros((len(cues), y.shape[1]), np.float32)]), step)


def softmax_retrieval(x: Array, cues: Array) -> Array:
    """One update, which is enough here; hop also checks that its result is at rest."""
    scores = cues @ x.T
    scores -= scores.max(axis=1, keepdims=True)
    scores *= 3
    np.maximum(scores, -60, out=scores)  # Subnormal weights would slow the product.
    return np.sign(np.exp(scores, out=scores) @ x)


def ode(x: Array, cues: Array, gain: float) -> Array:
    """All the cues as one system, stopped when no |du/dt| is above 1e-6."""
    count, neurons = x.shape
    speed = [1.0]

    def motion(_: float, flat: Array) -> Array:
        u = flat.reshape(-1, neurons)
        v = np.tanh(gain * u)
        velocity = (((v @ x.T) @ x - count * v) / neurons - u).ravel()
        speed[0] = np.abs(velocity).max()
        return velocity

    class Rest(Exception):
        pass

    def at_rest(t: float, u: Array) -> float:
        if t > 0 and speed[0] < 1e-6:
            raise Rest(u)
        return 1.0

    start = np.arctanh(cues / 2).ravel() / gain
    tolerances = {"rtol": 1e-6, "atol": 1e-6 / gain, "max_step": 2}
    try:
        solve_ivp(motion, (0, 1000), start, t_eval=[1000], events=at_rest, **tolerances)
    except Rest as rest:
        return np.tanh(gain * rest.args[0]).reshape(-1, neurons)
    raise RuntimeError("the circuit did not come to rest")


def forms(case: str, folder: Path) -> Forms:
    def load(name: str) -> Array:
        return np.load(folder / f"{name}.npy").astype(np.float32)

    x, cues = load("patterns"), load("cues")
    match case:
        case "matrix":
            return {"NumPy": partial(hebb_matrix, x)}
        case "projection":
            return {"NumPy": partial(projection, x)}
        case "sync":
            return {"NumPy": partial(synchronous, x, cues)}
        case "async":
            return {
                f"Numba, {kind}": partial(asynchronous, x, x.T.astype(kind, order="C"), cues)
                for kind in ("float32", "int8")
            }
        case "one":
            network = HopfieldNetwork(x.shape[1]).fit(x)
            return {"hopfieldkit": lambda: np.asarray(network.recall(cues[0], seed=0))[None]}
        case "bam":
            return {"NumPy": partial(bam, x, load("partners"), cues)}
        case "dense":
            return {"NumPy": partial(softmax_retrieval, x, cues)}
        case "ode":
            x, cues = x.astype(np.float64), cues.astype(np.float64)
            gain = np.load(folder / "gain.npy").item()
            return {
                "SciPy, batched": partial(ode, x, cues, gain),
                "SciPy": lambda: np.vstack([ode(x, cue[None], gain) for cue in cues]),
            }
    raise ValueError(f"no such case: {case}")


def best_time(work: Callable[[], Array]) -> float:
    times = []
    for _ in range(5):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def main() -> None:
    folder = Path(sys.argv[2])
    candidates = forms(sys.argv[1], folder)
    seconds, name = min((best_time(work), name) for name, work in candidates.items())
    np.save(folder / "answer.npy", candidates[name]())
    print(json.dumps({"peer": name, "seconds": seconds}))


if __name__ == "__main__":
    main()
