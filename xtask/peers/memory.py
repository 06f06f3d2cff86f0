"""Times the fastest NumPy, Numba, SciPy or FAISS form of each work on one memory.

Usage: memory.py JOB, where JOB is JSON. It reads patterns.npy, cues.npy and so on from the job's
folder, writes the answer to each work there as WORK.npy, and prints each work's time as JSON.
Whatever does not depend on the cues is prepared before the clock starts.
"""

import json
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import faiss
import numpy as np
from hopfieldkit import HopfieldNetwork
from scipy.sparse import csr_array

import batches
import distances
import fits
import sweeps

Array = np.ndarray
Forms = dict[str, Callable[[], Array]]

# Work that takes longer than this in seconds is run twice, and quicker work five times.
LONG_WORK = 0.5


@dataclass
class Job:
    folder: str
    kind: str
    works: list[str]
    temperature: float
    sweeps: int
    beta: float
    theta: float
    compared_rows: int

    def load(self, name: str, dtype: type = np.float32) -> Array:
        return np.load(Path(self.folder, f"{name}.npy")).astype(dtype)


def swept(
    sweep: Callable[..., None], cache_of: batches.Fields, cues: Array, *more: object
) -> Array:
    states = cues.copy()
    sweep(states, cache_of(states), *more)
    return states


def by_columns(kernel: Callable[..., None], x: Array, cues: Array) -> Forms:
    """A sweep that keeps the overlaps, with the patterns in each of two types."""
    columns = {dtype: x.T.astype(dtype, order="C") for dtype in ("float32", "int8")}
    return {
        f"Numba, {dtype}": partial(swept, partial(kernel, entries), lambda s: s @ x.T, cues)
        for dtype, entries in columns.items()
    }


def stays(ends: Array, x: Array) -> Array:
    return (np.abs(ends - x) < 1e-4).all(axis=1, keepdims=True)


def pairwise(
    job: Job, work: str, fields_of: batches.Fields, weights: Array, scale: int = 1
) -> Forms:
    """The updates of any network with a matrix, whose fields are `scale` times too large."""
    cues = job.load("cues")
    temperature = scale * job.temperature
    match work:
        case "sync":
            return {"NumPy": partial(batches.until_rest, cues, fields_of)}
        case "async":
            return {"Numba": partial(swept, partial(sweeps.cached, weights), fields_of, cues)}
        case "hot-sync":
            return {"NumPy": partial(batches.heated, cues, fields_of, temperature, job.sweeps)}
        case "hot-async":
            sweep = partial(sweeps.heated, weights)
            gain = np.float32(2 / temperature)

            def first_fields(states: Array) -> Array:
                return fields_of(states).astype(weights.dtype, copy=False)

            return {"Numba": partial(swept, sweep, first_fields, cues, gain, job.sweeps)}
    raise ValueError(f"no such work: {work}")


def circuit(job: Job, fields_of: batches.Fields) -> Forms:
    settle = partial(batches.ode, fields_of, job.load("gain", np.float64).item())
    return {"SciPy": partial(settle, job.load("cues", np.float64))}


def hebb(job: Job, work: str) -> Forms:
    x, cues = job.load("patterns"), job.load("cues")
    count, neurons = x.shape
    fields_of = partial(batches.hebbian_fields, x)
    match work:
        case "matrix":
            forms = {"NumPy": lambda: fits.hebb_matrix(x)[: job.compared_rows]}
            if neurons < 4 * count:
                forms["NumPy, by halves"] = lambda: fits.hebb_matrix(x, True)[: job.compared_rows]
            return forms
        case "store":
            if count > neurons:
                return {"NumPy": lambda: stays(np.sign(x @ fits.hebb_matrix(x, True) + x / 2), x)}
            return {"NumPy": lambda: stays(np.sign(fields_of(x)), x)}
        case "one":
            network = HopfieldNetwork(neurons).fit(x)
            return {"hopfieldkit": lambda: np.asarray(network.recall(cues[0], seed=0))[None]}
        case "async":
            diagonal = np.full(neurons, count, np.float32)
            return by_columns(
                lambda columns, *run: sweeps.low_rank(columns, diagonal, *run), x, cues
            )
        case "hot-async":
            weights = fits.hebb_matrix(x)
            return {
                f"Numba, {dtype}": pairwise(job, work, fields_of, weights.astype(dtype), neurons)[
                    "Numba"
                ]
                for dtype in ("float32", "int16")
            }
        case "ode":
            wide = x.astype(np.float64)
            return circuit(job, lambda v: ((v @ wide.T) @ wide - count * v) / neurons)
    return pairwise(job, work, fields_of, np.empty(0), neurons)


