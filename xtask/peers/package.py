"""Times one call of hop's Python package, and prints a row as JSON.

Usage: package.py NAME FOLDER. A large job leaves its arrays in the folder, for the same call in Rust.
"""

import _thread
import json
import resource
import signal
import sys
import threading
import time
import timeit
from collections.abc import Callable
from pathlib import Path

import dimod
import numpy as np

import hop
from hop import _hop, _terms

Array = np.ndarray
Row = dict[str, object]

# Work that takes longer than this in seconds is run twice, and quicker work five times.
LONG_WORK = 0.5

# The share of each cue that is flipped, from which every memory here recovers.
NOISE = 0.1

# The sweeps for each replica of the QUBO, as in the Rust call.
SWEEPS = 200

RANDOM = np.random.default_rng(0)


def best_time(work: Callable[[], object]) -> float:
    times = timeit.repeat(work, number=1, repeat=2)
    return min(times if min(times) > LONG_WORK else times + timeit.repeat(work, number=1, repeat=3))


def microseconds(work: Callable[[], object], calls: int = 1000) -> float:
    return 1e6 * best_time(lambda: timeit.timeit(work, number=calls)) / calls


def spins(count: int, neurons: int) -> Array:
    """They are made in place, so that the peak memory so far is that of the inputs."""
    values = RANDOM.standard_normal((count, neurons))
    return np.sign(values, out=values)


def noisy(patterns: Array, count: int) -> Array:
    cues = patterns[np.arange(count) % len(patterns)]
    cues[:, : round(NOISE * cues.shape[1])] *= -1
    return cues


def tiny_recall(name: str) -> Row:
    patterns = spins(5, 100)
    (cue,) = noisy(patterns, 1)
    memory = hop.store(patterns, rule="hebb")
    weights = memory.weights()

    def in_numpy() -> Array:
        state = cue.copy()
        while True:
            before = state.copy()
            for neuron in RANDOM.permutation(len(state)):
                state[neuron] = np.sign(weights[neuron] @ state) or state[neuron]
            if (state == before).all():
                return state

    np.testing.assert_array_equal(memory.recall(cue).states, in_numpy())
    if name.endswith("states"):
        taken = microseconds(lambda: memory.recall(cue).states)
    else:
        taken = microseconds(lambda: memory.recall(cue))
    return {"call": name, "µs": taken, "NumPy µs": microseconds(in_numpy, 100), "target µs": "20"}


def tiny_qubo(name: str) -> Row:
    matrix = RANDOM.standard_normal((10, 10))
    states = (np.arange(2**10)[:, None] >> np.arange(10) & 1).astype(float)

    def in_numpy() -> float:
        return ((states @ matrix) * states).sum(axis=1).min()

    np.testing.assert_allclose(hop.qubo(matrix).objective, in_numpy())
    taken = microseconds(lambda: hop.qubo(matrix))
    return {"call": name, "µs": taken, "NumPy µs": microseconds(in_numpy), "target µs": ""}


def dimod_model(name: str) -> Row:
    if name.endswith("dense"):
        variables = 1415
        rows, columns = np.triu_indices(variables, 1)
    else:
        variables = 200_000
        rows, columns = RANDOM.integers(variables // 2, size=(2, 10**6))
        columns += variables // 2
    bqm = dimod.BQM.from_numpy_vectors(
        RANDOM.random(variables),
        (rows, columns, RANDOM.random(len(rows))),
        0,
        dimod.SPIN,
        variable_order=[f"x{index}" for index in range(variables)],
    )

    def convert() -> _hop.Quadratic:
        entries = _terms.of_bqm(bqm).entries
        return _hop.Quadratic.of_terms(entries, False, _terms.constants_of_bqm(bqm))

    return {
        "conversion": name,
        "couplings": bqm.num_interactions,
        "ms": 1e3 * best_time(convert),
        "to_numpy_vectors ms": 1e3 * best_time(bqm.to_numpy_vectors),
        "target ms": "200",
    }


def ctrl_c(name: str) -> Row:
    patterns = spins(1500, 3000)
    points = RANDOM.random((100_000, 2))
    calls: list[Callable[[], object]] = [
        lambda: hop.store(patterns, rule="margin"),
        lambda: hop.tsp(points, time=60),
        lambda: hop.qubo(patterns[:, :1500], time=60),
    ]
    # A shell starts a background job with this signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    delay = 0.3
    waits = []
    for call in calls:
        start = time.perf_counter()
        threading.Timer(delay, _thread.interrupt_main).start()
        try:
            call()
        except KeyboardInterrupt:
            waits.append(time.perf_counter() - start - delay)
        else:
            raise RuntimeError("a call returned without being interrupted, so it gave no wait")
    return {"signal": name, "longest wait ms": 1e3 * max(waits), "target ms": "200"}


def large_job(name: str) -> tuple[dict[str, Array], Callable[[], float]]:
    """The job's inputs, and its call, which gives a number that sums up the answer."""
    if name == "store, hebb":
        patterns = spins(1000, 16384)
        return {"patterns": patterns}, lambda: hop.store(patterns, rule="hebb").stable
    if name == "store, projection":
        patterns = spins(600, 8192)
        return {"patterns": patterns}, lambda: hop.store(patterns, rule="projection").stable
    if name == "qubo":
        matrix = spins(3000, 3000)
        return {"matrix": matrix}, lambda: hop.qubo(matrix, sweeps=SWEEPS).objective
    if name == "tsp":
        points = RANDOM.random((2000, 2))
        return {"points": points}, lambda: hop.tsp(points).length or np.nan

    is_hebbian = name == "recall, hebb"
    patterns = spins(400, 8192) if is_hebbian else spins(20_000, 384)
    cues = noisy(patterns, 2000)
    memory = hop.store(patterns, rule="hebb" if is_hebbian else "softmax")

    def recall() -> float:
        result = memory.recall(cues, update="sync" if is_hebbian else None)
        assert result.states.shape == cues.shape
        return int(result.nearest.sum())

    return {"patterns": patterns, "cues": cues}, recall


def peak_megabytes() -> float:
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * bytes_per_unit / 1e6


def time_large_job(name: str, folder: Path) -> Row:
    inputs, call = large_job(name)
    before = peak_megabytes()
    answer = call()
    added = peak_megabytes() - before
    seconds = best_time(call)
    for stem, array in inputs.items():
        np.save(folder / f"{stem}.npy", array)
    *_, given = inputs.values()
    return {"answer": answer, "seconds": seconds, "input MB": given.nbytes / 1e6, "added MB": added}


SMALL_CALLS = {
    "tiny recall": tiny_recall,
    "tiny recall, with its states": tiny_recall,
    "tiny qubo": tiny_qubo,
    "dimod model, sparse": dimod_model,
    "dimod model, dense": dimod_model,
    "ctrl-c": ctrl_c,
}


def main() -> None:
    name, folder = sys.argv[1:]
    row = SMALL_CALLS[name](name) if name in SMALL_CALLS else time_large_job(name, Path(folder))
    print(json.dumps(row))


if __name__ == "__main__":
    main()
