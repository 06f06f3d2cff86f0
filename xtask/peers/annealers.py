"""dwave-samplers on a model that hop wrote as COO. It runs on one core.

Usage:
  annealers.py reach MODEL ENERGY SAMPLERS   the least time to ENERGY with 99% confidence
  annealers.py default MODEL READS           the best state of READS runs with default settings
Prints JSON. Energies leave out the model's offset.
"""

import json
import math
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial

import dimod
import numpy as np
from dwave.samplers import SimulatedAnnealingSampler, TabuSampler

SECONDS_FOR_EACH_SETTING = 4.0
ENOUGH_HITS = 40
Sample = Callable[..., dimod.SampleSet]


def load(path: str) -> dimod.BinaryQuadraticModel:
    rows, columns, values = np.loadtxt(path, ndmin=2).T
    linear = rows == columns
    pairs = (rows[~linear].astype(int), columns[~linear].astype(int), values[~linear])
    model = dimod.BinaryQuadraticModel.from_numpy_vectors(values[linear], pairs, 0, "BINARY")
    return model.change_vartype("SPIN", inplace=False)


def annealer(model: dimod.BinaryQuadraticModel) -> Sample:
    """The default temperature range is slow to find, so it is found once, outside the timing."""
    sample = partial(SimulatedAnnealingSampler().sample, model)
    return partial(sample, beta_range=sample(num_sweeps=1).info["beta_range"])


def settings(model: dimod.BinaryQuadraticModel, sampler: str) -> Iterator[tuple[str, Sample]]:
    if sampler == "anneal":
        anneal = annealer(model)
        for sweeps in (30, 100, 300, 1000, 3000, 10_000, 30_000):
            yield f"{sweeps} sweeps", partial(anneal, num_sweeps=sweeps)
    else:
        for limit in (1, 3, 10, 30, 100):
            yield f"tabu, {limit} ms", partial(TabuSampler().sample, model, timeout=limit)


def time_to_reach(sample: Sample, energy: float, seconds: float) -> tuple[float, int]:
    """The seconds for 99% confidence, and the hits behind it. With none, one is assumed."""
    runs, hits, spent, reads = 0, 0, 0.0, 2
    while spent < seconds and hits < ENOUGH_HITS:
        start = time.perf_counter()
        energies = sample(num_reads=reads, seed=runs).record.energy
        spent += time.perf_counter() - start
        runs, hits = runs + reads, hits + int((energies <= energy + 1e-6).sum())
        reads = max(1, min(4 * reads, int((seconds - spent) * runs / spent)))
    chance = max(hits, 1) / runs
    repeats = 1.0 if chance >= 0.99 else math.log(0.01) / math.log(1 - chance)
    return repeats * spent / runs, hits


def reach(model: dimod.BinaryQuadraticModel, energy: float, samplers: str) -> dict[str, object]:
    trials = [
        (*time_to_reach(sample, energy, SECONDS_FOR_EACH_SETTING), name)
        for sampler in samplers.split(",")
        for name, sample in settings(model, sampler)
    ]
    seconds, hits, name = min([trial for trial in trials if trial[1] > 0] or trials)
    return {"seconds": seconds, "hits": hits, "setting": name}


def default(model: dimod.BinaryQuadraticModel, reads: int) -> dict[str, object]:
    anneal = annealer(model)
    start = time.perf_counter()
    best = anneal(num_reads=reads, seed=0).first
    seconds = time.perf_counter() - start
    state = "".join("01"[int(best.sample[variable] > 0)] for variable in sorted(best.sample))
    return {"seconds": seconds, "state": state}


def main() -> None:
    task, path, *rest = sys.argv[1:]
    if task == "reach":
        print(json.dumps(reach(load(path), float(rest[0]), rest[1])))
    else:
        print(json.dumps(default(load(path), int(rest[0]))))


if __name__ == "__main__":
    main()