def projection(job: Job, work: str) -> Forms:
    x = job.load("patterns")
    basis = np.ascontiguousarray(fits.projection_basis(x.astype(np.float64)))
    if work == "ode":
        return circuit(job, partial(batches.low_rank_fields, basis, np.square(basis).sum(axis=0)))
    if work == "matrix":
        return {"NumPy": lambda: fits.projection_by_solving(x)[: job.compared_rows]}
    if work == "store":

        def first_rows() -> Array:
            fitted = fits.projection_basis(x)
            rows = fitted[:, : job.compared_rows].T @ fitted
            np.fill_diagonal(rows, 0)
            return rows

        return {"SciPy": first_rows}
    basis = basis.astype(np.float32)
    diagonal = np.square(basis).sum(axis=0)
    fields_of = partial(batches.low_rank_fields, basis, diagonal)
    forms = pairwise(job, work, fields_of, fits.projection_matrix(basis))
    if work == "async":
        columns = basis.T.copy()
        sweep = partial(sweeps.low_rank, columns, diagonal)
        forms["Numba, low-rank"] = partial(swept, sweep, lambda s: s @ columns, job.load("cues"))
    return forms


def fitted(job: Job, work: str) -> Forms:
    x = job.load("patterns")
    if work == "store" and job.kind == "storkey":
        return {"SciPy": lambda: fits.storkey(x)[: job.compared_rows]}
    if work == "store":
        return {"SciPy": lambda: fits.margin(x.astype(np.float64))[0][: job.compared_rows]}
    dtype = np.float64 if work == "ode" else np.float32
    weights = job.load("weights", dtype)
    fields_of = partial(batches.matrix_fields, weights, job.load("biases", dtype))
    return circuit(job, fields_of) if work == "ode" else pairwise(job, work, fields_of, weights)


def dense(job: Job, work: str) -> Forms:
    """With sharp weights and a clear winner, recall is a search for the nearest pattern."""
    x = job.load("patterns")
    answers = job.load("partners", np.int8) if job.kind == "dense-bam" else x.astype(np.int8)
    bits = np.packbits(x > 0, axis=1)
    index = faiss.IndexBinaryFlat(x.shape[1])
    index.add(bits)
    if work == "store":
        return {"FAISS": lambda: index.search(bits, 2)[0][:, 1:] > 1}
    cues = job.load("cues")
    packed = np.packbits(cues > 0, axis=1)
    return {"FAISS": lambda: answers[index.search(packed, 1)[1][:, 0]]}


def quartic(job: Job, work: str) -> Forms:
    x, cues = job.load("patterns"), job.load("cues")
    fields_of = partial(batches.quartic_fields, x)
    if work == "store":
        return {"NumPy": lambda: stays(np.sign(fields_of(x)), x)}
    if work == "sync":
        return {"NumPy": partial(batches.until_rest, cues, fields_of)}
    cached = by_columns(sweeps.quartic_cached, x, cues)
    return by_columns(sweeps.quartic, x, cues) | {
        f"{name}, cached": form for name, form in cached.items()
    }


def softmax(job: Job, work: str) -> Forms:
    x, cues = job.load("patterns"), job.load("cues")
    update = partial(batches.softmax, x, np.square(x).sum(axis=1) / 2, job.beta)
    if work == "store":
        return {"NumPy": lambda: stays(update(x), x)}
    if job.kind == "softmax":
        return {"NumPy": lambda: update(update(cues))}

    def until_still() -> Array:
        old, new = cues, update(cues)
        while np.abs(new - old).max() > 1e-6:
            old, new = new, update(new)
        return new

    return {"NumPy": until_still}


def scored(job: Job, work: str) -> Forms:
    """Two updates under another similarity or separation than the default."""
    x, cues = job.load("patterns"), job.load("cues")
    half_norms = np.square(x).sum(axis=1) / 2
    directions = x / np.linalg.norm(x, axis=1, keepdims=True)

    def update(states: Array) -> Array:
        match job.kind:
            case "sparsemax":
                return batches.sparsemax(x, half_norms, job.beta, states)
            case "dot":
                scores = states @ x.T
            case "cosine":
                scores = (states / np.linalg.norm(states, axis=1, keepdims=True)) @ directions.T
            case _:
                scores = distances.manhattan_scores(x, states)
        return batches.blend(x, job.beta, scores)

    return {"Numba" if job.kind == "manhattan" else "NumPy": lambda: update(update(cues))}


def covariance(job: Job, work: str) -> Forms:
    bits, cues = job.load("patterns") > 0, job.load("cues") > 0
    activity, neurons = bits.mean(), bits.shape[1]
    x = ((bits - activity) / np.sqrt(activity * (1 - activity) * neurons)).astype(np.float32)
    diagonal = np.square(x).sum(axis=0)
    weights = x.T @ x
    np.fill_diagonal(weights, 0)

    def by_rows(states: Array) -> Array:
        places = np.flatnonzero(states)
        starts = np.searchsorted(places, neurons * np.arange(len(states) + 1))
        ones = np.ones(len(places), np.float32)
        return csr_array((ones, places % neurons, starts), states.shape) @ weights

    sums: dict[str, batches.Fields] = {
        "NumPy, low-rank": lambda s: batches.low_rank_fields(x, diagonal, s.astype(np.float32)),
        "SciPy, sparse": by_rows,
    }
    if work == "sync":
        return {
            name: partial(batches.sparse_until_rest, cues, sums_of, job.theta)
            for name, sums_of in sums.items()
        }

    # Between spins of -1 and +1, the weights count half.
    sweep = partial(sweeps.cached, weights / 2)

    def first_fields(sums_of: batches.Fields, spins: Array) -> Array:
        return sums_of(spins > 0) - np.float32(job.theta)

    return {
        f"Numba after {name}": partial(
            swept, sweep, partial(first_fields, sums_of), job.load("cues")
        )
        for name, sums_of in sums.items()
    }


def sequence(job: Job, work: str) -> Forms:
    x, cues = job.load("patterns"), job.load("cues")
    successors = np.roll(x, -1, axis=0)
    if job.kind == "sequence":
        return {"NumPy": partial(batches.play, cues, lambda s: (s @ x.T) @ successors, job.sweeps)}

    def nearest_successors(states: Array) -> Array:
        """With sharp weights and a clear winner, a step is a search for the nearest frame."""
        return successors[(states @ x.T).argmax(axis=1)]

    return {"NumPy": partial(batches.play, cues, nearest_successors, job.sweeps)}


def bam(job: Job, work: str) -> Forms:
    x, y = job.load("patterns"), job.load("partners")
    if work == "recall":
        return {"NumPy": partial(batches.bam, x, y, job.load("cues"))}

    def holds(source: Array, target: Array, is_low_rank: bool) -> Array:
        fields = (source @ source.T) @ target if is_low_rank else source @ (source.T @ target)
        return (fields * target >= 0).all(axis=1, keepdims=True)

    is_low_rank = len(x) < x.shape[1]
    return {"NumPy": lambda: holds(x, y, is_low_rank) & holds(y, x, is_low_rank)}


KINDS: dict[str, Callable[[Job, str], Forms]] = {
    "hebb": hebb,
    "storkey": fitted,
    "projection": projection,
    "margin": fitted,
    "dense": dense,
    "quartic": quartic,
    "softmax": softmax,
    "blend": softmax,
    "dot": scored,
    "cosine": scored,
    "manhattan": scored,
    "sparsemax": scored,
    "covariance": covariance,
    "diluted": fitted,
    "sequence": sequence,
    "dense-sequence": sequence,
    "bam": bam,
    "dense-bam": dense,
}


def best_time(work: Callable[[], Array]) -> tuple[float, Array]:
    times: list[float] = []
    while len(times) < 2 or (len(times) < 5 and min(times) < LONG_WORK):
        start = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - start)
    return min(times), answer


def main() -> None:
    job = Job(**json.loads(sys.argv[1]))
    report = {}
    for work in job.works:
        results = {name: best_time(form) for name, form in KINDS[job.kind](job, work).items()}
        fastest = min(results, key=lambda name: results[name][0])
        seconds, answer = results[fastest]
        if job.kind == "covariance":
            answer = np.where(answer > 0, 1, -1)
        np.save(Path(job.folder, f"{work}.npy"), answer)
        report[work] = {"peer": fastest, "seconds": seconds}
    print(json.dumps(report))


if __name__ == "__main__":
    main()
